#include "host/engine/options.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/text.hpp"
#include "kernels/limits.hpp"

namespace giveortake {
namespace {

constexpr std::uint64_t kMostThreads = 1024;
constexpr std::uint64_t kFewestBaseSamples = 32;  // one for each replicate

std::uint64_t whole_number(const std::string& text, std::uint64_t least, std::uint64_t most) {
  std::uint64_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  bool valid = error == std::errc() && end == text.data() + text.size();
  if (!valid) {
    const double number = parse_number(text);
    valid = number >= 0 && number <= 0x1p53 && number == std::floor(number);
    if (valid) value = static_cast<std::uint64_t>(number);
  }
  if (valid && least <= value && value <= most) return value;
  throw InputError(fmt::format("{} is not a whole number from {} to {}", quoted_text(text), least, most),
                   "forms such as 1000, 10k and 1e6 are accepted");
}

double share(const std::string& text, double least, double most, const char* example) {
  const double value = parse_number(text);
  if (least <= value && value <= most) return value;
  throw InputError(fmt::format("{} is not a share from {:g}% to {:g}%", quoted_text(text), 100 * least, 100 * most),
                   fmt::format("write, for example, {}", example));
}

std::string one_of(std::string_view text, const std::vector<std::string>& choices) {
  std::string word = lowercase(trimmed(text));
  if (std::ranges::count(choices, word) == 0)
    throw InputError(quoted_text(text) + " is not a choice", suggestion(word, choices));
  return word;
}

IndexKinds analyses(const std::string& text) {
  IndexKinds wanted;
  const std::vector<std::string> items = comma_separated(text);
  for (const std::string& item : items) {
    const std::string word = one_of(item, {"none", "sobol", "pairs", "shapley"});
    if (word == "none" && items.size() > 1)
      throw InputError("'none' cannot be combined with others", "give it alone, or leave it out");
    wanted.sobol |= word == "sobol" || word == "pairs";
    wanted.pairs |= word == "pairs";
    wanted.shapley |= word == "shapley";
  }
  return wanted;
}

PrecisionChoice precision(const std::string& text) {
  const std::string word = one_of(text, {"double", "single", "auto"});
  if (word == "auto") return PrecisionChoice::kAuto;
  return word == "single" ? PrecisionChoice::kSingle : PrecisionChoice::kDouble;
}

DeviceChoice device(const std::string& text) {
  const std::size_t colon = text.find(':');
  const std::string kind =
      one_of(lowercase(text) == "gpu" ? "cuda" : text.substr(0, colon), {"auto", "cpu", "cuda"});
  const bool has_detail = colon != std::string::npos;
  if (kind == "auto" && has_detail)
    throw InputError("'auto' takes nothing after it", "name GPUs as cuda:0 or cuda:0,1");
  if (kind == "auto") return {};
  if (kind == "cpu") return {.kind = DeviceChoice::Kind::kCpu, .simd = has_detail ? text.substr(colon + 1) : ""};
  DeviceChoice choice{.kind = DeviceChoice::Kind::kCuda};
  if (!has_detail) return choice;
  for (const std::string& item : comma_separated(text.substr(colon + 1))) {
    const auto index = static_cast<int>(whole_number(item, 0, 1023));
    if (std::ranges::count(choice.gpus, index) > 0)
      throw InputError(fmt::format("GPU {} is named twice", index), "name each once, as in cuda:0,1");
    choice.gpus.push_back(index);
  }
  return choice;
}

void apply_setting(const std::string& key, const std::string& text, Options& options) {
  if (std::ranges::count(setting_keys(), key) == 0)
    throw InputError("there is no such option", suggestion(key, setting_keys()));
  if (key == "samples") options.samples = whole_number(text, 1, limits::kSamples);
  if (key == "seed") options.seed = whole_number(text, 0, UINT64_MAX);
  if (key == "sampler")
    options.sampler = one_of(text, {"random", "sobol"}) == "sobol" ? Sampler::kSobol : Sampler::kRandom;
  if (key == "precision") options.precision = precision(text);
  if (key == "tolerance") options.tolerance = share(text, 1e-9, 0.5, "0.1%");
  if (key == "interval") options.interval = share(text, 0.01, 0.999, "95%");
  if (key == "sensitivity") options.sensitivity = analyses(text);
  if (key == "sensitivity_samples")
    options.sensitivity_samples = whole_number(text, kFewestBaseSamples, limits::kSamples);
  if (key == "scale") options.log_scale = one_of(text, {"linear", "log"}) == "log";
  if (key == "keep") options.keep = whole_number(text, 0, limits::kSamples);
  if (key == "device") options.device = device(text);
  if (key == "draw_on") options.draw_on_host = one_of(text, {"device", "host"}) == "host";
  if (key == "threads") options.threads = static_cast<unsigned>(whole_number(text, 1, kMostThreads));
}

}  // namespace

void apply_settings(const Settings& settings, Options& options) {
  for (const auto& setting : settings) {
    const Written& value = setting.second;
    blaming(value.place, value.place.line > 0 ? "[run] " + setting.first : "",
            [&] { apply_setting(setting.first, value.text, options); });
  }
}

}  // namespace giveortake
