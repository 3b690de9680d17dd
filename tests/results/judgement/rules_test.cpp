#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "models/simulation.hpp"
#include "tests/models/measures.hpp"
#include "tests/results/judgement/incident.hpp"

// The rules of docs/results.md, over random incidents. docs/validation.md has the rates that the
// hidden test prints.

namespace stampede {
namespace {

Verdict verdict_on(const std::string& scenario, const Settings& settings = {}) {
  return run(scenario, settings).analysis.verdict;
}

/// An outage is judged here from the windows alone: a second in which ten requests of a workload fail, and a
/// tenth of them all, or two seconds in a row in which at least four are made and all fail.
bool has_outage(const RunResult& result) {
  for (WorkloadId id = 0; id < count_of(result.model.workloads); ++id) {
    for (std::size_t i = 1; i < result.run.windows.size(); ++i) {
      Counts counts = result.run.outcomes(i, id).counts;
      if (counts(Count::failed) >= std::max(10.0, counts(Count::requests) / 10)) return true;
      counts += result.run.outcomes(i - 1, id).counts;
      if (counts(Count::failed) >= std::max(4.0, counts(Count::requests))) return true;
    }
  }
  return false;
}

bool shows_every_outage(std::uint64_t seed) {
  const RunResult result = run(random_incident(seed));
  return result.analysis.verdict != Verdict::healthy || !has_outage(result);
}

bool is_no_better_with_a_control(std::uint64_t seed) {
  const Experiment experiment(load_scenario(source_of(random_incident(seed))));
  return experiment.run().analysis.verdict >= experiment.run({.with_control = false}).analysis.verdict;
}

bool ignores_an_idle_event(std::uint64_t seed) {
  const std::string idle = "{ at = '13s', action = 'slow', nodes = 1, factor = 1, duration = '1s' }";
  return verdict_on(random_incident(seed)) == verdict_on(random_incident(seed, idle));
}

bool is_borne_out_by_a_longer_run(std::uint64_t seed) {
  const Verdict brief = verdict_on(random_incident(seed));
  const Verdict longer = verdict_on(random_incident(seed), {"duration=300s"});
  return std::max(brief, Verdict::recovering) == std::max(longer, Verdict::recovering);
}

bool ignores_the_window(std::uint64_t seed) {
  const auto judged = [&](const std::string& window) {
    const Analysis analysis = run(random_incident(seed), {"window=" + window}).analysis;
    return std::tuple(analysis.verdict, analysis.recovery, analysis.impaired_for);
  };
  const auto usual = judged("1s");
  return judged("70ms") == usual && judged("12s") == usual;
}

/// Nothing happens in these. One has a database at 70%, and the other times out a third as often
/// as is tolerated.
bool takes_noise_for_health(std::uint64_t seed) {
  const std::string steady =
      fmt::format("duration = '60s'\nseed = {}\nworkload = [{{ rate = 560, keys = 5000 }}]", seed);
  return verdict_on(steady, {"database.concurrency=4", "window=100ms"}) == Verdict::healthy &&
         verdict_on(steady, {"clients.timeout=40ms"}) == Verdict::healthy;
}

struct Rule {
  std::string_view name;
  bool (*holds)(std::uint64_t seed);
  /// The rule may fail in this many of the quick test's incidents, because a cluster at its tipping point can
  /// go either way.
  std::size_t exceptions = 0;
};

constexpr std::array kRules{Rule{"no outage is healthy", shows_every_outage},
                            Rule{"a control never makes the verdict better", is_no_better_with_a_control},
                            Rule{"an idle event changes nothing", ignores_an_idle_event},
                            Rule{"a longer run bears the verdict out", is_borne_out_by_a_longer_run, 1},
                            Rule{"the window changes nothing", ignores_the_window},
                            Rule{"noise is healthy", takes_noise_for_health}};

std::vector<std::uint64_t> exceptions_to(const Rule& rule, std::uint64_t seeds) {
  std::vector<std::uint64_t> exceptions;
  for (std::uint64_t seed = 1; seed <= seeds; ++seed) {
    if (!rule.holds(seed)) exceptions.push_back(seed);
  }
  return exceptions;
}

TEST_CASE("The rules of the judgement hold over random incidents", "[release]") {
  for (const Rule& rule : kRules) {
    const std::vector<std::uint64_t> exceptions = exceptions_to(rule, 32);
    CAPTURE(rule.name, exceptions);
    CHECK(exceptions.size() <= rule.exceptions);
  }
}

TEST_CASE("The rates at which the rules of the judgement hold", "[.verdict-rates]") {
  constexpr std::uint64_t kSeeds = 300;
  for (const Rule& rule : kRules) {
    const std::vector<std::uint64_t> exceptions = exceptions_to(rule, kSeeds);
    WARN(fmt::format("{}: {} of {}", rule.name, kSeeds - exceptions.size(), kSeeds)
         << ", not with the seeds " << Catch::Detail::stringify(exceptions));
    CHECK(exceptions.size() <= kSeeds * 3 / 100);
  }
}

TEST_CASE("A run that goes on records only its duration, and takes one course however it is advanced") {
  const Experiment experiment(
      load_scenario(source_of(random_incident(1), {"event=[{ at = '29s', action = 'flush' }]"})));
  const RunResult result = experiment.run();
  REQUIRE(result.analysis.followed_until > result.run.duration);
  const RunSetup setup{experiment.model(), experiment.key_sample(), experiment.cluster_state()};
  const Recording stopped = simulate(setup);
  CHECK(result.run.total.counts(Count::requests) == stopped.total.counts(Count::requests));
  CHECK(sum_over(result.run, {0, 29}) == sum_over(stopped, {0, 29}));
  CHECK(result.run.keys_requested == stopped.keys_requested);

  const auto stepped = start_simulation(setup);
  for (const int millis : {1, 4321, 20'000}) stepped->advance_to(std::chrono::milliseconds(millis));
  const StepSeries steps = stepped->so_far().steps;
  REQUIRE(steps.size() == 20);
  CHECK(counts_in(steps, {0, 19}, {}).hits == sum_over(result.run, {0, 19})(Count::hits));
}

}  // namespace
}  // namespace stampede
