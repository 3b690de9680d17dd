#include "tests/studies/random_scenario.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <numeric>
#include <optional>
#include <sstream>
#include <utility>

#include "models/simulation.hpp"
#include "studies/run/fluid_model.hpp"
#include "studies/run/self_test.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/scenarios.hpp"

// What must hold of any scenario. A run itself throws if it leaks a request, a worker or a connection.
// To try more of them, or one again, give the first and the last seed:
//   STAMPEDE_SEEDS="1000 5000" build/stampede_tests "Random scenarios*"

namespace stampede {
namespace {

std::pair<std::uint64_t, std::uint64_t> seeds_to_try() {
  std::pair<std::uint64_t, std::uint64_t> seeds{1, 60};
  if (const char* given = std::getenv("STAMPEDE_SEEDS"))
    std::istringstream(given) >> seeds.first >> seeds.second;
  return seeds;
}

/// A run without shortcuts also leaves out the measuring of key movement, as a control does.
Recording record(const Experiment& experiment, bool takes_shortcuts = true) {
  return simulate({.model = experiment.model(),
                   .key_sample = experiment.key_sample(),
                   .cluster_state = experiment.cluster_state(),
                   .takes_shortcuts = takes_shortcuts,
                   .measures_key_movement = takes_shortcuts});
}

/// Returns how many windows from the start are the same in both, in their requests and in their tiers.
std::size_t windows_alike(const Recording& a, const Recording& b) {
  const auto alike = [](const Window& x, const Window& y) {
    return x == y && x.tiers == y.tiers && x.clients == y.clients;
  };
  return std::ranges::mismatch(a.windows, b.windows, alike).in1 - a.windows.begin();
}

void check_alike(const Recording& a, const Recording& b) {
  CHECK(windows_alike(a, b) == b.windows.size());
  CHECK((a.total == b.total && a.workload_windows == b.workload_windows && a.stalest == b.stalest));
}

void check_counts(const Outcomes& outcomes) {
  const Counts& n = outcomes.counts;
  CHECK(n(Count::requests) == n(Count::completed) + n(Count::failed));
  CHECK(n(Count::db_queries) ==
        n(Count::db_first_fills) + n(Count::db_duplicates) + n(Count::db_retries) + n(Count::db_writes));
  CHECK(n(Count::reads) <= n(Count::requests));
  CHECK(n.misses() >= 0);
  CHECK(std::max(n(Count::hits) - n(Count::failed_hits), n(Count::stale_reads)) <=
        std::min(n(Count::reads), n(Count::completed)));
  CHECK(n(Count::failed_hits) <= std::min(n(Count::hits), n(Count::failed)));
  CHECK(n(Count::throttled) <= n(Count::failed));
  CHECK(n(Count::db_wasted_nanos) <= n(Count::db_busy_nanos));
  CHECK(n(Count::oversold) <= n(Count::sold));
  CHECK(outcomes.latency.has_value() == (n(Count::completed) > 0));
  const Latency latency = outcomes.latency.value_or(Latency{});
  CHECK((0 <= latency.mean_ms && 0 <= latency.p50_ms && latency.p50_ms <= latency.p99_ms &&
         latency.p99_ms <= latency.p999_ms));
}

void check_windows(const Recording& run) {
  Counts sum;
  for (std::size_t i = 0; i < run.windows.size(); ++i) {
    check_counts(run.windows[i]);
    if (i >= run.skipped_windows) sum += run.windows[i].counts;
  }
  CHECK((sum == run.total.counts));
  CHECK(std::ssize(run.windows) == (run.duration + run.window - Duration(1)) / run.window);
  for (const Outcomes& workload : run.workload_totals) check_counts(workload);
}

void check_nodes(const Model& model, const Recording& run) {
  for (std::size_t id = 0; id < run.nodes.size(); ++id) {
    const NodeState& node = run.final_state.nodes[id];
    const auto is_possible = [&](const NodeSample& sample) {
      const auto has_room = [&](const Model& m) {
        return !m.cache || !m.cache->capacity || sample.items <= m.cache->capacity->amount;
      };
      return sample.utilization >= 0 && sample.utilization <= 1.000001 && model.ever(has_room) &&
             sample.queue_max <= model.tier(node.tier).station.queue_limit;
    };
    INFO(node.name);
    CHECK(std::ranges::all_of(run.nodes[id], is_possible));
  }
}

void check_events(const Recording& run) {
  CHECK(std::ranges::is_sorted(run.events, {}, &EventRecord::start));
  for (const EventRecord& event : run.events) {
    INFO(event.name);
    CHECK((event.start <= event.last_step && event.last_step <= event.end.value_or(run.duration)));
    CHECK(event.end.value_or(Time{}) <= run.duration);
    for (const auto& share : {event.keys_moved, event.traffic_moved})
      CHECK(share.value_or(0) == near(0.5, 0.500001));
  }
}

/// What a scenario has not asked for does not happen in it.
void check_absences(const Model& model, const Counts& total) {
  const auto writes_behind = [](const HotKeyOptions& hot) { return hot.remedy.flush_every.has_value(); };
  if (!model.has_writes()) CHECK(total(Count::stale_reads) + total(Count::db_writes) == 0);
  if (!model.ever([](const Model& m) {
        return std::min({m.clients.timeout, m.users.timeout, m.database.statement_timeout}) < kNever;
      }))
    CHECK(total(Count::timeouts) + total(Count::db_killed) + total(Count::db_wasted_nanos) == 0);
  if (!model.ever([](const Model& m) { return m.clients.retry.attempts + m.users.retry.attempts > 2; }))
    CHECK(total(Count::retries) + total(Count::db_retries) == 0);
  if (!model.clients.ejection) CHECK(total(Count::ejections) == 0);
  if (std::ranges::none_of(model.hot_keys, writes_behind))
    CHECK(total(Count::oversold) + total(Count::lost_increments) == 0);
}

/// Outcomes count where their request arrived, so an event can reach back into the windows before it. What
/// the nodes did goes by the clock, and cannot.
void check_control(const Model& model, const Recording& run, const Recording& control) {
  const auto first = std::ranges::find_if(run.events, &EventRecord::is_judged);
  const auto paces_itself = [](const WorkloadOptions& w) { return w.closed || w.from > Time{}; };
  const bool has_same_arrivals = std::ranges::none_of(model.workloads, paces_itself);
  for (std::size_t i = 0; i < run.windows.size(); ++i) {
    INFO("window " << i);
    const bool is_before = first == run.events.end() || run.start_of(i + 1) <= first->start;
    if (is_before) CHECK((run.windows[i].tiers == control.windows[i].tiers));
    if (is_before || has_same_arrivals)
      CHECK(run.windows[i].counts(Count::requests) == control.windows[i].counts(Count::requests));
  }
}

/// Every feature that the scenario leaves out, switched on in a way that can have no effect.
ScenarioSource with_idle_features(ScenarioSource source, const Model& model) {
  const auto set_if = [&](bool is_idle, const Settings& settings) {
    for (const std::string& setting : is_idle ? settings : Settings())
      source.settings.push_back(parse_setting(setting));
  };
  const ClientOptions& clients = model.clients;
  const auto has_no_limit = [](const TierOptions& t) {
    return t.station.queue_limit == StationOptions{}.queue_limit;
  };
  const bool is_fixed = !model.has_event(Action::set);
  set_if(is_fixed && clients.timeout == kNever,
         {"clients.timeout=1000h", "clients.late_fill=true", "database.cancel=true"});
  set_if(is_fixed && clients.connections == kNoLimit, {"clients.connections=1000000"});
  set_if(model.users.timeout == kNever, {"users.timeout=1000h"});
  set_if(is_fixed && clients.retry.attempts == 1, {"clients.retry.budget=0"});
  set_if(!clients.breaker, {"clients.breaker={ failure_ratio = 1, queries = 1000000 }"});
  set_if(model.events.empty(), {"clients.view_delay=700ms"});
  set_if(has_no_limit(model.database), {"database.queue_limit=1000000"});
  set_if(model.database.replicas == 0, {"database.replicas={ count = 0, lag = '1s' }"});
  set_if(!model.has_writes(), {"database.row_lock=true"});
  if (model.cache) {
    set_if(clients.cache_timeout == kNever, {"clients.cache_timeout=1000h"});
    set_if(has_no_limit(*model.cache), {"cache.queue_limit=1000000"});
    set_if(!model.cache->capacity && !model.starts_warm, {"cache.capacity=1000000"});
    const bool can_lose_a_node = !model.events.empty() || clients.cache_timeout != kNever || clients.ejection;
    set_if(!model.cache->gutter && !can_lose_a_node, {"cache.gutter.nodes=1"});
    set_if(!model.has_writes(), {"clients.write_policy=update"});
  }
  source.text += R"(
    [[event]]
    at = "1s"
    action = "slow"
    tier = "database"
    nodes = "all"
    factor = 1
    [[event]]
    at = "1s"
    action = "throttle"
    share = 1
    [[hot_key]]
    detect = { every = "1h" }
    remedy = "salt")";
  return source;
}

void check_invariants(const ScenarioSource& source, const Experiment& experiment) {
  const RunResult result = experiment.run({.jobs = 1});
  const Model& model = result.model;
  check_windows(result.run);
  check_nodes(model, result.run);
  check_events(result.run);
  check_absences(model, result.run.total.counts);
  if (result.control) check_control(model, result.run, *result.control);
  const Recording stopped = record(experiment);
  for (std::size_t i = 0; i < stopped.windows.size(); ++i)
    CHECK(stopped.windows[i].tiers == result.run.windows[i].tiers);
  {
    INFO("without shortcuts");
    const Recording plain = record(experiment, false);
    check_alike(plain, stopped);
    CHECK((plain.nodes == result.run.nodes));
  }
  {
    INFO("read back from the resolved scenario");
    check_alike(record(Experiment(load_scenario({"elsewhere/scenario.toml", result.scenario}))), stopped);
  }
  INFO("with idle features");
  check_alike(record(Experiment(load_scenario(with_idle_features(source, model)))), stopped);
}

/// Returns nothing if the scenario is refused, which may happen only before it runs.
std::optional<Experiment> prepare(const ScenarioSource& source) {
  try {
    return std::optional<Experiment>(std::in_place, load_scenario(source));
  } catch (const InputError&) {
    return std::nullopt;
  }
}

/// A budget of a tenth of the run stands for a run of hours under the real budget.
void check_estimate(ScenarioSource source) {
  source.settings.push_back({"duration", "100s"});
  const auto experiment = prepare(source);
  if (!experiment || experiment->model().has_trace()) return;
  const auto fails = [](const RunResult& result) {
    return is_collapse(result.analysis.verdict) || metric(result, "failed_ratio") > 0.02;
  };
  const RunResult simulated = experiment->run({.with_control = false, .jobs = 1});
  const bool has_stock = std::ranges::any_of(simulated.model.workloads,
                                             [](const WorkloadOptions& w) { return w.stock.has_value(); });
  const RunOptions middle{
      .jobs = 1, .from = std::chrono::milliseconds(2200), .until = std::chrono::seconds(5)};
  const bool is_fluid = lacks_of_fluid(experiment->model()).empty();
  const auto is_gated_earlier = [&](const EventOptions& e) { return e.has_gates() && e.at < middle.from; };
  if (!is_fluid && std::ranges::any_of(experiment->model().events, is_gated_earlier)) {
    CHECK_THROWS_WITH(experiment->run(middle), says("start before it"));
  } else if (!has_stock) {
    check_windows(experiment->run(middle).run);
  }
  if (!is_fluid || !fails(simulated)) return;
  const RunResult estimated = tested_estimate(*experiment, {.jobs = 1}, metric(simulated, "requests") / 10);
  CHECK((is_collapse(estimated.analysis.verdict) || metric(estimated, "failed_ratio") > 0.001));
}

TEST_CASE("Random scenarios start in the middle, and are not approved if they fail", "[release]") {
  const Scratch folder;
  const auto [first, last] = seeds_to_try();
  for (std::uint64_t seed = first; seed <= last; ++seed) {
    const ScenarioSource source = random_scenario(seed, folder);
    INFO("seed " << seed << " drew:\n" << source.text);
    CHECK_NOTHROW(check_estimate(source));
  }
}

TEST_CASE("Random scenarios keep every invariant") {
  const Scratch folder;
  const auto [first, last] = seeds_to_try();
  std::uint64_t refused = 0;
  for (std::uint64_t seed = first; seed <= last; ++seed) {
    const ScenarioSource source = random_scenario(seed, folder);
    INFO("seed " << seed << " drew:\n" << source.text);
    if (const auto experiment = prepare(source)) {
      CHECK_NOTHROW(check_invariants(source, *experiment));
    } else {
      ++refused;
    }
  }
  CHECK(refused <= (last - first) / 4);
}

}  // namespace
}  // namespace stampede
