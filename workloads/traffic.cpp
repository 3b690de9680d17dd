#include "workloads/traffic.hpp"

#include <algorithm>

#include "workloads/replay.hpp"

namespace stampede {

bool Traffic::Feed::refill() {
  if (next < ahead.size()) return true;
  next = 0;
  ahead.resize(kBatch);
  ahead.resize(has_ended ? 0 : source->produce(ahead));
  has_ended = ahead.size() < kBatch;
  return !ahead.empty();
}

Traffic::Traffic(const std::vector<WorkloadOptions>& workloads, std::uint64_t seed, Time end, KeyNames& names,
                 const FlushListener& on_flush, std::optional<Time> horizon)
    : workloads_(workloads), sizes_(seed, "sizes"), feeds_(workloads.size()) {
  const auto traces = std::ranges::count_if(workloads, [](const auto& w) { return w.trace.has_value(); });
  for (WorkloadId id = 0; id < count_of(workloads); ++id) {
    Feed& feed = feeds_[id];
    if (workloads[id].trace) {
      feed.source = std::make_unique<Replay>(workloads[id], id, seed, end, names, traces == 1, on_flush);
    } else {
      auto generator =
          std::make_unique<Generator>(workloads[id], id, seed, end, horizon.value_or(end), names);
      feed.generator = generator.get();
      feed.source = std::move(generator);
    }
    if (feed.refill()) turns_.emplace(feed.ahead.front().at, id);
  }
}

std::span<const Arrival> Traffic::next_batch() {
  if (turns_.size() == 1) {  // A single workload needs no merging.
    Feed& feed = feeds_[turns_.top().second];
    feed.refill();
    return std::span(feed.ahead).subspan(std::exchange(feed.next, feed.ahead.size()));
  }
  merged_.clear();
  while (merged_.size() < kBatch && !turns_.empty()) {
    const WorkloadId id = turns_.top().second;
    turns_.pop();
    Feed& feed = feeds_[id];
    merged_.push_back(feed.ahead[feed.next++]);
    if (feed.refill()) turns_.emplace(feed.ahead[feed.next].at, id);
  }
  return merged_;
}

std::uint32_t Traffic::size_of(Key key, WorkloadId workload) const {
  const double bytes = workloads_[workload].value_bytes.draw(sizes_[key.base().bits()]);
  return static_cast<std::uint32_t>(std::clamp(bytes + 0.5, 1.0, 0x1p32 - 1));
}

std::vector<KeyCount> Traffic::hottest(std::size_t count) const {
  KeyMap<KeyCount> totals;
  for (WorkloadId id = 0; id < count_of(workloads_); ++id) {
    for (const KeyCount& seen : feeds_[id].source->hottest()) {
      KeyCount& total = totals[seen.key.bits()];
      total = {seen.key, total.count + seen.count, id};
    }
  }
  std::vector<KeyCount> counts;
  for (const auto& [bits, total] : totals) counts.push_back(total);
  std::ranges::stable_sort(counts, std::greater<>(), &KeyCount::count);
  counts.resize(std::min(count, counts.size()));
  return counts;
}

std::uint64_t Traffic::keys_requested() const {
  std::uint64_t total = 0;
  for (const Feed& feed : feeds_) total += feed.source->keys_requested();
  return total;
}

double Traffic::trace_progress() const {
  double least = 1;
  for (const Feed& feed : feeds_) least = std::min(least, feed.source->progress().value_or(1));
  return least;
}

std::vector<std::string> Traffic::warnings() const {
  std::vector<std::string> all;
  for (const Feed& feed : feeds_) std::ranges::move(feed.source->warnings(), std::back_inserter(all));
  return all;
}

void Traffic::keep_names(KeyNames& names) const {
  for (const Feed& feed : feeds_) {
    for (const Arrival& arrival : feed.ahead) names.keep(arrival.key);
    for (const KeyCount& seen : feed.source->hottest()) names.keep(seen.key);
  }
}

}  // namespace stampede
