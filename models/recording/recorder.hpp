#pragma once

#include <cstddef>
#include <deque>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "models/cluster/call.hpp"
#include "models/cluster/node.hpp"
#include "models/recording/client_load.hpp"
#include "models/recording/database_capacity.hpp"
#include "models/recording/recent_load.hpp"
#include "models/recording/recording.hpp"
#include "sim/histogram.hpp"
#include "workloads/keys/key_names.hpp"

namespace stampede {

/// Counts what happens to each request, at the time at which the request arrived.
///
/// The result files want counts by window, and the judgement wants them by step. So that nothing is counted
/// twice, time is cut into slices at the ends of both, and windows and steps are sums of slices.
class Recorder {
 public:
  /// The model has the settings that are in force, and must outlive the recorder.
  Recorder(const Model& model, bool keeps_nodes);

  Counts& counts(Time arrived, WorkloadId workload) { return row(slice_of(arrived), workload).counts; }

  void complete(Time arrived, WorkloadId workload, Duration latency, bool is_hit) {
    const std::size_t slice = slice_of(arrived);
    SliceRow& counted = row(slice, workload);
    ++counted.counts[Count::completed];
    counted.counts[Count::hits] += is_hit ? 1 : 0;
    counted.latency.add(latency);
    if (recent_) [[unlikely]]
      recent_->add_latency(latency);
    arrived >= window_start_ ? current_[workload].latencies->add(latency)
                             : add_late(slice, workload, latency);
  }
  /// Counts a read that arrives now and is known to be a hit.
  void hit(WorkloadId workload, Duration latency) {
    Current& current = current_[workload];
    ++current.hits;
    current.latency.add(latency);
    current.latencies->add(latency);
    if (recent_) [[unlikely]]
      recent_->add_latency(latency);
  }
  /// Notes that the request's attempt ends before it can ask a cache.
  void turn_away(const Request& request) {
    const bool would_count = request.is_read() && request.user_retries == 0 && !request.skips_cache;
    counts(request.arrived, request.workload)[Count::unasked] += would_count ? 1 : 0;
  }
  void stale_read(Time arrived, WorkloadId workload, Duration age);
  Duration stalest() const { return recording_.stalest; }

  ClientLoad& client_load() { return client_load_; }
  /// These record that a client has ejected the node, or has taken it back.
  void note_ejection(NodeId node, Time now);
  void note_return(NodeId node, Time now);
  /// If a step ends now and the workers are saturated, counts what they are waiting for.
  void count_worker_waits(Time now, const Calls& calls);

  /// Starts to measure a node that has just been made.
  void watch(Node& node) const;
  /// Returns when `end_slice` is next due, unless the run ends sooner.
  Time slice_end() const {
    const Time reading = recent_ ? (slice_start_ / kReadingPeriod + 1) * kReadingPeriod : kNever;
    return std::min({has_ended() ? kNever : window_start_ + recording_.window, step_end_, reading});
  }
  /// Returns the readings for the model's gates, if the slice that has just ended is the last of its second.
  std::optional<Readings> take_readings();
  /// Samples the nodes and begins the next slice. `in_flight` is as in `TimeStep`. After the one that
  /// `is_last`, only the steps go on.
  void end_slice(Time now, std::span<Node> nodes, std::size_t in_flight, bool is_last);

  /// Returns the steps that have ended. Requests that are still under way are taken to fail as often as
  /// those just before them did. The rest count as completed at the end of the last slice, so their
  /// latency is a lower bound.
  StepSeries steps() const;
  bool has_ended() const { return recording_end_ < kNever; }
  /// Notes the keys that the nodes were asked for. Returns the recording, for the rest of its end to be
  /// added.
  Recording& describe_nodes(std::span<const Node> nodes, KeyNames& names);
  /// Every request of the recorded time must have ended.
  Recording take_recording();

 private:
  struct LatencySums {
    double nanos = 0;
    double squares = 0;

    void add(Duration latency) {
      const auto value = static_cast<double>(latency.count());
      nanos += value;
      squares += value * value;
    }
  };
  /// One workload in one slice.
  struct SliceRow {
    Counts counts;
    LatencySums latency;
  };
  struct Slice {
    Time start;
    std::uint32_t window;
    std::uint32_t step;
  };
  /// One workload in the current slice. Its hits go into its row when the slice ends.
  struct Current {
    Histogram* latencies;
    std::uint64_t hits = 0;
    LatencySums latency;
  };
  /// One node's load over the slices of a window or a step that have ended.
  struct LoadSoFar {
    double utilization = 0;
    std::uint64_t offered = 0;
    std::uint32_t queue_max = 0;
    double wait_nanos = 0;

    /// `weight` is the slice's share of the time so far.
    void add(Station::Load load, std::uint64_t requests, double weight);
  };

  std::size_t slice_of(Time arrived) const {
    return arrived >= slice_start_ ? current_slice_ : earlier_slice_of(arrived);
  }
  std::size_t earlier_slice_of(Time arrived) const;
  SliceRow& row(std::size_t slice, WorkloadId workload) { return rows_[slice * workloads_ + workload]; }
  void add_late(std::size_t slice, WorkloadId workload, Duration latency);
  void enter_hits();

  void begin_slice(Time now);
  void begin_step(Time now);
  void end_step(Time now, std::span<Node> nodes, std::size_t in_flight);
  void begin_window(Time now);
  void end_window(Time now, std::span<Node> nodes);
  bool is_measuring() const { return !has_ended() && recording_.windows.size() > recording_.skipped_windows; }
  void sample_clients(Time now);
  void sample_capacity(std::span<Node> nodes);
  bool sample(Node& node, NodeId id, Time now);
  void close_settled_windows(std::size_t ended_slices);
  void close_window();

  const Model& model_;
  std::size_t workloads_;
  bool keeps_nodes_;
  std::size_t reservoir_capacity_;
  Time counted_from_;
  Time recording_end_ = kNever;
  Recording recording_;
  StepSeries steps_;
  /// Once the recording has ended, the last window is one that never ends.
  std::uint32_t windows_begun_ = 0;
  ClientLoad client_load_;
  DatabaseCapacity capacity_;
  /// This holds, for each ejected node, the index of its period in the recording and the number of clients
  /// that have ejected it.
  std::map<NodeId, std::pair<std::size_t, std::uint32_t>> ejected_;

  std::vector<Slice> slices_;
  std::vector<SliceRow> rows_;  // Slice by slice, there is a row for each workload.
  std::vector<Current> current_;
  std::size_t current_slice_ = 0;
  Time slice_start_{};
  Duration usual_slice_;

  Duration step_;
  std::int64_t steps_before_doubling_;
  Time step_end_{};
  std::vector<LoadSoFar> step_loads_;

  Time window_start_{};
  std::vector<LoadSoFar> window_loads_;
  // A window is open until its last request has ended, and keeps a histogram for each workload until then.
  std::deque<Histogram> open_;
  std::size_t closed_windows_ = 0;
  std::size_t settled_slices_ = 0;
  std::vector<Histogram> workload_latencies_;

  /// This is null unless an event has gates.
  std::unique_ptr<RecentLoad> recent_;
  Counts settled_counts_;
};

}  // namespace stampede
