#pragma once

#include <cstddef>
#include <cstdint>

namespace stampede {

/// Keys are drawn, formatted and placed this many at a time.
inline constexpr std::size_t kBatch = 128;

/// Says how the copies of a key are named, and so where they land.
enum class Spread : std::uint8_t { none, suffix, prefix, distinct };

/// A key as an integer. Two keys are equal when their texts are; `KeyNames` goes between the two.
class Key {
 public:
  static constexpr std::uint64_t kMostIds = (std::uint64_t{1} << 40) - 1;
  static constexpr std::uint32_t kMostCopies = 1024;

  Key() = default;
  constexpr explicit Key(std::uint64_t bits) : bits_(bits) {}

  /// Makes the key for a text that fits one of the workloads' patterns.
  static Key numbered(std::uint64_t pattern, std::uint64_t id) { return Key(pattern << kPatternShift | id); }
  /// Makes the key for any other text, from 51 bits of its hash.
  static Key hashed(std::uint64_t hash) { return Key(kHashed | (hash & (kHashed - 1))); }

  std::uint64_t bits() const { return bits_; }
  bool is_hashed() const { return (bits_ & kHashed) != 0; }
  std::uint64_t pattern() const { return base().bits_ >> kPatternShift; }
  std::uint64_t id() const { return bits_ & kMostIds; }

  /// Returns one of the copies that a remedy makes of this key, counted from 0.
  Key copy(Spread spread, std::uint64_t index) const {
    return Key(base().bits_ | index << kCopyShift | static_cast<std::uint64_t>(spread) << kSpreadShift);
  }
  /// Returns the key that this is a copy of, or this key if it is not a copy.
  Key base() const { return Key(bits_ & (2 * kHashed - 1)); }
  Spread spread() const { return static_cast<Spread>(bits_ >> kSpreadShift); }
  std::uint32_t copy_index() const { return (bits_ >> kCopyShift) % kMostCopies; }

  bool operator==(const Key&) const = default;

 private:
  // From the top, the bits hold the spread (2), the copy (10), whether the key is hashed (1), and then either
  // the hash or the pattern (11) and the id (40).
  static constexpr int kPatternShift = 40;
  static constexpr std::uint64_t kHashed = std::uint64_t{1} << 51;
  static constexpr int kCopyShift = 52;
  static constexpr int kSpreadShift = 62;

  std::uint64_t bits_ = 0;
};

}  // namespace stampede
