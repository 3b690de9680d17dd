#include "workloads/generator.hpp"

#include <algorithm>

namespace stampede {

Generator::Generator(const WorkloadOptions& options, WorkloadId id, std::uint64_t seed, Time end,
                     KeyNames& names)
    : options_(options),
      id_(id),
      end_(std::min(end, options.until)),
      popularity_(options, seed, names),
      pacer_(options.rate, options.from, options.is_poisson, Stream(seed, "arrivals " + options.name)[0]),
      keys_(seed, "keys " + options.name),
      operations_(seed, "operations " + options.name),
      luck_(seed, "luck " + options.name) {}

void Generator::produce(std::size_t count, std::vector<Arrival>& arrivals) {
  for (; count > 0; --count) {
    const Time at = pacer_.next();
    if (at >= end_) return;
    arrivals.push_back(request(produced_++, at));
  }
}

Arrival Generator::request(std::uint64_t serial, Time at) {
  Random random = keys_[serial];
  return {.at = at,
          .key = draw_key(random),
          .luck = luck_[serial](),
          .ttl = {},
          .size = 0,
          .workload = id_,
          .operation = options_.may_write() ? draw_operation(serial) : Operation::read};
}

Operation Generator::draw_operation(std::uint64_t serial) const {
  double left = operations_[serial].uniform();
  std::size_t drawn = 0;
  for (std::size_t i = 0; i < options_.mix.size() && left >= 0; ++i) {
    if (options_.mix[i] > 0) drawn = i;
    left -= options_.mix[i];
  }
  return static_cast<Operation>(drawn);
}

std::vector<KeyCount> Generator::hottest() const {
  std::vector<KeyCount> counts;
  for (std::uint64_t rank = 1; rank <= kCountedRanks; ++rank) {
    if (rank_counts_[rank - 1] > 0) counts.push_back({popularity_.key_at(rank), rank_counts_[rank - 1]});
  }
  return counts;
}

}  // namespace stampede
