#pragma once

#include <optional>
#include <vector>

#include "models/options/model.hpp"
#include "workloads/keys/key_names.hpp"

namespace stampede {

/// The new names that `rekey` events have given to keys.
///
/// Names are arbitrary. So an event before a stretch gives none, and the warm start leaves out the items from
/// before it instead.
class KeyVersions {
 public:
  struct Change {
    Time at;
    double share;
    /// A workload's keys change for every workload that asks for them, so that readers and writers agree.
    std::vector<bool> workloads;
  };

  KeyVersions(const Model& model, KeyNames& names);

  void add(Time now, double share, std::optional<WorkloadId> workload);
  const std::vector<Change>& changes() const { return changes_; }

  Key current(Key key, WorkloadId workload) const { return changes_.empty() ? key : renamed(key, workload); }
  /// Returns the key as the scenario names it, by which its remedies and its row's shard are found.
  Key original(Key key) const { return changes_.empty() ? key : unrenamed(key); }
  /// Returns when the key last got a new name before 0 s, or `-kNever` if it never did.
  Time renamed_before_start(Key key, WorkloadId workload) const;

 private:
  bool covers(std::size_t change, Key key, WorkloadId workload) const;
  Key renamed(Key key, WorkloadId workload) const;
  Key unrenamed(Key key) const;

  const Model& model_;
  KeyNames& names_;
  /// Each version moves a numbered key this far. It is 0 if there are not numbers enough.
  std::uint64_t stride_;
  std::vector<Change> changes_;
};

}  // namespace stampede
