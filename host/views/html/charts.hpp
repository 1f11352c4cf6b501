#pragma once

#include "host/views/html/canvas.hpp"

namespace giveortake {

struct Chart {
  std::string title;
  std::string svg;  // empty if the output has no such chart
  std::string csv;
};

/// "distribution", "exceedance", "drivers", "tornado" and "evidence".
const std::vector<std::string>& chart_kinds();

Chart draw_chart(const Result& result, const std::string& output, const std::string& kind, Canvas::Form form);

/// As a file of its own. Throws InputError if there is no such output, kind or chart.
Chart require_chart(const Result& result, const std::string& output, const std::string& kind);

/// The share of the samples at or above each inner edge of the histogram.
std::vector<std::pair<double, double>> exceedance(const Histogram& histogram);

/// Medians, intervals and headlines in one unit, on a log axis, by title.
Chart draw_side_by_side(const std::string& subject, const Named<OutputResult>& outputs, Canvas::Form form);

}  // namespace giveortake
