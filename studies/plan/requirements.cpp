#include "studies/plan/requirements.hpp"

#include <algorithm>

namespace stampede {

Requirements::Requirements(const std::vector<Expectation>& stated)
    : all_(stated),
      states_failures_(std::ranges::count(stated, "failed_ratio", &Expectation::metric) > 0),
      states_verdict_(std::ranges::count(stated, "verdict", &Expectation::metric) > 0) {
  if (!states_failures_) all_.emplace_back("failed_ratio", "< 0.001");
  if (!states_verdict_) all_.emplace_back("verdict", "<= degraded");
}

bool Requirements::is_assumed(const Expectation& requirement) const {
  return (requirement.metric() == "failed_ratio" && !states_failures_) ||
         (requirement.metric() == "verdict" && !states_verdict_);
}

/// A run that sheds load is `overloaded` by its failures, and a scenario that bounds those has accepted some.
bool Requirements::is_missed(const Expectation& requirement, const Summary& run) const {
  const bool is_excused = is_assumed(requirement) && states_failures_ && run.number("failed") > 0;
  return !is_excused && !requirement.is_met_by(run);
}

bool Requirements::are_met_by(const Summary& run) const {
  return std::ranges::none_of(all_, [&](const Expectation& e) { return is_missed(e, run); });
}

}  // namespace stampede
