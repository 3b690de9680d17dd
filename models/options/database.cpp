#include "models/options/database.hpp"

#include <algorithm>
#include <cmath>

namespace stampede {

[[gnu::noinline]] double DatabaseOptions::contention(double running) const {
  if (throughput.empty()) return 1;
  const auto next = std::ranges::lower_bound(throughput, running, {}, &Throughput::concurrency);
  double per_second = throughput.back().per_second;
  if (next != throughput.end()) {
    const Throughput last = next == throughput.begin() ? Throughput{0, 0} : *(next - 1);
    per_second = std::lerp(last.per_second, next->per_second,
                           (running - last.concurrency) / (next->concurrency - last.concurrency));
  }
  return running / per_second / to_seconds(service.mean());  // This is Little's law.
}

double DatabaseOptions::most_work(double limit) const {
  const auto work = [&](double running) { return running / contention(running); };
  double most = work(limit);
  for (const Throughput& row : throughput) most = std::max(most, work(std::min(row.concurrency, limit)));
  return most;
}

}  // namespace stampede
