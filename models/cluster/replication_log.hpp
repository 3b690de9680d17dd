#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <optional>

#include "models/cluster/node.hpp"
#include "models/cluster/server.hpp"

namespace stampede {

/// The changes that one primary has made and its replicas have not yet received, oldest first.
class ReplicationLog {
 public:
  struct Change {
    /// The replicas receive the change at this time.
    Time received;
    Key key;
    /// In a cache, this is what the key held before. In the database, its `as_of` is the last time
    /// before the commit.
    std::optional<Value> before;
    /// This kind of call made the change. A fill is a change but not a write.
    CallKind kind;
    /// This is the serial number of the next change to this key.
    std::optional<std::uint64_t> next;
  };

  /// Changes reach the replicas in order, so one with a short lag waits for those before it.
  void add(Change change) {
    if (!changes_.empty()) change.received = std::max(change.received, changes_.back().received);
    const std::uint64_t serial = first_serial_ + changes_.size();
    if (Chain* chain = chains_.find(change.key.bits())) {
      changes_[chain->newest - first_serial_].next = serial;
      chain->newest = serial;
    } else {
      chains_[change.key.bits()] = {serial, serial};
    }
    changes_.push_back(change);
  }

  /// Forgets the changes that the replicas have by now. A primary that is down sends no more of them.
  void catch_up(const Node& primary, Time now) {
    const Time until = primary.health == Health::up ? now : primary.down_since;
    for (; !changes_.empty() && changes_.front().received <= until; changes_.pop_front(), ++first_serial_) {
      const Change& change = changes_.front();
      if (change.next) {
        chains_[change.key.bits()].oldest = *change.next;
      } else {
        chains_.erase(change.key.bits());
      }
    }
  }

  /// Returns the oldest change to the key that the replicas lack, or null if they have them all.
  const Change* oldest_missing(Key key) const {
    const Chain* chain = chains_.find(key.bits());
    return chain != nullptr ? &changes_[chain->oldest - first_serial_] : nullptr;
  }

  /// Visits the changes that a failover loses, newest first, and counts them.
  template <class Undo>
  LostChanges lose(const Node& primary, Undo undo) {
    catch_up(primary, primary.down_since);
    std::for_each(changes_.rbegin(), changes_.rend(), undo);
    const auto count = [&](CallKind kind) -> std::uint64_t {
      return std::ranges::count(changes_, kind, &Change::kind);
    };
    const LostChanges lost{changes_.size() - count(CallKind::fill), count(CallKind::increment)};
    *this = {};
    return lost;
  }

 private:
  struct Chain {
    std::uint64_t oldest;
    std::uint64_t newest;
  };

  std::deque<Change> changes_;
  std::uint64_t first_serial_ = 0;
  KeyMap<Chain> chains_;
};

}  // namespace stampede
