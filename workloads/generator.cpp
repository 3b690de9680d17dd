#include "workloads/generator.hpp"

#include <utility>

namespace stampede {

Generator::Generator(const WorkloadOptions& options, WorkloadId id, std::uint64_t seed, Time end,
                     Time horizon, KeyNames& names)
    : options_(options),
      id_(id),
      is_mixed_(options.share_of(Operation::read) < 1),
      counted_until_(end),
      end_(std::min(horizon, options.until)),
      popularity_(options, seed, names),
      pacer_(options.rate, options.from, options.is_poisson, Stream(seed, "arrivals " + options.name)[0]),
      keys_(seed, "keys " + options.name),
      operations_(seed, "operations " + options.name),
      request_seeds_(seed, "luck " + options.name) {}

std::size_t Generator::produce(std::span<Arrival> arrivals) {
  std::array<Time, kBatch> times;
  const std::span due = std::span(times).first(arrivals.size());
  pacer_.next(due);
  const std::size_t count =
      due.back() < end_ ? due.size() : std::ranges::lower_bound(due, end_) - due.begin();
  for (std::size_t i = 0; i < count; ++i) arrivals[i].at = due[i];
  draw(std::exchange(produced_, produced_ + count), arrivals.first(count));
  return count;
}

Arrival Generator::request(std::uint64_t serial, Time at) {
  Arrival arrival{.at = at};
  draw(serial, {&arrival, 1});
  return arrival;
}

/// Each step is a short loop of its own, which keeps what it needs in registers.
[[gnu::flatten]] void Generator::draw(std::uint64_t first, std::span<Arrival> arrivals) {
  std::array<std::uint64_t, kBatch> all_ranks;
  const std::span ranks = std::span(all_ranks).first(arrivals.size());
  for (std::size_t i = 0; i < ranks.size(); ++i) {
    Random random = keys_[first + i];
    ranks[i] = popularity_.ranks().draw(random);
  }
  for (const std::uint64_t rank :
       ranks.first(std::ranges::lower_bound(arrivals, counted_until_, {}, &Arrival::at) - arrivals.begin()))
    count(rank);
  std::array<Key, kBatch> keys;
  popularity_.keys_at(ranks, keys);
  const Stream request_seeds = request_seeds_;
  const WorkloadId id = id_;
  for (std::size_t i = 0; i < ranks.size(); ++i) {
    arrivals[i].key = keys[i];
    arrivals[i].seed = request_seeds[first + i]();
    arrivals[i].workload = id;
  }
  for (std::size_t i = 0; is_mixed_ && i < ranks.size(); ++i)
    arrivals[i].operation = draw_operation(first + i);
}

Key Generator::draw_key(Random& random) {
  const std::uint64_t rank = popularity_.ranks().draw(random);
  count(rank);
  return popularity_.key_at(rank);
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
