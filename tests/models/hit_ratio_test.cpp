#include <fmt/core.h>

#include <algorithm>

#include "models/store/eviction/eviction.hpp"
#include "tests/models/measures.hpp"

namespace stampede {
namespace {

/// Fills take no time, as the formulas assume.
constexpr std::string_view kInstantFills = R"(
  duration = "5s"
  workload = [{ rate = 20_000, keys = 20_000, zipf = 0.8 }]
  clients = { network = "0s" }
  cache = { nodes = 1, service = "0s" }
  database = { service = "0s" }
)";

/// Che, Tung and Wang (2002): an item stays for one characteristic time, the one at which the cache is just
/// full. `is_held` gives the chance that a key is cached from the requests that it gets in that time.
double che_hit_ratio(const std::vector<double>& shares, double capacity, double (*is_held)(double)) {
  double low = 1;
  double high = 1e9;
  while (high > 1.0001 * low) {
    const double time = std::sqrt(low * high);
    const double held =
        mean_over_requests(shares, [&](double share) { return is_held(share * time) / share; });
    (held < capacity ? low : high) = time;
  }
  return mean_over_requests(shares, [&](double share) { return is_held(share * low); });
}

double is_held_by_lru(double requests) { return 1 - std::exp(-requests); }
/// For FIFO (Martina, Garetto and Leonardi, 2014), and for a TTL that counts from the fill.
double is_held_from_fill(double requests) { return requests / (1 + requests); }

TEST_CASE("LRU has the hit ratio of Che's approximation", "[theory]") {
  const RunResult result = run(kInstantFills, {"cache.capacity=2000"});
  CHECK(metric(result, "hit_ratio") ==
        near(che_hit_ratio(zipf_shares(20'000, 0.8), 2000, is_held_by_lru), 0.005));
}

TEST_CASE("FIFO has the hit ratio of Che's approximation", "[theory]") {
  const RunResult result = run(kInstantFills, {"cache.capacity=2000", "cache.eviction=fifo"});
  CHECK(metric(result, "hit_ratio") ==
        near(che_hit_ratio(zipf_shares(20'000, 0.8), 2000, is_held_from_fill), 0.005));
}

TEST_CASE("A TTL gives the hit ratio of a renewal process, from the first window on", "[theory]") {
  const RunResult result = run(kInstantFills, {"cache.ttl=2s", "cache.nodes=4"});
  const double expected = mean_over_requests(
      zipf_shares(20'000, 0.8), [](double share) { return is_held_from_fill(20'000 * share * 2); });
  CHECK(metric(result, "hit_ratio") == near(expected, 0.005));
  for (std::size_t i = 0; i < 5; ++i) CHECK(hit_ratio_in(result, i, i + 1) == near(expected, 0.012));
}

TEST_CASE("A read hits if the last request for its key was no write", "[theory]") {
  const RunResult result = run(kInstantFills, {"workload.1.mix={ read = 0.8, write = 0.1, delete = 0.1 }"});
  CHECK(metric(result, "hit_ratio") == near(0.8, 0.005));
}

TEST_CASE("A write that updates the cache costs no miss, and a delete still does") {
  const RunResult result =
      run(kInstantFills, {"duration=2s", "workload.1.mix={ read = 0.8, write = 0.1, delete = 0.1 }",
                          "clients.write_policy=update"});
  CHECK(metric(result, "hit_ratio") == near(0.9, 0.006));
}

TEST_CASE("The storm after a flush decays as each key is asked for once", "[theory]") {
  const RunResult result = run(kInstantFills, {"event=[{ at = '1s', action = 'flush' }]"});
  const std::vector<double> shares = zipf_shares(20'000, 0.8);
  const auto keys_seen_in = [&](double seconds) {
    return mean_over_requests(shares,
                              [&](double share) { return is_held_by_lru(20'000 * share * seconds) / share; });
  };
  CHECK(count_in(result, Count::db_queries, 0, 1) == 0);
  for (std::size_t i = 1; i < 5; ++i) {
    const double queries = keys_seen_in(static_cast<double>(i)) - keys_seen_in(static_cast<double>(i - 1));
    CHECK(count_in(result, Count::db_queries, i, i + 1) == near(queries, 3 * std::sqrt(queries)));
  }
  CHECK(metric(result, "excess_db_queries") == within(0.01, keys_seen_in(4)));
}

TEST_CASE("Every read misses until the database has answered the first") {
  const RunResult result =
      run(kInstantFills, {"start=cold", "duration=1s", "database.service=50.5ms",
                          "workload=[{ rate = 1000, arrivals = 'constant', keys = ['a'] }]"});
  CHECK(metric(result, "misses") == 51);
  CHECK(metric(result, "db_first_fills") == 1);
  CHECK(metric(result, "db_duplicates") == 50);
}

/// The first two seconds from a warm start are like any two of a run that began cold long before.
void check_warm_start(Settings settings, Duration settling_time = {}) {
  settings.insert(settings.begin(),
                  {"workload.1.rate=10_000", "workload.1.keys=8000", "cache.nodes=4", "cache.capacity=400"});
  settings.emplace_back("duration=2s");
  const RunResult warm = run(kInstantFills, settings);
  const double warmup = std::max(10.0, to_seconds(settling_time));
  settings.insert(settings.end(),
                  {"start=cold", fmt::format("duration={}s", warmup + 4), fmt::format("warmup={}s", warmup)});
  const double settled = metric(run(kInstantFills, settings), "hit_ratio");
  CHECK(metric(warm, "hit_ratio") == near(settled, 0.012));
}

TEST_CASE("A warm start is the steady state of every eviction policy", "[release]") {
  for (const EvictionKind& kind : eviction_kinds()) {
    INFO(kind.name);
    check_warm_start({"cache.eviction=" + std::string(kind.name)}, kind.settling_time);
  }
}

TEST_CASE("A warm start is the steady state with writes, bytes, copies, TTLs and local caches", "[release]") {
  const Settings settings = GENERATE(
      Settings{"workload.1.mix={ read = 0.7, write = 0.3 }"},
      Settings{"cache.capacity=400KiB", "workload.1.size={ kind = 'lognormal', p50 = '1KiB', p99 = '8KiB' }"},
      Settings{"cache.copies=2"}, Settings{"cache.ttl=1s", "cache.ttl_jitter=0.5"},
      Settings{"cache=unset", "clients.count=4", "clients.local_cache={ capacity = 1000, ttl = '2s' }"});
  INFO(settings.front());
  check_warm_start(settings);
}

TEST_CASE("With no capacity, TTL or writes a warm cache holds every key, and the run says so") {
  const RunResult result = run(kInstantFills, {"duration=1s"});
  CHECK(metric(result, "misses") == 0);
  CHECK(sample_of(result, "cache-1", 0).items == 20'000);
  CHECK_THAT(result.warnings.at(0), says("nothing can miss"));
}

}  // namespace
}  // namespace stampede
