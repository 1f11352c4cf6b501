#include "host/frontends/workshop/workshop.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "host/analyses/check.hpp"
#include "host/frontends/workshop/controls.hpp"
#include "host/storage/result_file.hpp"
#include "host/views/html/report.hpp"
#include "host/views/text/findings.hpp"
#include "host/views/text/run_screen.hpp"
#include "host/views/wording/format.hpp"
#include "host/views/wording/sentence.hpp"
#include "scenarios/layers/catalogue.hpp"
#include "scenarios/layers/toml.hpp"

namespace giveortake {
namespace {

using Json = nlohmann::json;
using Reply = Workshop::Reply;

constexpr const char* kOwnRun = "own";
constexpr std::size_t kLongestValue = 200;
const Resolver kCatalogueOnly(Resolver::Reach::kCatalogue);

Reply as_json(const Json& json, int status = 200) {
  return {status, "application/json", json.dump(-1, ' ', false, Json::error_handler_t::replace)};
}

std::string given(const Workshop::Query& query, const std::string& key) {
  const auto found = query.find(key);
  return found == query.end() ? "" : found->second;
}

/// A value that is refused is an ordinary answer to the page, which shows it beside the control at fault.
Reply refusal(const InputError& error, int status) {
  const std::string& origin = error.place().origin;
  const std::string input = origin.starts_with("--set ") ? origin.substr(6, origin.find('=') - 6) : "";
  const std::string cause = replaced(error.with_hint(), "input '" + input + "': ", "");
  return as_json({{"error", printable(cause)}, {"input", input}}, status);
}

Json controls(const Model& model, const Result& result) {
  Json all = Json::array();
  for (const bool uncertain : {true, false}) {
    for (const Input& input : model.inputs) {
      if (!input.used || input.is_uncertain() != uncertain) continue;
      const InputResult& described = result.inputs[input.name()];
      const Slider slider = slider_for(input);
      const bool is_in_part = input.name().find('.') != std::string::npos;
      all.push_back({{"name", input.name()},
                     {"label", described.label.empty() || is_in_part ? input.name() : described.label},
                     {"unit", described.unit},
                     {"value", *described.value},
                     {"pinned", !uncertain},
                     {"stops", slider.stops},
                     {"low", slider.low},
                     {"high", slider.high},
                     {"toggled", slider.toggled}});
    }
  }
  return all;
}

/// The first three figures that are nobody's counterpart: for a training run, cost, energy and emissions.
Json glance(const Result& result) {
  Json lines = Json::array();
  for (const auto& [name, output] : result.outputs) {
    if (lines.size() == 3 || !output.counterpart.empty()) continue;
    lines.push_back(printable((output.label.empty() ? name : output.label) + ": " +
                              with_interval(output.unit, output.quantiles["0.5"], output.interval)));
  }
  return lines;
}

Prepared prepare_within_limits(const Request& request) {
  Prepared prepared = prepare(request, kCatalogueOnly);
  Options& options = prepared.options;
  if (options.samples.value_or(0) > Workshop::kMostSamples) {
    throw InputError("the workshop runs at most " + grouped(Workshop::kMostSamples) + " samples",
                     "use 'giveortake run' for more");
  }
  options.tolerance.reset();
  options.keep = std::min(options.keep, Options().keep);
  options.sensitivity_samples =
      std::min(options.sensitivity_samples.value_or(UINT64_MAX), Options::kDefaultBaseSamples);
  return prepared;
}

}  // namespace

Workshop::Workshop(std::optional<Document> own, Settings settings)
    : own_(std::move(own)), settings_(std::move(settings)) {
  const Query first{{"run", own_ ? kOwnRun : "deepseek-v3"}};
  view(request_for(first), true, {});  // so that a mistake shows now, and the first drag finds its tables ready
}

Request Workshop::request_for(const Query& query) const {
  const std::string run = given(query, "run");
  Request request{own_ && run == kOwnRun ? *own_ : kCatalogueOnly.scenario(run), {}, settings_};
  for (const auto& [key, value] : query) {
    const bool is_set = key.starts_with("set.");
    if (value.size() > kLongestValue) {
      throw InputError(fmt::format("a value here has at most {} characters", kLongestValue), "use a scenario file",
                       {is_set ? "--set " + key.substr(4) + "=" : key});
    }
    if (is_set) request.changes.set.push_back(key.substr(4) + "=" + value);
    if ((key == "gpu" || key == "grid") && !value.empty()) request.changes.with.push_back(value);
    if (key == "samples" || key == "seed") request.settings[key] = {value, {key}};
  }
  return request;
}

Reply Workshop::menus() const {
  Json menus{{"first", own_ ? kOwnRun : "deepseek-v3"}};
  const auto add = [&](const std::string& menu, const std::string& name, const std::string& title) {
    menus[menu].push_back({{"name", name}, {"title", printable(title)}});
  };
  if (own_) add("run", kOwnRun, own_->origin);
  add("run", "training", "A new run, from its hours");
  add("run", "estimate", "A new run, from parameters and tokens");
  for (const CatalogueEntry& entry : search_catalogue()) {
    const std::string folder = entry.name.substr(0, entry.name.find('/'));
    if (!entry.developer.empty()) add("run", entry.name, entry.title);
    if (folder == "gpu" || folder == "grid") add(folder, entry.name, entry.title);
  }
  return as_json(menus);
}

Reply Workshop::view(Request request, bool draft, const Observer& observer) {
  if (draft) request.settings["samples"] = {"65536"};
  if (draft) request.settings["sensitivity_samples"] = {"4096"};
  const Prepared prepared = prepare_within_limits(request);
  const Result result = run(prepared, engine_, observer);
  return as_json({{"html", figures_html(result, draft)},
                  {"samples", result.samples},
                  {"glance", glance(result)},
                  {"controls", controls(prepared.model, result)}});
}

Reply Workshop::all_runs(const Request& request, const Observer& observer) {
  const Scenario current = resolve(request.scenario, request.changes, kCatalogueOnly);
  const Quantity* input = current.find("price");
  if (input == nullptr || input->is_output || !input->data.empty() || input->text(Quantity::Key::kUnit) != "USD/h")
    return as_json(Json::object());
  const std::string price = input->text(Quantity::Key::kValue);
  if (last_runs_.first == price) return last_runs_.second;

  Named<OutputResult> costs;
  for (const CatalogueEntry& entry : search_catalogue()) {
    if (entry.developer.empty()) continue;
    const Document run = kCatalogueOnly.scenario(entry.name);
    if (std::ranges::count(prepare({run}, kCatalogueOnly).model.outputs, "cost", &Output::name) == 0) continue;
    Prepared prepared = prepare({run, {.set = {"price=" + price}}, {{"samples", {"100k"}}}}, kCatalogueOnly);
    std::erase_if(prepared.model.outputs, [](const Output& output) { return output.name() != "cost"; });
    costs.emplace_back(entry.title, propagate(std::move(prepared), engine_, observer).outputs["cost"]);
  }
  std::ranges::stable_sort(costs, std::greater{}, [](const auto& entry) { return entry.second.quantiles["0.5"]; });
  const std::string html = fmt::format(
      R"(<p class="aside">Each final run as rent, at {} dollars an hour. Older chips do far less in an hour, and cost less.</p>{})",
      html_text(price),
      chart_html(draw_side_by_side(costs, Canvas::Form::kFluid), draw_side_by_side(costs, Canvas::Form::kFixed),
                 "runs"));
  last_runs_ = {price, as_json({{"html", html}})};
  return last_runs_.second;
}

Reply Workshop::work(const std::string& path, const Query& query, const Observer& observer) {
  Request request = request_for(query);
  if (path == "/api/view") return view(request, query.contains("draft"), observer);
  if (path == "/api/runs") return all_runs(request, observer);
  request.keep_samples = path == "/download/result.h5";
  const Prepared prepared = prepare_within_limits(request);
  if (path == "/api/check") {
    if (given(query, "claim").empty()) return as_json(Json::object());
    return as_json(
        {{"html", render_check(check(prepared, given(query, "claim"), engine_, observer), Page::Form::kHtml)}});
  }
  if (path == "/download/scenario.toml")
    return {200, "text/plain; charset=utf-8", write_toml(prepared.model.scenario)};
  const Result result = run(prepared, engine_);
  if (path == "/download/report.html") return {200, "text/html; charset=utf-8", report_page(result, engine_)};
  const std::vector<char> bytes = to_hdf5(result);
  return {200, "application/x-hdf5", {bytes.begin(), bytes.end()}};
}

Reply Workshop::answer(const std::string& path, const Query& query) {
  const std::string file = path == "/" ? "workshop.html" : path.substr(std::min<std::size_t>(1, path.size()));
  if (const std::string_view asset = page_asset(file); !asset.empty()) {
    const std::string suffix = file.substr(file.find('.') + 1);
    return {200, "text/" + (suffix == "js" ? "javascript" : suffix) + "; charset=utf-8", std::string(asset)};
  }
  if (path == "/api/menus") return menus();
  constexpr std::array kRoutes{"/api/view",           "/api/check",
                               "/api/runs",           "/download/scenario.toml",
                               "/download/result.h5", "/download/report.html"};
  if (std::ranges::count(kRoutes, path) == 0) return as_json({{"error", "There is no such page."}}, 404);

  if (++waiting_ > kMostWaiting) {
    --waiting_;
    return as_json({{"error", "The workshop is busy with other requests. Try again in a moment."}}, 503);
  }
  const bool draft = path == "/api/view" && query.contains("draft");
  if (draft) draft_is_waiting_ = true;
  const std::lock_guard turn(turn_);
  --waiting_;
  if (draft) draft_is_waiting_ = false;
  try {
    return work(path, query, {draft ? nullptr : &draft_is_waiting_});
  } catch (const InputError& error) {
    return refusal(error, path.starts_with("/api/") ? 200 : 400);
  } catch (const Cancelled&) {
    return as_json({{"retry", true}});
  } catch (const std::exception& error) {
    return as_json({{"error", printable(error.what())}}, 500);
  }
}

}  // namespace giveortake
