#include "models/analytic/lfu_life.hpp"

#include <algorithm>
#include <array>
#include <cassert>

namespace stampede {
namespace {

/// The time from one level until an item has reached a lower one, or has left, and the chance that it has
/// left.
struct Passage {
  LfuStay stay;
  double leaves = 0;

  Passage then(const Passage& next) const {
    const double goes_on = 1 - leaves;
    return {{stay.whole + goes_on * next.stay.whole, stay.unsafe + goes_on * next.stay.unsafe},
            leaves + goes_on * next.leaves};
  }
};

}  // namespace

/// The item is a Markov chain. Its count falls once a minute, which is more regular than one random step
/// would be, so each count has several levels (Erlang's method of stages).
LfuStay lfu_stay(double uses, double departures, const LfuPressure& pressure) {
  assert(departures > 0);
  constexpr int kLevels = 3;
  constexpr double kFallsPerSecond = kLevels / 60.0;
  constexpr int kSafeCountsFollowed = 3;
  const int highest =
      std::max(static_cast<int>(pressure.least_safe_count), kLfuFirstCount) + kSafeCountsFollowed;
  // These lead from each of the next levels up to the present one.
  std::array<Passage, kLevels> from_above{};
  Passage life;
  for (int level = (highest + 1) * kLevels - 1; level >= 0; --level) {
    const int count = level / kLevels;
    const Passage& back = from_above.back();
    const double rises = uses / lfu_uses_per_step(count);
    const double unsafe = std::clamp(pressure.least_safe_count - count, 0.0, 1.0);
    const double leaves = departures + unsafe / pressure.sampled_every + rises * back.leaves;
    const double visit = 1 / (leaves + (level > 0 ? kFallsPerSecond : 0));
    const Passage down{{visit * (1 + rises * back.stay.whole), visit * (unsafe + rises * back.stay.unsafe)},
                       visit * leaves};
    for (int i = kLevels - 1; i > 0; --i) from_above[i] = from_above[i - 1].then(down);
    from_above.front() = down;
    // On average an item comes in the middle of a minute.
    if (level <= kLfuFirstCount * kLevels + kLevels / 2) life = life.then(down);
  }
  return life.stay;
}

}  // namespace stampede
