#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "models/client/client_context.hpp"
#include "models/client/router.hpp"
#include "models/cluster/background_jobs.hpp"
#include "models/database/stock.hpp"

namespace stampede {

/// Keeps track of the increments that stop at a cached copy of their counter, and runs the worker that sums
/// the copies. For each counter that has changed, the worker reads every copy, stores the total where reads
/// find it, and writes the total to the database. If that write fails, it is made again with the next sum.
class WriteBehind final : public RequestLayer {
 public:
  WriteBehind(const ClientContext& context, Cluster& cluster, Router& router, const HotKeys& hot_keys,
              Network& network, BackgroundJobs& jobs, std::span<Stock> stocks);

  void receive(Request& request, const Outcome& outcome) override;
  HitTerms hit_terms() const override { return kAlways; }

  /// Counts the increments that write-behind has lost since its last sum.
  void count_losses();
  void keep_names(KeyNames& names) const;

 private:
  /// The increments that a node holds, and how often it had lost its data when it took them.
  struct Held {
    NodeId node;
    std::uint32_t wipes;
    std::uint64_t increments = 0;
  };
  /// The part of a counter that the database does not have yet.
  struct Counter {
    Request last_increment;
    std::vector<Held> held;
  };
  /// The changes under one rule since its last sum.
  struct Changes {
    KeyMap<Counter> counters;
    /// This counts the reservations by workload.
    KeyMap<std::uint64_t> reservations;
  };
  struct Save {
    Counter counter;
    const HotKeys::Rule* rule = nullptr;
  };

  bool absorb(const Request& increment, NodeId node);
  void hold(const Request& last_increment, Held more, const HotKeys::Rule& rule);
  void sum_every(const HotKeys::Rule& rule, Duration every);
  void sum(const HotKeys::Rule& rule);
  void sum_counter(Counter counter, const HotKeys::Rule& rule);
  bool is_failing_over(NodeId id) const;
  void count_losses(Counter& counter);
  void cache_total(Request& total);
  void end_save(Request& total, bool has_failed);

  ClientContext context_;
  Cluster& cluster_;
  Router& router_;
  const HotKeys& hot_keys_;
  Network& network_;
  BackgroundJobs& jobs_;
  std::span<Stock> stocks_;
  std::vector<Changes> changes_;
  /// These are the totals that are on their way to the database, by their request.
  KeyMap<Save> saves_;
};

}  // namespace stampede
