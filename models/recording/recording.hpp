#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <numeric>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "models/cluster/cluster_state.hpp"
#include "models/recording/step_series.hpp"

// A recording holds what a run counted. Conclusions are drawn from it in results/.

namespace stampede {

enum class Count : std::uint8_t {
  requests,
  reads,
  hits,
  unasked,  // These are the reads whose first attempt asked no cache.
  completed,
  failed,
  db_queries,
  db_first_fills,  // Each query is one of these four kinds.
  db_duplicates,
  db_retries,
  db_writes,
  db_busy_nanos,
  db_wasted_nanos,
  retries,
  timeouts,
  rejections,
  throttled,
  local_hits,
  extra_fetches,  // These are the fetches beyond one for each read.
  redirects,
  migrated,
  stale_reads,
  failed_hits,
  user_timeouts,
  user_retries,
  hedges,
  ejections,
  returns,
  failovers,
  lost_writes,
  db_killed,
  lost_increments,
  sold,
  oversold,
  refused_in_stock,
};

class Counts {
 public:
  std::uint64_t& operator[](Count count) { return values_[static_cast<std::size_t>(count)]; }
  /// Returns the count as a number to compute with.
  double operator()(Count count) const {
    return static_cast<double>(values_[static_cast<std::size_t>(count)]);
  }
  /// Returns the reads that asked a cache, each of which is a hit or a miss.
  double cache_reads() const { return (*this)(Count::reads) - (*this)(Count::unasked); }
  double misses() const { return cache_reads() - (*this)(Count::hits); }

  Counts& operator+=(const Counts& other) {
    for (std::size_t i = 0; i < values_.size(); ++i) values_[i] += other.values_[i];
    return *this;
  }
  bool operator==(const Counts&) const = default;

 private:
  std::array<std::uint64_t, static_cast<std::size_t>(Count::refused_in_stock) + 1> values_{};
};

struct Latency {
  double mean_ms;
  double p50_ms;
  double p99_ms;
  double p999_ms;

  bool operator==(const Latency&) const = default;
};

/// The outcomes of some requests.
struct Outcomes {
  Counts counts;
  /// This covers only the requests that completed.
  std::optional<Latency> latency;

  bool operator==(const Outcomes&) const = default;
};

/// A tier during one window.
struct TierSample {
  /// These three are the greatest values of any node.
  double utilization = 0;
  std::uint32_t queue_max = 0;
  std::uint64_t most_offered = 0;
  /// These are the requests that were offered to the live nodes, and the number of those nodes.
  std::uint64_t offered = 0;
  std::uint32_t nodes = 0;

  /// This is the time that calls spent in the nodes' queues, added up.
  double wait_nanos = 0;
  /// The database's live nodes could together serve this many of the window's queries a second
  /// when it ended.
  double capacity = 0;

  bool operator==(const TierSample&) const = default;
};

/// All clients together during one window.
struct ClientSample {
  /// This is the busy share of their workers, which is empty while the workers have no limit.
  std::optional<double> worker_utilization;
  std::uint64_t worker_queue_max = 0;
  /// This is the time that requests spent waiting for a worker and for a connection, added up.
  double worker_wait_nanos = 0;
  double connection_wait_nanos = 0;

  bool operator==(const ClientSample&) const = default;
};

/// Counts what busy workers were doing at the end of each step at which the workers were saturated.
struct WorkerWaits {
  /// This counts the calls that were awaited from each node, by `NodeId`.
  std::vector<std::uint64_t> on_nodes;
  /// This many of the calls to the database were still waiting for a connection.
  std::uint64_t on_connections = 0;
  /// This many reads waited for another read's query.
  std::uint64_t on_other_reads = 0;
  std::uint64_t at_work = 0;
  std::uint64_t in_backoff = 0;
};

/// A time throughout which at least one client had a node ejected.
struct EjectionPeriod {
  NodeId node;
  Time start;
  /// The end is empty if the run ended first.
  std::optional<Time> end;
  /// At most this many clients had the node ejected at once. Clients that share their ejections count as one.
  std::uint32_t most_clients = 0;
};

struct Window : Outcomes {
  PerTier<TierSample> tiers;
  ClientSample clients;

  /// Returns the queries a second that the database's nodes can serve together.
  double database_capacity() const { return tiers[Tier::database].capacity; }
};

struct NodeSample {
  std::uint32_t window;
  std::uint32_t requests;
  float utilization;
  std::uint32_t queue_max;
  std::uint32_t items;

  bool operator==(const NodeSample&) const = default;
};

/// A node over the measured windows in which it was live.
struct NodeTotal {
  double offered = 0;
  /// These are the requests that it would have been offered in an even tier, and those offered to
  /// the whole tier.
  double fair_share = 0;
  double offered_to_tier = 0;
  double utilization_max = 0;

  double skew() const { return offered / fair_share; }
  bool operator==(const NodeTotal&) const = default;
};

/// The keys that a node was asked for after the warm-up, counted in an even sample of its requests.
struct NodeKeys {
  struct Entry {
    std::string key;
    std::uint32_t requests;
  };

  /// These are the size of the sample, and whether it holds every request.
  std::uint64_t sampled = 0;
  bool is_exact = true;
  /// These are the keys that make up 1% of the sample or more, most frequent first. A copy counts
  /// as its original.
  std::vector<Entry> frequent;
};

struct EventRecord {
  std::string name;
  std::string_view action;
  std::optional<Tier> tier;
  std::vector<std::string> nodes;
  Time start{};
  /// The event's last batch began at this time.
  Time last_step{};
  /// The end is empty if the run ended first.
  std::optional<Time> end;
  std::optional<double> keys_moved;
  std::optional<double> traffic_moved;
  /// The detection of a hot key happens in the control too, so it is not judged.
  bool is_judged = true;
  /// Its batches began at these times.
  std::vector<Time> batches;
  /// Each batch had waited this long for its `when`.
  std::vector<Duration> waits;
  /// Its `stop_when` gave up the rest of it at this time.
  std::optional<Time> stopped_at;
  bool is_on_clients = false;

  Duration waited() const { return std::reduce(waits.begin(), waits.end()); }
};

/// The owners of a tier's keys at one moment.
struct Ownership {
  struct Share {
    NodeId node;
    double keys;
    double traffic;
  };

  /// This is the name of the event that it follows, which is empty for the start of the run.
  std::string event;
  Time time;
  Tier tier;
  std::vector<Share> shares;
  /// Each arc's `member` is a `NodeId`.
  std::vector<Arc> arcs;
  /// This is the largest share of the keys, over the mean share of the nodes that are in use.
  double key_skew = 0;
};

struct HotKeyRecord {
  std::string key;
  std::uint64_t requests;
  WorkloadId workload;
  /// These are where the key is at the end of the run: one node, or those of its copies.
  PerTier<std::vector<NodeId>> nodes;
  /// This is the remedy that makes those copies.
  std::optional<Remedy> copying;
  std::vector<std::string_view> remedies;
  /// The last of these remedies began at this time.
  std::optional<Time> remedy_from;
};

struct FluidFigures;

struct Recording {
  Duration window{};
  Duration duration{};
  /// This many windows belong to the warm-up.
  std::size_t skipped_windows = 0;
  std::vector<Window> windows;
  /// Window by window, there is an entry for each workload. It is empty if there is only one workload.
  std::vector<Outcomes> workload_windows;
  /// The totals cover the time after the warm-up.
  Outcomes total;
  std::vector<Outcomes> workload_totals;
  Duration stalest{};
  /// These two are indexed by `NodeId`.
  std::vector<NodeTotal> node_totals;
  std::vector<NodeKeys> node_keys;
  StepSeries steps;

  /// For each `NodeId`, there is a sample for each window in which the node took part.
  std::vector<std::vector<NodeSample>> nodes;
  /// The events are in order of their start.
  std::vector<EventRecord> events;
  std::vector<EjectionPeriod> ejections;
  WorkerWaits worker_waits;
  std::vector<Ownership> ownership;
  /// The most requested key comes first. Their shares are out of `keys_requested`.
  std::vector<HotKeyRecord> hot_keys;
  std::uint64_t keys_requested = 0;
  /// These warnings say what was left out of the traces, or may mislead.
  std::vector<std::string> trace_warnings;
  ClusterState final_state;
  /// This is null for a simulation. The fluid model rounds the counts above, and its latencies have only a
  /// mean.
  std::shared_ptr<const FluidFigures> fluid;

  const Outcomes& outcomes(std::size_t index, WorkloadId workload) const {
    return workload_windows.empty() ? windows[index]
                                    : workload_windows[index * workload_totals.size() + workload];
  }
  Time start_of(std::size_t index) const {
    return std::min(window * static_cast<std::int64_t>(index), duration);
  }
  /// The last window may be short.
  Duration length_of(std::size_t index) const { return start_of(index + 1) - start_of(index); }
};

}  // namespace stampede
