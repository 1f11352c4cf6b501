#include "scenarios/tables/stan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <map>

#include "base/input_error.hpp"
#include "base/text.hpp"

namespace giveortake {
namespace {

/// As CmdStan writes them, "#   thin = 1 (Default)", or RStan, "# thin=1".
class Settings {
 public:
  void read(std::string_view comment) {
    const std::size_t equals = comment.find('=');
    if (equals == std::string_view::npos) return;
    const std::string_view value = trimmed(comment.substr(equals + 1));
    values_[trimmed(comment.substr(1, equals - 1))] = value.substr(0, value.find_first_of(" ,;\t"));
  }

  [[nodiscard]] bool is_optimum() const { return text("method") == "optimize"; }

  /// Variational inference gives its mean first.
  [[nodiscard]] bool starts_with_mean() const {
    return text("method") == "variational" || text("algorithm") == "meanfield" || text("algorithm") == "fullrank";
  }

  [[nodiscard]] std::size_t warm_up_rows() const {
    if ((text("save_warmup") != "1" && lowercase(text("save_warmup")) != "true") ||
        lowercase(text("algorithm")) == "fixed_param")
      return 0;
    const std::size_t thin = std::max<std::size_t>(count("thin"), 1);
    return (std::max(count("num_warmup"), count("warmup")) + thin - 1) / thin;
  }

 private:
  [[nodiscard]] std::string_view text(std::string_view key) const {
    return values_.contains(key) ? values_.at(key) : "";
  }

  [[nodiscard]] std::size_t count(std::string_view key) const {
    std::uint32_t number = 0;
    std::from_chars(text(key).begin(), text(key).end(), number);
    return number;
  }

  std::map<std::string_view, std::string_view> values_;
};

/// The rows under one header.
struct Chain {
  std::size_t declared = 0;  // rows to skip, by the settings
  bool is_variational = false;
  std::size_t rows = 0;
  std::size_t skipped = 0;
  TextSpan span;
};

}  // namespace

NotDraws stan_rows_to_skip(const Document& table) {
  constexpr std::string_view kEndOfWarmUp = "# Adaptation terminated";
  const std::string_view text = table.text;
  if (!trimmed(text).starts_with('#') && text.find(kEndOfWarmUp) == std::string_view::npos) return {};

  Settings settings;
  std::string_view header;
  std::vector<Chain> chains;
  for (std::size_t begin = 0, end = 0; begin < text.size(); begin = end + 1) {
    end = std::min(text.find_first_of("\r\n", begin), text.size());
    const std::string_view line = text.substr(begin, end - begin);
    if (line.find_first_not_of(" ,;\t") == std::string_view::npos || line.starts_with("\"#")) continue;
    if (line.starts_with(kEndOfWarmUp) && !chains.empty()) {
      // This outranks the settings, which a thinned or edited file no longer fits.
      chains.back().declared = chains.back().skipped = chains.back().rows;
      chains.back().span.end = begin;
    } else if (line.starts_with('#')) {
      settings.read(line);
    } else if (header.empty() || line == header) {
      header = line;
      if (settings.is_optimum() && line.find("lp__") != std::string_view::npos)
        throw InputError("it holds Stan's optimum, not draws", "use the output of 'sample'", {table.origin});
      chains.push_back({settings.starts_with_mean() ? 1 : settings.warm_up_rows(),
                        settings.starts_with_mean(),
                        0,
                        0,
                        {end, end}});
    } else if (Chain& chain = chains.back(); ++chain.rows <= chain.declared) {
      ++chain.skipped;
      chain.span.end = end;
    }
  }

  NotDraws found;
  std::size_t warm_up = 0;
  for (const Chain& chain : chains) {
    if (chain.skipped > 0) found.spans.push_back(chain.span);
    warm_up += chain.is_variational ? 0 : chain.skipped;
  }
  if (warm_up > 0 && std::ranges::all_of(chains, [](const Chain& chain) { return chain.rows == chain.skipped; }))
    throw InputError("it ends during Stan's warm-up, so it holds no draws", "let the sampler finish",
                     {table.origin});
  if (warm_up > 0)
    found.warnings.push_back(fmt::format("{}: {} rows of Stan's warm-up are left out", table.origin, warm_up));
  return found;
}

}  // namespace giveortake
