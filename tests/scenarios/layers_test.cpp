#include "scenarios/layers/toml.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/catch.hpp"

using namespace giveortake;
using namespace giveortake::testing;
using Key = Quantity::Key;

namespace {

constexpr const char* kBase = R"(title = "Base"
[inputs]
y = "1 to 2"
unused = 3
[inputs.x]
value = "100 to 400"
unit = "g"
bounds = [0, 1000]
published = 200
basis = "reported"
source = "A paper"
[inputs.count]
optional = true
[outputs]
product = "x * y"
each = "x / count"
[[correlations]]
between = ["x", "y"]
rank = 0.5
)";

std::string refusal_of(const std::string& toml, const Changes& changes = {}) {
  return refusal([&] { model_of(toml, changes); });
}

}  // namespace

TEST_CASE("Layers flatten depth first, each file once, and later ones win", "[scenarios]") {
  const Scratch scratch;
  scratch.write("root.toml", "[inputs]\na = 1\nb = 1\n");
  scratch.write("left.toml", "extends = ['root.toml']\n[inputs]\na = 2\n");
  scratch.write("right.toml", "extends = ['root.toml']\n[inputs]\nb = 3\n");
  const Scenario scenario =
      resolve(Resolver().scenario(scratch.write("top.toml", "extends = ['left.toml', 'right.toml']")));
  CHECK(scenario.find("a")->text(Key::kValue) == "2");
  CHECK(scenario.find("b")->text(Key::kValue) == "3");
  const std::string loop = scratch.write("loop.toml", "extends = ['loop.toml']");
  CHECK_THAT(refusal([&] { resolve(Resolver().scenario(loop)); }), mentions("extends itself"));
}

TEST_CASE("A what-if keeps the title and published values, and drops the old source", "[scenarios]") {
  const Scratch scratch;
  const std::string layer =
      scratch.write("layer.toml", "title = 'Other'\n[inputs.x]\nvalue = 0.9\nunit = 'kg'\npublished = 0.5\n");
  const Model model = model_of(kBase, {{layer}, {"x=0.3"}});
  const Input& x = model.inputs[2];
  CHECK(model.scenario.title == "Base");
  CHECK(model.scenario.changed == std::vector<std::string>{"x"});
  CHECK(model.scenario.correlations.empty());
  CHECK(x.constant == 0.3);
  CHECK(x.published == 0.2);
  CHECK(x.bounds.high == 1);
  CHECK(x.declared.text(Key::kSource).empty());
  CHECK(x.declared.text(Key::kBasis).empty());
}

TEST_CASE("An output can be made an input", "[scenarios]") {
  const Model model =
      model_of(std::string(kBase) + "[outputs.twice]\nformula = '2 * product'", {{}, {"product=2 kg"}});
  CHECK(model.inputs.back().constant == 2000);
  CHECK(model.outputs.back().unit == "g");
}

TEST_CASE("Outputs that need an optional input wait for it", "[scenarios]") {
  CHECK(model_of(kBase).outputs.size() == 1);
  CHECK(model_of(kBase, {{}, {"count=4"}}).outputs.size() == 2);
}

TEST_CASE("A printed scenario stands on its own", "[scenarios]") {
  const std::string printed = write_toml(resolve(Resolver().scenario("llama-3.1-405b")));
  CHECK(write_toml(resolve({"printed", printed}, {}, Resolver(Resolver::Reach::kNothing))) == printed);
  CHECK(run_toml(printed, {{"samples", "1000"}}).outputs["energy"].mean ==
        run_toml("extends = 'llama-3.1-405b'", {{"samples", "1000"}}).outputs["energy"].mean);
}

TEST_CASE("An error gives the place, the name and a way forward", "[scenarios]") {
  CHECK_THAT(refusal_of("[inputs]\nprice = 2\n[outputs]\ncost = 'prise * 2'"),
             mentions("test.toml:4: output 'cost'") && mentions("did you mean 'price'?"));
  CHECK_THAT(refusal_of("[inputs.a]\nvalue = 1\nuint = 'h'"),
             mentions("test.toml:3") && mentions("did you mean 'unit'?"));
  CHECK_THAT(refusal_of("[inputs]\na = 1 to 2"), mentions("test.toml:2") && mentions("double quotes"));
  CHECK_THAT(refusal_of("extends = 'training'"), mentions("--set gpu_hours=500k"));
  CHECK_THAT(refusal_of("extends = 'deepsek-v3'"), mentions("did you mean 'deepseek-v3'?"));
  CHECK_THAT(refusal_of(kBase, {{}, {"unused=1"}}), mentions("--set unused=1: 'unused' affects no output"));
  CHECK_THAT(refusal_of(kBase, {{}, {"x=2 kg"}}), mentions("outside the bounds [0, 1000]"));
  CHECK_THAT(refusal_of("extends = 'deepseek-v3'", {{}, {"utilization=80"}}), mentions("did you mean 80%?"));
}
