#include "models/store/store.hpp"

#include <map>
#include <set>
#include <string>

#include "tests/support/catch.hpp"

namespace stampede {
namespace {

using namespace std::chrono_literals;

const EvictionKind* eviction_named(std::string_view name) {
  return &row_named(eviction_kinds(), "policy", name);
}

/// Reads the keys, one a letter, filling each miss. Returns the letters that are cached at the end.
std::string held_after(std::string_view policy, std::uint64_t capacity, std::string_view keys) {
  Store store({.capacity = Capacity{capacity}, .eviction = eviction_named(policy)});
  for (const char letter : keys) {
    const Slot slot = store.find(Key(letter), 0s);
    slot == kNoSlot ? store.put(Key(letter), {}, 0s) : store.use(slot);
  }
  std::set<char> held;
  store.for_each_listed_key([&](Key key) { held.insert(static_cast<char>(key.bits())); });
  return {held.begin(), held.end()};
}

TEST_CASE("LRU evicts the key that has gone unused the longest, and FIFO the first in") {
  CHECK(held_after("lru", 3, "abcad") == "acd");
  CHECK(held_after("lru", 3, "abccbad") == "abd");
  CHECK(held_after("fifo", 3, "abcad") == "bcd");
}

TEST_CASE("Clock sends a used key round again, behind the rest") {
  CHECK(held_after("clock", 3, "abcad") == "acd");
  CHECK(held_after("clock", 3, "abccbad") == "bcd");  // all were used, so the hand comes back to the first
  CHECK(held_after("clock", 3, "abcadef") == "def");
}

TEST_CASE("Sieve leaves a used key where it is, and its hand goes on from there") {
  CHECK(held_after("sieve", 3, "abcadef") == "aef");
  CHECK(held_after("sieve", 3, "abcabde") == "bde");  // having evicted the newest, the hand starts again
}

TEST_CASE("S3-FIFO keeps a key through a scan if it was used twice, or came back from the ghost queue") {
  const std::string twenty = "abcdefghijklmnopqrst";
  const std::string scan = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
  CHECK(held_after("s3fifo", 20, twenty + "aab" + scan) == "HIJKLMNOPQRSTUVWXYZa");
  CHECK(held_after("s3fifo", 20, twenty + "u" + "a" + scan) == "HIJKLMNOPQRSTUVWXYZa");
  CHECK(held_after("s3fifo", 20, twenty + scan + "a" + "0123456789" + "uvwxyz+-*/") ==
        "*+-/0123456789uvwxyz");
}

TEST_CASE("Every eviction policy stays within its bytes, and returns only what was last put") {
  for (const EvictionKind& kind : eviction_kinds()) {
    INFO(kind.name);
    Store store({.capacity = Capacity{1000, true}, .eviction = &kind});
    std::map<std::uint64_t, std::uint32_t> sizes;
    Random random(1);
    bool is_sound = true;
    for (int step = 0; step < 5000; ++step) {
      const Key key(random.below(1 + random.below(60)));
      if (random.below(8) == 0) {
        store.erase(key);
        sizes.erase(key.bits());
      } else if (const Slot slot = store.find(key, 0s); slot != kNoSlot && random.below(4) > 0) {
        is_sound = is_sound && store.value(slot).size == sizes[key.bits()];
        store.use(slot);
      } else {
        const auto size = static_cast<std::uint32_t>(1 + random.below(random.below(50) == 0 ? 1500 : 100));
        const bool is_refused = !kind.evicts && store.weight() + size > 1000;
        if (!is_refused) sizes[key.bits()] = size;
        store.put(key, {.size = size}, 0s);
      }
      std::uint64_t bytes = 0;
      store.for_each_listed_key([&](Key held) { bytes += sizes.at(held.bits()); });
      is_sound = is_sound && bytes == store.weight() && bytes <= 1000;
    }
    CHECK(is_sound);
  }
}

TEST_CASE("No policy evicts an item while one that has expired takes room") {
  for (const EvictionKind& kind : eviction_kinds()) {
    INFO(kind.name);
    Store store({.capacity = Capacity{1000}, .eviction = &kind});
    // Ten lasting items are never used. Of the others, which last up to 900 ms, one comes each millisecond.
    for (std::uint64_t key = 1; key <= 10; ++key) store.put(Key(key), {}, 0s);
    Random random(1);
    for (std::int64_t i = 11; i < 20'000; ++i)
      store.put(Key(i), {.expires = (i + 1 + static_cast<std::int64_t>(random.below(900))) * 1ms}, i * 1ms);
    for (std::uint64_t key = 1; key <= 10; ++key) CHECK(store.find(Key(key), 20s) != kNoSlot);
  }
}

TEST_CASE("An item is found until its grace ends, and counted until then") {
  Store store({.grace = 1s, .count_every = 1s, .count_until = 10s});
  store.put(Key(1), {.expires = 1500ms}, 0s);
  store.put(Key(2), {}, 0s);
  CHECK(store.live_items(1s) == 2);
  CHECK(store.live_items(2s) == 2);
  CHECK(store.find(Key(1), 2499ms) != kNoSlot);
  CHECK(store.live_items(3s) == 1);
  CHECK(store.find(Key(1), 3s) == kNoSlot);
  CHECK(store.live_items(4s) == 1);
}

}  // namespace
}  // namespace stampede
