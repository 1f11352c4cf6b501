// The engine's side of the Python package: text and arrays in, JSON and arrays out.

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <future>
#include <mutex>

#include "base/output_file.hpp"
#include "base/text.hpp"
#include "host/analyses/batch/batch.hpp"
#include "host/analyses/check.hpp"
#include "host/analyses/compare.hpp"
#include "host/analyses/robustness.hpp"
#include "host/frontends/cli/commands.hpp"
#include "host/results/json.hpp"
#include "host/results/variables.hpp"
#include "host/storage/result_file.hpp"
#include "host/views/html/report.hpp"
#include "host/views/text/batch_tables.hpp"
#include "host/views/text/findings.hpp"
#include "host/views/text/run_screen.hpp"
#include "host/views/text/tables.hpp"

namespace py = pybind11;

namespace giveortake {
namespace {

using Texts = std::vector<std::string>;
using Numbers = py::array_t<double, py::array::c_style | py::array::forcecast>;

/// Does the work on another thread, while this one, mostly without the GIL, looks out for Ctrl-C and shows
/// progress.
template <class Work>
auto watched(const py::object& show, Work work) {
  std::atomic<bool> cancel = false;
  std::mutex mutex;
  Progress latest{"", 0, 0};
  const Observer observer{&cancel, [&](const Progress& progress) {
                            const std::lock_guard lock(mutex);
                            latest = progress;
                          }};
  auto done = std::async(std::launch::async, [&] {
    Engine engine;
    return work(engine, observer);
  });
  const auto is_done = [&] {
    const py::gil_scoped_release released;
    return done.wait_for(std::chrono::milliseconds(50)) == std::future_status::ready;
  };
  try {
    while (!is_done()) {
      if (PyErr_CheckSignals() != 0) throw py::error_already_set();
      const Progress progress = (std::lock_guard(mutex), Progress(latest));
      if (!show.is_none() && progress.share > 0) show(progress.stage, progress.share);
    }
  } catch (const py::error_already_set&) {
    cancel = true;
    const py::gil_scoped_release released;
    done.wait();
    throw;
  }
  return done.get();
}

template <class Record>
struct Found {
  Record record;
  Texts files_read;
};

Request make_request(const Document& scenario, const Texts& with, const Texts& set, std::optional<int> as_of,
                     const std::map<std::string, std::string>& settings, const std::string& draws_file,
                     const std::map<std::string, Numbers>& draws) {
  Request request{scenario, {with, {set.begin(), set.end()}, as_of}, {}, draws_file, true};
  for (const auto& [key, value] : settings) request.settings[key] = {value, {key}};
  Draws given{"the draws"};
  for (const auto& [name, values] : draws)
    given.columns.push_back({name, {values.data(), values.data() + values.size()}});
  if (!draws.empty()) request.draws_in_memory = std::make_shared<Draws>(std::move(given));
  return request;
}

template <class Value>
py::object as_python(const std::vector<Value>& values) {
  if constexpr (std::is_arithmetic_v<Value>) {
    return py::array_t<Value>(std::ssize(values), values.data());
  } else {
    return py::cast(values);
  }
}

/// Adds what a result and a batch can both do.
template <class Record>
py::class_<Found<Record>> storable(py::module_& module, const char* name) {
  return py::class_<Found<Record>>(module, name)
      .def("json", [](const Found<Record>& found) { return to_json(found.record); })
      .def("save", [](const Found<Record>& found,
                      const std::string& path) { OutputFile(path, found.files_read).write(to_hdf5(found.record)); })
      .def("variables", [](const Found<Record>& found) {
        py::list all;
        for (const Variable& variable : variables_of(found.record)) {
          all.append(
              py::make_tuple(variable.name, variable.dimensions, variable.meaning,
                             std::visit([](const auto& values) { return as_python(values); }, variable.values)));
        }
        return all;
      });
}

void declare_records(py::module_& module) {
  using Run = const Found<Result>&;
  storable<Result>(module, "Result")
      .def("text",
           [](Run run) {
             return run.record.comparison ? render_comparison(run.record, Page::Form::kTerminal)
                                          : render_result(run.record);
           })
      .def("methods", [](Run run) { return render_methods(run.record); })
      .def("leading_output", [](Run run) { return run.record.leading_output(); })
      .def("svg", [](Run run, const std::string& output,
                     const std::string& kind) { return require_chart(run.record, output, kind).svg; })
      .def("report",
           [](Run run) {
             return watched(py::none(), [&](Engine& engine, const Observer& observer) {
               return report_page(run.record, engine, observer);
             });
           })
      .def("samples", [](Run run) {
        py::dict columns;
        for (const auto& [name, values] : run.record.kept) columns[name.c_str()] = as_python(values);
        return columns;
      });
  storable<Batch>(module, "Batch")
      .def("text",
           [](const Found<Batch>& found) { return render_batch(found.record) + render_batch_faults(found.record); })
      .def("csv", [](const Found<Batch>& found) { return batch_as_csv(found.record); });
}

/// Returns its JSON, text and HTML.
template <auto kJudge, auto kRender>
Texts judge(Request request, const std::optional<std::string>& claim, const py::object& show) {
  request.keep_samples = false;
  const auto found = watched(show, [&](Engine& engine, const Observer& observer) {
    return kJudge(prepare(request), claim, engine, observer);
  });
  return {to_json(found), kRender(found, Page::Form::kTerminal), kRender(found, Page::Form::kHtml)};
}

void declare_actions(py::module_& module) {
  module.def("run", [](const Request& request, const py::object& show) {
    return watched(show, [&](Engine& engine, const Observer& observer) {
      const Prepared prepared = prepare(request);
      return Found<Result>{run(prepared, engine, observer), prepared.model.scenario.files_read};
    });
  });
  module.def("compare",
             [](const Request& request, const Document& other, const std::string& shared, const py::object& show) {
               return watched(show, [&](Engine& engine, const Observer& observer) {
                 const PreparedComparison both = prepare_comparison(request, other, shared);
                 return Found<Result>{compare(both, engine, observer), both.prepared.model.scenario.files_read};
               });
             });
  module.def("batch", [](const Request& request, const Document& table, const Texts& columns, const Texts& carry,
                         const py::object& show) {
    return watched(show, [&](Engine& engine, const Observer& observer) {
      const PreparedBatch prepared = prepare_batch(request, table, {columns, carry});
      return Found<Batch>{run_batch(prepared, engine, observer), prepared.files_read};
    });
  });
  module.def("check", judge<check, render_check>);
  module.def("robustness", judge<robustness, render_robustness>);
  module.def("load", [](const std::string& path) {
    Stored stored = read_stored(path);
    if (const Shard* shard = std::get_if<Shard>(&stored)) throw only_a_shard(path, shard->share);
    if (Batch* batch = std::get_if<Batch>(&stored)) return py::cast(Found<Batch>{std::move(*batch)});
    return py::cast(Found<Result>{std::get<Result>(std::move(stored))});
  });
  module.def("main", [](const Texts& words) {  // as bytes, since a path need not be UTF-8
    std::vector<const char*> pointers;
    for (const std::string& word : words) pointers.push_back(word.c_str());
    return static_cast<int>(cli::dispatch(static_cast<int>(pointers.size()), pointers.data()));
  });
}

void declare(py::module_& module) {
  static const py::handle input_error = py::exception<InputError>(module, "InputError", PyExc_ValueError).release();
  py::register_local_exception_translator([](std::exception_ptr thrown) {
    try {
      std::rethrow_exception(std::move(thrown));
    } catch (const InputError& error) {
      PyErr_SetString(input_error.ptr(), error.in_full().c_str());
    }
  });
  module.attr("version") = version();
  py::class_<Document>(module, "Document")
      .def(py::init([](const std::string& origin, const std::string& text) {
        return Document{origin, text};
      }))
      .def_static("scenario", [](const std::string& name) { return Resolver().scenario(name); })
      .def_static("table", [](const std::string& path) { return Resolver().table(path); })
      .def_readonly("text", &Document::text);
  py::class_<Request>(module, "Request").def(py::init(&make_request));
  declare_records(module);
  declare_actions(module);
}

}  // namespace
}  // namespace giveortake

PYBIND11_MODULE(_core, module) { giveortake::declare(module); }
