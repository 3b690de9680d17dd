#include "base/key_index.hpp"

#include <map>
#include <random>

#include "tests/support/catch.hpp"

namespace stampede {
namespace {

using PlainMap = std::map<std::uint64_t, int>;

PlainMap found_in(const KeyMap<int>& map, std::uint64_t keys, int shift) {
  PlainMap found;
  for (std::uint64_t i = 0; i < keys; ++i) {
    if (const int* value = map.find(i << shift)) found[i << shift] = *value;
  }
  return found;
}

TEST_CASE("A key map agrees with a standard map through insertions and removals") {
  const std::uint64_t keys = GENERATE(5, 200, 3000);
  const int shift = GENERATE(0, 52);
  std::mt19937_64 dice(keys);
  KeyMap<int> map;
  PlainMap expected;
  int disagreements = 0;
  for (int step = 1; step <= 10'000; ++step) {
    const std::uint64_t key = (dice() % keys) << shift;
    if (dice() % 3 == 0) {
      disagreements += map.erase(key) != (expected.erase(key) == 1) ? 1 : 0;
    } else {
      map[key] = expected[key] = step;
    }
    if (step % 4000 != 0) continue;
    map.erase_if([](const auto& entry) { return entry.value % 2 == 0; });
    std::erase_if(expected, [](const auto& entry) { return entry.second % 2 == 0; });
  }
  CHECK(disagreements == 0);
  CHECK(map.size() == expected.size());
  CHECK((found_in(map, keys, shift) == expected));
}

TEST_CASE("An index finds keys that have overflowed their group, also once the group has emptied") {
  KeyIndex index;
  index.reset(60);
  std::vector<std::uint64_t> keys;
  for (std::uint64_t key = 0; keys.size() < 30; ++key) {
    if (mix(key) >> 58 == 63) keys.push_back(key);  // all at home in the last group, so they wrap round
  }
  for (Slot slot = 0; slot < 30; ++slot) index.insert(keys[slot], slot);
  for (Slot slot = 0; slot < 12; ++slot) index.erase(keys[slot], slot);
  for (Slot slot = 0; slot < 30; ++slot) {
    CHECK(index.find(keys[slot], [&](Slot at) { return keys[at]; }) == (slot < 12 ? kNoSlot : slot));
  }
}

}  // namespace
}  // namespace stampede
