#include "models/database/options.hpp"

#include <algorithm>
#include <cmath>

namespace stampede {

double DatabaseOptions::contention(double running) const {
  if (throughput.empty()) return 1;
  const auto next = std::ranges::lower_bound(throughput, running, {}, &Throughput::concurrency);
  double per_second = throughput.back().per_second;
  if (next != throughput.end()) {
    const Throughput last = next == throughput.begin() ? Throughput{0, 0} : *(next - 1);
    per_second = std::lerp(last.per_second, next->per_second,
                           (running - last.concurrency) / (next->concurrency - last.concurrency));
  }
  return running / per_second / to_seconds(service.mean());  // Little's law
}

}  // namespace stampede
