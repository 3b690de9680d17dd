// The general schemes, against arithmetic and the figures in their papers.

#include <algorithm>
#include <cmath>
#include <set>

#include "base/mix.hpp"
#include "models/partition/hash_ring.hpp"
#include "tests/models/partition/placed.hpp"
#include "tests/support/catch.hpp"

namespace stampede::placement_test {

TEST_CASE("modulo from n to m nodes keeps gcd(n, m) / max(n, m) of the keys") {
  const Placed four("modulo", nodes(4));
  CHECK(1 - four.moved_in(four.then(nodes(6))) == near(2.0 / 6, 0.01));
  CHECK(1 - four.moved_in(four.then(nodes(5))) == near(1.0 / 5, 0.01));
  CHECK(1 - four.moved_in(four.then(nodes(8))) == near(4.0 / 8, 0.01));
}

TEST_CASE("modulo takes the published value of each hash as it is") {
  const auto [hash, key, value] = GENERATE(table<std::string, std::string, std::uint64_t>({
      {"xxh3", "", 0x2d06800538d394c2},
      {"xxh64", "", 0xef46db3751d8e999},
      {"fnv1a", "foobar", 0xbf9cf968},
      {"fnv1a_64", "foobar", 0x85944171f73967e8},
      {"md5", "abc", 0x98500190},
      {"crc32", "123456789", 0xcbf43926},
      {"murmur3", "hello", 0x248bfa47},
      {"murmur3_128", "hello", 0xcbd8a7b341bd9b02},
  }));
  CHECK(Placed("modulo", nodes(997), {{"hash", hash}})->owner(key) == value % 997);
}

TEST_CASE("a consistent scheme moves 1/(n+1) of the keys for one join") {
  const std::string kind =
      GENERATE("ring", "bounded-load", "rendezvous", "jump", "maglev", "multi-probe", "mcrouter");
  INFO(kind);
  const Placed before(kind, nodes(9));
  CHECK(before.moved_in(before.then(nodes(10))) == near(0.1, 0.025));
}

TEST_CASE("removing a weighted node moves no key between the survivors, and each goes to its second choice") {
  const std::string kind = GENERATE("ring", "rendezvous", "multi-probe", "nginx");
  INFO(kind);
  const Members members = weighted_nodes({2, 2, 7, 2});
  const Placed before(kind, members);
  const Placed after = before.then(without(members, 2));
  CHECK(before.moved_in(after, "cache-3") == 0);
  for (int id = 0; id < 200; ++id) {
    const std::vector<std::size_t> order = before.order(user_key(id));
    if (order[0] == 2) REQUIRE(after.owner(user_key(id)) == members[order[1]].name);
  }
}

TEST_CASE("placement by name does not depend on the order of joining") {
  const std::string kind = GENERATE("ring", "rendezvous", "multi-probe", "maglev");
  const Members members = nodes(6);
  CHECK(Placed(kind, members).moved_in(Placed(kind, {members.rbegin(), members.rend()})) == 0);
}

TEST_CASE("fractional weights are honoured where they have a meaning, and refused elsewhere") {
  const Members members = weighted_nodes({0.5, 1.5});
  for (const auto* kind : {"ring", "rendezvous", "maglev", "range", "redis-cluster"}) {
    INFO(kind);
    CHECK(Placed(kind, members).key_shares()[0] == near(0.25, 0.05));
  }
  for (const auto* kind : {"modulo", "jump", "multi-probe", "twemproxy", "nginx", "envoy"}) {
    CHECK_THROWS_WITH(Placed(kind, members), says("weight 0.5"));
  }
}

TEST_CASE("narrow and weak hashes still fill a ring evenly") {
  const std::string hash = GENERATE("fnv1a", "fnv1a_64", "crc32", "md5", "murmur3");
  const Placed ring("ring", nodes(4), {{"hash", hash}});
  CHECK_THAT(ring.key_shares(), Catch::Matchers::Approx(ring.arc_shares()).margin(0.015));
}

TEST_CASE("a ring's shares spread as Lamping and Veach measured") {
  const auto [vnodes, spread] =
      GENERATE(table<std::int64_t, double>({{1, 0.998}, {10, 0.315}, {100, 0.0997}, {1000, 0.0316}}));
  double variance = 0;
  for (const double share : Placed("ring", nodes(1000), {{"vnodes", vnodes}}).arc_shares()) {
    variance += std::pow(share * 1000 - 1, 2) / 1000;
  }
  CHECK(std::sqrt(variance) == Approx(spread).epsilon(0.1));
}

TEST_CASE("multi-probe reaches a peak-to-mean load of 1 + e with 1 + 1/e probes") {
  // The result is for many nodes, where the busiest are a large group; their mean hides the sampling noise.
  const auto [probes, peak] = GENERATE(table<std::int64_t, double>({{2, 2.0}, {5, 1.25}, {21, 1.05}}));
  const Placed placed("multi-probe", nodes(1000), {{"probes", probes}});
  const std::vector<double> arcs = Placed("ring", nodes(1000), {{"vnodes", 1}}).arc_shares();
  const std::vector<double> loads = placed.key_shares();
  double load = 0;
  int busiest = 0;
  for (std::size_t i = 0; i < arcs.size(); ++i) {
    if (arcs[i] * 1000 < 2) continue;
    load += loads[i] * 1000;
    ++busiest;
  }
  CHECK(load / busiest == Approx(peak).epsilon(0.1));
}

TEST_CASE("names that are prefixes of each other share no ring point") {
  const std::vector<Arc> arcs = Placed("ring", {{"member"}, {"member1"}, {"member-1"}})->arcs();
  CHECK(std::ranges::adjacent_find(arcs, {}, &Arc::end) == arcs.end());
}

TEST_CASE("a ring's index finds what a scan finds, also among crowded and equal points") {
  std::vector<RingPoint> points(300);
  for (std::uint32_t i = 0; i < points.size(); ++i) points[i] = {mix(i) >> (i % 2 == 0 ? 32 : 58), i};
  const HashRing ring(points, 32);
  std::ranges::stable_sort(points, {}, &RingPoint::position);
  for (const RingPoint& point : points) {
    for (const std::uint64_t position : {point.position, point.position + 1}) {
      const auto next =
          std::ranges::find_if(points, [&](const RingPoint& p) { return p.position >= position; });
      REQUIRE(ring.owner(position) == (next == points.end() ? points.front() : *next).member);
    }
  }
}

TEST_CASE(
    "four salts reach four of 16 shards for two keys in three, but one under twemproxy's default hash") {
  const auto share_reaching = [](const Placed& placed, std::size_t shards) {
    int keys = 0;
    for (int id = 0; id < 3000; ++id) {
      std::set<std::size_t> reached;
      for (const auto* salt : {"#1", "#2", "#3", "#4"}) reached.insert(placed->owner(user_key(id) + salt));
      if (reached.size() == shards) ++keys;
    }
    return keys / 3000.0;
  };
  CHECK(share_reaching(Placed("jump", nodes(16)), 4) == near(0.667, 0.03));
  CHECK(share_reaching(Placed("twemproxy", nodes(16)), 1) > 0.99);
}

TEST_CASE("sizes past a partitioner's limits are refused by name") {
  CHECK_THROWS_WITH(Placed("ring", nodes(1000), {{"vnodes", 100'000}}), says("vnodes") && says("16777216"));
  CHECK_THROWS_WITH(Placed("modulo", weighted_nodes({1e9})), says("weight"));
  CHECK_THROWS_WITH(Placed("nginx", weighted_nodes({1e6})), says("weight"));
  CHECK_THROWS_WITH(Placed("maglev", nodes(2), {{"table_size", 100}}), says("prime, such as 101"));
  CHECK_THROWS_WITH(Placed("maglev", nodes(8), {{"table_size", 7}}), says("table_size"));
  CHECK_THROWS_WITH(Placed("envoy", nodes(2), {{"maximum_ring_size", 8}}), says("minimum_ring_size"));
  CHECK_THROWS_WITH(Placed("envoy", nodes(2), {{"table_size", 7}}), says("policy = \"maglev\""));
}

}  // namespace stampede::placement_test
