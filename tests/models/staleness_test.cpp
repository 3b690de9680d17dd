#include <fmt/core.h>

#include "tests/models/measures.hpp"

namespace stampede {
namespace {

constexpr std::string_view kOneNode = R"(
  clients = { count = 1, network = "0s" }
  cache = { nodes = 1, service = "0s" }
  database.service = "10ms"
)";

/// Nothing takes any time, so no fill can race a write.
constexpr std::string_view kNoRaces = R"(
  duration = "5s"
  workload = [{ rate = 3000, keys = 1000, zipf = 0, mix = { read = 0.8, write = 0.2 } }]
  clients.network = "0s"
  cache = { nodes = 3, service = "0s" }
  database.service = "0s"
  event = [{ at = "1s", action = "join", nodes = 2 }]
)";

TEST_CASE("A write deletes the cached copy, or stores the new one") {
  const std::string records = "0.1,a,get\n0.2,a,set\n0.3,a,get\n0.4,a,get\n";
  const RunResult deleting = replay(records, kOneNode);
  const RunResult updating = replay(records, kOneNode, {"clients.write_policy=update"});
  CHECK(metric(deleting, "hits") == 1);
  CHECK(metric(updating, "hits") == 2);
  CHECK(metric(deleting, "stale_reads") + metric(updating, "stale_reads") == 0);
}

TEST_CASE("A slow fill that lands after a write's delete leaves a stale value, unless it holds a lease") {
  // The first read takes a second, and the write is over long before that.
  const std::string records = "0.1,a,get\n0.5,a,set\n2.0,a,get\n3.0,a,get\n";
  const std::string slow =
      "event=[{ at = '0s', action = 'slow', tier = 'database', nodes = 1, factor = 100, duration = '200ms' "
      "}]";
  const RunResult raced = replay(records, kOneNode, {slow});
  CHECK(metric(raced, "stale_reads") == 2);
  CHECK(metric(raced, "stale_age_max_s") == near(2.5, 0.011));
  CHECK(metric(replay(records, kOneNode, {slow, "cache.leases=true"}), "stale_reads") == 0);
  const Settings late{slow, "cache.leases=true", "clients.timeout=100ms", "clients.late_fill=true"};
  CHECK(metric(replay(records, kOneNode, late), "stale_reads") == 0);
}

TEST_CASE("A rollback serves the values that were overwritten meanwhile") {
  std::string records;
  for (const auto& [time, op] : {std::pair(0.5, "get"), std::pair(1.5, "set"), std::pair(2.5, "get")}) {
    for (int key = 0; key < 50; ++key) records += fmt::format("{},key-{},{}\n", time, key, op);
  }
  const RunResult result = replay(
      records, kOneNode,
      {"event=[{ at = '1s', action = 'join', nodes = 1 }, { at = '2s', action = 'leave', nodes = 1 }]"});
  CHECK(metric(result, "stale_reads") > 10);
  CHECK(metric(result, "stale_reads") == sample_of(result, "cache-2", 1).requests);
  CHECK(metric(result, "stale_reads") == metric(result, "hits"));
}

TEST_CASE("A write reaches every old owner while fallbacks overlap") {
  const RunResult result = run(kNoRaces, {"event.1.nodes=6", "event.1.batch=1", "event.1.every=400ms",
                                          "event.1.rebalance={ kind = 'fallback', duration = '1s' }"});
  CHECK(metric(result, "stale_reads") == 0);
}

TEST_CASE("A node that is restarted with its data has missed the writes of its downtime") {
  const RunResult result =
      replay("0.5,a,get\n1.5,a,set\n2.5,a,get\n", kOneNode,
             {"event=[{ at = '1s', action = 'restart', nodes = 1, downtime = '1s', keep_data = true }]"});
  CHECK(metric(result, "stale_reads") == 1);
}

TEST_CASE("No rebalance loses a write") {
  const std::string rebalance =
      GENERATE("cold", "{ kind = 'ramp', duration = '2s' }", "{ kind = 'fallback', duration = '2s' }",
               "{ kind = 'migrate', rate = 200 }");
  const std::string setting = GENERATE("cache.partitioner=modulo", "cache.partitioner=redis-cluster",
                                       "cache.copies=2", "clients.write_policy=update");
  INFO(rebalance << " with " << setting);
  CHECK(metric(run(kNoRaces, {"event.1.rebalance=" + rebalance, setting}), "stale_reads") == 0);
}

TEST_CASE("Clients that disagree on a key's owner read stale values") {
  const RunResult result = run(kNoRaces, {"clients.view_delay={ kind = 'uniform', min = '0s', max = '2s' }"});
  CHECK(count_in(result, Count::stale_reads, 0, 1) == 0);
  CHECK(count_in(result, Count::stale_reads, 1, 3) > 50);
}

TEST_CASE("A replica's read is stale if its key was written within the lag", "[theory]") {
  const RunResult result = run(kNoRaces, {"cache=unset", "event=unset", "duration=20s",
                                          "database.replicas={ count = 2, lag = '500ms' }", "warmup=1s"});
  const double writes_per_s = 3000 * 0.2 / 1000;
  CHECK(metric(result, "stale_reads") / metric(result, "reads") ==
        within(0.04, 1 - std::exp(-writes_per_s * 0.5)));
  CHECK(metric(result, "stale_age_max_s") == near(0.5, 0.01));
}

TEST_CASE("A local cache is stale for no longer than its TTL") {
  const RunResult result = run(
      kNoRaces, {"event=unset", "clients.count=2", "clients.local_cache={ capacity = 1000, ttl = '400ms' }"});
  CHECK(metric(result, "stale_age_max_s") == near(0.38, 0.02));
}

}  // namespace
}  // namespace stampede
