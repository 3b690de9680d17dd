#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <numeric>

#include "workloads/popularity.hpp"
#include "workloads/source.hpp"

namespace stampede {

/// A workload whose requests are drawn at random.
class Generator final : public Source {
 public:
  Generator(const WorkloadOptions& options, WorkloadId id, std::uint64_t seed, Time end, Time horizon,
            KeyNames& names);

  /// A closed loop produces nothing here: its users call `request`.
  std::size_t produce(std::span<Arrival> arrivals) override;
  std::vector<KeyCount> hottest() const override;
  std::uint64_t keys_requested() const override {
    return std::reduce(rank_counts_.begin(), rank_counts_.end());
  }

  /// Returns the request with this serial number, which alone decides everything but its time.
  Arrival request(std::uint64_t serial, Time at);
  /// Returns a further key for a read of several.
  Key draw_key(Random& random);

  const Popularity& popularity() const { return popularity_; }

 private:
  /// The hottest keys are the first ranks, so counting those takes no sketch.
  static constexpr std::uint64_t kCountedRanks = 64;

  void count(std::uint64_t rank) { ++rank_counts_[std::min(rank - 1, kCountedRanks)]; }
  /// Draws everything except the times of the requests from this serial number on.
  void draw(std::uint64_t first, std::span<Arrival> arrivals);
  Operation draw_operation(std::uint64_t serial) const;

  const WorkloadOptions& options_;
  WorkloadId id_;
  bool is_mixed_;
  Time counted_until_;
  Time end_;
  Popularity popularity_;
  Pacer pacer_;
  Stream keys_;
  Stream operations_;
  Stream request_seeds_;
  std::uint64_t produced_ = 0;
  std::array<std::uint64_t, kCountedRanks + 1> rank_counts_{};
};

}  // namespace stampede
