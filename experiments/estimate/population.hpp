#pragma once

#include <array>
#include <optional>
#include <vector>

#include "experiments/estimate/che.hpp"

namespace stampede {

/// The requests that a workload has sent by a time in seconds: the integral of its rate. Before 0 s that goes
/// on for ever after a warm start, and so is negative.
class Volume {
 public:
  /// `latency` sets the pace of a closed loop.
  Volume(const WorkloadOptions& workload, bool starts_warm, Duration latency);

  double by(double time) const;
  double between(double from, double to) const { return by(to) - by(from); }
  double rate_at(double time) const;

 private:
  /// A time from which the rate is linear.
  struct Knot {
    double time;
    double requests;
    double rate;
    double slope;
  };

  const Knot& knot_at(double time) const;

  std::vector<Knot> knots_;
  double earlier_rate_;
};

/// Keys with one law of popularity, and the workloads that ask for them.
class Population {
 public:
  struct Flow {
    WorkloadId workload;
    Volume volume;
    /// What one request makes on average: reads, and what the cache sees of it.
    double reads;
    KeyRates rates;
    std::uint32_t keys_per_read;
  };

  /// One for each set of workloads with the same keys in the same order.
  static std::vector<Population> all_of(const Model& model, Duration latency);

  const std::vector<Flow>& flows() const { return flows_; }
  const std::vector<KeyBand>& bands() const { return bands_; }
  /// What one item takes of a node's capacity.
  double item_weight() const { return item_weight_; }
  double uses_by(double time) const;
  KeyRates rates_at(double time) const;

  /// Sets the rates under which `holding` answers. While nothing is used, the last ones stand.
  void set_rates(KeyRates rates);
  Holding holding(double uses, bool expire);

 private:
  Population(const Model& model, const WorkloadOptions& workload);

  const Model& model_;
  std::vector<Flow> flows_;
  std::vector<KeyBand> bands_;
  double item_weight_;
  KeyRates rates_{.reads = 1};
  std::array<std::optional<HoldingCurve>, 2> curves_;  // without expiry, and with it
};

/// Whether two workloads ask for the same keys with the same popularity.
bool have_one_law(const WorkloadOptions& a, const WorkloadOptions& b);

/// The miss ratio of all lookups once the rates of that time have lasted long, if the cache were one node of
/// this capacity. Empty if there are no lookups.
std::optional<double> steady_miss_ratio(std::vector<Population>& populations, double time, double capacity);

}  // namespace stampede
