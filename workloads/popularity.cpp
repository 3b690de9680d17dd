#include "workloads/popularity.hpp"

#include <algorithm>

namespace stampede {

Popularity::Popularity(const WorkloadOptions& workload, std::uint64_t seed, KeyNames& names)
    : names_(names),
      size_(workload.keys),
      ranks_(workload.rank_distribution()),
      pattern_(names.add_pattern(workload.key_pattern)) {
  // The shuffle is seeded by the pattern, so that a reader and a writer of the same keys agree on
  // which are popular.
  if (workload.shuffle) shuffle_.emplace(size_, Stream(seed, "shuffle " + workload.key_pattern)[0]);
  for (const std::string& text : workload.literal_keys) {
    literals_.push_back(names.pin(names.key(text)));
    literal_ranks_[literals_.back().bits()] = literals_.size();
  }
}

void Popularity::keys_at(std::span<const std::uint64_t> ranks, std::span<Key> keys) const {
  if (!literals_.empty() || !shuffle_ || !names_.numbers_all(pattern_, size_)) {
    std::ranges::transform(ranks, keys.begin(), [this](std::uint64_t rank) { return key_at(rank); });
    return;
  }
  std::ranges::transform(ranks, keys.begin(), [shuffle = *shuffle_, pattern = pattern_](std::uint64_t rank) {
    return Key::numbered(pattern, shuffle(rank - 1) + 1);
  });
}

KeyNames key_names_for(const std::vector<WorkloadOptions>& workloads) {
  KeyNames names;
  for (const WorkloadOptions& workload : workloads) names.add_pattern(workload.key_pattern);
  return names;
}

}  // namespace stampede
