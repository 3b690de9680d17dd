#pragma once

#include <vector>

#include "models/options/model.hpp"

namespace stampede {

/// Says how busy a workload was before 0 s. The *span* of an age is the time in which the workload's
/// `usual_rate` would bring as many requests as came within that age. Both are in seconds.
class PastTraffic {
 public:
  /// Unless the model is a stretch, the workload has always had its rate at 0 s.
  PastTraffic(const Model& model, WorkloadId workload);

  /// Leaves out the traffic that is older than this age.
  void begin_at(double age);

  double span_within(double age) const;
  /// The age is infinite if the workload has not had so many requests.
  double age_of(double span) const;
  /// Returns how long ago the workload began, which may be infinite.
  double first_request_age() const;

 private:
  std::vector<double> ages_{0};
  std::vector<double> spans_{0};
  /// Before the last of those ages, the rate was this share of the usual one.
  double earliest_share_ = 1;
};

/// Returns the workload's rate at 0 s. If it has none then but had some earlier, it is the highest rate.
double usual_rate(const Model& model, WorkloadId workload);

}  // namespace stampede
