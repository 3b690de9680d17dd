#pragma once

#include <cmath>
#include <cstddef>
#include <numeric>
#include <string>
#include <string_view>
#include <vector>

#include "results/text/findings.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"
#include "tests/support/scenarios.hpp"

namespace stampede {

/// Equals anything within this share of `value`.
inline Approx within(double share, double value) { return near(value, share * std::abs(value)); }

/// Runs a scenario whose one workload is these records, each `time_s,key,op`. It starts cold.
inline RunResult replay(const std::string& records, std::string_view toml, Settings settings = {}) {
  const Scratch folder;
  const auto file = folder.write("trace.csv", "time_s,key,op\n" + records);
  settings.insert(settings.begin(), "workload=[{ trace = '" + file.string() + "' }]");
  return run(toml, settings);
}

// Windows are counted from `first` up to but not including `last`.

inline double count_in(const RunResult& result, Count count, std::size_t first, std::size_t last) {
  return sum_over(result.run, {first, last})(count);
}

inline double hit_ratio_in(const RunResult& result, std::size_t first, std::size_t last) {
  return count_in(result, Count::hits, first, last) / count_in(result, Count::reads, first, last);
}

/// All the sentences of the run's summary.
inline std::string findings_text(const RunResult& result) {
  std::string text;
  for (const Finding& finding : findings_of(result)) text += finding.text + "\n";
  return text;
}

/// What a node did in one window; all zeros if it took no part.
inline NodeSample sample_of(const RunResult& result, std::string_view node, std::size_t window) {
  const NodeState& state = row_named(result.run.final_state.nodes, "node", node);
  for (const NodeSample& sample : result.run.nodes.at(&state - result.run.final_state.nodes.data())) {
    if (sample.window == window) return sample;
  }
  return {};
}

/// When the event ended, in seconds; NaN if it did not.
inline double end_of(const RunResult& result, std::size_t event) {
  const auto& end = result.run.events.at(event).end;
  return end ? to_seconds(*end) : NAN;
}

/// Each key's share of the requests, by the definition of Zipf's law.
inline std::vector<double> zipf_shares(std::size_t keys, double exponent) {
  std::vector<double> shares(keys);
  for (std::size_t i = 0; i < keys; ++i) shares[i] = std::pow(static_cast<double>(i + 1), -exponent);
  const double total = std::reduce(shares.begin(), shares.end());
  for (double& share : shares) share /= total;
  return shares;
}

/// The mean over all requests of something that depends on the key's share.
template <class Function>
double mean_over_requests(const std::vector<double>& shares, Function of_share) {
  double sum = 0;
  for (const double share : shares) sum += share * of_share(share);
  return sum;
}

}  // namespace stampede
