#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "base/key_index.hpp"
#include "workloads/keys/key_names.hpp"
#include "workloads/keys/rank_distribution.hpp"
#include "workloads/keys/shuffle.hpp"
#include "workloads/workload.hpp"

namespace stampede {

/// A workload's keys, by rank from 1, and how often each is asked for.
class Popularity {
 public:
  Popularity(const WorkloadOptions& workload, std::uint64_t seed, KeyNames& names);

  const RankDistribution& ranks() const { return ranks_; }
  std::uint64_t size() const { return size_; }

  Key key_at(std::uint64_t rank) const {
    if (!literals_.empty()) return literals_[rank - 1];
    return names_.key(pattern_, shuffle_ ? (*shuffle_)(rank - 1) + 1 : rank);
  }
  void keys_at(std::span<const std::uint64_t> ranks, std::span<Key> keys) const;
  std::optional<std::uint64_t> rank_of(Key key) const {
    if (!literals_.empty()) {
      const std::uint64_t* rank = literal_ranks_.find(key.bits());
      return rank != nullptr ? std::optional(*rank) : std::nullopt;
    }
    const auto id = names_.id_in(pattern_, key);
    if (!id || *id < 1 || *id > size_) return std::nullopt;
    return shuffle_ ? shuffle_->undo(*id - 1) + 1 : *id;
  }

 private:
  KeyNames& names_;
  std::uint64_t size_;
  RankDistribution ranks_;
  KeyNames::Pattern pattern_;
  std::optional<Shuffle> shuffle_;
  std::vector<Key> literals_;
  KeyMap<std::uint64_t> literal_ranks_;
};

/// Returns the names of the keys of all these workloads.
KeyNames key_names_for(const std::vector<WorkloadOptions>& workloads);

}  // namespace stampede
