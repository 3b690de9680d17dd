// Whether an estimate approves what a simulation fails.

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "base/parallel_for.hpp"
#include "studies/run/fluid_model.hpp"
#include "studies/run/self_test.hpp"
#include "tests/bench/goals/cases.hpp"
#include "tests/studies/random_scenario.hpp"

namespace stampede {
namespace {

/// The scenarios are so light that the usual budget would simulate many of them whole.
constexpr double kBudget = kEstimateBudget / 10;

enum class Finding : std::uint8_t { is_fine, is_refused, is_foreseen, is_approved };

RunOptions alone() { return {.with_control = false, .jobs = 1, .records_nodes = false}; }

Experiment experiment_of(ScenarioSource source, const std::vector<Setting>& settings) {
  source.settings = settings;
  source.settings.push_back({"warmup", "0s"});
  return Experiment(load_scenario(source));
}

Experiment over_hours(const ScenarioSource& source) {
  return experiment_of(source, {{"duration", "12h"}, {"window", "1m"}, {"seed", "1"}});
}

/// An estimate simulates a trace or a small run whole, and refuses what the fluid model lacks, so none of
/// those can go wrong.
bool rests_on_fluid_model(std::uint64_t seed) try {
  const Scratch folder;
  const ScenarioSource source = random_scenario(seed, folder);
  const Model model = load_scenario(source).model;
  return !model.has_trace() && lacks_of_fluid(model).empty() &&
         most_lookups(over_hours(source).model()) > kBudget;
} catch (const InputError&) {
  return false;
}

/// The events come in the first seconds, so the first 100 s show what they do. Returns the fewest failures
/// of the seeds that collapse or fail 2% of their requests, if those are most.
std::optional<double> simulated_failures(const ScenarioSource& source) {
  std::vector<double> failures;
  for (const char* seed : {"1", "2", "3"}) {
    const RunResult result = experiment_of(source, {{"duration", "100s"}, {"seed", seed}}).run(alone());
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
  const RunResult estimate = tested_estimate(over_hours(source), alone(), kBudget);
  const bool is_foreseen =
      is_collapse(estimate.analysis.verdict) || estimate.summary.number("failed") > *failures / 4;
  return is_foreseen ? Finding::is_foreseen : Finding::is_approved;
} catch (const InputError&) {
  return Finding::is_refused;
}

}  // namespace

Figures false_approvals(const Bench& bench) {
  std::vector<std::uint64_t> seeds;
  for (std::uint64_t seed = 1; std::ssize(seeds) < bench.sized(300); ++seed) {
    if (rests_on_fluid_model(seed)) seeds.push_back(seed);
  }
  std::vector<Finding> findings(seeds.size());
  parallel_for(seeds.size(), default_jobs(), {},
               [&](std::size_t i, const Progress& /*report*/) { findings[i] = finding_for(seeds[i]); });
  const auto count = [&](Finding finding) { return std::ranges::count(findings, finding); };
  std::string raw =
      fmt::format("{} of {} drawn: {} fine, {} refused, {} foreseen", seeds.size(), seeds.back(),
                  count(Finding::is_fine), count(Finding::is_refused), count(Finding::is_foreseen));
  for (std::size_t i = 0; i < seeds.size(); ++i)
    raw += findings[i] == Finding::is_approved ? fmt::format("; seed {}", seeds[i]) : "";
  return {{"false approvals among random scenarios", static_cast<double>(count(Finding::is_approved)), "",
           at_most(0), raw}};
}

}  // namespace stampede
