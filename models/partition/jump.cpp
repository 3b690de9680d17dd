// Computes the jump consistent hash (Lamping and Veach, 2014), rounded as Guava's
// `Hashing.consistentHash` rounds it.

#include "models/partition/hashes.hpp"
#include "models/partition/kinds.hpp"
#include "models/partition/members.hpp"
#include "models/partition/partitioner.hpp"

namespace stampede {
namespace {

std::size_t jump_bucket(std::uint64_t state, std::size_t buckets) {
  constexpr std::int64_t kRange = std::int64_t{1} << 31;
  for (std::int64_t bucket = 0;;) {
    state = state * 2862933555777941757 + 1;
    const auto draw = static_cast<std::int64_t>(state >> 33) + 1;
    const double next = static_cast<double>(bucket + 1) / (static_cast<double>(draw) / kRange);
    // Guava's 32-bit draw overflows at the top of the range, which ends its search.
    if (draw == kRange || next >= static_cast<double>(buckets)) return bucket;
    bucket = static_cast<std::int64_t>(next);
  }
}

class Jump : public Partitioner {
 public:
  explicit Jump(const Layout& layout)
      : Partitioner(layout.members, HashTag::from(layout.options)),
        buckets_(repeated_by_weight(layout.members, in_listed_order(layout.members))),
        hash_(standard_hash(layout.options).raw),
        draw_(layout.draw) {}

  std::size_t owner(std::string_view key) const override {
    return buckets_[jump_bucket(redrawn(hash_(hashed_part(key)), draw_), buckets_.size())];
  }

 private:
  MemberList buckets_;
  HashFunction hash_;
  std::uint64_t draw_;
};

std::unique_ptr<Partitioner> build_jump(const Layout& layout) {
  require_whole_weights(layout.members, "jump");
  return std::make_unique<Jump>(layout);
}

}  // namespace

PartitionerKind jump_kind() {
  return {.name = "jump", .options = with_hash_options(), .build = build_jump, .costly = true};
}

}  // namespace stampede
