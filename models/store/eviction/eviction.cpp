#include "models/store/eviction/eviction.hpp"

#include "models/store/eviction/clock.hpp"
#include "models/store/eviction/fifo.hpp"
#include "models/store/eviction/lfu.hpp"
#include "models/store/eviction/lru.hpp"
#include "models/store/eviction/s3fifo.hpp"
#include "models/store/eviction/sieve.hpp"

namespace stampede {

std::span<const EvictionKind> eviction_kinds() {
  static const std::vector<EvictionKind> kinds{
      {.name = "lru", .build = build_eviction<Lru>, .keeps_most_recent = true},
      {.name = "fifo", .build = build_eviction<Fifo>},
      {.name = "clock", .build = build_eviction<Clock>},
      {.name = "sieve", .build = build_eviction<Sieve>},
      {.name = "s3fifo", .build = build_eviction<S3Fifo>},
      {.name = "lfu", .build = build_eviction<Lfu>, .settling_time = std::chrono::minutes(10)},
      {.name = "none", .build = build_eviction<Fifo>, .evicts = false},
  };
  return kinds;
}

}  // namespace stampede
