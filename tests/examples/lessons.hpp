#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <string>
#include <string_view>
#include <vector>

#include "base/options.hpp"
#include "tests/support/scenarios.hpp"

// What the tests of the examples read from a result, and the theory that they hold it to.

namespace stampede::lessons {

inline std::string verdict(const RunResult& result) { return std::string(name_of(result.analysis.verdict)); }

inline std::size_t workload_id(const RunResult& result, std::string_view name) {
  return &row_named(result.model.workloads, "workload", name) - result.model.workloads.data();
}

inline const Counts& counts_of(const RunResult& result, std::string_view workload) {
  return result.run.workload_totals[workload_id(result, workload)].counts;
}

inline double failing(const Counts& counts) { return counts(Count::failed) / counts(Count::requests); }
inline double hitting(const Counts& counts) { return counts(Count::hits) / counts(Count::reads); }

inline double keys_moved(const RunResult& result) { return result.run.events.at(0).keys_moved.value_or(NAN); }
inline double traffic_moved(const RunResult& result) {
  return result.run.events.at(0).traffic_moved.value_or(NAN);
}
inline double seconds_taken(const EventRecord& event) {
  return to_seconds(event.end.value_or(kNever) - event.start);
}

/// Independent reads of keys that follow Zipf's law.
class ZipfReads {
 public:
  struct Shape {
    double rate;
    std::size_t keys;
    double zipf;
  };

  explicit ZipfReads(Shape shape) : total_(shape.rate), rates_(shape.keys) {
    for (std::size_t i = 0; i < shape.keys; ++i)
      rates_[i] = std::pow(static_cast<double>(i + 1), -shape.zipf);
    const double sum = std::accumulate(rates_.begin(), rates_.end(), 0.0);
    for (double& rate : rates_) rate *= shape.rate / sum;
  }

  /// Che's approximation: an LRU cache holds what was read in the time that it takes to read that many keys.
  double lru_hit_ratio(double capacity) const {
    double age = 0;
    for (int step = 0; step < 8; ++step) {  // Newton's method
      const double held = sum([&](double rate) { return 1 - std::exp(-rate * age); });
      age += (capacity - held) / sum([&](double rate) { return rate * std::exp(-rate * age); });
    }
    return sum([&](double rate) { return rate * (1 - std::exp(-rate * age)); }) / total_;
  }

  /// Each miss is followed by the hits of one TTL.
  double ttl_hit_ratio(double ttl_s) const {
    return 1 - sum([&](double rate) { return rate / (1 + rate * ttl_s); }) / total_;
  }

  /// Over the first second of an empty cache, in which each key that is read misses once.
  double cold_hit_ratio() const {
    return 1 - sum([](double rate) { return 1 - std::exp(-rate); }) / total_;
  }

 private:
  template <class Term>
  double sum(Term term) const {
    return std::transform_reduce(rates_.begin(), rates_.end(), 0.0, std::plus<>(), term);
  }

  double total_;
  std::vector<double> rates_;
};

}  // namespace stampede::lessons
