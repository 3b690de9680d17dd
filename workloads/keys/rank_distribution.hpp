#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sim/random.hpp"

namespace stampede {

/// Keys that are all equally popular.
struct KeyClass {
  std::uint64_t keys;
  /// This is the share of the requests that these keys have between them.
  double share;

  double share_of_one() const { return share / static_cast<double>(keys); }
  bool operator==(const KeyClass&) const = default;
};

/// The distribution of requests over keys, which are numbered by rank from 1, the most popular first.
///
/// Ranks are grouped into bands within which the share falls by about 1/64 at most. A draw picks a band from
/// an alias table, and then a rank in it by rejection. So it is exact, takes constant time, and needs memory
/// only for the bands.
class RankDistribution {
 public:
  struct Band {
    std::uint64_t first;
    std::uint64_t count;
    /// This is the share of the requests that its ranks have between them.
    double share;
  };

  /// Gives each rank a share in proportion to (rank + offset)^-exponent.
  static RankDistribution zipf(std::uint64_t ranks, double exponent, double offset = 0);
  /// Makes one band of each class. The classes may come in any order, and at least one must have a share.
  static RankDistribution of_classes(std::vector<KeyClass> classes);

  std::uint64_t draw(Random& random) const {
    for (;;) {
      // Each product gives two independent draws: its upper half picks, and its lower half is uniform.
      const __uint128_t column = static_cast<__uint128_t>(random()) * columns_.size();
      const auto own = static_cast<std::size_t>(column >> 64);
      const std::size_t is_kept = static_cast<std::uint64_t>(column) < columns_[own].keep_below ? 1 : 0;
      const std::size_t alias = columns_[own].alias;
      // This is arithmetic because the processor could not predict a branch here.
      const Column& band = columns_[alias + is_kept * (own - alias)];
      const __uint128_t offset = static_cast<__uint128_t>(random()) * band.count;
      const std::uint64_t rank = band.first + static_cast<std::uint64_t>(offset >> 64);
      const auto uniform = static_cast<std::uint64_t>(offset);
      if (uniform <= band.accept_up_to || accepts(band, rank, uniform)) return rank;
    }
  }

  double share(std::uint64_t rank) const;
  /// The bands are consecutive from rank 1. They leave out only ranks whose share is below 10^-30.
  std::span<const Band> bands() const { return bands_; }

 private:
  /// A band, and its column in the alias table.
  struct Column {
    std::uint64_t keep_below;
    /// Every rank of the band accepts a uniform draw up to this.
    std::uint64_t accept_up_to;
    std::uint64_t first;
    std::uint64_t count : 44;
    std::uint64_t alias : 20;
  };

  RankDistribution(double exponent, double offset) : exponent_(exponent), offset_(offset) {}

  void add_band(std::uint64_t count, double band_weight);
  void finish(std::vector<double> envelopes);
  void link_aliases(std::vector<double> heights);
  std::uint64_t next_rank() const { return bands_.empty() ? 1 : bands_.back().first + bands_.back().count; }
  /// Returns a rank's share over that of an earlier one.
  double weight(double rank, double earlier = 1) const;
  double weight_of(std::uint64_t first, std::uint64_t count) const;
  [[gnu::pure]] bool accepts(const Column& band, std::uint64_t rank, std::uint64_t uniform) const;

  /// This is zipf's exponent, by which the share falls within a band. It is 0 for classes.
  double exponent_;
  double offset_;
  double total_weight_ = 0;
  std::vector<Band> bands_;
  std::vector<Column> columns_;
};

}  // namespace stampede
