#include <cmath>

#include "tests/examples/lessons.hpp"
#include "tests/support/catch.hpp"

namespace stampede::lessons {
namespace {

/// Returns the share that a full queue refuses.
double overflow(double offered, double capacity) { return 1 - capacity / offered; }

std::size_t nodes_of_hottest(const RunResult& result, Tier tier) {
  return result.run.hot_keys.at(0).nodes[tier].size();
}

TEST_CASE("More shards do not help a celebrity's fans, whose neighbours fail with them", "[release]") {
  const int shards = GENERATE(16, 32);
  const RunResult result = run(example("celebrity", {"database.nodes=" + std::to_string(shards)}));
  const double refused = overflow(50'000 + 4000.0 / shards, 16'000);
  CHECK(failing(counts_of(result, "fans")) == near(refused, 0.01));
  CHECK(failing(counts_of(result, "others")) == near(refused / shards, 0.006));
  CHECK(verdict(result) == "overloaded");
}

TEST_CASE("Salting shares a key's writes among four shards, and each read asks them all", "[release]") {
  const RunResult result = run(example("celebrity-writes"));
  CHECK(metric(result, "failed") == 0);
  CHECK(metric(result, "db_utilization_max") == near((50'000.0 / 4 + 500 + 250) / 16'000, 0.03));
  CHECK(metric(result, "read_amplification") == 4);
  // A fill can lose its race with a delete, but the copy's next write is under a millisecond away.
  CHECK(result.summary.number("stale_age_max_s").value_or(0) < 0.005);
}

TEST_CASE("Write-behind makes one query a second, and reads are up to a second stale", "[release]") {
  const RunResult result = run(example("celebrity-writes", {"hot_key.likes.remedy.kind=write-behind"}));
  CHECK(metric(result, "failed") == 0);
  CHECK(counts_of(result, "fans")(Count::db_queries) == near(5, 1));
  CHECK(metric(result, "stale_age_max_s") == near(1, 0.02));
}

TEST_CASE("Isolating a hot key saves everyone but its own users", "[release]") {
  const RunResult writes =
      run(example("celebrity-writes", {R"(hot_key.likes.remedy={ kind = "isolate", tier = "database" })"}));
  CHECK(failing(counts_of(writes, "others")) == 0);
  CHECK(failing(counts_of(writes, "fans")) == near(overflow(50'500, 16'000), 0.01));

  const RunResult reads = run(example("celebrity-reads", {"hot_key.post.remedy=isolate"}));
  CHECK(failing(counts_of(reads, "others")) == 0);
  CHECK(failing(counts_of(reads, "fans")) == near(overflow(50'000, 1 / (5e-6 + 1.0 / 16'384)), 0.01));
}

TEST_CASE("Replicas and chunks both share out a large value's bytes, but chunks multiply the requests",
          "[release]") {
  const double sending = 50'000.0 / 8 / 16'384;  // the share of a node's bandwidth
  const RunResult replicated = run(example("celebrity-reads"));
  CHECK(metric(replicated, "failed") == 0);
  CHECK(metric(replicated, "cache_utilization_max") == near(sending + 50'000.0 / 8 * 5e-6, 0.02));

  const RunResult chunked = run(example(
      "celebrity-reads", {R"(hot_key.post.remedy={ kind = "chunk", parts = 8, spread = "distinct" })"}));
  CHECK(metric(chunked, "failed") == 0);
  CHECK(metric(chunked, "cache_utilization_max") == near(sending + 50'000 * 5e-6, 0.02));
  CHECK(metric(chunked, "read_amplification") == near((8 * 50'000.0 + 4000) / 54'000, 0.02));
}

TEST_CASE("A local cache takes a hot key off the cluster, and serves it up to one TTL stale", "[release]") {
  const RunResult result =
      run(example("celebrity-reads", {R"(hot_key.post.remedy={ kind = "local-cache", ttl = "1s" })"}));
  const Counts& fans = counts_of(result, "fans");
  CHECK(fans(Count::local_hits) / fans(Count::reads) > 0.99);
  CHECK(metric(result, "stale_reads") > 0);
  CHECK(metric(result, "stale_age_max_s") < 1.05);
}

TEST_CASE("A hot key's requests fail only until the detector next looks", "[release]") {
  const auto failed = [](const Settings& settings) {
    return metric(run(example("celebrity-detected", settings)), "failed");
  };
  // The shard's queue takes the first 500 of the excess.
  CHECK(failed({}) == near(50'250 - 16'000 - 500, 800));
  CHECK(failed({"hot_key.viral.detect.every=100ms"}) == near(0.1 * (50'250 - 16'000) - 500, 300));
}

TEST_CASE("Behind local caches, each client asks once a TTL, or for as long as a query takes", "[release]") {
  CHECK(metric(run(example("local-cache")), "db_queries") / 20 == near(100.0 / 5, 0.5));
  CHECK(metric(run(example("local-cache", {"clients.coalesce=false"})), "db_queries") / 20 ==
        near(20 * (1 + 500 * 0.0152), 12));
}

TEST_CASE("Each replica of a counter takes its share of the reads and all of the updates", "[release]") {
  const RunResult eight = run(example("view-counter"));
  CHECK(nodes_of_hottest(eight, Tier::cache) == 8);
  CHECK(metric(eight, "cache_utilization_max") == near((80'000.0 / 8 + 1000) / 20'000, 0.02));
  CHECK(metric(eight, "failed") == 0);

  const RunResult four = run(example("view-counter", {"hot_key.views.remedy.copies=4"}));
  CHECK(failing(counts_of(four, "viewers")) == near(overflow(80'000.0 / 4 + 1000, 20'000), 0.01));
}

TEST_CASE("Tickets oversell under write-behind, and not under salting") {
  // The stock runs out at 2.5 s, and the total first shows it at 3 s.
  const RunResult behind = run(example("ticket-sale"));
  CHECK(metric(behind, "oversold") == near(3 * 8000 - 20'000, 500));

  const RunResult salted = run(example("ticket-sale", {"hot_key.tickets.remedy.kind=salt"}));
  CHECK(metric(salted, "sold") == 20'000);
  CHECK(metric(salted, "oversold") == 0);
  CHECK(metric(salted, "refused_in_stock") > 0);
  CHECK(verdict(salted) == "healthy");
  CHECK(verdict(run(example("ticket-sale", {"hot_key=[]"}))) == "overloaded");
}

TEST_CASE("The small tenants on a large one's shard fail until it is moved", "[release]") {
  const RunResult result = run(example("large-tenant"));
  const auto small = static_cast<WorkloadId>(workload_id(result, "small-tenants"));
  Counts before;
  for (std::size_t second = 0; second < 10; ++second) before += result.run.outcomes(second, small).counts;
  CHECK(failing(before) == near(overflow(7000 + 12'000.0 / 4, 8000) / 4, 0.005));
  CHECK(failing(sum_over(result.run, {11, 20})) == 0);
}

TEST_CASE("Suffix salts collide under twemproxy's default hash, and distinct ones cannot", "[release]") {
  const RunResult suffixed = run(example("salt-collisions"));
  CHECK(nodes_of_hottest(suffixed, Tier::cache) == 1);
  CHECK(metric(suffixed, "failed_ratio") == near(overflow(50'000, 20'000), 0.01));

  const RunResult distinct = run(example("salt-collisions", {"hot_key.post.remedy.spread=distinct"}));
  CHECK(nodes_of_hottest(distinct, Tier::cache) == 4);
  CHECK(metric(distinct, "failed") == 0);
}

TEST_CASE("A Redis hash tag keeps all of a key's salted copies on one master", "[release]") {
  const std::string spread = GENERATE("suffix", "prefix");
  const RunResult tagged = run(example("redis-hash-tag", {"hot_key.likes.remedy.spread=" + spread}));
  CHECK(nodes_of_hottest(tagged, Tier::database) == 1);
  CHECK(metric(tagged, "failed_ratio") == near(overflow(30'000, 20'000), 0.01));
}

TEST_CASE("Without the hash tag, the same salts spread the key") {
  const RunResult plain = run(example("redis-hash-tag", {R"(workload.fans.keys=["post:9901:likes"])"}));
  CHECK(nodes_of_hottest(plain, Tier::database) > 1);
  CHECK(metric(plain, "failed") == 0);
}

}  // namespace
}  // namespace stampede::lessons
