#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "results/summary/summary.hpp"

namespace stampede {

/// A comparison with a limit, such as "< 30".
class Bound {
 public:
  /// Reads "< 30", ">= 95%", "< 5ms", "recovered", "<= recovered". Throws an `InputError` with no origin,
  /// whose message begins with `key`.
  Bound(std::string_view key, MetricUnit unit, std::string_view condition);

  bool admits(const MetricValue& value) const {
    return value == limit_ ? if_equal_ : (value < limit_ ? if_less_ : if_greater_);
  }
  /// Returns text such as "under 0.1%".
  std::string in_words() const;

 private:
  MetricUnit unit_;
  bool if_less_ = false;
  bool if_equal_ = true;
  bool if_greater_ = false;
  MetricValue limit_;
};

/// A condition on one metric of the summary, such as `recovery_s < 30`.
class Expectation {
 public:
  /// With a `workload`, the condition is on that workload alone.
  Expectation(std::string_view metric, std::string_view condition, std::string_view workload = "");

  /// Returns the name under which a `Summary` holds the value.
  const std::string& metric() const { return metric_; }
  const std::string& condition() const { return condition_; }
  /// Returns text such as "failed requests under 0.1%", whose unit is that of `amount_in_words`.
  std::string in_words() const;
  /// A missing value meets no condition. But the fluid model, which only searches, passes what it has no
  /// figure for.
  bool is_met_by(const Summary& summary) const;

 private:
  std::string metric_;
  std::string condition_;
  Bound bound_;
};

/// How an option or a draw came out. An option ranks below every one of better standing, whatever its
/// figures.
enum class Standing : std::uint8_t { holds, misses, collapses };

}  // namespace stampede
