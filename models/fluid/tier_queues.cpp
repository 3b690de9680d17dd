#include "models/fluid/tier_queues.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

namespace stampede {
namespace {

/// This many of the busiest nodes have a queue of their own.
constexpr std::size_t kOwnQueues = 8;

}  // namespace

double TierQueues::arrange(std::vector<FluidNode> servers, std::span<const double> weights,
                           const ServerSettings& settings) {
  const double wait_before = mean_wait();
  std::map<NodeId, double> backlog_of;
  for (const Pool& pool : pools_) {
    for (std::size_t i = 0; pool.backlog > 0 && i < pool.nodes.size(); ++i)
      backlog_of[pool.nodes[i]] = pool.backlog;
  }
  settings_ = settings;
  servers_ = std::move(servers);
  std::vector<double> backlogs(servers_.size());
  for (std::size_t i = 0; i < servers_.size(); ++i) {
    if (servers_[i].condition.health == Health::up && backlog_of.contains(servers_[i].node))
      backlogs[i] = backlog_of[servers_[i].node];
  }
  form_pools(weights, backlogs);
  return wait_before > 0 ? mean_wait() / wait_before : 1;
}

void TierQueues::form_pools(std::span<const double> weights, const std::vector<double>& backlogs) {
  std::vector<std::pair<double, double>> strains(servers_.size());
  for (std::size_t i = 0; i < servers_.size(); ++i) {
    double load = servers_[i].copies;
    for (std::size_t index = 0; index < weights.size(); ++index)
      load += weights[index] * servers_[i].shares[index].traffic;
    strains[i] = {backlogs[i],
                  servers_[i].condition.health == Health::up ? load * servers_[i].condition.slowdown : 0};
  }
  std::vector<std::pair<double, double>> ranked = strains;
  const auto first_pooled = ranked.begin() + static_cast<std::ptrdiff_t>(std::min(kOwnQueues, ranked.size()));
  std::ranges::nth_element(ranked, first_pooled, std::greater<>());

  pools_.clear();
  std::map<std::pair<NodeCondition, bool>, std::size_t> shared;
  for (std::size_t i = 0; i < servers_.size(); ++i) {
    const FluidNode& server = servers_[i];
    const bool has_own = first_pooled == ranked.end() || strains[i] > *first_pooled;
    const std::size_t place =
        has_own
            ? pools_.size()
            : shared.try_emplace({server.condition, server.is_picked_at_random}, pools_.size()).first->second;
    if (place == pools_.size()) pools_.push_back({.mean = server});
    Pool& pool = pools_[place];
    pool.nodes.push_back(server.node);
    pool.backlog += (backlogs[i] - pool.backlog) / pool.size();
    pool.mean.copies += (server.copies - pool.mean.copies) / pool.size();
    for (std::size_t index = 0; index < weights.size(); ++index) {
      NodeShare& mean = pool.mean.shares[index];
      mean = mean * (1 - 1 / pool.size());
      mean += server.shares[index] * (1 / pool.size());
    }
  }
  for (Pool& pool : pools_) {
    for (const NodeShare& share : pool.mean.shares) pool.failures.push_back(share.traffic);
  }
}

double TierQueues::mean_wait() const {
  double backlog = 0;
  double weighted = 0;
  for (const Pool& pool : pools_) {
    backlog += pool.size() * pool.backlog;
    weighted += pool.size() * pool.backlog * pool.backlog / work_capacity(settings_, pool.mean.condition);
  }
  return backlog > 0 ? weighted / backlog : 0;
}

double TierQueues::work_of(const CallFlow& calls, const NodeCondition& condition) const {
  if (calls.service == nullptr) return 0;
  return calls.service->mean_seconds_up_to(settings_.killed_after * settings_.speed / condition.slowdown);
}

void TierQueues::offer(std::span<const CallFlow> calls, double seconds) {
  calls_.assign(calls.begin(), calls.end());
  for (Pool& pool : pools_) {
    pool.calls = pool.mean.copies;
    double work = pool.calls * settings_.copy_seconds;
    for (std::size_t index = 0; index < calls.size(); ++index) {
      const CallFlow& own = calls[index];
      const NodeShare& share = pool.mean.shares[index];
      const double rate =
          own.by_keys * share.keys + own.by_traffic * share.traffic + own.by_failures * pool.failures[index];
      if (rate == 0) continue;
      pool.calls += rate;
      work += rate * work_of(own, pool.mean.condition);
    }
    pool.queue = FluidQueue(settings_, pool.mean.condition, pool.backlog, pool.calls, work, seconds);
  }
}

/// Returns the pool's share of the calls that are no retries.
double TierQueues::first_share(const Pool& pool, std::size_t index) const {
  const CallFlow& own = calls_[index];
  const NodeShare& share = pool.mean.shares[index];
  return pool.size() *
         (own.by_keys > 0 ? std::lerp(share.traffic, share.keys, own.by_keys / (own.by_keys + own.by_traffic))
                          : share.traffic);
}

CallOutcome TierQueues::outcome(std::size_t index, bool is_retry, double patience) const {
  CallOutcome sum;
  double total_share = 0;
  double all_answer = 1;
  double slowest = 0;
  for (const Pool& pool : pools_) {
    const double share = is_retry ? pool.size() * pool.failures[index] : first_share(pool, index);
    if (share == 0) continue;
    const CallOutcome own = pool.queue.outcome(*calls_[index].service, patience);
    sum.add(own, share);
    total_share += share;
    if (own.answered < 1) all_answer *= std::pow(own.answered, share);
    slowest = std::max(slowest, own.seconds);
  }
  if (total_share == 0) return {.refused = 1};
  CallOutcome mean;
  mean.add(sum, 1 / total_share);
  if (!calls_[index].is_scattered || mean.answered == 0) return mean;
  CallOutcome scattered{.rejected = (1 - all_answer) * (1 - mean.late() / std::max(1 - mean.answered, 1e-12)),
                        .seconds = slowest};
  scattered.add({.answered = mean.answered,
                 .answered_seconds = mean.answered * slowest,
                 .first_wait = mean.first_wait,
                 .last_wait = mean.last_wait},
                all_answer / mean.answered);
  return scattered;
}

double TierQueues::nodes_asked(std::size_t index) const {
  double nodes = 0;
  for (const Pool& pool : pools_) nodes += first_share(pool, index);
  return nodes;
}

void TierQueues::commit() {
  for (Pool& pool : pools_) pool.backlog = pool.queue.backlog();
  for (std::size_t index = 0; pools_.size() > 1 && index < calls_.size(); ++index) {
    if (index % kFlowKinds == index_of(0, FlowKind::background) || calls_[index].service == nullptr) continue;
    double failed = 0;
    bool is_random = false;
    for (Pool& pool : pools_) {
      const double share = first_share(pool, index);
      pool.failures[index] =
          share * (1 - pool.queue.outcome(*calls_[index].service, calls_[index].patience).answered);
      failed += pool.failures[index];
      is_random = is_random || (share > 0 && pool.mean.is_picked_at_random);
    }
    const bool is_even = failed < 1e-9 || is_random || calls_[index].is_scattered;
    for (Pool& pool : pools_)
      pool.failures[index] =
          (is_even ? first_share(pool, index) : pool.failures[index] / failed) / pool.size();
  }
}

TierQueues::Demand TierQueues::demand_on(const FluidNode& server, std::span<const CallFlow> calls,
                                         double seconds) const {
  Demand demand{.load = server.copies * settings_.copy_seconds * seconds};
  for (std::size_t index = 0; index < calls.size(); ++index) {
    const CallFlow& own = calls[index];
    const double rate = own.by_keys * server.shares[index].keys +
                        (own.by_traffic + own.by_failures) * server.shares[index].traffic;
    if (index % kFlowKinds != index_of(0, FlowKind::background)) demand.requests += rate;
    demand.load += rate * work_of(own, server.condition);
  }
  demand.load /= work_capacity(settings_, server.condition);
  return demand;
}

TierQueues::Demand TierQueues::busiest() const {
  const auto pool = std::ranges::max_element(pools_, {}, [](const Pool& own) { return own.queue.load(); });
  return pool == pools_.end() ? Demand{} : Demand{pool->calls, pool->queue.load()};
}

double TierQueues::utilization() const {
  double most = 0;
  for (const Pool& pool : pools_) most = std::max(most, pool.queue.utilization());
  return most;
}

double TierQueues::waiting() const {
  double sum = 0;
  for (const Pool& pool : pools_) sum += pool.size() * pool.queue.waiting();
  return sum;
}

double TierQueues::longest_wait() const {
  double most = 0;
  for (const Pool& pool : pools_) most = std::max(most, pool.queue.wait());
  return most;
}

}  // namespace stampede
