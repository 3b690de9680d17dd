#pragma once

// These are the formulas for one key under Redis's LFU, whose settings are the defaults of redis.conf. Times
// are in seconds, and rates are per second.

namespace stampede {

inline constexpr int kLfuFirstCount = 5;
inline constexpr int kLfuSamples = 5;

/// Returns how many uses it takes, on average, to raise this count by one.
constexpr int lfu_uses_per_step(int count) {
  constexpr int kLogFactor = 10;
  return count > kLfuFirstCount ? (count - kLfuFirstCount) * kLogFactor + 1 : 1;
}

/// How a full cache treats any one item. Its pool of candidates lets it evict the lowest one in `kLfuSamples`
/// of the items that it samples.
struct LfuPressure {
  /// This is the mean time between two samples of the item.
  double sampled_every;
  /// A sampled item is evicted if its count is below this. The fraction is the chance for the count in
  /// between.
  double least_safe_count;
};

/// The mean time from an item's insertion until it leaves, and the part of it in which a sample would evict
/// the item.
struct LfuStay {
  double whole = 0;
  double unsafe = 0;
};

/// `departures` is the rate at which the item leaves for any other cause than eviction. It must be above 0.
LfuStay lfu_stay(double uses, double departures, const LfuPressure& pressure);

}  // namespace stampede
