#include "models/partition/partitioner.hpp"

#include "base/mix.hpp"
#include "models/partition/hashes.hpp"
#include "models/partition/walk.hpp"

namespace stampede {

Partitioner::Partitioner(std::span<const Member> members, HashTag tag) : tag_(tag) {
  for (const Member& member : members) {
    if (member.down) down_.push_back(name_hashes_.size());
    name_hashes_.push_back(xxh3_hash(member.name) ^ member.draw);
  }
}

void Partitioner::walk(std::string_view key, const Visitor& visit) const {
  Walk walk(name_hashes_.size(), visit);
  for (const std::size_t member : down_) walk.skip(member);
  lead(key, walk);
  if (!walk.goes_on()) return;
  const std::uint64_t hash = xxh3_hash(hashed_part(key));
  walk.offer_by_rank([&](std::size_t member) { return mix(hash, name_hashes_[member]); });
}

void Partitioner::lead(std::string_view key, Walk& walk) const { walk.offer(owner(key)); }

}  // namespace stampede
