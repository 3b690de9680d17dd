// This file has mcrouter's hashes of a pool. Ch3, the "furc" hash, is a descent through a binary tree,
// steered by bits drawn from the key.

#include <fmt/core.h>

#include <array>
#include <bit>

#include "models/partition/hashes.hpp"
#include "models/partition/kinds.hpp"
#include "models/partition/legacy_hashes.hpp"
#include "models/partition/members.hpp"
#include "models/partition/partitioner.hpp"

namespace stampede {
namespace {

constexpr int kFurcAttempts = 32;
/// This is both the distance between the bits that one descent reads, and the greatest depth of the tree.
constexpr std::size_t kFurcStride = 23;

/// The sequence of bits for a key. It is a chain of hashes, computed only as far as it is read.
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

/// WeightedCh3 accepts Ch3's choice with the probability of that server's weight. Otherwise it tries again
/// with a number after the key, whose digits are in reverse.
std::size_t weighted_furc_hash(std::string_view key, std::span<const double> weights) {
  constexpr int kTries = 32;
  constexpr std::uint32_t kSeed = 0xface2014;
  std::string text(key);
  for (int tried = 0;; ++tried) {
    const std::size_t member = furc_hash(text, weights.size());
    const auto accepted = static_cast<std::uint64_t>(weights[member] * 0xffffffff);
    if (spooky_hash(text, kSeed) < accepted || tried + 1 == kTries) return member;
    const std::string digits = std::to_string(tried);
    text.assign(key).append(digits.rbegin(), digits.rend());
  }
}

class Mcrouter : public Partitioner {
 public:
  explicit Mcrouter(const Layout& layout)
      : Partitioner(layout.members),
        salt_(layout.options.has("salt") ? layout.options.text("salt") : ""),
        uses_crc32_(layout.options.text("hash") == "crc32") {
    if (uses_crc32_) require_no_weights(layout.members, "mcrouter's Crc32");
    for (const Member& member : layout.members) {
      if (member.weight > 1) {
        throw InputError(
            fmt::format("node {} has weight {}; mcrouter's WeightedCh3 takes weights from 0 to 1",
                        in_quotes(member.name), member.weight));
      }
      weights_.push_back(member.weight);
      is_weighted_ = is_weighted_ || member.weight < 1;
    }
  }

  std::size_t owner(std::string_view key) const override {
    return salt_.empty() ? member_for(routing_key(key)) : member_for(std::string(routing_key(key)) + salt_);
  }

 private:
  std::size_t member_for(std::string_view text) const {
    if (uses_crc32_) return (crc32_hash(text) & 0x7fffffff) % weights_.size();
    return is_weighted_ ? weighted_furc_hash(text, weights_) : furc_hash(text, weights_.size());
  }

  std::string salt_;
  bool uses_crc32_;
  bool is_weighted_ = false;
  std::vector<double> weights_;
};

}  // namespace

PartitionerKind mcrouter_kind() {
  return {.name = "mcrouter",
          .options = {OptionSpec::choice("hash", {"ch3", "crc32"}), OptionSpec::text("salt")},
          .build = [](const Layout& layout) { return std::make_unique<Mcrouter>(layout); },
          .costly = true,
          .takes_zero_weight = true};
}

}  // namespace stampede
