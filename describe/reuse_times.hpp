#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/key_index.hpp"
#include "describe/hash_sample.hpp"

namespace stampede {

/// A point of a curve of miss ratios, over a time or over a capacity.
struct MissPoint {
  double at;
  double miss_ratio;
};

/// Measures how long it is until each request's key is asked for again, for each family of keys. Time is
/// counted in requests of the whole trace.
///
/// Memory is bounded. Past its budget of keys it follows a sample of the requests, which is halved as often
/// as needed. Unlike a sample of the keys, that does not depend on whether the hottest keys are in it.
class ReuseTimes {
 public:
  ReuseTimes(std::size_t families, std::size_t budget);

  void add(std::uint64_t key, std::size_t family);
  /// For times up to the trace's length, returns the share of the family's requests whose key does not come
  /// again within that time. This is also the share that would miss so long after a flush.
  std::vector<MissPoint> curve(std::size_t family) const;

 private:
  struct Followed {
    std::uint64_t time : 56;
    std::uint64_t family : 8;
  };

  std::size_t budget_;
  std::uint64_t now_ = 0;
  HashSample sample_{2};
  KeyMap<Followed> followed_;
  /// These are the upper edges of the histograms' bins.
  std::vector<std::uint64_t> edges_;
  std::vector<std::vector<double>> histograms_;
};

}  // namespace stampede
