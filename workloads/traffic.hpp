#pragma once

#include <memory>
#include <optional>
#include <queue>
#include <span>
#include <utility>
#include <vector>

#include "workloads/captured_server.hpp"
#include "workloads/generator.hpp"
#include "workloads/keys/key_names.hpp"

namespace stampede {

/// Merges the requests of all workloads in order of time. Simultaneous ones come in the scenario's order.
class Traffic {
 public:
  /// Nothing is counted from `end` on. Nothing arrives either, unless a later `horizon` lets generated
  /// traffic go on.
  Traffic(const std::vector<WorkloadOptions>& workloads, std::uint64_t seed, Time end, KeyNames& names,
          const FlushListener& on_flush = {}, std::optional<Time> horizon = {});

  /// Returns the next few requests, which are valid until the next call, or none at the end.
  std::span<const Arrival> next_batch();

  /// Returns null for a trace.
  Generator* generator(WorkloadId workload) const { return feeds_[workload].generator; }
  /// Returns the size of a key's value where no trace gives one.
  std::uint32_t size_of(Key key, WorkloadId workload) const;

  /// Returns the most requested keys so far, in descending order.
  std::vector<KeyCount> hottest(std::size_t count) const;
  std::uint64_t keys_requested() const;
  /// Returns the share that has been read of the trace that is furthest behind.
  double trace_progress() const;
  /// Returns the warnings about the traces, as far as they have been read.
  std::vector<std::string> warnings() const;
  /// Keeps the text of every key that has been read ahead or counted.
  void keep_names(KeyNames& names) const;

 private:
  struct Feed {
    std::unique_ptr<Source> source;
    Generator* generator = nullptr;
    std::vector<Arrival> ahead;
    std::size_t next = 0;
    bool has_ended = false;

    /// Returns whether any request is left.
    bool refill();
  };
  using Turn = std::pair<Time, WorkloadId>;

  const std::vector<WorkloadOptions>& workloads_;
  Stream sizes_;
  std::vector<Feed> feeds_;
  std::priority_queue<Turn, std::vector<Turn>, std::greater<>> turns_;
  std::vector<Arrival> merged_;
};

}  // namespace stampede
