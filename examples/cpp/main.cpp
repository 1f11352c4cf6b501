#include <giveortake/giveortake.hpp>
#include <iostream>

int main() {
  giveortake::AnalysisOptions options;
  options.set["price"] = "2 to 3";
  const giveortake::Figures cost = giveortake::Analysis("deepseek-v3", options).output("cost");
  std::cout << cost.quantiles.at(0.05) << " to " << cost.quantiles.at(0.95) << ' ' << cost.unit << '\n';
}
