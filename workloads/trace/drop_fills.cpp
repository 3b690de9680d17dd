#include "workloads/trace/drop_fills.hpp"

#include <algorithm>
#include <memory_resource>
#include <string_view>
#include <unordered_map>
#include <utility>

#include "workloads/trace/lookahead.hpp"

namespace stampede {
namespace {

class FillDropper final : public EntrySource {
 public:
  FillDropper(std::unique_ptr<EntrySource> source, FillWindow window)
      : source_(std::move(source)), window_(window) {}

  const TraceEntry* next() override {
    while (!is_oldest_settled()) {
      const TraceEntry* entry = source_->next();
      if (entry == nullptr) break;
      if (entry->count > 0) match(waiting_.push(*entry));
    }
    if (waiting_.size() > 0) forget_oldest();
    return waiting_.pop();
  }

  double progress() const override { return source_->progress(); }

 private:
  /// The reads of one key that no fill has answered yet.
  struct Unfilled {
    std::uint64_t latest = 0;
    std::uint64_t count = 0;
  };

  bool is_oldest_settled() {
    if (waiting_.size() == 0) return false;
    return waiting_.size() > window_.entries ||
           are_far_apart(waiting_.at(waiting_.front_position()), waiting_.at(waiting_.back_position()));
  }

  bool are_far_apart(const TraceEntry& earlier, const TraceEntry& later) const {
    return later.record.time - earlier.record.time > window_.time;
  }

  /// For the newest entry.
  void match(TraceEntry& entry) {
    switch (entry.role) {
      case FillRole::miss_after_fill:
        if (!drop_fill_before(entry)) note_read(entry);
        break;
      case FillRole::miss:
      case FillRole::possible_miss: note_read(entry); break;
      case FillRole::possible_fill: drop_if_fill(entry); break;
      case FillRole::none:
        // The application read the value in order to change it.
        if (entry.record.operation == Operation::write) unfilled_.erase(entry.record.key);
        break;
    }
  }

  /// Known misses that overlap are each refilled. Reads that only may have missed earn one fill between them.
  void note_read(const TraceEntry& read) {
    // The map's key must be the latest read's copy of the text, which is the last to leave.
    const auto earlier = unfilled_.extract(read.record.key);
    const bool adds_up = earlier && read.role != FillRole::possible_miss;
    const std::uint64_t count = read.count + (adds_up ? earlier.mapped().count : 0);
    unfilled_.emplace(read.record.key, Unfilled{waiting_.back_position(), count});
  }

  void drop_if_fill(TraceEntry& write) {
    const auto found = unfilled_.find(write.record.key);
    if (found == unfilled_.end()) return;
    Unfilled& unfilled = found->second;
    TraceEntry& read = waiting_.at(unfilled.latest);
    if (are_far_apart(read, write)) return;
    unfilled.count -= fold_into(read, write, unfilled.count);
    if (unfilled.count == 0) unfilled_.erase(found);
  }

  bool drop_fill_before(TraceEntry& read) {
    if (waiting_.size() < 2) return false;
    TraceEntry& write = waiting_.at(waiting_.back_position() - 1);
    const bool is_fill = write.role == FillRole::possible_fill && write.record.key == read.record.key;
    return is_fill && !are_far_apart(write, read) && fold_into(read, write, read.count) > 0;
  }

  /// Drops up to `misses` of the write's repeats, and returns how many.
  static std::uint32_t fold_into(TraceEntry& read, TraceEntry& write, std::uint64_t misses) {
    if (write.record.size > 0) read.record.size = write.record.size;
    if (write.record.ttl > Duration{}) read.record.ttl = write.record.ttl;
    const auto dropped = static_cast<std::uint32_t>(std::min<std::uint64_t>(write.count, misses));
    write.count -= dropped;
    return dropped;
  }

  void forget_oldest() {
    const auto found = unfilled_.find(waiting_.at(waiting_.front_position()).record.key);
    if (found != unfilled_.end() && found->second.latest == waiting_.front_position()) unfilled_.erase(found);
  }

  std::unique_ptr<EntrySource> source_;
  FillWindow window_;
  Lookahead waiting_;
  std::pmr::unsynchronized_pool_resource pool_;
  std::pmr::unordered_map<std::string_view, Unfilled> unfilled_{&pool_};
};

}  // namespace

std::unique_ptr<EntrySource> without_fills(std::unique_ptr<EntrySource> source, FillWindow window) {
  return std::make_unique<FillDropper>(std::move(source), window);
}

}  // namespace stampede
