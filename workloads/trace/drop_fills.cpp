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
           is_too_late(waiting_.at(waiting_.back_position()), waiting_.at(waiting_.front_position()));
  }

  bool is_too_late(const TraceEntry& fill, const TraceEntry& read) const {
    return fill.record.time - read.record.time > window_.time;
  }

  void match(TraceEntry& entry) {
    if (entry.role == FillRole::miss || entry.role == FillRole::possible_miss) {
      note_read(entry);
    } else if (entry.role == FillRole::possible_fill) {
      drop_if_fill(entry);
    } else if (entry.record.operation != Operation::read && entry.record.operation != Operation::remove) {
      unfilled_.erase(entry.record.key);  // The application read the value in order to change it.
    }
  }

  /// Known misses that overlap are each refilled. Reads that only may have missed earn one fill between them.
  void note_read(const TraceEntry& read) {
    std::uint64_t count = 1;
    // The map's key must be the latest read's copy of the text, which is the last to leave.
    if (const auto earlier = unfilled_.extract(read.record.key); earlier && read.role == FillRole::miss) {
      count += earlier.mapped().count;
    }
    unfilled_.emplace(read.record.key, Unfilled{waiting_.back_position(), count});
  }

  void drop_if_fill(TraceEntry& write) {
    const auto found = unfilled_.find(write.record.key);
    if (found == unfilled_.end()) return;
    TraceEntry& read = waiting_.at(found->second.latest);
    if (is_too_late(write, read)) return;
    if (write.record.size > 0) read.record.size = write.record.size;
    if (write.record.ttl > Duration{}) read.record.ttl = write.record.ttl;
    --write.count;
    if (--found->second.count == 0) unfilled_.erase(found);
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
