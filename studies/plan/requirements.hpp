#pragma once

#include <vector>

#include "results/summary/expectation.hpp"

namespace stampede {

/// The conditions that a plan sets for each run: the scenario's expectations, and two implicit ones.
///
/// Latency counts only the requests that complete, so `failed_ratio < 0.001` is assumed unless the scenario
/// bounds it. With no timeouts nothing ever fails, however long the queue grows, so `verdict <= degraded` is
/// assumed too unless the scenario bounds that.
class Requirements {
 public:
  explicit Requirements(const std::vector<Expectation>& stated);

  /// The scenario's own expectations come first.
  const std::vector<Expectation>& all() const { return all_; }
  bool is_assumed(const Expectation& requirement) const;
  bool is_missed(const Expectation& requirement, const Summary& run) const;
  bool are_met_by(const Summary& run) const;

 private:
  std::vector<Expectation> all_;
  bool states_failures_;
  bool states_verdict_;
};

}  // namespace stampede
