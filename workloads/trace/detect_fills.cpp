#include "workloads/trace/detect_fills.hpp"

#include <xxhash.h>

#include <cmath>
#include <optional>
#include <utility>

#include "base/key_index.hpp"
#include "workloads/trace/entry_queue.hpp"

namespace stampede {
namespace {

/// Detects fills by a sign test on the first entries. On a popular key every write comes soon after some
/// read, so that alone shows nothing. But an unrelated write comes just before a read as often as just after
/// one, whereas a fill comes after.
class FillDetector final : public EntryFilter {
 public:
  FillDetector(std::unique_ptr<EntrySource> source, Proximity window)
      : EntryFilter(std::move(source)), window_(window) {
    while (ahead_.size() < kEntriesExamined) {
      const TraceEntry* entry = take();
      if (entry == nullptr) break;
      if (entry->count > 0) examine(ahead_.push(*entry));
    }
    keys_ = {};
  }

  const TraceEntry* next() override { return ahead_.size() > 0 ? ahead_.pop() : take(); }

  bool finds_fills() const {
    constexpr double kLeastShareOfStores = 0.1;
    constexpr double kStandardErrors = 2.2;
    const double excess = after_read_ - before_read_;
    return excess > kLeastShareOfStores * stores_ &&
           excess > kStandardErrors * std::sqrt(after_read_ + before_read_);
  }

  bool finds_other_writes() const { return before_read_ > 0; }

 private:
  static constexpr std::uint64_t kEntriesExamined = 200'000;

  struct Moment {
    Time time{};
    std::uint64_t position = 0;
  };
  struct History {
    std::optional<Moment> read;
    /// This is a store that no read has followed yet.
    std::optional<Moment> store;
    bool store_follows_read = false;
  };

  void examine(const TraceEntry& entry) {
    const Moment now{entry.record.time, ++position_};
    History& history = keys_[XXH3_64bits(entry.record.key.data(), entry.record.key.size())];
    if (entry.role == FillRole::possible_fill || entry.role == FillRole::possible_piece) {
      note_store(history, now);
    } else if (entry.role != FillRole::none) {
      note_read(history, now);
    }
  }

  void note_store(History& history, Moment now) {
    // Only the first of several stores in a row can be judged by the reads around it.
    if (history.store) return;
    ++stores_;
    history.store = now;
    history.store_follows_read = history.read && are_near(*history.read, now);
    after_read_ += history.store_follows_read ? 1 : 0;
  }

  /// A store that lies halfway between two reads shows nothing.
  void note_read(History& history, Moment now) {
    if (history.store && are_near(*history.store, now)) {
      if (history.store_follows_read) {
        const auto since_read = gap(*history.read, *history.store);
        after_read_ -= gap(*history.store, now) <= since_read ? 1 : 0;
        before_read_ += gap(*history.store, now) < since_read ? 1 : 0;
      } else {
        ++before_read_;
      }
    }
    history = {.read = now};
  }

  static std::pair<Duration, std::uint64_t> gap(Moment earlier, Moment later) {
    return {later.time - earlier.time, later.position - earlier.position};
  }

  bool are_near(Moment earlier, Moment later) const {
    return later.time - earlier.time <= window_.time && later.position - earlier.position <= window_.entries;
  }

  Proximity window_;
  EntryQueue ahead_;
  std::uint64_t position_ = 0;
  KeyMap<History> keys_;
  double stores_ = 0;
  /// These count the stores whose nearest read comes before them, and those whose nearest read comes after.
  double after_read_ = 0;
  double before_read_ = 0;
};

}  // namespace

bool has_fills(std::unique_ptr<EntrySource>& entries, TraceOrigin origin, Proximity window) {
  if (origin == TraceOrigin::cache_outcomes) return true;  // A store after a known miss needs no test.
  auto detector = std::make_unique<FillDetector>(std::move(entries), window);
  // A cache gets fills as a rule, so too few stores for the test do not acquit its capture.
  const bool are_found =
      detector->finds_fills() || (origin == TraceOrigin::cache_commands && !detector->finds_other_writes());
  entries = std::move(detector);
  return are_found;
}

}  // namespace stampede
