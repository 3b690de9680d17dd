#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

#include "base/mix.hpp"
#include "workloads/keys/key.hpp"

namespace stampede {

/// The keys of an even sample of the requests that reach one node. It holds them all until it is full. Each
/// time that it fills, it drops every other key and halves its sampling rate.
class KeyReservoir {
 public:
  /// A reservoir with no capacity samples nothing.
  KeyReservoir() : KeyReservoir(0) {}
  explicit KeyReservoir(std::size_t capacity)
      : capacity_(capacity), until_next_(capacity > 0 ? 1 : std::numeric_limits<std::uint64_t>::max()) {}

  void offer(Key key) {
    if (--until_next_ == 0) [[unlikely]]
      take(key);
  }

  const std::vector<Key>& keys() const { return keys_; }
  bool holds_every_request() const { return mean_gap_ == 1; }

 private:
  [[gnu::noinline]] void take(Key key) {
    keys_.push_back(key.base());
    if (keys_.size() > capacity_) halve();
    // The gaps are irregular, so that they cannot fall into step with traffic that repeats a pattern.
    until_next_ = 1 + spread_over(mix(mean_gap_, keys_.size()), 2 * mean_gap_ - 1);
  }

  void halve() {
    const std::size_t kept = keys_.size() / 2;
    for (std::size_t i = 0; i < kept; ++i) keys_[i] = keys_[2 * i + mix(mean_gap_, i) % 2];
    keys_.resize(kept);
    mean_gap_ *= 2;
  }

  std::size_t capacity_;
  std::uint64_t until_next_;
  std::uint64_t mean_gap_ = 1;
  std::vector<Key> keys_;
};

}  // namespace stampede
