#pragma once

#include <string>
#include <string_view>

#include "results/summary/summary.hpp"

namespace stampede {

/// A condition on one metric of the summary, such as `recovery_s < 30`.
class Expectation {
 public:
  /// Reads "< 30", ">= 95%", "< 5ms", "recovered", "<= recovered". Throws an `InputError` with no origin.
  /// With a `workload`, the condition is on that workload alone.
  Expectation(std::string_view metric, std::string_view condition, std::string_view workload = "");

  /// Returns the name under which a `Summary` holds the value.
  const std::string& metric() const { return metric_; }
  const std::string& condition() const { return condition_; }
  /// A missing value meets no condition. But the fluid model, which only searches, passes what it has no
  /// figure for.
  bool is_met_by(const Summary& summary) const;

 private:
  std::string metric_;
  std::string condition_;
  bool if_less_ = false;
  bool if_equal_ = true;
  bool if_greater_ = false;
  MetricValue bound_;
};

}  // namespace stampede
