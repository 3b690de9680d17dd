#pragma once

#include <cstddef>
#include <cstdint>
#include <map>

#include "base/key_index.hpp"
#include "describe/hash_sample.hpp"

namespace stampede {

/// Maps each number of requests to the number of keys that had that many.
using CountSpectrum = std::map<std::uint64_t, double>;

/// Counts each key's requests in bounded memory.
///
/// It is exact until there are more keys than its budget. From then on it follows the keys that were the most
/// frequent at that moment, and a sample of the others by their hash, which is halved as often as needed.
/// Every key that it follows has its full count, so the spectrum has no bias.
class KeyCounts {
 public:
  explicit KeyCounts(std::size_t budget) : budget_(budget) {}

  void add(std::uint64_t key);
  bool is_exact() const { return sample_.halvings == 0; }
  CountSpectrum spectrum() const;

 private:
  void set_frequent_keys_aside();

  std::size_t budget_;
  KeyMap<std::uint64_t> frequent_;
  KeyMap<std::uint64_t> sampled_;
  HashSample sample_{1};
};

}  // namespace stampede
