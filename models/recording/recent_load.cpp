#include "models/recording/recent_load.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace stampede {

void RecentLoad::add_load(NodeId node, Tier tier, const Station::Load& load, Duration length) {
  std::vector<double>& busy = open_.busy[tier];
  busy.resize(std::max<std::size_t>(busy.size(), node + 1));
  busy[node] += load.utilization * to_seconds(length);
  open_.queue_max[tier] = std::max<double>(open_.queue_max[tier], load.queue_max);
  open_.wait_nanos[tier] += load.wait_nanos;
}

Readings RecentLoad::end_second(Time now, const Counts& totals, const ClientLoad& clients, bool has_workers) {
  open_.worker_queue = static_cast<double>(clients.waiting_for_worker.level());
  ended_.push_back(
      std::exchange(open_, {totals,
                            {clients.workers.whole_integral(now), clients.busy_workers.whole_integral(now),
                             clients.waiting_for_worker.whole_integral(now),
                             clients.waiting_for_connection.whole_integral(now)}}));
  if (std::ssize(ended_) > kReadingSpan / kReadingPeriod) ended_.pop_front();
  Readings readings;
  read_counts(totals, readings);
  for (const Tier tier : kTiers) {
    read_tier(tier, readings);
    read_balance(tier, readings);
  }
  read_clients(has_workers, readings);
  return readings;
}

void RecentLoad::read_counts(const Counts& totals, Readings& readings) const {
  constexpr auto kColumns =
      std::to_array<std::pair<std::string_view, Count>>({{"requests", Count::requests},
                                                         {"reads", Count::reads},
                                                         {"hits", Count::hits},
                                                         {"completed", Count::completed},
                                                         {"failed", Count::failed},
                                                         {"retries", Count::retries},
                                                         {"stale_reads", Count::stale_reads},
                                                         {"db_queries", Count::db_queries},
                                                         {"db_first_fills", Count::db_first_fills},
                                                         {"db_duplicates", Count::db_duplicates},
                                                         {"db_retries", Count::db_retries},
                                                         {"db_writes", Count::db_writes},
                                                         {"migrated_items", Count::migrated},
                                                         {"failed_hits", Count::failed_hits},
                                                         {"ejections", Count::ejections},
                                                         {"returns", Count::returns}});
  const Counts& before = ended_.front().totals_before;
  const auto seconds = static_cast<double>(ended_.size());
  for (const auto& [column, count] : kColumns) readings[column] = (totals(count) - before(count)) / seconds;
  const double asked = (totals.cache_reads() - before.cache_reads()) / seconds;
  readings["misses"] = std::max(0.0, asked - readings["hits"]);
  if (asked > 0) readings["hit_ratio"] = 1 - readings["misses"] / asked;
  if (const auto failed = ratio(readings["failed"], readings["failed"] + readings["completed"]))
    readings["failed_ratio"] = *failed;
}

void RecentLoad::read_tier(Tier tier, Readings& readings) const {
  std::vector<double> busy(ended_.back().busy[tier].size());
  if (busy.empty()) return;
  const auto seconds = static_cast<double>(ended_.size());
  double queue = 0;
  double wait_nanos = 0;
  for (const Second& second : ended_) {
    for (std::size_t node = 0; node < second.busy[tier].size(); ++node) busy[node] += second.busy[tier][node];
    queue = std::max(queue, second.queue_max[tier]);
    wait_nanos += second.wait_nanos[tier];
  }
  const bool is_cache = tier == Tier::cache;
  readings[is_cache ? "cache_utilization" : "db_utilization"] = std::ranges::max(busy) / seconds;
  readings[is_cache ? "cache_queue_max" : "db_queue_max"] = queue;
  if (const auto wait = ratio(wait_nanos / 1e6 / seconds, readings["requests"]))
    readings[is_cache ? "cache_wait_ms" : "db_wait_ms"] = *wait;
}

/// The nodes are those that were live in the last second.
void RecentLoad::read_balance(Tier tier, Readings& readings) const {
  std::map<NodeId, double> offered;
  for (const Second& second : ended_) {
    for (const auto& [node, requests] : second.offered[tier]) offered[node] += requests;
  }
  double most = 0;
  double all = 0;
  for (const auto& [node, requests] : offered) {
    most = std::max(most, requests);
    all += requests;
  }
  const bool is_cache = tier == Tier::cache;
  readings[is_cache ? "cache_nodes" : "db_nodes"] = static_cast<double>(ended_.back().offered[tier].size());
  if (all > 0)
    readings[is_cache ? "cache_skew" : "db_skew"] = most * static_cast<double>(offered.size()) / all;
}

void RecentLoad::read_clients(bool has_workers, Readings& readings) const {
  const auto since = [&](double ClientNanos::*gauge) {
    return open_.clients_before.*gauge - ended_.front().clients_before.*gauge;
  };
  const auto busy = ratio(since(&ClientNanos::busy_workers), since(&ClientNanos::workers));
  if (has_workers && busy) readings["worker_utilization"] = std::min(*busy, 1.0);
  if (const double requests = readings["requests"] * static_cast<double>(ended_.size()); requests > 0) {
    readings["worker_wait_ms"] = since(&ClientNanos::waiting_for_worker) / 1e6 / requests;
    readings["connection_wait_ms"] = since(&ClientNanos::waiting_for_connection) / 1e6 / requests;
  }
  Histogram latencies;
  for (const Second& second : ended_) {
    latencies.merge(second.latencies);
    readings["worker_queue_max"] = std::max(readings["worker_queue_max"], second.worker_queue);
  }
  if (latencies.size() == 0) return;
  readings["latency_mean_ms"] = latencies.mean_nanos().value_or(0) / 1e6;
  readings["latency_p50_ms"] = to_millis(latencies.quantile(0.5).value_or(Duration{}));
  readings["latency_p99_ms"] = to_millis(latencies.quantile(0.99).value_or(Duration{}));
}

}  // namespace stampede
