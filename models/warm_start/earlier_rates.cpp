#include "models/warm_start/earlier_rates.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace stampede {
namespace {

/// With one workload and nothing that expires, the caches hold the same items at any rate.
bool do_rates_matter(const Model& model, const EarlierRates& rates) {
  const auto is_loop = [](const WorkloadOptions& w) { return w.closed && w.is_active(Time{}); };
  if (std::ranges::none_of(model.workloads, is_loop)) return false;
  if (model.clients.local_cache || !model.hot_keys.empty()) return true;
  return model.cache && (rates.size() > 1 || model.ttl(0) < kNever);
}

/// Returns a model that holds the load of 0 s, and in which nothing else happens.
Model under_first_load(Model model) {
  model.events.clear();
  model.origin = model.lead_in = Time{};
  model.stretch.reset();
  model.warmup = Duration{};
  for (WorkloadOptions& workload : model.workloads) {
    if (!workload.closed && !workload.trace) workload.rate = {{{Time{}, workload.rate.at(Time{})}}};
    if (workload.from > Time{}) workload.from = kNever;
    workload.until = kNever;
  }
  for (HotKeyOptions& hot : model.hot_keys) hot.from = hot.from > Time{} ? kNever : Time{};
  return model;
}

/// A trial lets each user ask a few times and counts enough requests, as far as that is cheap.
Duration trial_length(const Model& model, const EarlierRates& rates) {
  constexpr double kRounds = 4;
  constexpr double kLeastRequests = 100'000;
  constexpr double kMostRequests = 2e6;
  constexpr double kLongestCount = 4;
  double seconds = 0;
  for (WorkloadId id = 0; id < count_of(model.workloads); ++id) {
    const auto& loop = model.workloads[id].closed;
    if (!loop || rates[id] == 0) continue;
    seconds = std::max(
        {seconds, kRounds * loop->users / rates[id], std::min(kLeastRequests / rates[id], kLongestCount)});
  }
  return from_seconds(std::min(seconds, kMostRequests / std::reduce(rates.begin(), rates.end())));
}

/// Approaches a fixed point in the logarithm of one rate, by the secant method.
class RateSearch {
 public:
  /// Returns the factor by which to change the rate, which the last trial gave back times `ratio`.
  double next(double ratio) {
    constexpr double kLongestStride = 4;
    const double error = std::log(ratio);
    const double stride = last_move_ == 0 ? 1 : last_move_ / (last_error_ - error);
    last_error_ = error;
    last_move_ = error * (stride > 0 ? std::min(stride, kLongestStride) : kLongestStride);
    return std::exp(last_move_);
  }

 private:
  double last_error_ = 0;
  double last_move_ = 0;
};

}  // namespace

EarlierRates fastest_rates(const Model& model) {
  EarlierRates rates;
  for (WorkloadId id = 0; id < count_of(model.workloads); ++id) rates.push_back(usual_rate(model, id));
  return rates;
}

EarlierRates settled_rates(const Model& model, const TrialRun& run) {
  constexpr int kMostTrials = 10;
  constexpr double kCloseEnough = 0.02;
  EarlierRates rates = fastest_rates(model);
  if (!do_rates_matter(model, rates)) return rates;
  Model trial = under_first_load(model);
  std::vector<RateSearch> searches(rates.size());
  double error = 1;
  for (int i = 0; i < kMostTrials && error > kCloseEnough; ++i) {
    // The first of the two windows lets the queues fill.
    trial.step = trial.window = std::max(Duration(1), trial_length(model, rates) / 2);
    trial.duration = 2 * trial.window;
    const Recording recording = run(trial, rates);
    error = 0;
    for (WorkloadId id = 0; id < count_of(model.workloads); ++id) {
      if (!model.workloads[id].closed || !model.workloads[id].is_active(Time{})) continue;
      const double requests = std::max(1.0, recording.outcomes(1, id).counts(Count::requests));
      const double ratio = requests / to_seconds(trial.window) / rates[id];
      // A difference within the noise of the count says nothing.
      error = std::max(error, std::abs(std::log(ratio)) - 1 / std::sqrt(requests));
      rates[id] *= searches[id].next(ratio);
    }
  }
  return rates;
}

}  // namespace stampede
