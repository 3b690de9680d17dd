// mcrouter's Ch3, the "furc" hash: a descent through a binary tree, steered by bits drawn from the key.

#include <array>
#include <bit>

#include "models/partition/hashes.hpp"
#include "models/partition/kinds.hpp"
#include "models/partition/members.hpp"
#include "models/partition/partitioner.hpp"

namespace stampede {
namespace {

constexpr int kFurcAttempts = 32;
/// The distance between the bits that one descent reads, and the greatest depth of the tree.
constexpr std::size_t kFurcStride = 23;

/// The row of bits that a key stands for: a chain of hashes, made as far as it is read.
class FurcBits {
 public:
  explicit FurcBits(std::string_view key) { words_[0] = murmur64a_hash(key, kSeed); }

  std::size_t operator[](std::size_t position) {
    for (; made_ <= position / 64; ++made_) {
      const auto bytes = little_endian_bytes(words_[made_ - 1]);
      words_[made_] = murmur64a_hash({bytes.data(), bytes.size()}, kSeed);
    }
    return (words_[position / 64] >> (position % 64)) & 1;
  }

 private:
  static constexpr std::uint64_t kSeed = 4193360111;

  std::array<std::uint64_t, kFurcAttempts * kFurcStride * kFurcStride / 64 + 1> words_;
  std::size_t made_ = 1;
};

std::size_t furc_hash(std::string_view key, std::size_t members) {
  if (members == 1) return 0;
  FurcBits bits(key);
  std::size_t depth = std::bit_width(members - 1);
  std::size_t position = depth;
  for (int attempt = 0; attempt < kFurcAttempts; ++attempt) {
    while (bits[position] == 0) {
      if (--depth == 0) return 0;
      position = depth;
    }
    std::size_t member = 1;
    for (std::size_t level = 1; level < depth; ++level) {
      position += kFurcStride;
      member = member << 1 | bits[position];
    }
    position += kFurcStride;
    if (member < members) return member;
  }
  return 0;
}

/// The router hashes neither a prefix "/region/cluster/" nor anything from the stop "|#|" on.
std::string_view routing_key(std::string_view key) {
  if (key.starts_with('/')) {
    const std::size_t second = key.find('/', 1);
    const std::size_t third = second == std::string_view::npos ? second : key.find('/', second + 1);
    if (third != std::string_view::npos) key.remove_prefix(third + 1);
  }
  return key.substr(0, key.find("|#|"));
}

class Mcrouter : public Partitioner {
 public:
  explicit Mcrouter(std::span<const Member> members) : Partitioner(members), size_(members.size()) {
    require_no_weights(members, "mcrouter's Ch3");
  }

  std::size_t owner(std::string_view key) const override { return furc_hash(routing_key(key), size_); }

 private:
  std::size_t size_;
};

}  // namespace

PartitionerKind mcrouter_kind() {
  return {.name = "mcrouter",
          .build = [](const Layout& layout) { return std::make_unique<Mcrouter>(layout.members); },
          .costly = true};
}

}  // namespace stampede
