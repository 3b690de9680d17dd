#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sim/random.hpp"

namespace stampede {

/// Ranks from 1 to n, each with a share in proportion to rank^-exponent.
///
/// Ranks are grouped into bands within which the share falls by about 1/64 at most. A draw picks a band from
/// an alias table, then a rank in it by rejection, so it is exact, takes constant time and needs memory only
/// for the logarithm of n.
class Zipf {
 public:
  struct Band {
    std::uint64_t first;
    std::uint64_t count;
    /// Of all its ranks together.
    double share;
  };

  Zipf(std::uint64_t ranks, double exponent);

  std::uint64_t draw(Random& random) const {
    for (;;) {
      // Each product gives two independent draws: its upper half picks, and its lower half is uniform.
      const __uint128_t column = static_cast<__uint128_t>(random()) * columns_.size();
      const auto own = static_cast<std::size_t>(column >> 64);
      const std::size_t is_kept = static_cast<std::uint64_t>(column) < columns_[own].keep_below ? 1 : 0;
      const std::size_t alias = columns_[own].alias;
      const Column& band = columns_[alias + is_kept * (own - alias)];  // a branch here would be a coin toss
      const __uint128_t offset = static_cast<__uint128_t>(random()) * band.count;
      const std::uint64_t rank = band.first + static_cast<std::uint64_t>(offset >> 64);
      const auto luck = static_cast<std::uint64_t>(offset);
      if (luck <= band.accept_up_to || accepts(band, rank, luck)) return rank;
    }
  }

  double share(std::uint64_t rank) const;
  /// They leave out only ranks whose share is below 10^-30.
  std::span<const Band> bands() const { return bands_; }

 private:
  struct Column {
    std::uint64_t keep_below;
    std::uint64_t accept_up_to;  // what even the band's last rank accepts
    std::uint64_t first;
    std::uint64_t count : 44;
    std::uint64_t alias : 20;
  };

  double weight(double rank) const;
  double weight_of(std::uint64_t first, std::uint64_t count) const;
  [[gnu::pure]] bool accepts(const Column& band, std::uint64_t rank, std::uint64_t luck) const;
  void link_aliases(std::vector<double> heights);

  double exponent_;
  double total_weight_ = 0;
  std::vector<Band> bands_;
  std::vector<Column> columns_;
};

}  // namespace stampede
