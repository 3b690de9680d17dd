#include <cmath>
#include <string>
#include <vector>

#include "tests/examples/lessons.hpp"
#include "tests/support/catch.hpp"

namespace stampede::lessons {
namespace {

/// Returns the traffic of the three examples of a join.
ZipfReads browsing() { return ZipfReads({.rate = 20'000, .keys = 100'000, .zipf = 1.0}); }

/// The keys that stay hit as before, and those that move start from nothing.
double first_second_after(double moved, double hit_ratio_before, const ZipfReads& reads) {
  return (1 - moved) * hit_ratio_before + moved * reads.cold_hit_ratio();
}

void check_join(const RunResult& result, double moved, double margin) {
  const ZipfReads reads = browsing();
  const double before = reads.lru_hit_ratio(4 * 12'500);
  CHECK(before == near(0.92, 0.005));
  CHECK(hitting(sum_over(result.run, {0, 10})) == near(before, 0.005));
  CHECK(keys_moved(result) == near(moved, margin));
  CHECK(metric(result, "hit_ratio_min") ==
        near(first_second_after(keys_moved(result), before, reads), 0.015));
  CHECK(verdict(result) == "recovered");
}

/// Returns each cache node's share of the requests.
std::vector<double> cache_shares(const RunResult& result) {
  std::vector<double> shares;
  for (std::size_t id = 0; id < result.run.node_totals.size(); ++id) {
    if (result.node(static_cast<NodeId>(id)).tier == Tier::cache)
      shares.push_back(result.run.node_totals[id].offered / metric(result, "requests"));
  }
  return shares;
}

/// Returns the standard deviation over the mean.
double spread_of(const std::vector<double>& shares) {
  const auto nodes = static_cast<double>(shares.size());
  double squares = 0;
  for (const double share : shares) squares += std::pow(share * nodes - 1, 2);
  return std::sqrt(squares / nodes);
}

TEST_CASE("Going from four nodes to six under modulo moves two thirds of the keys", "[release]") {
  check_join(run(example("join-modulo")), 2.0 / 3, 0.01);
}

TEST_CASE("Going from four nodes to six on a ring moves a third of the keys", "[release]") {
  check_join(run(example("join-ring")), 1.0 / 3, 0.05);
}

TEST_CASE("Until the first refill, only the traffic that did not move hits", "[release]") {
  const RunResult result =
      run(example("join-modulo",
                  {"duration=11s", "window=100ms", "database.service=100ms", "database.concurrency=10_000"}));
  const double trough = hitting(result.run.windows.at(100).counts);
  // The few hottest keys are a fifth of the traffic, so the traffic that moves is two thirds only on average.
  CHECK(traffic_moved(result) == near(2.0 / 3, 0.12));
  CHECK(trough == near(0.92 * (1 - traffic_moved(result)), 0.04));
}

TEST_CASE("A ramp spreads a join's misses out, and a fallback or a migration avoids them", "[release]") {
  const auto join = [](const std::string& rebalance) {
    return run(example("join-strategies", {"duration=30s", "event.grow.rebalance=" + rebalance}));
  };
  const ZipfReads reads = browsing();
  const double before = reads.lru_hit_ratio(50'000);
  const double steady = 20'000 * (1 - before);

  const RunResult cold = join("cold");
  CHECK(metric(cold, "db_peak_per_s") ==
        near(20'000 * (1 - first_second_after(keys_moved(cold), before, reads)), 300));

  // At worst, every item that moves is read again, a twentieth of them in each second.
  const double items = 50'000 * keys_moved(cold);
  const double ramped = metric(run(example("join-strategies", {"duration=30s"})), "db_peak_per_s");
  CHECK(ramped > 1.1 * steady);
  CHECK(ramped < steady + items / 20);

  const RunResult fallback = join(R"({ kind = "fallback", duration = "20s" })");
  const RunResult migration = join(R"({ kind = "migrate", rate = 1000 })");
  CHECK(metric(fallback, "db_peak_per_s") < 1.1 * steady);
  CHECK(metric(migration, "db_peak_per_s") < 1.1 * steady);
  CHECK(metric(migration, "migrated_items") == Approx(items).epsilon(0.2));
}

TEST_CASE("The spread of a ring's shares falls with the square root of its vnodes", "[release]") {
  const int vnodes = GENERATE(1, 160);
  const RunResult result = run(example("vnodes", {"cache.partitioner.vnodes=" + std::to_string(vnodes)}));
  const std::vector<double> shares = cache_shares(result);
  CHECK(spread_of(shares) == Approx(1 / std::sqrt(vnodes)).epsilon(0.3));
  // A node holds 2.5% of the keys at most, and the rest of its share misses.
  double held = 0;
  for (const double share : shares) held += std::min(share, 0.025);
  CHECK(metric(result, "hit_ratio") == near(held, 0.01));
  CHECK((held > 0.99) == (vnodes == 160));
}

TEST_CASE("Losing one node of eight moves an eighth of a ring's keys, and seven eighths under modulo",
          "[release]") {
  const ZipfReads reads({.rate = 10'000, .keys = 50'000, .zipf = 0.9});
  const RunResult ring = run(example("node-loss"));
  const RunResult modulo = run(example("node-loss", {"cache.partitioner=modulo", "duration=15s"}));
  CHECK(keys_moved(ring) == near(1.0 / 8, 0.03));
  CHECK(keys_moved(modulo) == near(7.0 / 8, 0.01));
  for (const RunResult* result : {&ring, &modulo}) {
    CHECK(metric(*result, "hit_ratio_min") ==
          near(first_second_after(keys_moved(*result), reads.ttl_hit_ratio(60), reads), 0.02));
  }
  CHECK(verdict(ring) == "recovered");
}

TEST_CASE("A gutter pool caches the keys of a node that clients never drop", "[release]") {
  const ZipfReads reads({.rate = 10'000, .keys = 50'000, .zipf = 0.9});
  const RunResult result =
      run(example("node-loss", {"event.crash.eject_after=never", "cache.gutter.ttl=10s"}));
  CHECK(hitting(sum_over(result.run, {20, 40})) ==
        near(reads.ttl_hit_ratio(60) * 7 / 8 + reads.ttl_hit_ratio(10) / 8, 0.01));
}

TEST_CASE("A runbook removes the old shard only after the new ones have their rows") {
  const RunResult result = run(example("expansion-runbook"));
  const EventRecord& add = result.run.events.at(0);
  const EventRecord& remove = result.run.events.at(1);
  CHECK(keys_moved(result) == near(1.0 / 3, 0.05));
  CHECK(seconds_taken(add) == near(60'000 * keys_moved(result) / 1000, 0.5));
  CHECK(to_seconds(remove.start - add.start) == near(seconds_taken(add), 1e-6));
  CHECK(seconds_taken(remove) == near(60'000.0 / 6 / 500, 3));
  CHECK(result.meets_expectations());
}

TEST_CASE("A migration that is faster than the shards' spare capacity delays their users", "[release]") {
  // Each old shard has 1,000 queries a second to spare, and is asked for 2,500 rows.
  const RunResult result = run(example("expansion-runbook", {"event.add.rebalance.rate=10_000"}));
  CHECK(metric(result, "db_saturated_s") > 0);
  CHECK_FALSE(result.meets_expectations());
  // The second step waits until the backlog has left the last 5 s.
  CHECK(to_seconds(result.run.events.at(1).waited()) > 4);
}

TEST_CASE("A Redis reshard moves a third of the keys and loses none", "[release]") {
  const RunResult result = run(example("redis-reshard"));
  CHECK(keys_moved(result) == near(1.0 / 3, 0.01));
  CHECK(metric(result, "migrated_items") == near(20'000, 500));
  CHECK(seconds_taken(result.run.events.at(0)) == near(20, 1));
  CHECK(metric(result, "misses") == 0);
  CHECK(metric(result, "redirects") > 0);
}

TEST_CASE("A rolling replacement is safe while the database can take one node's misses at a time",
          "[release]") {
  const ZipfReads reads({.rate = 4000, .keys = 20'000, .zipf = 0.7});
  const RunResult slow = run(example("rolling-replacement"));
  const double one_node = 4000 * (1 - first_second_after(1.0 / 8, reads.lru_hit_ratio(8 * 2200), reads));
  CHECK(metric(slow, "db_peak_per_s") > 0.9 * one_node);
  CHECK(metric(slow, "db_peak_per_s") < 1000);
  CHECK(slow.meets_expectations());

  // Refilling 17,600 items in 8 s would take twice what the database can serve.
  const RunResult fast = run(example("rolling-replacement", {"event.roll.every=1s"}));
  CHECK(verdict(fast) == "metastable");
  CHECK_FALSE(fast.meets_expectations());
}

TEST_CASE("The tutorial's database can take the misses of one new node, but not of two", "[release]") {
  const ZipfReads reads({.rate = 20'000, .keys = 500'000, .zipf = 1.03});
  const double before = reads.lru_hit_ratio(4 * 50'000);
  CHECK(before == near(0.92, 0.005));
  CHECK(20'000 * (1 - first_second_after(2.0 / 6, before, reads)) > 3200);
  CHECK(20'000 * (1 - first_second_after(1.0 / 5, before, reads)) < 3200);

  CHECK(verdict(run(example("twemproxy-join", {"duration=30s"}))) == "metastable");
  CHECK(run(example("twemproxy-join", {"event.grow.batch=1", "event.grow.every=20s"})).meets_expectations());
}

TEST_CASE("A lost zone swamps the database unless each key has a copy elsewhere", "[release]") {
  const RunResult single = run(example("zone-loss"));
  CHECK(keys_moved(single) == near(1.0 / 3, 0.05));
  CHECK(verdict(single) == "metastable");

  const RunResult copied = run(example("zone-loss", {"cache.copies=2"}));
  const ZipfReads reads({.rate = 10'000, .keys = 50'000, .zipf = 0.6});
  CHECK(verdict(copied) == "healthy");
  CHECK(metric(copied, "excess_db_queries") == near(0, 20));
  CHECK(metric(copied, "hit_ratio") == near(reads.ttl_hit_ratio(120), 0.005));
}

TEST_CASE("After a rollback, the moved keys that were written meanwhile are stale until written again",
          "[release]") {
  const RunResult result = run(example("stale-rollback"));
  const double writes = 5000 * 0.05 / 10'000;  // of one key in a second
  const double cached_and_written = 0.95 * (1 - std::exp(-writes * 20));
  const double seconds_stale = (1 - std::exp(-writes * 30)) / writes;
  CHECK(metric(result, "stale_reads") ==
        Approx(4750 * keys_moved(result) * cached_and_written * seconds_stale).epsilon(0.1));
  // What is left is the rare race between a fill and a delete.
  CHECK(metric(run(example("stale-rollback", {"cache.ttl=10s"})), "stale_reads") < 50);
}

}  // namespace
}  // namespace stampede::lessons
