#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "models/client/router.hpp"
#include "models/database/stock.hpp"

namespace stampede {

/// The worker that sums the cached copies of write-behind counters. For each counter that has changed it
/// reads every copy, stores the total where reads find it, and writes the total to the database.
/// If the database refuses that, the counter is written again with the next sum.
class WriteBehind {
 public:
  WriteBehind(World& world, Transport& transport, Router& router, const HotKeys& hot_keys,
              std::span<Stock> stocks);

  /// A cache node has taken this increment.
  void absorb(const Request& request, const HotKeys::Rule& rule);
  /// The last sums, when no more increments can come.
  void finish();
  void keep_names() const;

 private:
  /// The increments that a node holds, and how often it had lost its data when it took them.
  struct Held {
    NodeId node;
    std::uint32_t wipes;
    std::uint64_t increments = 0;
  };
  /// What the database does not yet have of a counter.
  struct Counter {
    Request last_increment;
    std::vector<Held> held;
  };
  struct Changes {
    KeyMap<Counter> counters;
    /// For each workload, since the last sum.
    KeyMap<std::uint64_t> reservations;
  };

  void sum_every(const HotKeys::Rule& rule, Duration every);
  void sum(const HotKeys::Rule& rule);
  void sum_counter(Counter counter, const HotKeys::Rule& rule);
  void save(Counter counter, const Request& total, const HotKeys::Rule& rule);
  void hold(const Request& last_increment, Held more, const HotKeys::Rule& rule);
  void count_losses(Counter& counter);

  World& world_;
  Transport& transport_;
  Router& router_;
  const HotKeys& hot_keys_;
  std::span<Stock> stocks_;
  std::vector<Changes> changes_;  // for each rule
  KeyMap<Counter> being_saved_;
  std::uint64_t saves_ = 0;
};

}  // namespace stampede
