#include "host/views/html/charts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/lookup.hpp"
#include "host/views/csv.hpp"
#include "host/views/wording/format.hpp"
#include "host/views/wording/sentence.hpp"

namespace giveortake {
namespace {

using Ink = Canvas::Ink;
using Anchor = Canvas::Anchor;

constexpr double kTop = 24;
constexpr double kBase = 124;
constexpr double kRow = 34;
constexpr std::size_t kMostRows = 8;
constexpr std::size_t kLongestLabel = 40;

/// One chart of one output, as it is drawn.
struct Drawing {
  const Result& result;
  const OutputResult& output;
  Canvas canvas;
  Amounts amounts{output.unit, output.median()};
  std::string title;
  std::string csv;
  double height = 0;  // stays 0 if there is nothing to draw

  [[nodiscard]] std::string label_of(const std::string& name) const {
    const InputResult* input = result.inputs.find(name);
    if (input == nullptr || input->label.empty()) return shortened(name, kLongestLabel);
    const std::size_t dot = name.rfind('.');
    return shortened((dot == std::string::npos ? "" : name.substr(0, dot) + ": ") + input->label, kLongestLabel);
  }
};

Axis value_axis(const OutputResult& output) {
  const std::vector<double>& edges = output.histogram.edges;
  const bool log = output.histogram.scale == "log";
  const double headline =
      output.headline && (!log || output.headline->value > 0) ? output.headline->value : edges[1];
  return {std::min(edges[1], headline), std::max(edges[Histogram::kBins - 1], headline), log};
}

void mark_headline(Drawing& d, const Axis& axis) {
  if (!d.output.headline) return;
  const Headline& headline = *d.output.headline;
  const double x = axis(headline.value);
  d.canvas.line({x, 16}, {x, kBase}, Ink::kPaper, 4);
  d.canvas.line({x, 16}, {x, kBase}, Ink::kAccent, 2);
  d.canvas.label(
      {x, 11},
      (headline.by.empty() ? "Headline" : shortened(headline.by, 24)) + ": " + d.amounts.exact(headline.value),
      Ink::kAccent);
}

void distribution(Drawing& d) {
  const Histogram& histogram = d.output.histogram;
  const Axis axis = value_axis(d.output);
  d.title = axis.is_log() ? "How likely each value is (log scale)" : "How likely each value is";
  d.csv = csv_line({"from", "to", "unit", "samples"});
  for (std::size_t i = 0; i < Histogram::kBins; ++i)
    d.csv += csv_line(
        {histogram.edges[i], histogram.edges[i + 1], d.output.unit, static_cast<double>(histogram.counts[i])});

  const auto tallest = static_cast<double>(
      std::max<std::uint64_t>(1, *std::max_element(histogram.counts.begin() + 1, histogram.counts.end() - 1)));
  const auto outline = [&](double from, double to) {
    std::vector<Canvas::Point> points{{from, kBase}};
    for (std::size_t i = 1; i + 1 < Histogram::kBins; ++i) {
      const double start = std::max(from, axis(histogram.edges[i]));
      const double end = std::min(to, axis(histogram.edges[i + 1]));
      const double y = std::lerp(kBase, kTop, static_cast<double>(histogram.counts[i]) / tallest);
      if (start < end) points.insert(points.end(), {{start, y}, {end, y}});
    }
    points.push_back({to, kBase});
    return points;
  };
  const Ends interval = d.output.interval;
  const double low = axis(interval.low);
  const double high = axis(interval.high);
  d.canvas.axis(axis, d.output.unit, kTop, kBase);
  d.canvas.area(outline(axis(histogram.edges[1]), axis(histogram.edges[Histogram::kBins - 1])), Ink::kPale);
  d.canvas.area(outline(low, high), Ink::kMain);
  d.canvas.line({0, kBase}, {1, kBase}, Ink::kMuted);
  mark_headline(d, axis);
  d.canvas.line({low, kBase + 29}, {high, kBase + 29}, Ink::kMain, 3);
  d.canvas.dot({axis(d.output.median()), kBase + 29}, Ink::kText);
  d.canvas.label(
      {(low + high) / 2, kBase + 48},
      fmt::format("{:g}%: {}", 100 * d.result.interval,
                  d.amounts.range(interval.low, interval.high, Amounts::digits_for(interval.low, interval.high))),
      Ink::kText);
  d.height = kBase + 54;
}

void chance_of_exceeding(Drawing& d) {
  const Axis axis = value_axis(d.output);
  d.title = "The chance of reaching each value";
  d.csv = csv_line({"value", "unit", "share_at_or_above"});
  std::vector<Canvas::Point> outline{{0, kBase}, {0, kTop}};
  for (const auto& [value, share] : exceedance(d.output)) {
    outline.push_back({axis(value), std::lerp(kBase, kTop, share)});
    d.csv += csv_line({value, d.output.unit, share});
  }
  outline.push_back({outline.back().x, kBase});
  d.canvas.axis(axis, d.output.unit, kTop, kBase);
  d.canvas.area(outline, Ink::kPale);
  for (const double share : {0.5, 1.0}) {
    const double y = std::lerp(kBase, kTop, share);
    d.canvas.line({0, y}, {1, y}, Ink::kGrid);
    d.canvas.text({1, y + 13}, percentage(share), Ink::kMuted, Anchor::kEnd);
  }
  d.canvas.line({0, kBase}, {1, kBase}, Ink::kMuted);
  mark_headline(d, axis);
  d.height = kBase + 24;
}

/// An estimate's last digits are noise.
std::string whole_percentage(double share) {
  return share < 0.005 ? "under 1%" : fmt::format("{:.0f}%", 100 * std::min(share, 1.0));
}

void drivers(Drawing& d) {
  if (!d.output.sensitivity) return;
  const Sensitivity& sensitivity = *d.output.sensitivity;
  Named<Index> indices = sensitivity.shapley.empty() ? sensitivity.total : sensitivity.shapley;
  std::erase_if(indices, [](const auto& entry) { return entry.second.low == 0 && entry.second.high == 0; });
  std::ranges::stable_sort(indices, std::greater{}, [](const auto& entry) { return entry.second.value; });
  d.title = fmt::format("What drives it: shares of the {}variance, with 95% intervals",
                        sensitivity.scale == "log" ? "log " : "");
  d.csv = csv_line({"input", sensitivity.shapley.empty() ? "total_index" : "shapley_effect", "low", "high"});
  const Axis axis(0, 1, false);
  for (const auto& [name, index] : indices) {
    d.csv += csv_line({name, index.value, index.low, index.high});
    if (d.height >= kRow * kMostRows) continue;
    const double y = std::exchange(d.height, d.height + kRow);
    d.canvas.text({0, y + 12}, d.label_of(name), Ink::kText);
    d.canvas.text({1, y + 12}, index.could_be_zero() ? "could be 0" : whole_percentage(index.value), Ink::kMuted,
                  Anchor::kEnd);
    d.canvas.bar(0, 1, y + 17, 10, Ink::kGrid);
    d.canvas.bar(0, axis(index.value), y + 17, 10, Ink::kMain);
    d.canvas.line({axis(index.low), y + 22}, {axis(index.high), y + 22}, Ink::kText, 2);
  }
  if (indices.size() <= kMostRows) return;
  d.canvas.text({0, d.height + 12}, fmt::format("and {} smaller, in the CSV", indices.size() - kMostRows),
                Ink::kMuted);
  d.height += 18;
}

void tornado(Drawing& d) {
  const double middle = d.output.at_medians;
  Named<Ends> swings = d.output.tornado;
  std::erase_if(swings, [&](const auto& entry) {
    return !(std::abs(entry.second.low - middle) + std::abs(entry.second.high - middle) > 0);
  });
  if (swings.empty()) return;
  std::ranges::stable_sort(swings, std::greater{},
                           [](const auto& entry) { return std::abs(entry.second.high - entry.second.low); });
  d.title = "One input alone, at its low (pale) and high end";
  d.csv = csv_line({"input", "at_5_percent", "at_median", "at_95_percent", "unit"});
  Ends reach{middle, middle};
  for (const auto& [name, ends] : swings) {
    d.csv += csv_line({name, ends.low, middle, ends.high, d.output.unit});
    reach = {std::min({reach.low, ends.low, ends.high}), std::max({reach.high, ends.low, ends.high})};
  }
  swings.resize(std::min(swings.size(), kMostRows));
  const Axis axis(reach.low, reach.high, false);
  const double bottom = kRow * static_cast<double>(swings.size());
  d.canvas.axis(axis, d.output.unit, bottom - 2, bottom);
  d.canvas.line({0, bottom}, {1, bottom}, Ink::kMuted);
  double y = 0;
  for (const auto& [name, ends] : swings) {
    d.canvas.text({0, y + 12}, d.label_of(name), Ink::kText);
    d.canvas.bar(axis(middle), axis(ends.high), y + 17, 10, Ink::kMain);
    d.canvas.bar(axis(middle), axis(ends.low), y + 19, 6, Ink::kPale);
    d.canvas.line({axis(middle), y + 15}, {axis(middle), y + 29}, Ink::kText);
    y += kRow;
  }
  d.height = bottom + 24;
}

}  // namespace

const std::vector<std::string>& chart_kinds() {
  static const std::vector<std::string> kinds{"distribution", "exceedance", "drivers", "tornado"};
  return kinds;
}

std::vector<std::pair<double, double>> exceedance(const OutputResult& output) {
  const Histogram& histogram = output.histogram;
  const double all = std::accumulate(histogram.counts.begin(), histogram.counts.end(), 0.0);
  std::vector<std::pair<double, double>> points;
  double above = all;
  for (std::size_t edge = 1; edge < Histogram::kBins; ++edge) {
    above -= static_cast<double>(histogram.counts[edge - 1]);
    points.emplace_back(histogram.edges[edge], above / all);
  }
  return points;
}

Chart draw_chart(const Result& result, const std::string& name, const std::string& kind, Canvas::Form form) {
  const OutputResult& output = result.outputs[name];
  if (output.constant || std::isnan(output.median()) || !output.histogram.is_whole()) return {};
  Drawing drawing{result, output, Canvas(form)};
  constexpr std::array kDraw{distribution, chance_of_exceeding, drivers, tornado};
  kDraw.at(std::ranges::find(chart_kinds(), kind) - chart_kinds().begin())(drawing);
  if (drawing.height == 0) return {};
  const std::string scope = result.scope_of(output).title;
  const std::string subject = fmt::format("{}{}: {}", result.title, result.changed.empty() ? "" : " (a what-if)",
                                          in_sentence(result.label_of(name)));
  return {drawing.title,
          drawing.canvas.svg(drawing.height, subject, (scope.empty() ? "" : scope + ". ") + drawing.title),
          drawing.csv};
}

Chart require_chart(const Result& result, const std::string& output, const std::string& kind) {
  item_named(result.outputs.keys(), std::identity(), output, "there is no output");
  item_named(chart_kinds(), std::identity(), kind, "there is no chart");
  Chart chart = draw_chart(result, output, kind, Canvas::Form::kFixed);
  if (!chart.svg.empty()) return chart;
  const std::string& reason = result.outputs[output].sensitivity_reason;
  throw InputError(fmt::format("'{}' has no {} chart: {}", output, kind,
                               kind == "drivers" && !reason.empty() ? reason : "it does not vary"),
                   "choose another output or chart");
}

Chart draw_side_by_side(const std::string& subject, const Named<OutputResult>& outputs, Canvas::Form form) {
  if (outputs.empty()) return {};
  Ends reach;
  for (const auto& [title, output] : outputs)
    reach = {std::fmin(reach.low, output.interval.low), std::fmax(reach.high, output.interval.high)};
  const Axis axis(reach.low / 1.3, reach.high * 1.3, true);
  const std::string& unit = outputs.front().second.unit;
  Canvas canvas(form);
  Chart chart{"Median and 90% interval (log scale)", "", csv_line({"run", "low", "median", "high", "unit"})};
  canvas.axis(axis, unit, 0, 0);
  double y = 24;
  for (const auto& [title, output] : outputs) {
    const double median = output.median();
    chart.csv += csv_line({title, output.interval.low, median, output.interval.high, unit});
    canvas.text({0, y + 12}, shortened(title, kLongestLabel), Ink::kText);
    canvas.text({1, y + 12}, Amounts(unit, median)(median, 2), Ink::kMuted, Anchor::kEnd);
    canvas.line({0, y + 21}, {1, y + 21}, Ink::kGrid);
    canvas.line({axis(output.interval.low), y + 21}, {axis(output.interval.high), y + 21}, Ink::kMain, 4);
    canvas.dot({axis(median), y + 21}, Ink::kText);
    y += 30;
  }
  chart.svg = canvas.svg(y, subject, chart.title);
  return chart;
}

}  // namespace giveortake
