#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/units.hpp"
#include "sim/distribution.hpp"
#include "workloads/keys/key.hpp"
#include "workloads/keys/operation.hpp"
#include "workloads/keys/rank_distribution.hpp"
#include "workloads/schedule.hpp"
#include "workloads/trace/trace.hpp"

namespace stampede {

/// A workload, by its place in the scenario.
using WorkloadId = std::uint16_t;

/// Users who each wait for their answer, think, and ask again.
struct ClosedLoopOptions {
  std::uint32_t users = 1;
  Delay think;
};

/// A workload's own settings for each tier. An empty field leaves the tier's setting in force.
struct WorkloadCache {
  bool is_used = true;
  std::optional<Duration> ttl;
  std::optional<Delay> service;
  std::optional<bool> fill;
  std::optional<bool> renew;
};
struct WorkloadDatabase {
  std::optional<Delay> service;
  std::optional<Delay> write_service;
  /// A read's query goes to every shard, and waits for them all.
  bool scatter = false;
};

struct WorkloadOptions {
  std::string name;
  /// The rate is empty for a closed loop, and for a trace that keeps its own times.
  Schedule rate;
  bool is_poisson = true;
  std::optional<ClosedLoopOptions> closed;
  Time from{};
  Time until = kNever;

  /// This is the number of keys. They are `literal_keys`, most popular first, or else follow `key_pattern`.
  std::uint64_t keys = 1;
  std::vector<std::string> literal_keys;
  std::string key_pattern = "$id";
  double zipf = 0.99;
  /// This is added to each rank, which flattens the head of the law, as in Mandelbrot's.
  double zipf_offset = 0;
  /// If this is set, `keys` is solved for it.
  std::optional<double> hit_ratio;
  /// If there are any classes, they take the place of `zipf`, and `keys` is the sum of their keys.
  std::vector<KeyClass> popularity;
  bool shuffle = true;
  std::uint32_t keys_per_read = 1;
  /// This holds the share of each `Operation`.
  std::array<double, kOperationNames.size()> mix{1};

  /// A trace takes the place of the keys and the mix.
  std::optional<TraceOptions> trace;
  double speed = 1;
  /// The writes store their value in the cache, although the clients' other writes may delete it.
  bool stores_writes = false;

  Distribution value_bytes = Distribution::constant(1024);
  std::optional<std::uint64_t> stock;
  WorkloadCache cache;
  WorkloadDatabase database;

  RankDistribution rank_distribution() const {
    return popularity.empty() ? RankDistribution::zipf(keys, zipf, zipf_offset)
                              : RankDistribution::of_classes(popularity);
  }
  double top_key_share() const {
    const RankDistribution::Band top = rank_distribution().bands().front();
    return top.share / static_cast<double>(top.count);
  }
  double share_of(Operation operation) const { return mix[static_cast<std::size_t>(operation)]; }
  /// Returns the share of the requests that change a row of the database.
  double write_share() const {
    return share_of(Operation::write) + share_of(Operation::remove) + share_of(Operation::increment) +
           share_of(Operation::reserve);
  }
  bool may_write() const { return trace ? !trace->all_reads : write_share() > 0; }
  bool is_active(Time time) const { return from <= time && time < until; }
  /// Returns the requests per second. A closed loop's rate depends on how long its answers take, and a
  /// trace's own rate is not known.
  double rate_at(Time time, Duration latency) const {
    if (!is_active(time)) return 0;
    return closed ? closed->users / to_seconds(closed->think.mean() + latency) : rate.at(time);
  }
  double highest_rate(Duration latency) const { return std::max(rate.peak(), rate_at(from, latency)); }
};

inline WorkloadId count_of(const std::vector<WorkloadOptions>& workloads) {
  return static_cast<WorkloadId>(workloads.size());
}

/// A request, as it reaches a client.
struct Arrival {
  Time at;
  Key key;
  /// The seed decides every random choice made for the request, so that these stay the same in a run that
  /// treats it differently.
  std::uint64_t seed;
  /// The TTL and the size come from a trace, and are 0 where it does not say.
  Duration ttl;
  std::uint32_t size;
  WorkloadId workload;
  Operation operation;
  /// The read also sets the item's TTL to `ttl` if it hits, as GETEX and memcached's `gat` do.
  bool renews_ttl;
};

}  // namespace stampede
