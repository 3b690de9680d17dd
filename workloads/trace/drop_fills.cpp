#include "workloads/trace/drop_fills.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "workloads/trace/key_window.hpp"

namespace stampede {
namespace {

/// A key's history since its latest read that may have missed. A position of 0 means none.
struct SinceMiss {
  /// The number of reads that no fill has answered yet.
  std::uint64_t unfilled = 0;
  /// The position of the latest piece of a fill that was dropped.
  std::uint64_t piece = 0;
  /// This is the position of a delete. An application often clears a list or a set just before it fills it.
  std::uint64_t deletion = 0;
};

class FillDropper final : public KeyWindow<SinceMiss> {
 public:
  FillDropper(std::unique_ptr<EntrySource> source, FillWindows windows)
      : KeyWindow(std::move(source), windows.after_read), windows_(windows) {}

 private:
  void examine(TraceEntry& entry) override {
    switch (entry.role) {
      case FillRole::miss_after_fill:
        if (!drop_fill_before(entry)) note_read(entry);
        break;
      case FillRole::miss:
      case FillRole::possible_miss: note_read(entry); break;
      case FillRole::possible_fill: drop_if_fill(entry); break;
      case FillRole::possible_piece: drop_if_piece(entry); break;
      case FillRole::none: note_change(entry.record); break;
    }
  }

  /// Each known miss gets its own fill, even if they overlap. Reads that only may have missed share one fill.
  void note_read(const TraceEntry& read) {
    const Tracked* earlier = find(read.record.key);
    SinceMiss since = earlier != nullptr ? earlier->state : SinceMiss{};
    since.unfilled = read.count + (read.role == FillRole::possible_miss ? 0 : since.unfilled);
    track(since);
  }

  void note_change(const TraceRecord& record) {
    // Any other write shows that the application read the value in order to change it.
    if (record.operation == Operation::write) untrack(record.key);
    if (Tracked* miss = record.operation == Operation::remove ? find(record.key) : nullptr)
      miss->state.deletion = held().back_position();
  }

  void drop_if_fill(TraceEntry& write) {
    Tracked* miss = find(write.record.key);
    if (miss == nullptr || miss->state.unfilled == 0) return;
    miss->state.unfilled -= fold_into(held().at(miss->position), write, miss->state.unfilled);
  }

  void drop_if_piece(TraceEntry& write) {
    const std::uint64_t size = std::exchange(write.record.size, 0);
    Tracked* miss = find(write.record.key);
    if (miss == nullptr) return;
    SinceMiss& since = miss->state;
    if (since.unfilled == 0 && !is_near(since.piece, windows_.between_pieces)) return;
    if (since.unfilled > 0 && is_near(since.deletion, windows_.between_pieces))
      held().at(since.deletion).count = 0;
    TraceEntry& read = held().at(miss->position);
    fold_into(read, write, 1);
    constexpr std::uint64_t kLargest = std::numeric_limits<std::uint32_t>::max();
    read.record.size = static_cast<std::uint32_t>(std::min(read.record.size + size, kLargest));
    since = {.piece = held().back_position()};
  }

  bool drop_fill_before(TraceEntry& read) {
    const std::uint64_t before = held().back_position() - 1;
    if (!is_near(before, windows_.after_read)) return false;
    TraceEntry& write = held().at(before);
    const bool is_fill = write.role == FillRole::possible_fill && write.record.key == read.record.key;
    return is_fill && fold_into(read, write, read.count) > 0;
  }

  /// Drops up to `misses` of the write's repeats, and returns how many.
  static std::uint32_t fold_into(TraceEntry& read, TraceEntry& write, std::uint64_t misses) {
    if (write.record.size > 0) read.record.size = write.record.size;
    if (write.record.ttl > Duration{}) read.record.ttl = write.record.ttl;
    read.record.describes_item = true;
    const auto dropped = static_cast<std::uint32_t>(std::min<std::uint64_t>(write.count, misses));
    write.count -= dropped;
    return dropped;
  }

  FillWindows windows_;
};

}  // namespace

std::unique_ptr<EntrySource> without_fills(std::unique_ptr<EntrySource> source, FillWindows windows) {
  return std::make_unique<FillDropper>(std::move(source), windows);
}

}  // namespace stampede
