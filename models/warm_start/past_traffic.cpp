#include "models/warm_start/past_traffic.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>
#include <utility>

#include "models/options/stretch.hpp"

namespace stampede {
namespace {

/// Returns times from the start of the stretch back to that of the scenario, between which the rate of the
/// requests that completed is nearly level.
std::set<Time, std::greater<>> bends_before(const Stretch& stretch, WorkloadId id) {
  const WorkloadOptions& workload = stretch.whole.workloads[id];
  std::set<Time, std::greater<>> bends{Time{}, workload.from, workload.until};
  for (const Schedule::Point& point : workload.rate.points) bends.insert(point.at);
  if (!stretch.served.empty()) {
    for (const Schedule::Point& point : stretch.served[id].points) bends.insert(point.at);
  }
  for (Duration age = std::chrono::seconds(1); age < stretch.from; age += age / 10)
    bends.insert(stretch.from - age);
  bends.erase(bends.begin(), bends.upper_bound(stretch.from));
  return bends;
}

}  // namespace

double usual_rate(const Model& model, WorkloadId workload) {
  const WorkloadOptions& own = model.workloads[workload];
  const double rate = own.trace ? 0 : own.rate_at(Time{}, model.least_latency());
  if (rate > 0 || model.origin == Time{}) return rate;
  const WorkloadOptions& whole = model.stretch->whole.workloads[workload];
  return whole.from < model.origin ? whole.highest_rate(model.least_latency()) : 0;
}

PastTraffic::PastTraffic(const Model& model, WorkloadId workload) {
  const double usual = usual_rate(model, workload);
  if (model.origin == Time{} || usual == 0) return;
  const Stretch& stretch = *model.stretch;
  const auto share_at = [&](Time time) {
    if (time < Time{} && !stretch.whole.starts_warm) return 0.0;
    const double served = stretch.served.empty() ? 1 : stretch.served[workload].at(time);
    return served * stretch.whole.workloads[workload].rate_at(std::max(time, Time{}), model.least_latency()) /
           usual;
  };
  earliest_share_ = share_at(-kNever);
  double later_share = -1;
  Time later = stretch.from;
  for (const Time bend : bends_before(stretch, workload)) {
    const double share = share_at(bend + (later - bend) / 2);
    const double span = spans_.back() + share * to_seconds(later - bend);
    if (std::exchange(later_share, share) != share) {
      spans_.emplace_back();
      ages_.emplace_back();
    }
    spans_.back() = span;
    ages_.back() = to_seconds(stretch.from - (later = bend));
  }
}

void PastTraffic::begin_at(double age) {
  const double span = span_within(age);
  ages_.erase(std::ranges::lower_bound(ages_, age), ages_.end());
  spans_.resize(ages_.size());
  ages_.push_back(age);
  spans_.push_back(span);
  earliest_share_ = 0;
}

double PastTraffic::span_within(double age) const {
  if (age >= ages_.back())
    return spans_.back() + (earliest_share_ > 0 ? (age - ages_.back()) * earliest_share_ : 0);
  const auto after = static_cast<std::size_t>(std::ranges::upper_bound(ages_, age) - ages_.begin());
  return std::lerp(spans_[after - 1], spans_[after],
                   (age - ages_[after - 1]) / (ages_[after] - ages_[after - 1]));
}

double PastTraffic::age_of(double span) const {
  if (span >= spans_.back())
    return earliest_share_ > 0 ? ages_.back() + (span - spans_.back()) / earliest_share_
                               : std::numeric_limits<double>::infinity();
  const auto after = static_cast<std::size_t>(std::ranges::upper_bound(spans_, span) - spans_.begin());
  return std::lerp(ages_[after - 1], ages_[after],
                   (span - spans_[after - 1]) / (spans_[after] - spans_[after - 1]));
}

double PastTraffic::first_request_age() const {
  if (earliest_share_ > 0) return std::numeric_limits<double>::infinity();
  return ages_[std::ranges::lower_bound(spans_, spans_.back()) - spans_.begin()];
}

}  // namespace stampede
