#pragma once

#include <array>
#include <functional>
#include <vector>

#include "models/warm_start/demand.hpp"
#include "workloads/keys/shuffle.hpp"

namespace stampede {

/// Gives how long ago each key was last used, as a pure function of the seed and the key.
///
/// Under independent requests that age is exponential. A key's quantile of that distribution is its
/// position in a random permutation of the ranks from one power of two to the next. So one key can be
/// looked up at once, and the recently used keys can be listed without looking at the others, because
/// they hold the first positions.
class LastUses {
 public:
  // NOLINTNEXTLINE(bugprone-exception-escape): moving a small_vector copies at most what fits inside it.
  struct LastUse {
    double age;
    /// This is the workload that made the request.
    WorkloadId workload;
    Demand::Parts parts;
  };
  /// Takes a key, its last use, and how many keys it stands for.
  using Visitor = std::function<void(Key, const LastUse&, double keys)>;

  LastUses(Demand demand, Random random);

  const Demand& demand() const { return demand_; }
  /// The age is infinite if the key was never used.
  LastUse of(Key key) const;

  /// Bounds the age that `of` gives from above, and the number of uses that are expected in that time.
  struct AgeBound {
    const Demand::Flow* flow = nullptr;
    double age = 0;
    double uses = 0;
  };
  /// Takes no logarithm and no power. The flow is null unless exactly one has the key, and uses it.
  AgeBound bound_of(Key key) const;
  /// Visits one in `stride` of the keys that are younger than this age. The most popular keys
  /// are all visited. The work follows the number visited, not the number of keys.
  void sample(double oldest, std::uint64_t stride, const Visitor& visit) const;

 private:
  /// The ranks of one flow from `first`, which is a power of two, up to the next one.
  struct Octave {
    std::uint64_t first;
    std::uint64_t count;
    Shuffle positions;
    Stream fractions;
    /// For each eighth of the octave, this is the mean time between two uses of its least popular key.
    std::array<double, 8> longest_gaps{};

    /// Returns the age of the key at this position, if it is used once a second.
    double unit_age(std::uint64_t position) const;
  };

  void sample_octave(std::size_t flow, const Octave& octave, double oldest, std::uint64_t stride,
                     const Visitor& visit) const;
  /// Adds the uses of the key by every flow except `skipped_flow`.
  void add_flows(Key key, std::size_t skipped_flow, LastUse& last) const;

  Demand demand_;
  /// This is indexed by flow. A flow that only deletes has no octaves.
  std::vector<std::vector<Octave>> octaves_;
};

}  // namespace stampede
