#include <algorithm>
#include <cmath>
#include <random>

#include "scenarios/layers/catalogue.hpp"
#include "scenarios/layers/toml.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/catch.hpp"

using namespace giveortake;
using namespace giveortake::testing;

namespace {

/// One sample, and an error to put into whatever the C library need not round as the kernels do.
struct Point {
  double x;
  double y;
  std::mt19937* blur = nullptr;

  [[nodiscard]] double inexact(double value) const {
    return blur == nullptr ? value : value * ((*blur)() % 2 == 0 ? 1 + 1e-13 : 1 - 1e-13);
  }
};

/// Text with no more brackets than it needs, and its meaning, which owes nothing to the engine.
struct Formula {
  enum Binding { kComparison, kSum, kProduct, kSign, kPower, kAtom };

  std::string text;
  Binding binding;
  std::function<double(const Point&)> at;

  [[nodiscard]] std::string within(int least) const { return binding < least ? "(" + text + ")" : text; }
};

struct Operation {
  const char* text;
  Formula::Binding binding;
  bool exact;
  double (*apply)(double, double);
};

const Operation kOfOne[] = {{"exp", Formula::kAtom, false, [](double a, double) { return std::exp(a); }},
                            {"log", Formula::kAtom, false, [](double a, double) { return std::log(a); }},
                            {"log10", Formula::kAtom, false, [](double a, double) { return std::log10(a); }},
                            {"sin", Formula::kAtom, false, [](double a, double) { return std::sin(a); }},
                            {"cos", Formula::kAtom, false, [](double a, double) { return std::cos(a); }},
                            {"tan", Formula::kAtom, false, [](double a, double) { return std::tan(a); }},
                            {"sqrt", Formula::kAtom, true, [](double a, double) { return std::sqrt(a); }},
                            {"abs", Formula::kAtom, true, [](double a, double) { return std::abs(a); }},
                            {"floor", Formula::kAtom, true, [](double a, double) { return std::floor(a); }},
                            {"ceil", Formula::kAtom, true, [](double a, double) { return std::ceil(a); }},
                            {"-", Formula::kSign, true, [](double a, double) { return -a; }}};
const Operation kOfTwo[] = {
    {"+", Formula::kSum, true, [](double a, double b) { return a + b; }},
    {"-", Formula::kSum, true, [](double a, double b) { return a - b; }},
    {"*", Formula::kProduct, true, [](double a, double b) { return a * b; }},
    {"/", Formula::kProduct, true, [](double a, double b) { return a / b; }},
    {"^", Formula::kPower, false, [](double a, double b) { return std::pow(a, b); }},
    {"min", Formula::kAtom, true, [](double a, double b) { return std::min(a, b); }},
    {"max", Formula::kAtom, true, [](double a, double b) { return std::max(a, b); }},
    {"<", Formula::kComparison, true, [](double a, double b) { return a < b ? 1.0 : 0.0; }},
    {">=", Formula::kComparison, true, [](double a, double b) { return a >= b ? 1.0 : 0.0; }},
    {"!=", Formula::kComparison, true, [](double a, double b) { return a != b ? 1.0 : 0.0; }}};

Formula applied(const Operation& operation, std::string text, const Formula& a, const Formula& b) {
  return {std::move(text), operation.binding, [=](const Point& point) {
            const double left = a.at(point);
            const double right = b.at(point);
            const double value = std::isnan(left) || std::isnan(right) ? kNaN : operation.apply(left, right);
            return operation.exact ? value : point.inexact(value);
          }};
}

Formula random_formula(std::mt19937& random, int depth) {
  const auto kind = depth == 0 ? random() % 3 : random() % 16;
  if (kind == 0) return {"x", Formula::kAtom, [](const Point& point) { return point.x; }};
  if (kind == 1) return {"y", Formula::kAtom, [](const Point& point) { return point.y; }};
  if (kind == 2) {
    const double value = static_cast<double>(random() % 8) / 2;
    return {std::to_string(value), Formula::kAtom, [=](const Point&) { return value; }};
  }
  const Formula a = random_formula(random, depth - 1);
  if (kind < 7) {
    const Operation& one = kOfOne[random() % std::size(kOfOne)];
    return applied(one, one.text + (one.binding == Formula::kSign ? a.within(Formula::kSign) : "(" + a.text + ")"),
                   a, {.at = [](const Point&) { return 0.0; }});
  }
  const Formula b = random_formula(random, depth - 1);
  if (kind == 7) {
    const Formula c = random_formula(random, depth - 1);
    return {"if(" + a.text + ", " + b.text + ", " + c.text + ")", Formula::kAtom, [=](const Point& point) {
              const double condition = a.at(point);
              return std::isnan(condition) ? kNaN : (condition != 0 ? b : c).at(point);
            }};
  }
  const Operation& two = kOfTwo[random() % std::size(kOfTwo)];
  if (two.binding == Formula::kAtom) return applied(two, two.text + ("(" + a.text + ", " + b.text + ")"), a, b);
  const bool groups_left = two.binding == Formula::kSum || two.binding == Formula::kProduct;
  return applied(two,
                 a.within(two.binding + (groups_left ? 0 : 1)) + two.text +
                     b.within(two.binding == Formula::kPower ? Formula::kSign : two.binding + 1),
                 a, b);
}

bool agree(double a, double b, double share) {
  return a == b || (std::isnan(a) && std::isnan(b)) ||
         std::abs(a - b) <= share * std::min(std::abs(a), std::abs(b));
}

/// Whether a rounding leaves the value alone, as it does not beside a jump or after a cancellation.
bool is_stable(const Formula& formula, Point point, std::mt19937& random) {
  const double value = formula.at(point);
  point.blur = &random;
  for (int trial = 0; trial < 12; ++trial) {
    if (!agree(value, formula.at(point), 1e-10)) return false;
  }
  return true;
}

}  // namespace

TEST_CASE("Random formulas agree with an independent evaluator on every back end", "[host]") {
  const std::string device = GENERATE(from_range(devices_under_test()));
  const int seed = GENERATE(range(0, 8));
  if (seed > 0 && device.starts_with("cuda")) return;  // the harness is slow
  std::mt19937 random(seed);
  std::vector<Formula> formulas;
  std::string toml = "[inputs]\nx = 'normal(0, 2)'\ny = '0.1 to 10'\n[outputs]\nboth = 'x + y'\n";
  while (formulas.size() < 40) {
    formulas.push_back(random_formula(random, 4));
    toml += "f" + std::to_string(formulas.size() - 1) + " = '" + formulas.back().text + "'\n";
  }
  constexpr std::size_t kSamples = 21;
  const Result result =
      run_toml(toml, {{"device", device}, {"samples", "21"}, {"keep", "21"}, {"sensitivity", "none"}});
  std::size_t finite = 0;
  for (std::size_t f = 0; f < formulas.size(); ++f) {
    for (std::size_t i = 0; i < kSamples; ++i) {
      const Point point{result.kept["x"][i], result.kept["y"][i]};
      if (!is_stable(formulas[f], point, random)) continue;
      const double found = result.kept["f" + std::to_string(f)][i];
      const double expected = formulas[f].at(point);
      CAPTURE(device, formulas[f].text, point.x, point.y, found, expected);
      CHECK(agree(found, expected, 1e-10));
      finite += std::isfinite(expected) ? 1 : 0;
    }
  }
  CHECK(finite > formulas.size() * kSamples / 2);
}

TEST_CASE("Every published run, printed and read again, gives the same samples", "[catalogue]") {
  const Flags flags{{"samples", "50"}, {"keep", "50"}, {"sensitivity", "none"}};
  std::mt19937 random(1);
  const std::vector<std::string> layers{"grid/france", "gpu/v100@2020", "facility/aws"};
  for (const CatalogueEntry& entry : search_catalogue()) {
    if (entry.developer.empty()) continue;
    Request request = request_for("", flags, {.with = {layers[random() % layers.size()]}});
    request.scenario = Resolver().scenario(entry.name);
    const Result original = run_request(request);
    CAPTURE(entry.name, request.changes.with);
    const SampleColumns again = run_toml(write_toml(prepare(request).model.scenario), flags).kept;
    REQUIRE(again.names() == original.kept.names());
    for (const std::string& name : again.names()) CHECK(again[name] == original.kept[name]);
  }
}
