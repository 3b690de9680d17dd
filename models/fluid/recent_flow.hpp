#pragma once

#include <algorithm>
#include <deque>

#include "models/fluid/request_flow.hpp"
#include "models/options/events.hpp"

namespace stampede {

/// Keeps the last few seconds of a fluid run, for the gates of its events.
class RecentFlow {
 public:
  struct Span {
    Time start;
    Time end;
    Expected rates;
    PerTier<double> utilization;
  };

  Readings after(const Span& latest) {
    const Time from = std::max(latest.end - kReadingSpan, Time{});
    spans_.push_back(latest);
    while (spans_.front().end <= from) spans_.pop_front();
    Expected mean;
    Readings readings;
    for (const Span& span : spans_) {
      const double weight = to_seconds(span.end - std::max(span.start, from)) / to_seconds(latest.end - from);
      mean += span.rates * weight;
      readings["db_utilization"] += weight * span.utilization[Tier::database];
      readings["cache_utilization"] += weight * span.utilization[Tier::cache];
    }
    const StepCounts& n = mean.counts;
    readings.insert({{"requests", n.requests},
                     {"reads", mean.all_reads},
                     {"hits", n.hits},
                     {"misses", n.misses()},
                     {"completed", n.completed},
                     {"failed", n.failed},
                     {"retries", mean.retries},
                     {"db_queries", mean.queries}});
    if (n.reads > 0) readings["hit_ratio"] = n.hits / n.reads;
    if (n.requests > 0) readings["failed_ratio"] = n.failed / n.requests;
    if (n.completed > 0) readings["latency_mean_ms"] = 1000 * n.latency / n.completed;
    return readings;
  }

 private:
  std::deque<Span> spans_;
};

}  // namespace stampede
