#include "workloads/generator.hpp"

#include <algorithm>

namespace stampede {

Generator::Generator(const WorkloadOptions& options, WorkloadId id, std::uint64_t seed, Time end,
                     KeyNames& names)
    : options_(options),
      id_(id),
      may_write_(options.may_write()),
      end_(std::min(end, options.until)),
      popularity_(options, seed, names),
      pacer_(options.rate, options.from, options.is_poisson, Stream(seed, "arrivals " + options.name)[0]),
      keys_(seed, "keys " + options.name),
      operations_(seed, "operations " + options.name),
      luck_(seed, "luck " + options.name) {}

[[gnu::flatten]] std::size_t Generator::produce(std::span<Arrival> arrivals) {
  std::size_t count = 0;
  while (count < arrivals.size() && (arrivals[count].at = pacer_.next()) < end_) ++count;
  for (Arrival& arrival : arrivals.first(count)) draw(produced_++, arrival);
  return count;
}

Arrival Generator::request(std::uint64_t serial, Time at) {
  Arrival arrival{.at = at};
  draw(serial, arrival);
  return arrival;
}

void Generator::draw(std::uint64_t serial, Arrival& arrival) {
  Random random = keys_[serial];
  arrival.key = draw_key(random);
  arrival.luck = luck_[serial]();
  arrival.workload = id_;
  if (may_write_) arrival.operation = draw_operation(serial);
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
