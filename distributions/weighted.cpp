// Distributions made of weighted parts: discrete values, and mixtures.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/input_error.hpp"
#include "distributions/distribution.hpp"
#include "distributions/host_device.hpp"

namespace giveortake {
namespace {

std::vector<double> normalised(std::span<const double> weights, std::size_t parts) {
  if (parts == 0) throw InputError("the list is empty", "give at least one entry, and a weight for each");
  if (weights.size() != parts) {
    throw InputError(fmt::format("there are {} entries but {} weights", parts, weights.size()),
                     "give one weight for each entry");
  }
  for (const double weight : weights) {
    if (!(weight >= 0 && std::isfinite(weight))) {
      throw InputError(fmt::format("a weight is {}", weight), "weights must be finite and not negative");
    }
  }
  const long double total = std::accumulate(weights.begin(), weights.end(), 0.0L);
  if (total == 0) throw InputError("every weight is 0", "make at least one weight positive");
  std::vector<double> shares;
  shares.reserve(parts);
  for (const double weight : weights) shares.push_back(static_cast<double>(weight / total));
  return shares;
}

std::vector<Atom> sorted_and_joined(std::vector<Atom> atoms) {
  std::ranges::stable_sort(atoms, {}, &Atom::value);
  std::vector<Atom> joined;
  for (const Atom& atom : atoms) {
    if (!joined.empty() && joined.back().value == atom.value) {
      joined.back().mass += atom.mass;
    } else if (atom.mass > 0) {
      joined.push_back(atom);
    }
  }
  return joined;
}

class Discrete final : public Shape {
 public:
  explicit Discrete(const std::vector<Atom>& atoms)
      : Shape({.kind = Kind::kDiscrete, .support = {atoms.front().value, atoms.back().value}, .atoms = atoms}),
        before_(atoms.size() + 1) {
    long double below = 0;
    long double above = 0;
    for (std::size_t i = 0, j = atoms.size() - 1; i < atoms.size(); ++i, --j) {
      before_[i + 1].below = static_cast<double>(below += atoms[i].mass);
      before_[j].above = static_cast<double>(above += atoms[j].mass);
    }
  }

  [[nodiscard]] Tails tails(double x) const override {
    const std::vector<Atom>& atoms = facts().atoms;
    return before_[std::ranges::upper_bound(atoms, x, {}, &Atom::value) - atoms.begin()];
  }

 private:
  std::vector<Tails> before_;  // entry i splits the probability just before atom i
};

/// Outside it, the tails are exactly 0 and 1.
Range reach_of(const Distribution& distribution) {
  const auto last_where_zero = [&](double Tails::*tail, double from, double towards) {
    std::int64_t outside = to_ordinal(from);
    for (std::int64_t inside = to_ordinal(towards); std::midpoint(outside, inside) != outside;) {
      const std::int64_t middle = std::midpoint(outside, inside);
      (distribution.tails(from_ordinal(middle)).*tail == 0 ? outside : inside) = middle;
    }
    return from_ordinal(outside);
  };
  const Range support = distribution.support();
  return {last_where_zero(&Tails::below, support.low, support.high),
          last_where_zero(&Tails::above, support.high, support.low)};
}

class Mixture final : public Shape {
 public:
  struct Part {
    Distribution distribution;
    double share;
    Range reach = reach_of(distribution);  // so that parts far apart cost little
  };

  Mixture(Facts facts, std::vector<Part> parts) : Shape(std::move(facts)), parts_(std::move(parts)) {}

  [[nodiscard]] Tails tails(double x) const override {
    Tails sum{0, 0};
    for (const Part& part : parts_) {
      const Tails own =
          part.reach.contains(x) ? part.distribution.tails(x) : Tails::lower(x < part.reach.low ? 0 : 1);
      sum.below += part.share * own.below;
      sum.above += part.share * own.above;
    }
    return sum;
  }

 private:
  std::vector<Part> parts_;
};

}  // namespace

Distribution discrete(std::span<const double> values, std::span<const double> weights) {
  const std::vector<double> shares = normalised(weights, values.size());
  std::vector<Atom> atoms;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (!std::isfinite(values[i])) {
      throw InputError(fmt::format("one of the values is {}", values[i]), "every value must be finite");
    }
    atoms.push_back({values[i] + 0.0, shares[i]});
  }
  return Distribution(std::make_shared<Discrete>(sorted_and_joined(std::move(atoms))));
}

Distribution point_mass(double value) { return discrete(std::vector{value}, std::vector{1.0}); }

Distribution mixture(std::span<const Distribution> parts, std::span<const double> weights) {
  const std::vector<double> shares = normalised(weights, parts.size());
  Shape::Facts facts{.support = {kInfinity, -kInfinity}};
  std::vector<Mixture::Part> kept;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (shares[i] == 0) continue;
    kept.push_back({parts[i], shares[i]});
    facts.support.low = std::min(facts.support.low, parts[i].support().low);
    facts.support.high = std::max(facts.support.high, parts[i].support().high);
    facts.resolution = std::max(facts.resolution, shares[i] * parts[i].shape().facts().resolution);
    for (const Atom& atom : parts[i].atoms()) facts.atoms.push_back({atom.value, atom.mass * shares[i]});
  }
  if (kept.size() == 1) return kept.front().distribution;
  facts.atoms = sorted_and_joined(std::move(facts.atoms));
  if (std::ranges::all_of(kept, [](const Mixture::Part& part) { return part.distribution.is_discrete(); })) {
    return Distribution(std::make_shared<Discrete>(facts.atoms));
  }
  return Distribution(std::make_shared<Mixture>(std::move(facts), std::move(kept)));
}

}  // namespace giveortake
