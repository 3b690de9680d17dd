#include "workloads/replay.hpp"

#include <algorithm>

namespace stampede {

Replay::Replay(const WorkloadOptions& options, WorkloadId id, std::uint64_t seed, Time end, KeyNames& names)
    : options_(options),
      id_(id),
      end_(std::min(end, options.until)),
      names_(names),
      reader_(open_trace(options.trace.value_or(TraceOptions{}))),
      pacer_(options.rate, options.from, options.is_poisson, Stream(seed, "arrivals " + options.name)[0]),
      luck_(Stream(seed, "luck " + options.name)[0]),
      frequent_(1000) {}

Time Replay::time_of(const TraceRecord& record) {
  if (!options_.rate.points.empty()) return pacer_.next();
  return options_.from + (options_.speed == 1 ? record.time : scaled(record.time, 1 / options_.speed));
}

void Replay::produce(std::size_t count, std::vector<Arrival>& arrivals) {
  for (; count > 0; --count) {
    const TraceRecord* record = reader_->next();
    if (record == nullptr) return;
    const Time at = time_of(*record);
    if (at >= end_) return;
    const Key key =
        record->number ? names_.key(KeyNames::kNumbers, *record->number) : names_.key(record->key);
    frequent_.add(key);
    arrivals.push_back({.at = at,
                        .key = key,
                        .luck = luck_(),
                        .ttl = record->ttl,
                        .size = record->size,
                        .workload = id_,
                        .operation = record->operation});
  }
}

}  // namespace stampede
