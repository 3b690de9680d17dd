#pragma once

namespace stampede {

/// This is the memory that a listed item takes at the peak of a warm start, while it is also a candidate.
inline constexpr double kBytesPerListedItem = 110;

/// The work that a warm start has to do before the first request.
struct WarmStartWork {
  /// These count the items that it lists, which stay in memory, and those that it only samples.
  double listed_items = 0;
  double sampled_items = 0;
  /// This counts the items that the caches hold without a list. Each takes memory only once a request
  /// has used it.
  double untouched_items = 0;
  /// This counts the requests that it replays.
  double replayed_requests = 0;
  /// The cache tier would start lazily under LRU, but its own policy cannot.
  bool is_slowed_by_eviction = false;
};

}  // namespace stampede
