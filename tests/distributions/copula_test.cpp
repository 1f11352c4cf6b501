#include "distributions/copula.hpp"

#include "tests/support/catch.hpp"

using namespace giveortake;

namespace {

Copula of_three(double ab, double ac, double bc) {
  return {{{1, ab, ac}, {ab, 1, bc}, {ac, bc, 1}}, std::vector<std::string>{"a", "b", "c"}};
}

}  // namespace

TEST_CASE("A rank correlation becomes 2 sin(pi rank / 6)", "[distributions]") {
  const Copula copula = of_three(0.5, 0, 0);
  CHECK_THAT(copula.factor()[1][0], WithinAbs(0.517638, 1e-6));
  CHECK_THAT(copula.regression({true, false, false})[1][0], WithinAbs(0.517638, 1e-6));
  CHECK(copula.regression({true, false, false})[2][0] == 0);
}

TEST_CASE("Ranks of 1 and -1 tie members together exactly", "[distributions]") {
  const Copula copula = of_three(1, -1, -1);
  CHECK(copula.factor()[1] == std::vector<double>{1, 0, 0});
  CHECK(copula.factor()[2] == std::vector<double>{-1, 0, 0});
}

TEST_CASE("Impossible correlations are refused, before or after conversion", "[distributions]") {
  CHECK_THAT(refusal([] { of_three(0.9, 0.9, -0.9); }), mentions("among 'a', 'b', 'c' contradict"));
  // Three equal correlations r have the eigenvalue 1 + 2r, so the limit in ranks is -0.482584.
  CHECK_THAT(refusal([] { of_three(-0.49, -0.49, -0.49); }), mentions("after conversion") && mentions("-0.015"));
  CHECK_NOTHROW(of_three(-0.482, -0.482, -0.482));
}
