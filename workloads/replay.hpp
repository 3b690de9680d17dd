#pragma once

#include <memory>
#include <optional>

#include "workloads/captured_server.hpp"
#include "workloads/item_memory.hpp"
#include "workloads/keys/key_names.hpp"
#include "workloads/source.hpp"

namespace stampede {

/// A workload whose requests are the records of a trace.
class Replay final : public Source {
 public:
  Replay(const WorkloadOptions& options, WorkloadId id, std::uint64_t seed, Time end, KeyNames& names,
         bool is_only_trace = true, FlushListener on_flush = {});

  std::size_t produce(std::span<Arrival> arrivals) override;
  std::vector<KeyCount> hottest() const override { return frequent_.counts(); }
  std::uint64_t keys_requested() const override { return frequent_.total(); }
  std::optional<double> progress() const override { return reader_->progress(); }
  std::vector<std::string> warnings() const override;

 private:
  Time time_of(const TraceRecord& record);

  const WorkloadOptions& options_;
  WorkloadId id_;
  Time end_;
  KeyNames& names_;
  std::unique_ptr<TraceReader> reader_;
  Pacer pacer_;
  Random request_seeds_;
  FrequentKeys frequent_;
  ItemMemory items_;
  /// This is empty if the format has no flushes, or nobody listens for them.
  std::optional<CapturedServer> server_;
  FlushListener on_flush_;
};

}  // namespace stampede
