// This file has mcrouter's hashes of a pool. Ch3, the "furc" hash, is a descent through a binary tree,
// steered by bits drawn from the key.

#include <fmt/core.h>

#include <array>
#include <bit>
#include <map>

#include "models/partition/hashes.hpp"
#include "models/partition/kinds.hpp"
#include "models/partition/legacy_hashes.hpp"
#include "models/partition/members.hpp"
#include "models/partition/partitioner.hpp"
#include "models/partition/walk.hpp"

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

std::string text_or_empty(const Options& options, std::string_view name) {
  return options.has(name) ? options.text(name) : "";
}

/// The servers of one pool, in order, and the hash that chooses among them.
class McrouterPool {
 public:
  explicit McrouterPool(bool uses_crc32) : uses_crc32_(uses_crc32) {}

  void add(std::size_t index, const Member& member) {
    if (member.weight > 1) {
      throw InputError(fmt::format("node {} has weight {}; mcrouter's WeightedCh3 takes weights from 0 to 1",
                                   in_quotes(member.name), member.weight));
    }
    members_.push_back(index);
    weights_.push_back(member.weight);
    is_weighted_ = is_weighted_ || member.weight < 1;
  }

  std::size_t member_for(std::string_view text) const {
    if (uses_crc32_) return members_[(crc32_hash(text) & 0x7fffffff) % members_.size()];
    return members_[is_weighted_ ? weighted_furc_hash(text, weights_) : furc_hash(text, members_.size())];
  }

 private:
  bool uses_crc32_;
  bool is_weighted_ = false;
  std::vector<std::size_t> members_;
  std::vector<double> weights_;
};

class Mcrouter : public Partitioner {
 public:
  explicit Mcrouter(const Layout& layout)
      : Partitioner(layout.members),
        prefix_(text_or_empty(layout.options, "key_prefix")),
        salt_(text_or_empty(layout.options, "salt")) {
    if (layout.options.has("failover_salt")) failover_salt_ = layout.options.text("failover_salt");
    const bool uses_crc32 = layout.options.text("hash") == "crc32";
    const bool has_pools = layout.options.flag("zones_are_pools");
    if (uses_crc32) require_no_weights(layout.members, "mcrouter's Crc32");
    std::map<std::string_view, std::size_t> pool_of;
    for (const std::uint32_t index : in_listed_order(layout.members)) {
      const Member& member = layout.members[index];
      if (has_pools && member.zone.empty())
        throw InputError(
            fmt::format("node {} is in no pool; give it its pool as its `zone`", in_quotes(member.name)));
      const auto [pool, is_new] =
          pool_of.emplace(has_pools ? std::string_view(member.zone) : "", pools_.size());
      if (is_new) pools_.emplace_back(uses_crc32);
      pools_[pool->second].add(index, member);
    }
  }

  std::size_t owner(std::string_view key) const override { return member_in(pools_.front(), key, salt_); }

  bool has_failover(std::string_view key) const override {
    return !failover_salt_ || member_in(pools_.front(), key, *failover_salt_) != owner(key);
  }

 private:
  void lead(std::string_view key, Walk& walk) const override {
    for (const McrouterPool& pool : pools_) walk.offer(member_in(pool, key, salt_));
    if (failover_salt_) walk.offer(member_in(pools_.front(), key, *failover_salt_));
  }

  /// A ModifyKeyRoute adds its prefix only to the keys that lack it.
  std::size_t member_in(const McrouterPool& pool, std::string_view key, const std::string& salt) const {
    const std::string_view hashed = routing_key(key);
    const std::string_view prefix = hashed.starts_with(prefix_) ? std::string_view() : prefix_;
    if (prefix.empty() && salt.empty()) return pool.member_for(hashed);
    return pool.member_for(std::string(prefix).append(hashed).append(salt));
  }

  std::string prefix_;
  std::string salt_;
  std::optional<std::string> failover_salt_;
  std::vector<McrouterPool> pools_;
};

}  // namespace

PartitionerKind mcrouter_kind() {
  return {.name = "mcrouter",
          .options = {OptionSpec::choice("hash", {"ch3", "crc32"}), OptionSpec::text("salt"),
                      OptionSpec::text("failover_salt"), OptionSpec::text("key_prefix"),
                      OptionSpec::flag("zones_are_pools", false)},
          .build = [](const Layout& layout) { return std::make_unique<Mcrouter>(layout); },
          .costly = true,
          .takes_zero_weight = true};
}

}  // namespace stampede
