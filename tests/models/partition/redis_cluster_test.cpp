#include "tests/models/partition/placed.hpp"
#include "tests/support/catch.hpp"

namespace stampede::placement_test {
namespace {

Member holding(const std::string& name, const std::string& slots) { return {.name = name, .slots = slots}; }

std::vector<double> slot_counts(const Placed& placed) {
  std::vector<double> counts = placed.arc_shares();
  for (double& count : counts) count *= 16384;
  return counts;
}

}  // namespace

TEST_CASE("a Redis key's slot is the CRC-16 of its tag") {
  const Placed placed("redis-cluster", nodes(3));
  CHECK(placed->slot("123456789") == 0x31c3U);
  CHECK(placed->slot("x{123456789}{y}") == 0x31c3U);
  CHECK(placed->slot("x{}{123456789}") != 0x31c3U);
}

TEST_CASE("listed slots are held as given, and a node without the key gets some by a rebalance") {
  const Members members{holding("a", "0-99, 200"), holding("b", "100-199,201-16383"), holding("c", "")};
  CHECK(slot_counts(Placed("redis-cluster", members)) == std::vector<double>{101, 16283, 0});
  CHECK(slot_counts(Placed("redis-cluster", with(members, {"d"}))) == std::vector<double>(4, 4096));
}

TEST_CASE("gaps, overlaps and other text in slots are refused") {
  const auto [slots, complaint] = GENERATE(table<std::string, std::string>({{"102-16383", "slots 100-101"},
                                                                            {"99-16383", "slot 99"},
                                                                            {"100-16384", "\"100-16384\""},
                                                                            {"200-100", "\"200-100\""},
                                                                            {"all", "\"all\""}}));
  CHECK_THROWS_WITH(Placed("redis-cluster", {holding("a", "0-99"), holding("b", slots)}), says(complaint));
}

TEST_CASE("a Redis master that leaves, or has weight 0, is drained and no other slot moves") {
  const Placed before("redis-cluster", nodes(5));
  const Placed after = before.then(without(nodes(5), 1));
  CHECK(slot_counts(after) == std::vector<double>(4, 4096));
  CHECK(static_cast<double>(after->moved_slots().size()) == slot_counts(before)[1]);
  CHECK(slot_counts(before.then(weighted_nodes({1, 0, 1, 2, 4}))) ==
        std::vector<double>{2048, 0, 2048, 4096, 8192});
}

TEST_CASE("a Redis joiner with slots takes exactly those") {
  const Placed after = Placed("redis-cluster", nodes(2)).then(with(nodes(2), holding("new", "9000,1-2")));
  CHECK(slot_counts(after) == std::vector<double>{8190, 8191, 3});
  CHECK(after->moved_slots() == std::vector<std::uint32_t>{9000, 1, 2});
}

TEST_CASE("a Redis leaver is drained even when every other master already has its share") {
  // The targets round down to 5,461, 5,461 and 5,461; the one slot left over is the leaver's.
  const Members members{holding("a", "0-5460"), holding("b", "5461-10921"), holding("c", "10922-16382"),
                        holding("d", "16383")};
  CHECK(slot_counts(Placed("redis-cluster", members).then(without(members, 3))) ==
        std::vector<double>{5462, 5461, 5461});
}

}  // namespace stampede::placement_test
