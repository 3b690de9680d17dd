// What every row of the table must do, with every choice of each of its options.

#include <algorithm>
#include <numeric>
#include <set>

#include "tests/models/partition/placed.hpp"
#include "tests/support/catch.hpp"

namespace stampede::placement_test {
namespace {

template <class Check>
void for_every_variant(const Check& check) {
  for (const PartitionerKind& kind : partitioner_kinds()) {
    INFO(kind.name);
    check(kind, Settings{});
    for (const OptionSpec& option : kind.options) {
      for (std::size_t i = 1; i < option.choices.size(); ++i) {
        INFO(option.name << " = " << option.choices[i]);
        check(kind, Settings{{std::string(option.name), std::string(option.choices[i])}});
      }
    }
  }
}

std::vector<KeyTraffic> even_traffic(int keys) {
  std::vector<KeyTraffic> traffic(keys);
  for (int id = 0; id < keys; ++id) traffic[id] = {user_key(id), 1.0 / keys};
  return traffic;
}

}  // namespace

TEST_CASE("a partitioner's walk begins at the owner, visits each member once and stops when told") {
  for_every_variant([](const PartitionerKind& kind, const Settings& settings) {
    for (const int count : {1, 7}) {
      const Placed placed(kind.name, nodes(count), settings, even_traffic(50));
      std::vector<std::size_t> everyone(count);
      std::iota(everyone.begin(), everyone.end(), 0);
      for (const std::string& key : {std::string(), user_key(1), user_key(40), std::string(300, '\xe9')}) {
        const std::vector<std::size_t> order = placed.order(key);
        REQUIRE(std::ranges::is_permutation(order, everyone));
        CHECK(order[0] == placed->owner(key));
        int visits = 0;
        placed->walk(key, [&](std::size_t) { return ++visits < 2; });
        CHECK(visits == std::min(count, 2));
      }
    }
  });
}

TEST_CASE("a partitioner moves nothing when the membership stays the same") {
  for_every_variant([](const PartitionerKind& kind, const Settings& settings) {
    const Placed grown = Placed(kind.name, nodes(3), settings, even_traffic(50)).then(nodes(5));
    const Placed again = grown.then(nodes(5));
    for (int id = 0; id < 50; ++id) REQUIRE(again.owner(user_key(id)) == grown.owner(user_key(id)));
    CHECK(again->moved_slots().empty());
  });
}

TEST_CASE("a partitioner's arcs, if it has any, go once round the circle and agree with its keys") {
  for (const PartitionerKind& kind : partitioner_kinds()) {
    INFO(kind.name);
    const Placed placed(kind.name, nodes(4));
    const std::vector<Arc> arcs = placed->arcs();
    if (arcs.empty()) continue;
    CHECK(std::ranges::is_sorted(arcs, {}, &Arc::end));
    CHECK(arcs.back().end == 1);
    if (kind.name == "twemproxy") continue;  // its default hash does not spread similar keys
    CHECK_THAT(placed.arc_shares(), Catch::Matchers::Approx(placed.key_shares()).margin(0.015));
  }
}

TEST_CASE("a partitioner honours a weight or refuses it, unless its program ignores it too") {
  const std::set<std::string_view> refusing{"mcrouter", "pymemcache"};
  for (const PartitionerKind& kind : partitioner_kinds()) {
    INFO(kind.name);
    const Members members = weighted_nodes({1, 1, 1, 1, 1, 5});
    if (refusing.contains(kind.name)) {
      CHECK_THROWS_WITH(Placed(kind.name, members), says("\"cache-6\" has weight 5"));
    } else {
      const double share = kind.name == "spymemcached" ? 1.0 / 6 : 0.5;
      CHECK(Placed(kind.name, members).key_shares()[5] == near(share, 0.1));
    }
    CHECK_THROWS_WITH(Placed(kind.name, weighted_nodes({1, -1})), says("weight -1"));
  }
}

TEST_CASE("a partitioner refuses slots and first keys that it would ignore") {
  for (const PartitionerKind& kind : partitioner_kinds()) {
    INFO(kind.name);
    if (!kind.takes_slots)
      CHECK_THROWS_WITH(Placed(kind.name, {{.name = "a", .slots = "0-16383"}}), says("slots"));
    if (!kind.takes_first_keys) {
      CHECK_THROWS_WITH(Placed(kind.name, {{.name = "a", .first_key = "m"}}), says("first_key"));
    }
  }
}

TEST_CASE("a partitioner with a hash tag keeps tagged keys and their copies together") {
  for (const PartitionerKind& kind : partitioner_kinds()) {
    if (std::ranges::count(kind.options, "hash_tag", &OptionSpec::name) == 0) continue;
    INFO(kind.name);
    const Placed placed(kind.name, nodes(9), {{"hash_tag", "{}"}});
    CHECK(placed.order("cart:{ann}:1") == placed.order("ann"));
    CHECK(placed.order("{ann}{bob}") == placed.order("ann"));
    CHECK_THROWS_WITH(Placed(kind.name, nodes(2), {{"hash_tag", "{"}}), says("hash_tag"));
  }
}

TEST_CASE("a partitioner that sees down members never names one") {
  for_every_variant([](const PartitionerKind& kind, const Settings& settings) {
    if (!kind.sees_down_members) return;
    Members members = nodes(40);
    for (std::size_t i = 2; i < members.size(); ++i) members[i].down = true;
    const Placed placed(kind.name, members, settings);
    for (int id = 0; id < 200; ++id) {
      const std::size_t owner = placed->owner(user_key(id));
      REQUIRE(placed.order(user_key(id)) == std::vector<std::size_t>{owner, 1 - owner});
    }
  });
}

}  // namespace stampede::placement_test
