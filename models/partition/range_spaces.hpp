#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "models/partition/hashes.hpp"
#include "models/partition/natural_order.hpp"
#include "models/partition/partitioner.hpp"

// These are the two ordered spaces that the `range` partitioner can cut up. In both, `Position{}`
// is the lowest.

namespace stampede {

/// A member's range runs from `first` up to the next range. The lowest range also has all that lies below.
template <class Position>
struct KeyRange {
  Position first;
  std::size_t member = 0;
};

/// Cuts a range in two: the part from `at` upward goes to a joiner.
template <class Position>
struct RangeSplit {
  std::size_t range = 0;
  Position at;
};

/// This space orders keys by their hashes.
struct HashSpace {
  using Position = std::uint64_t;
  using Order = std::less<>;
  using Ranges = std::vector<KeyRange<Position>>;

  Position position(std::string_view key) const { return redrawn(hash(key), draw); }
  /// Throws if the member has a first key, which means nothing here.
  static std::optional<Position> chosen_start(const Member& member);
  /// Makes ranges whose widths are in proportion to the weights.
  static Ranges first_ranges(const Layout& layout);
  /// Cuts the widest range in proportion to the two weights. It is used when the traffic gives no hint.
  static RangeSplit<Position> blind_split(const Ranges& ranges, std::span<const Member> members,
                                          const Member& joiner);
  static std::vector<Arc> arcs(const Ranges& ranges);

  HashFunction hash;
  std::uint64_t draw = 0;
};

/// This space orders keys by their own text.
struct TextSpace {
  using Position = std::string;
  using Order = NaturalOrder;
  using Ranges = std::vector<KeyRange<Position>>;

  static std::string_view position(std::string_view key) { return key; }
  static std::optional<Position> chosen_start(const Member& member);
  /// Makes ranges whose numbers of sampled keys are in proportion to the weights. If members have first keys,
  /// it makes only the lowest range, for a first member without one.
  static Ranges first_ranges(const Layout& layout);
  /// Throws, as text has no width.
  static RangeSplit<Position> blind_split(const Ranges& ranges, std::span<const Member> members,
                                          const Member& joiner);
  static std::vector<Arc> arcs(const Ranges& /*ranges*/) { return {}; }
};

bool have_first_keys(std::span<const Member> members);

}  // namespace stampede
