#include "models/fluid/request_flow.hpp"

#include <algorithm>
#include <cmath>

#include "base/root.hpp"
#include "models/cluster/warm_up.hpp"

namespace stampede {
namespace {

/// As in a simulation, a client's retry budget can save up this many retries.
constexpr double kMostRetryTokens = 10;

double share_of(double part, double whole) { return whole > 0 ? std::clamp(part / whole, 0.0, 1.0) : 0; }

/// Returns the chance that something happens to any of a request's parts.
double in_any_part(double chance, double parts) {
  return parts == 1 ? chance : 1 - std::pow(1 - chance, parts);
}

RetryFlow::Failures failures_of(const AttemptOutcome& first, const AttemptOutcome& later) {
  const AttemptOutcome& usual = first.failed() > 1e-9 ? first : later;
  const double seconds = usual.failed() > 1e-9 ? (usual.seconds - usual.success_seconds) / usual.failed() : 0;
  return {first.failed(), later.failed(), std::max(seconds, 0.0)};
}

/// Returns the same amounts as shares of their sum.
ByPriorFailure as_shares(ByPriorFailure amounts) {
  const double total = amounts.total();
  if (total < 1e-12) return kNoPriorFailure;
  for (double& amount : amounts.values) amount /= total;
  return amounts;
}

}  // namespace

Expected& Expected::operator+=(const Expected& other) {
  counts += other.counts;
  queries += other.queries;
  retries += other.retries;
  all_reads += other.all_reads;
  return *this;
}

Expected Expected::operator*(double factor) const {
  Expected scaled{counts, queries * factor, retries * factor, all_reads * factor};
  for (const auto field :
       {&StepCounts::requests, &StepCounts::reads, &StepCounts::hits, &StepCounts::completed,
        &StepCounts::failed, &StepCounts::throttled, &StepCounts::latency, &StepCounts::latency_squares})
    scaled.counts.*field *= factor;
  return scaled;
}

AttemptFlow::Conditions RequestFlow::Step::conditions(WorkloadId workload) const {
  const LocalHits& local = *inputs[workload].local;
  return {model,
          application,
          settings_of(model, workload),
          inputs[workload].misses,
          inputs[workload].delayed,
          local.share,
          local.passed.empty() ? 1 : local.passed.front()};
}

RequestFlow::RequestFlow(const Model& model, PerTier<TierQueues>& tiers)
    : tiers_(tiers), rates_(model.workloads.size()) {
  const double tokens = kMostRetryTokens * model.clients.count;
  for (WorkloadId id = 0; id < count_of(model.workloads); ++id) {
    const WorkloadOptions& workload = model.workloads[id];
    const double reads = workload.share_of(Operation::read);
    const double parts = workload.keys_per_read;
    const auto retries = [&](double share) { return RetryFlow(tokens * share / count_of(model.workloads)); };
    if (reads > 0) routes_.push_back({id, true, reads, parts, {id, FlowKind::read}, retries(reads)});
    if (const double writes = workload.write_share(); writes > 0)
      routes_.push_back({id, false, writes, 1, {id, FlowKind::write}, retries(writes)});
  }
  for (const Tier tier : kTiers) calls_[tier].resize(model.workloads.size() * kFlowKinds);
}

std::vector<RequestFlow::Output> RequestFlow::advance(const Model& model, std::span<const Input> inputs,
                                                      FluidStep time) {
  ApplicationSettings application = application_of(model);
  if (time.start < to_seconds(queues_from(model))) application.workers.reset();
  const Step step{model, application, inputs, time};
  for (WorkloadId id = 0; id < count_of(model.workloads); ++id) {
    if (!model.workloads[id].closed || inputs[id].rate == 0) rates_[id] = inputs[id].rate;
  }
  for (WorkloadId id = 0; id < count_of(model.workloads); ++id) {
    if (model.workloads[id].closed && inputs[id].rate > 0) pace_closed_loop(step, id);
  }
  share_out_workers(step);
  std::vector<Output> outputs(inputs.size());
  for (Route& route : routes_) conclude(step, route, outputs[route.workload]);
  for (WorkloadId id = 0; id < count_of(model.workloads); ++id) {
    const double rate = rates_[id] * model.workloads[id].share_of(Operation::cache_only);
    const double served = rate * inputs[id].admitted;
    outputs[id].expected += {{.requests = rate,
                              .completed = served,
                              .failed = rate - served,
                              .throttled = rate - served,
                              .latency = served * to_seconds(model.least_latency())}};
  }
  for (const Tier tier : kTiers) tiers_[tier].commit();
  return outputs;
}

double RequestFlow::try_step(const Step& step, double starting_share) {
  for (WorkloadId id = 0; id < count_of(step.model.workloads); ++id) {
    const double share = step.model.workloads[id].share_of(Operation::cache_only);
    if (share > 0)
      calls_[Tier::cache][index_of(id, FlowKind::background)] = {
          .by_traffic = rates_[id] * step.inputs[id].admitted * share,
          .service = &step.model.cache_service(id)};
  }
  for (Route& route : routes_) {
    route.arriving = rates_[route.workload] * step.inputs[route.workload].admitted * route.share;
    const double resent =
        route.user_retries.expected(step.application.user_retry, route.arriving, step.time).retries;
    route.offered = route.arriving + resent;
    route.started = starting_share * (route.offered + route.waiting / step.time.seconds);
    const double firsts = route.started * route.parts;
    const double retries = route.client_retries.expected(step.model.clients.retry, firsts, step.time).retries;
    ByPriorFailure attempts;
    for (const PriorFailure prior : kPriorFailures) {
      route.starting[prior] = std::lerp(prior == PriorFailure::none ? 1.0 : 0.0, route.user_causes[prior],
                                        share_of(resent, route.offered));
      attempts[prior] = firsts * route.starting[prior] + retries * route.client_causes[prior];
    }
    const AttemptFlow::Conditions conditions = step.conditions(route.workload);
    route.attempts.add_cache_calls(conditions, attempts, calls_[Tier::cache]);
    if (route.is_read) {
      CallFlow& background = calls_[Tier::cache][index_of(route.workload, FlowKind::background)];
      background.by_keys = route.fills * step.model.copies(Tier::cache);
      background.service = conditions.settings.lookup;
    }
  }
  tiers_[Tier::cache].offer(calls_[Tier::cache], step.time.seconds);
  for (Route& route : routes_)
    route.attempts.add_database_calls(step.conditions(route.workload), tiers_[Tier::cache],
                                      calls_[Tier::database]);
  tiers_[Tier::database].offer(calls_[Tier::database], step.time.seconds);
  double busy = 0;
  for (Route& route : routes_) {
    find_outcomes(step, route);
    busy += route.started * route.holding;
  }
  return busy;
}

AttemptOutcome RequestFlow::mixed(const Step& step, const Route& route, const ByPriorFailure& priors,
                                  double timeout) const {
  const AttemptFlow::Conditions conditions = step.conditions(route.workload);
  AttemptOutcome mean;
  for (const PriorFailure prior : kPriorFailures) {
    if (priors[prior] > 0)
      mean.add(route.attempts.outcome(conditions, tiers_[Tier::database], prior, timeout), priors[prior]);
  }
  return mean;
}

void RequestFlow::find_outcomes(const Step& step, Route& route) const {
  const RetryOptions& retry = step.model.clients.retry;
  const double timeout = seconds_or_eternity(step.model.clients.timeout);
  route.fresh = mixed(step, route, kNoPriorFailure, timeout);
  route.first =
      route.starting[PriorFailure::none] == 1 ? route.fresh : mixed(step, route, route.starting, timeout);
  route.later = retry.attempts > 1 ? mixed(step, route, route.client_causes, timeout) : AttemptOutcome{};
  const RetryFlow::Sequence sequence = RetryFlow::sequence(retry, failures_of(route.first, route.later));
  const double one_part =
      route.first.seconds + sequence.retries * route.later.seconds + sequence.backoff_seconds;
  // The parts are sent in parallel, so a request is slow if any of them misses.
  const double missing = 1 - route.first.hit;
  const double slowest = missing > 0 ? one_part * in_any_part(missing, route.parts) / missing : one_part;
  const double failed = route.first.failed() + sequence.retries * (route.later.failed() - 1);
  route.holding = slowest + (1 - in_any_part(std::clamp(failed, 0.0, 1.0), route.parts)) *
                                to_seconds(step.application.work.mean());
}

/// By Little's law, the number of users is their rate times the length of their cycle.
void RequestFlow::pace_closed_loop(const Step& step, WorkloadId workload) {
  const ClosedLoopOptions& loop = *step.model.workloads[workload].closed;
  const auto extra_users = [&](double log_rate) {
    rates_[workload] = std::exp(log_rate);
    try_step(step, 1);
    double cycle = to_seconds(loop.think.mean()) + pool_.last_wait;
    for (const Route& route : routes_) cycle += route.workload == workload ? route.share * route.holding : 0;
    return std::log(rates_[workload] * std::max(cycle, 1e-6) / loop.users);
  };
  const double fastest = std::log(loop.users / std::max(to_seconds(loop.think.mean()), 1e-6));
  rates_[workload] = std::exp(root_of(extra_users, fastest - 30, fastest, 1e-5));
}

/// By Little's law, the workers start as many requests as they can hold. The rest wait in one queue that
/// stands for all the clients' queues.
void RequestFlow::share_out_workers(const Step& step) {
  const ApplicationSettings& application = step.application;
  const double clients = step.model.clients.count;
  const double workers = application.workers.value_or(INFINITY) * clients;
  double busy = try_step(step, 1);
  const bool is_short = busy > workers;
  if (is_short) {
    const auto excess = [&](double log_share) {
      return std::log(try_step(step, std::exp(log_share)) / workers + 1e-30);
    };
    busy = try_step(step, std::exp(root_of(excess, -40, 0, 1e-5)));
  }
  const double before = waiting();
  double offered = 0;
  double started = 0;
  for (Route& route : routes_) {
    offered += route.offered;
    started += route.started;
    route.waiting =
        is_short ? std::max(0.0, route.waiting + (route.offered - route.started) * step.time.seconds) : 0;
  }
  const double overflow = std::max(0.0, waiting() - application.queue_limit * clients);
  const double kept = 1 - share_of(overflow, waiting());
  for (Route& route : routes_) route.waiting *= kept;
  pool_ = {.first_wait = started > 0 && is_short ? before / started : 0,
           .last_wait = started > 0 ? waiting() / started : 0,
           .rejected = share_of(overflow, offered * step.time.seconds),
           .utilization = std::min(1.0, busy / workers)};
  if (!application.workers) return;
  const double by_chance =
      chance_of_full_queue(busy / clients, *application.workers, application.queue_limit);
  pool_.rejected = std::max(pool_.rejected, by_chance);
}

double RequestFlow::waiting() const {
  double sum = 0;
  for (const Route& route : routes_) sum += route.waiting;
  return sum;
}

/// Returns the share of the requests that a worker takes, and that succeed before their users give up.
double RequestFlow::share_in_time_for_users(const Step& step, const Route& route) const {
  const ApplicationSettings& application = step.application;
  if (application.user_timeout >= kEternity) return 1;
  const double timeout = seconds_or_eternity(step.model.clients.timeout);
  const double left = application.user_timeout - pool_.wait() - to_seconds(application.work.mean());
  const AttemptOutcome first = mixed(step, route, route.starting, std::min(timeout, left));
  const double hits = first.hit * (1 - share_too_late_for_hits(step));
  double in_time = hits + std::max(0.0, 1 - first.failed() - first.hit);
  const RetryFlow::Failures failures = failures_of(route.first, route.later);
  const RetryFlow::Sequence sequence = RetryFlow::sequence(step.model.clients.retry, failures);
  const double left_for_retry = left - failures.seconds - to_seconds(step.model.clients.retry.backoff);
  if (sequence.retries > 0 && left_for_retry > to_seconds(step.model.least_latency()))
    in_time += sequence.retries *
               (1 - mixed(step, route, route.client_causes, std::min(timeout, left_for_retry)).failed());
  return std::pow(std::clamp(in_time, 0.0, 1.0), route.parts);
}

/// Returns the share of the requests whose users give up even though they hit.
double RequestFlow::share_too_late_for_hits(const Step& step) const {
  const double left =
      step.application.user_timeout - to_seconds(step.model.least_latency() - step.application.work.mean());
  return 1 - share_within(step.application.work, left - pool_.first_wait, left - pool_.last_wait);
}

/// `client_fails` is the share of the started requests on which the client gives up.
RetryFlow::Failures RequestFlow::user_failures(const Step& step, Route& route, double client_fails) const {
  const double timeout = step.application.user_timeout;
  const double taken = 1 - pool_.rejected;
  const double late = std::max(0.0, 1 - share_in_time_for_users(step, route) - client_fails);
  const double failed = 1 - taken * (1 - client_fails - late);

  // A retry finds the key cached unless the attempt before it is still fetching the value.
  const double waited_too_long = std::min(late, share_too_late_for_hits(step) * (1 - client_fails));
  const double fetching = route.first.seconds > timeout * (1 - route.first.hit) ? waited_too_long : 0;
  route.user_causes = as_shares(
      {{pool_.rejected + taken * fetching, taken * client_fails * route.client_causes[PriorFailure::in_cache],
        taken * (client_fails * route.client_causes[PriorFailure::in_database] + late - waited_too_long),
        taken * (waited_too_long - fetching)}});

  // A retry fails more often than a first attempt where the failure sticks to its key.
  const double if_fresh = route.first.failed() > 1e-9 ? route.fresh.failed() / route.first.failed() : 1;
  const double first = std::min(1.0, failed - taken * client_fails * (1 - if_fresh));
  const double resent = route.offered - route.arriving;
  const double later =
      resent > 1e-9 ? share_of(failed * route.offered - first * route.arriving, resent) : failed;
  const double to_give_up =
      pool_.wait() + failures_of(route.first, route.later).seconds * step.model.clients.retry.attempts;
  const double seconds =
      taken * (client_fails * std::min(timeout, to_give_up) + (timeout < kEternity ? late * timeout : 0));
  return {first, later, failed > 0 ? seconds / failed : 0};
}

void RequestFlow::conclude(const Step& step, Route& route, Output& output) {
  const ApplicationSettings& application = step.application;
  const double firsts = route.started * route.parts;
  const double retries = std::max(0.0, route.attempts.rate() - firsts);
  AttemptOutcome all;
  all.add(route.first, firsts);
  all.add(route.later, retries);
  route.client_causes = as_shares({{0, all.failed_in_cache, all.failed_in_database}});
  const RetryFlow::Failures failures = failures_of(route.first, route.later);
  const double given_up =
      route.client_retries.commit(step.model.clients.retry, firsts, failures, step.time).given_up;
  const RetryFlow::Failures for_users =
      user_failures(step, route, in_any_part(share_of(given_up, firsts), route.parts));
  const double failed =
      route.user_retries.commit(application.user_retry, route.arriving, for_users, step.time).given_up;

  const double requests = rates_[route.workload] * route.share;
  const double resent = route.offered - route.arriving;
  const double completed = std::max(0.0, route.arriving - failed);
  const double successes = std::max(firsts + retries - all.failed_in_cache - all.failed_in_database, 1e-12);
  const double client_gap = failures.seconds + to_seconds(step.model.clients.retry.backoff);
  const double user_gap = for_users.seconds + to_seconds(application.user_retry.backoff);
  const double in_client =
      (all.success_seconds + retries * (1 - route.later.failed()) * client_gap) / successes;
  const double latency =
      std::min(pool_.wait() + in_client + to_seconds(application.work.mean()), application.user_timeout) +
      share_of(resent * (1 - for_users.later), completed) * user_gap;
  const bool asks_cache = route.is_read && step.model.workloads[route.workload].cache.is_used;
  const double cache_reads = asks_cache ? route.arriving * (1 - pool_.rejected) : 0;
  output.expected += {{.requests = requests,
                       .reads = cache_reads,
                       .hits = cache_reads * std::pow(route.fresh.hit, route.parts),
                       .completed = completed,
                       .failed = requests - completed,
                       .throttled = requests - route.arriving,
                       .latency = completed * latency,
                       .latency_squares = completed * (latency * latency + all.success_squares / successes)},
                      all.queries,
                      retries + resent,
                      route.is_read ? requests : 0};
  if (!route.is_read) output.write_queries = all.queries;

  const AttemptFlow::Conditions conditions = step.conditions(route.workload);
  (route.is_read ? output.fills : output.writes) = route.attempts.effect(conditions, tiers_[Tier::database]);
  if (!route.is_read) return;
  route.fills =
      output.fills.rate * (1 - conditions.local_hits) * conditions.misses.ratio * conditions.misses.querying;
  output.lookups = firsts;
  output.failed_queries =
      share_of(route.first.failed_in_database, 1 - route.first.hit - route.first.failed_in_cache);
  output.retry_gap = retries > resent ? client_gap : user_gap;
}

}  // namespace stampede
