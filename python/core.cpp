// The engine's side of the Python package: values and arrays in, JSON and arrays out.

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <future>
#include <mutex>

#include "base/encoding.hpp"
#include "host/analyses/analysis.hpp"
#include "host/frontends/cli/commands.hpp"
#include "host/results/tabulation.hpp"
#include "host/storage/storage.hpp"
#include "host/views/html/charts.hpp"
#include "host/views/text/render.hpp"
#include "scenarios/logs/import.hpp"

namespace py = pybind11;

namespace giveortake {
namespace {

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

struct Found {
  AnswerPtr answer;
  Texts files_read;

  [[nodiscard]] const Result& result() const { return *answer->result(); }
};

/// A request, as one analysis will take it.
struct Call {
  const AnalysisDeclaration& analysis;
  Request request{.read_binary_draws = read_hdf5_draws, .keep_samples = true};

  void give_draws(std::vector<Draws::Column> columns) {
    request.draws_in_memory =
        std::make_shared<Draws>(Draws{std::string("the ") + analysis.option("draws").name, std::move(columns)});
  }

  /// Each of the values is equally likely.
  void set_to_array(const Draws::Column& array) {
    const DataReference reference{"array"};
    Assignment& assignment =
        request.changes.set.emplace_back(array.input, "empirical('" + reference.file + "') " + array.unit, "set");
    assignment.data[reference.key()] = std::make_shared<std::vector<double>>(array.values);
  }
};

Draws::Column array_of(const std::string& name, const Numbers& values, Texts dimensions, const std::string& unit) {
  Draws::Column column{.input = name, .values = {values.data(), values.data() + values.size()}, .unit = unit};
  dimensions.resize(static_cast<std::size_t>(values.ndim()));
  for (std::size_t axis = 0; axis < dimensions.size(); ++axis)
    column.axes.push_back({dimensions[axis], static_cast<std::size_t>(values.shape()[axis])});
  return column;
}

template <class Value>
py::object as_python(const std::vector<Value>& values) {
  if constexpr (std::is_arithmetic_v<Value>) {
    return py::array_t<Value>(std::ssize(values), values.data());
  } else {
    return py::cast(values);
  }
}

py::list arrays_of(const Found& found) {
  const Dataset dataset = Tabulation(found.answer->record()).whole();
  py::list all;
  for (const Variable& variable : dataset.variables) {
    if (variable.is_structure()) continue;
    all.append(py::make_tuple(variable.name, variable.dimensions, dataset.shape_of(variable), variable.meaning,
                              variable.unit_array,
                              std::visit([](const auto& values) { return as_python(values); }, variable.values)));
  }
  return all;
}

py::list table_of(const Found& found) {
  py::list rows;
  found.answer->write_table([&](std::vector<CsvCell> cells) {
    for (CsvCell& cell : cells) {
      if (auto* text = std::get_if<std::string>(&cell)) *text = well_formed(*text);
    }
    rows.append(cells);
  });
  return rows;
}

void declare_answer(py::module_& module) {
  using Self = const Found&;
  using Choice = std::optional<std::string>;
  py::class_<BinnedDistribution>(module, "Distribution")
      .def("quantile", py::vectorize(&BinnedDistribution::quantile))
      .def("share_above", py::vectorize(&BinnedDistribution::share_above))
      .def(py::pickle(
          [](const BinnedDistribution& self) {
            return std::array{self.bins().low, self.bins().high, self.bins().counts};
          },
          [](const std::array<std::vector<double>, 3>& lists) {
            return BinnedDistribution({lists[0], lists[1], lists[2]});
          }));
  py::class_<Found>(module, "Answer")
      .def("kind", [](Self self) { return self.answer->kind(); })
      .def("json", [](Self self) { return self.answer->json(); })
      .def("text", [](Self self) { return self.answer->text(); })
      .def("html", [](Self self) { return self.answer->text(Page::Form::kHtml); })
      .def("latex", [](Self self) { return self.answer->text(Page::Form::kLatex); })
      .def("statement",
           [](Self self, bool as_latex) {
             return render_statement(self.answer->one_run(), as_latex ? Page::Form::kLatex : Page::Form::kTerminal);
           })
      .def("model_card", [](Self self) { return render_model_card(self.answer->one_run()); })
      .def("faults",
           [](Self self) { return collected([&](const Sink& sink) { self.answer->print_faults(sink); }); })
      .def("arrays", arrays_of)
      .def("table", table_of)
      .def("save",
           [](Self self, const std::string& path) { save(*self.answer, OutputFile(path, self.files_read)); })
      .def("report",
           [](Self self) {
             return watched(py::none(), [&](Engine& engine, const Observer& observer) {
               return self.answer->report(engine, observer);
             });
           })
      .def("svg",
           [](Self self, const Choice& of, const Choice& kind, const Choice& against) {
             return self.answer->chart({kind, of, against}).svg;
           })
      // Only of what is a Result, or extends one.
      .def("methods", [](Self self) { return render_methods(self.result()); })
      .def("distribution",
           [](Self self, const std::string& output) { return self.result().outputs[output].distribution(); })
      .def("has_bins",
           [](Self self, const std::string& output) { return !self.result().outputs[output].bins.counts.empty(); })
      .def("samples", [](Self self) {
        py::dict columns;
        for (const std::string& name : self.result().kept.names())
          columns[name.c_str()] = as_python(self.result().kept[name]);
        return columns;
      });
}

void declare_calls(py::module_& module) {
  py::enum_<Arity>(module, "Arity")
      .value("ONE", Arity::kOne)
      .value("FLAG", Arity::kFlag)
      .value("LIST", Arity::kList)
      .value("REPEATED", Arity::kRepeated)
      .value("PAIRS", Arity::kPairs);
  py::class_<ImportRequest>(module, "ImportRequest")
      .def(py::init())
      .def_readwrite("logs", &ImportRequest::logs)
      .def_readwrite("name", &ImportRequest::name)
      .def_readwrite("project", &ImportRequest::project)
      .def_readwrite("overlap", &ImportRequest::overlap)
      .def_readwrite("intensity", &ImportRequest::intensity)
      .def_readwrite("intensity_column", &ImportRequest::intensity_column)
      .def_readwrite("time_zone", &ImportRequest::time_zone)
      .def_readwrite("is_final_run", &ImportRequest::is_final_run)
      .def_readwrite("energy_alone", &ImportRequest::energy_alone);
  py::class_<Call>(module, "Call")
      .def(py::init([](const std::string& analysis) { return Call{analysis_named(analysis)}; }))
      .def("arity", [](const Call& call, const std::string& name) { return call.analysis.option(name).arity; })
      .def("give_text", [](Call& call, const std::string& name,
                           const std::string& text) { call.request.give(name, text, {name}); })
      .def("give_words",
           [](Call& call, const std::string& name, const Texts& words) {
             call.request.give(name, Given{words, {name}});
           })
      .def("give_document", [](Call& call, const std::string& name,
                               const Document& document) { call.request.give(name, Given{.document = document}); })
      .def("give_draws", &Call::give_draws)
      .def("set_to_array", &Call::set_to_array)
      .def("import_logs",
           [](const Call& call, ImportRequest request) {
             request.changes = call.request.changes;
             Imported imported = import_logs(request);
             std::ranges::transform(imported.warnings, imported.warnings.begin(), printable);
             return std::pair(imported.scenario, imported.warnings);
           })
      .def("run", [](const Call& call, const py::object& show) {
        return watched(show, [&](Engine& engine, const Observer& observer) {
          const Plan plan = call.analysis.plan(call.request);
          return Found{plan.run(engine, observer), plan.files_read};
        });
      });
  module.def("analyses", [] {
    py::dict all;
    for (const AnalysisDeclaration& analysis : analyses()) {
      py::dict options;
      for (const OptionHelp& option : analysis.offered()) options[option.name] = option.meaning;
      all[analysis.name] = py::make_tuple(analysis.meaning, analysis.operands, analysis.required_operands, options);
    }
    return all;
  });
  module.def("load", [](const std::string& path) { return Found{read_whole(path, KeptSamples::kRead).answer}; });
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
      .def_static("frame", [](Texts header, std::vector<std::vector<Frame::Cell>> columns) {
        return Document{.origin = "table",
                        .frame = std::make_shared<Frame>(Frame{std::move(header), std::move(columns)})};
      });
  py::class_<Draws::Column>(module, "Array").def(py::init(&array_of));
  declare_answer(module);
  declare_calls(module);
}

}  // namespace
}  // namespace giveortake

PYBIND11_MODULE(_core, module) { giveortake::declare(module); }
