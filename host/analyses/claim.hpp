#pragma once

#include "host/results/check.hpp"
#include "scenarios/model/model.hpp"

namespace giveortake {

struct Claim {
  std::size_t named = 0;   // the output that the user named
  std::size_t output = 0;  // the one in which to judge it
  double value = 0;        // in that output's unit
  bool is_headline = false;
  bool is_bare_money = false;       // so a shell may have eaten its start
  std::vector<std::string> doubts;  // about how it was read
};

/// Reads "cost=$5.6M" or, with no text, gives the scenario's headlines. A claim that matches a counterpart's
/// headline moves there. Throws InputError.
std::vector<Claim> claims_in(const Model& model, const std::optional<std::string>& text);

/// The outputs that are the same quantity as this one in some scope, itself first.
std::vector<std::size_t> counterparts(const Model& model, std::size_t output);

/// The claim in the unit of one of its output's counterparts.
double value_in(const Model& model, const Claim& claim, std::size_t output);

/// Of each statement that gives the claim's output the claim's own figure, or a range around it.
void warn_if_circular(const Model& model, const Claim& claim, std::vector<std::string>& warnings);

/// For an output whose `headline` was set to the claim before the run.
std::string verdict_on(const OutputResult& output);

/// For each input in the formula of the claim's output, the values within its bounds that give the claim.
Named<Implied> implied_values(const Model& model, const Claim& claim);

}  // namespace giveortake
