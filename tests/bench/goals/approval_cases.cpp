// Whether an estimate approves what a simulation fails.

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <vector>

#include "base/error.hpp"
#include "base/parallel_for.hpp"
#include "studies/run/experiment.hpp"
#include "tests/bench/goals/cases.hpp"
#include "tests/studies/random_scenario.hpp"

namespace stampede {
namespace {

enum class Finding : std::uint8_t { is_fine, is_refused, is_foreseen, is_approved };

RunResult answer_for(ScenarioSource source, const std::vector<Setting>& settings, Method method) {
  source.settings.insert(source.settings.end(), settings.begin(), settings.end());
  return Experiment(load_scenario(source))
      .run({.with_control = false, .jobs = 1, .records_nodes = false, .method = method});
}

/// The events come in the first seconds, so the first 100 s show what they do. Returns the fewest failures
/// of the seeds that collapse or fail 2% of their requests, if those are most.
std::optional<double> simulated_failures(const ScenarioSource& source) {
  std::vector<double> failures;
  for (const char* seed : {"1", "2", "3"}) {
    const RunResult result = answer_for(source, {{"duration", "100s"}, {"seed", seed}}, Method::simulation);
    if (is_collapse(result.analysis.verdict) || result.summary.number("failed_ratio") > 0.02)
      failures.push_back(result.summary.number("failed").value_or(0));
  }
  return failures.size() >= 2 ? std::optional(std::ranges::min(failures)) : std::nullopt;
}

/// An estimate approves if it has no collapse, and less than a quarter of those failures in twelve hours.
Finding finding_for(std::uint64_t seed) try {
  const Scratch folder;
  const ScenarioSource source = random_scenario(seed, folder);
  const std::optional<double> failures = simulated_failures(source);
  if (!failures) return Finding::is_fine;
  const RunResult estimate =
      answer_for(source, {{"duration", "12h"}, {"window", "1m"}, {"seed", "1"}}, Method::estimate);
  const bool is_foreseen =
      is_collapse(estimate.analysis.verdict) || estimate.summary.number("failed") > *failures / 4;
  return is_foreseen ? Finding::is_foreseen : Finding::is_approved;
} catch (const InputError&) {
  return Finding::is_refused;
}

}  // namespace

Figures false_approvals(const Bench& bench) {
  std::vector<Finding> findings(bench.sized(300));
  parallel_for(findings.size(), default_jobs(), {},
               [&](std::size_t i, const Progress& /*report*/) { findings[i] = finding_for(i + 1); });
  std::vector<std::size_t> seeds;
  for (std::size_t i = 0; i < findings.size(); ++i) {
    if (findings[i] == Finding::is_approved) seeds.push_back(i + 1);
  }
  return {{"false approvals among random scenarios", static_cast<double>(seeds.size()), "", at_most(0),
           fmt::format("of {}: {} fine, {} refused, {} foreseen{}{}", findings.size(),
                       std::ranges::count(findings, Finding::is_fine),
                       std::ranges::count(findings, Finding::is_refused),
                       std::ranges::count(findings, Finding::is_foreseen), seeds.empty() ? "" : "; seeds ",
                       fmt::join(seeds, " "))}};
}

}  // namespace stampede
