#include "base/text.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/catch.hpp"

using namespace giveortake;
using namespace giveortake::testing;
using Key = Quantity::Key;

namespace {

Scenario resolved(const std::string& toml, const Changes& changes = {}) {
  return resolve({"test.toml", toml}, changes);
}

std::string price_date(const std::string& toml, const Changes& changes = {}) {
  return resolved(toml, changes).find("price")->text(Key::kDate);
}

}  // namespace

TEST_CASE("A dated value is the latest, or the nearest to the year asked for", "[scenarios]") {
  CHECK(price_date("extends = 'gpu/h100'") == "2025");
  CHECK(price_date("extends = 'gpu/h100@2023'") == "2023");
  CHECK(price_date("extends = 'NVIDIA H100 SXM5 80GB'", {.as_of = 2024}) == "2024");
  CHECK(price_date("extends = 'gpu/v100@2019'") == "2020");
}

TEST_CASE("--as-of moves a bundled run's year, but not one that the user wrote", "[scenarios]") {
  CHECK(price_date("extends = 'llama-3.1-405b'") == "2024");
  CHECK(resolved("extends = 'llama-3.1-405b'", {.as_of = 2026}).changed == std::vector<std::string>{"price"});
  CHECK(resolved("extends = 'llama-3.1-405b'", {.as_of = 2024}).changed.empty());
  CHECK(price_date("extends = 'gpu/h100@2023'", {.as_of = 2026}) == "2023");
}

TEST_CASE("A year that is far, or that does nothing, is warned of", "[scenarios]") {
  CHECK_THAT(listed(resolved("extends = 'gpu/h100'", {.as_of = 2015}).warnings),
             mentions("no 'price' near 2015, so that of 2023"));
  CHECK_THAT(listed(resolved("extends = 'gpu/h100'", {.set = {"price=2"}, .as_of = 2015}).warnings),
             mentions("changes nothing") && !mentions("near") && !mentions("add a layer"));
  CHECK_THAT(refusal([] { resolved("extends = 'grid/us@2020'"); }), mentions("no values by year"));
  CHECK_THAT(refusal([] { resolved("[inputs.a.2020]\nsource = 'x'"); }),
             mentions("test.toml:1") && mentions("given a value"));
}

TEST_CASE("A fallback gives way to an earlier value or formula", "[scenarios]") {
  const Scratch scratch;
  const Changes fallback{
      {scratch.write("layer.toml", "[inputs.a]\nvalue = 1\nfallback = true\nlabel = 'A'\nabout = 'Guess'")}};
  CHECK(resolved("", fallback).find("a")->text(Key::kValue) == "1");
  CHECK(resolved("[outputs]\na = '2'", fallback).find("a")->is_output);
  const Quantity kept = *resolved("[inputs]\na = 2", fallback).find("a");
  CHECK(kept.text(Key::kValue) == "2");
  CHECK(kept.text(Key::kLabel) == "A");
  CHECK(kept.text(Key::kAbout).empty());
}
