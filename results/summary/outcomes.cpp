#include "results/summary/outcomes.hpp"

#include "results/judgement/measures.hpp"

namespace stampede {

std::array<std::optional<double>, kOutcomeNames.size()> outcome_values(const Outcomes& outcomes) {
  const Counts& n = outcomes.counts;
  const auto latency = [&](double Latency::*field) {
    return outcomes.latency ? std::optional(*outcomes.latency.*field) : std::nullopt;
  };
  return {n(Count::requests),
          n(Count::reads),
          n(Count::hits),
          n.misses(),
          hit_ratio(n),
          n(Count::completed),
          n(Count::failed),
          failed_ratio(n),
          n(Count::retries),
          n(Count::stale_reads),
          n(Count::db_queries),
          latency(&Latency::mean_ms),
          latency(&Latency::p50_ms),
          latency(&Latency::p99_ms)};
}

}  // namespace stampede
