#include "describe/stand_in.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/least_squares.hpp"
#include "describe/lru_misses.hpp"
#include "describe/stand_in_scenario.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"
#include "tests/support/scenarios.hpp"

namespace stampede {
namespace {

/// Half the requests are for 100 steady keys. The others are for 20 sessions, each of which ends after 8
/// requests on average and gives way to a new one.
std::vector<std::uint64_t> bursty_keys(int count) {
  Random random(7);
  std::vector<std::uint64_t> sessions(20);
  std::uint64_t newest = 100;
  std::vector<std::uint64_t> keys;
  while (std::ssize(keys) < count) {
    std::uint64_t& session = sessions[random.below(20)];
    if (session == 0 || random.below(8) == 0) session = ++newest;
    keys.push_back(session);
    keys.push_back(random.below(100));
  }
  return keys;
}

double plain_lru_miss_ratio(const std::vector<std::uint64_t>& keys, std::size_t capacity) {
  std::vector<std::uint64_t> held;
  double misses = 0;
  for (const std::uint64_t key : keys) {
    misses += std::erase(held, key) == 0 ? 1 : 0;
    held.push_back(key);
    if (held.size() > capacity) held.erase(held.begin());
  }
  return misses / static_cast<double>(keys.size());
}

TraceDescription description_of(const std::string& csv, bool drop_fills = false,
                                std::size_t budget = 1'000'000) {
  const Scratch scratch;
  return describe_trace({.file = scratch.write("trace.csv", csv), .drop_fills = drop_fills}, {}, budget);
}

}  // namespace

TEST_CASE("stand-in: non-negative least squares leaves out a column that would be negative") {
  // Without the bound the answer would be 2 and -1.
  const Numbers x = solve_non_negative({{1, 0}, {1, 1}}, {1, -1});
  CHECK(x[0] == Approx(1));
  CHECK(x[1] == 0);
}

TEST_CASE("stand-in: the curve of LRU's misses is that of an LRU cache") {
  const std::vector<std::uint64_t> keys = bursty_keys(6000);
  LruMisses lru(1'000'000);
  for (const std::uint64_t key : keys) lru.add(key);
  REQUIRE(lru.curve().size() == 10);
  for (const MissPoint& point : lru.curve())
    CHECK(point.miss_ratio == Approx(plain_lru_miss_ratio(keys, static_cast<std::size_t>(point.at))));
}

TEST_CASE("stand-in: it misses as bursty traffic does, also from a sample") {
  const std::vector<std::uint64_t> keys = bursty_keys(30'000);
  std::string csv = "time_s,key\n";
  for (std::size_t i = 0; i < keys.size(); ++i)
    csv += fmt::format("{},{}\n", static_cast<double>(i) / 1000, keys[i]);
  const TraceDescription trace = description_of(csv, false, GENERATE(1'000'000, 1000));
  const std::string scenario = stand_in_scenario(trace, "trace.csv");
  for (const std::size_t capacity : {20, 80, 300}) {
    const RunResult result = run(scenario, {"start=cold", "clients.network=0s", "database.service=1us",
                                            fmt::format("cache.capacity={}", capacity)});
    CHECK(1 - metric(result, "hit_ratio") == near(plain_lru_miss_ratio(keys, capacity), 0.025));
  }
}

TEST_CASE("stand-in: each family of keys has its own rate, mix, size and TTL") {
  std::string csv = "time_s,key,op,size,ttl\n";
  for (int i = 0; i < 1000; ++i) {
    csv += fmt::format("{0},user:{1}:cart,get,,\n{0},user:{1}:cart,set,100,300\n{0},user:{1}:cart,get,,\n",
                       i / 100.0, i);
    csv +=
        fmt::format("{},views:{:08x},{},8,\n", i / 100.0, 0xa0001000 + i % 50, i % 4 == 0 ? "incr" : "get");
  }
  const std::vector<StandIn> families = description_of(csv, true).stand_ins;
  REQUIRE(families.size() == 2);
  CHECK(families[0].key_pattern == "user:$id:cart");
  CHECK(families[0].share == Approx(2.0 / 3));
  CHECK(families[0].mean_bytes == 100);
  CHECK(families[0].ttl == std::chrono::seconds(300));
  CHECK(families[1].key_pattern == "views:$id");
  CHECK(families[1].mix[static_cast<std::size_t>(Operation::increment)] == 0.25);
  CHECK_FALSE(families[1].ttl);
}

TEST_CASE("stand-in: a family's pattern keeps what its keys have in common") {
  const auto [first, second, pattern] = GENERATE(table<std::string, std::string, std::string>({
      {"user17", "user4", "user$id"},
      {"17", "a3f9", "$id"},
      {"user:alice", "user:bob", "user:$id"},
      {"{cart:7}:v2:1", "{cart:81}:v2:5", "{cart:$id}:v0:0"},
      {"s:550e8400-e29b-41d4-a716-446655440000", "s:123e4567-e89b-12d3-a456-426614174000", "s:$id"},
      {"[db 1] page/9", "[db 1] page/10", "page/$id"},
  }));
  const std::vector<std::string> keys{first, second};
  KeyFamilies families(keys);
  CHECK(families.family_of(first) == families.family_of(second));
  CHECK(families.patterns().at(families.family_of(first)) == pattern);
}

}  // namespace stampede
