#pragma once

#include "host/analyses/run.hpp"
#include "host/views/html/charts.hpp"

namespace giveortake {

/// One file that needs no network. It runs the result's scenario again, briefly, to rank what to ask.
std::string report_page(const Result& result, Engine& engine, const Observer& observer = {});

/// The sentence, and each scope's figures and charts. A draft leaves out the warnings and the files to save.
std::string figures_html(const Result& result, bool draft = false);

/// A chart with its caption and, unless `to_save` is empty, links that save it as `name`.
std::string chart_html(const Chart& shown, const Chart& to_save, const std::string& name);

/// A file of host/pages/assets/, or empty.
std::string_view page_asset(std::string_view name);

}  // namespace giveortake
