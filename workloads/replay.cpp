#include "workloads/replay.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/error.hpp"
#include "workloads/trace/formats.hpp"

namespace stampede {

Replay::Replay(const WorkloadOptions& options, WorkloadId id, std::uint64_t seed, Time end, KeyNames& names,
               bool is_only_trace, FlushListener on_flush)
    : options_(options),
      id_(id),
      end_(std::min(end, options.until)),
      names_(names),
      reader_(open_trace(options.trace.value_or(TraceOptions{}))),
      pacer_(options.rate, options.from, options.is_poisson, Stream(seed, "arrivals " + options.name)[0]),
      request_seeds_(Stream(seed, "luck " + options.name)[0]),
      frequent_(1000),
      on_flush_(std::move(on_flush)) {
  if (on_flush_ && options.trace && format_of(*options.trace).has_flushes) server_.emplace(is_only_trace);
}

Time Replay::time_of(const TraceRecord& record) {
  if (!options_.rate.points.empty()) return pacer_.next();
  return options_.from + (options_.speed == 1 ? record.time : scaled(record.time, 1 / options_.speed));
}

std::size_t Replay::produce(std::span<Arrival> arrivals) {
  std::size_t count = 0;
  while (count < arrivals.size()) {
    Arrival& arrival = arrivals[count];
    const TraceRecord* record = reader_->next();
    if (record == nullptr || (arrival.at = time_of(*record)) >= end_) break;
    if (record->operation == Operation::flush) {
      if (server_) on_flush_(server_->flush(arrival.at, database_of(record->key)));
      continue;
    }
    arrival.key = record->number ? names_.key(KeyNames::kNumbers, *record->number) : names_.key(record->key);
    if (server_) server_->note(arrival.key, database_of(record->key).value_or(0));
    arrival.seed = request_seeds_();
    arrival.ttl = record->ttl;
    arrival.size = record->size;
    arrival.workload = id_;
    arrival.operation = record->operation;
    arrival.renews_ttl = record->renews_ttl;
    if (record->describes_item || !items_.empty()) items_.apply(arrival, record->describes_item);
    ++count;
  }
  for (const Arrival& arrival : arrivals.first(count)) {
    if (arrival.operation != Operation::touch) frequent_.add(arrival.key);
  }
  return count;
}

std::vector<std::string> Replay::warnings() const {
  const std::string file = in_quotes(options_.trace ? options_.trace->file.filename().string() : "");
  std::vector<std::string> all = reader_->warnings();
  for (std::string& warning : all) warning = fmt::format("In {}: {}", file, warning);
  return all;
}

}  // namespace stampede
