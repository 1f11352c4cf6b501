#include <cmath>

#include "base/records/json.hpp"
#include "base/records/spool.hpp"
#include "distributions/distribution.hpp"
#include "host/results/tabulation.hpp"
#include "host/views/csv.hpp"
#include "tests/support/catch.hpp"

using namespace giveortake;

namespace {

struct Fruit {
  FIELD(std::string, unit, kLabel);
  FIELD(double, weight, kAmount, "how heavy") = kNaN;
  FIELD(Named<double>, shares, kNumber, Along{"taste"});
  FIELD(std::optional<std::string>, secret, kUnprinted);
};

struct Labelled {
  FIELD(std::uint64_t, number, KeyedAs{"id"}) = 0;
};

struct Basket : Labelled {
  using Base = Labelled;
  FIELD(Named<Fruit>, fruits, StoredAs{""}, Along{"fruit"});
  FIELD(bool, full) = false;
};

Basket basket() {
  const Fruit lime{"g", 60, {{{"sour", 0.75}, {"sweet", 0.25}}}, "pips"};
  const Fruit fig{"kg", kNaN, {{{"earthy", 0.5}, {"sour", 0.125}}}};
  return {{7}, {{{"lime", lime}, {"fig", fig}}}, true};
}

std::string whole(const Basket& one) { return to_json(one, JsonWriter::Style::kWhole); }

}  // namespace

TEST_CASE("A record's JSON has its fields in order, after those of its base", "[host][records]") {
  CHECK(to_json(basket(), JsonWriter::Style::kOneLine) ==
        R"({"id":7,"fruits":{"lime":{"unit":"g","weight":60.0,"shares":{"sour":0.75,"sweet":0.25}},)"
        R"("fig":{"unit":"kg","weight":null,"shares":{"earthy":0.5,"sour":0.125}}},"full":true})");
  CHECK(from_json<Basket>(whole(basket())).fruits["lime"].secret == "pips");
}

TEST_CASE("Ragged maps become labelled arrays, and come back in their own order", "[host][records]") {
  const Basket given = basket();
  Dataset dataset = Tabulation(ref_to(given)).whole();
  CHECK(std::get<Texts>(dataset.find("taste")->values) == Texts{"sour", "sweet", "earthy"});
  const Variable& shares = *dataset.find("shares");
  CHECK(shares.dimensions == Texts{"fruit", "taste"});
  CHECK(std::get<Reals>(shares.values).at(3) == 0.125);
  CHECK(std::isnan(std::get<Reals>(shares.values).at(4)));
  CHECK(dataset.unit_of(*dataset.find("weight"), 1) == "kg");

  Basket read;
  read_arrays(dataset, ref_to(read));
  CHECK(whole(read) == whole(given));

  std::erase_if(dataset.variables, [](const Variable& variable) { return variable.name == "weight"; });
  Basket older;
  read_arrays(dataset, ref_to(older));
  CHECK(std::isnan(older.fruits["lime"].weight));
  CHECK(older.fruits["lime"].shares["sweet"] == 0.25);
}

TEST_CASE("The long table has a line for each figure that is defined", "[host][records]") {
  const Basket given = basket();
  std::string csv;
  write_long_table(Tabulation(ref_to(given)).whole(), [&](const auto& cells) { csv += csv_line(cells); });
  CHECK(csv ==
        "array,fruit,taste,value,unit\nunit,lime,,g,\nunit,fig,,kg,\nweight,lime,,60,g\nshares,lime,sour,0.75,\n"
        "shares,lime,sweet,0.25,\nshares,fig,sour,0.125,\nshares,fig,earthy,0.5,\n");
}

TEST_CASE("A spool gives back its records, from memory and from the disk", "[host][records]") {
  const std::size_t padding = GENERATE(1, 100'000);
  Spool<Basket> spool;
  Basket one = basket();
  one.fruits.at(0).second = {std::string(padding, 'x'), kInfinity};
  for (one.number = 20; one.number > 0; --one.number) spool.push_back(one);
  spool.sort_by(&Basket::number);
  for (const Basket& read : spool) {
    ++one.number;
    CHECK(whole(read) == whole(one));
    CHECK(read.fruits["lime"].weight == kInfinity);
  }
  CHECK(one.number == 20);
}
