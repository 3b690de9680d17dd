// What a study, an estimate and a first build take.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>

#include "sim/random.hpp"
#include "tests/bench/goals/cases.hpp"
#include "tests/bench/goals/cluster.hpp"

namespace stampede {
namespace {

using namespace std::chrono_literals;

Figures control(const Bench& bench) {
  const Duration duration = bench.sized(60s);
  Setup joining = cluster(duration);
  joining.toml +=
      fmt::format("[[event]]\nat = \"{}\"\naction = \"join\"\nnodes = 1\n", format_duration(duration / 2));
  const auto runs = bench.side_by_side({bench.run(joining), bench.run(joining, {"--no-control"})});
  return {wall_ratio("with a control / without", runs[0], runs[1], at_most(1.2))};
}

Figures jobs(const Bench& bench) {
  const auto on = [&](const std::string& count) {
    return bench.study("compare", cluster(bench.sized(20s)),
                       {"--vary", "cache.partitioner=ring,jump", "--repeat", "3", "--jobs", count});
  };
  const auto runs = bench.side_by_side({on("1"), on("2")});
  return {wall_ratio("compare, one job / two", runs[0], runs[1], at_least(1.7))};
}

Figures shared_control(const Bench& bench) {
  const Setup setup =
      cluster(bench.sized(20s))
          .with({"start=warm", fmt::format(R"(event=[{{ at = "{}", action = "join", nodes = 1 }}])",
                                           format_duration(bench.sized(5s)))});
  const Bench::Contender separately = [&] {
    Measured total;
    for (int nodes = 1; nodes <= 5; ++nodes)
      total.cpu_s += bench.run(setup.with({fmt::format("event.1.nodes={}", nodes)}))().cpu_s;
    return total;
  };
  const auto runs = bench.side_by_side(
      {bench.study("compare", setup, {"--vary", "event.1.nodes=1..5", "--repeat", "1"}), separately});
  return {cpu_ratio("compare of five events / five runs", runs[0], runs[1], at_most(0.65))};
}

constexpr const char* kRollingRestart = R"(
duration = "3h"
window = "30s"
[[workload]]
rate = [["0h", 1_200_000], ["3h", 3_000_000]]
keys = 600_000_000
zipf = 0.9
mix = { read = 0.99, write = 0.01 }
[clients]
timeout = "500ms"
[cache]
nodes = 60
partitioner = "mcrouter"
service = "2us"
capacity = 9_000_000
gutter = { nodes = 3, ttl = "60s" }
[database]
concurrency = 1600
service = { kind = "exponential", mean = "2ms" }
[[event]]
at = "5m"
action = "restart"
nodes = "all"
downtime = "3m"
batch = 3
every = "6m"
)";

Figures hours(const Bench& bench) {
  const auto runs = bench.side_by_side({bench.estimate({kRollingRestart}), bench.textbook(10'000'000)});
  return {cpu_ratio("estimate of three hours / textbook", runs[0], runs[1], at_most(1))};
}

Figures stretch(const Bench& bench) {
  const Setup roll = Setup{kRollingRestart}.with({"duration=8h", "window=1s", "event.1.every=24m",
                                                  fmt::format("workload.1.rate={}", bench.sized(1'200'000))});
  const auto runs = bench.side_by_side(
      {bench.run(roll, {"--from", "7h", "--until", "7h10s"}), bench.run(roll, {"--until", "10s"})});
  return {cpu_ratio("10 s from the seventh hour / the first 10 s", runs[0], runs[1], at_most(4))};
}

bool collapses(const Measured& run) { return run.verdict == "metastable" || run.verdict == "overloaded"; }

/// Returns a cluster of 20,000 reads a second, with one of several ordinary events.
Setup ordinary_incident(std::uint64_t seed) {
  constexpr std::array kEvents{
      R"(action = "flush")",
      R"(action = "flush", nodes = 2)",
      R"(action = "crash", nodes = 1)",
      R"(action = "join", nodes = 2)",
      R"(action = "restart", nodes = 2, downtime = "5s")",
      R"(action = "slow", tier = "database", nodes = "all", factor = 3, duration = "4s")"};
  Random random(seed);
  return cluster(30s).with(
      {"start=warm", fmt::format("seed={}", seed), "workload.1.rate=20000", "workload.1.keys=200000",
       "cache.nodes=8", "cache.capacity=8000",
       random.below(2) == 0 ? "cache.partitioner=ring" : "cache.partitioner=modulo",
       fmt::format("database.concurrency={}", 20 + random.below(30)),
       fmt::format("clients.timeout={}ms", 200 + random.below(800)),
       fmt::format("clients.retry={{ attempts = {} }}", 1 + random.below(3)),
       fmt::format(R"(event=[{{ at = "5s", {} }}])", kEvents[random.below(kEvents.size())])});
}

/// Returns the fewest connections with which the database survives a flush, by bisection.
template <class Method>
double tipping_point(Method method) {
  const Setup flush = ordinary_incident(1).with({R"(event=[{ at = "5s", action = "flush" }])"});
  int too_few = 10;
  int enough = 200;
  while (enough - too_few > 1) {
    const int middle = (too_few + enough) / 2;
    (collapses(method(flush.with({fmt::format("database.concurrency={}", middle)}))) ? too_few : enough) =
        middle;
  }
  return enough;
}

Figures agreement(const Bench& bench) {
  const auto simulate = [&](const Setup& setup) { return bench.run(setup)(); };
  // Three hours are too many for an estimate to simulate whole.
  const auto estimate = [&](const Setup& setup) {
    return bench.estimate(setup.with({"duration=3h", "event.1.at=1h"}))();
  };
  const std::int64_t incidents = bench.sized(60);
  double collapsed = 0;
  double agreed = 0;
  double approved = 0;
  for (std::int64_t seed = 1; seed <= incidents; ++seed) {
    const bool does_collapse = collapses(simulate(ordinary_incident(seed)));
    collapsed += does_collapse ? 1 : 0;
    const bool is_foreseen = collapses(estimate(ordinary_incident(seed)));
    agreed += does_collapse == is_foreseen ? 1 : 0;
    approved += does_collapse && !is_foreseen ? 1 : 0;
  }
  const double simulated = tipping_point(simulate);
  const double estimated = tipping_point(estimate);
  return {{"estimate and run agree on a collapse", 100 * agreed / static_cast<double>(incidents), "%",
           at_least(95), fmt::format("{} incidents, of which {} collapse", incidents, collapsed)},
          {"collapses that an estimate approves", approved, "", at_most(0), ""},
          {"error of the tipping point", 100 * std::abs(estimated / simulated - 1), "%", at_most(12),
           fmt::format("{} / {} connections", estimated, simulated)}};
}

/// Builds the program from a clean copy of a commit.
Measured build_at(const Bench& bench, const std::string& commit) {
  constexpr const char* kScript =
      R"(set -e; mkdir "$3"; git -C "$1" archive "$2" | tar -x -C "$3"; "$3/dev" build 2>&1)";
  return {run_child({"/bin/sh", "-c", kScript, "sh", STAMPEDE_SOURCE_DIR, commit, bench.file(commit)},
                    bench.file("built.txt"))};
}

Figures first_build(const Bench& bench) {
  constexpr const char* kFirstRelease = "b40a862";
  if (bench.is_quick()) return {};
  return {cpu_ratio("first build / that of release 1.0", build_at(bench, "HEAD"),
                    build_at(bench, kFirstRelease), at_most(0.67))};
}

}  // namespace

std::vector<Case> study_cases() {
  return {
      {"control", control}, {"jobs", jobs},           {"shared", shared_control},     {"hours", hours},
      {"stretch", stretch}, {"agreement", agreement}, {"approvals", false_approvals}, {"build", first_build}};
}

}  // namespace stampede
