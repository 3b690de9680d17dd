#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "models/client/router.hpp"
#include "models/database/stock.hpp"

namespace stampede {

/// The worker that sums the cached copies of write-behind counters. For each counter that has changed it
/// reads every copy, stores the total where reads find it, and writes the total to the database.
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
    std::uint64_t increments = 0;
    std::uint32_t wipes = 0;
  };
  struct Changes {
    /// For each counter, its last increment.
    KeyMap<Request> counters;
    KeyMap<Held> nodes;
  };

  void sum_every(const HotKeys::Rule& rule, Duration every);
  void sum(const HotKeys::Rule& rule);
  void sum_counter(Request last, const Remedy& remedy);
  void count_losses(NodeId node, Held& held);

  World& world_;
  Transport& transport_;
  Router& router_;
  const HotKeys& hot_keys_;
  std::span<Stock> stocks_;
  std::vector<Changes> changes_;  // for each rule
};

}  // namespace stampede
