#include "models/fluid/fluid_run.hpp"

#include <algorithm>
#include <cassert>
#include <memory>

#include "models/cluster/warm_up.hpp"

namespace stampede {
namespace {

/// The first step after an event is short beside a query, so that it sees the hot keys' stampede.
double first_step(const Model& model) {
  return std::clamp(to_seconds(model.database.service.mean()) / 4, 1e-4, 0.05);
}

std::vector<Time> breakpoints_of(const Model& model) {
  std::vector<Time> breakpoints{kNever, model.warmup, model.duration};
  for (const WorkloadOptions& workload : model.workloads) {
    breakpoints.insert(breakpoints.end(), {workload.from, workload.until});
    for (const Schedule::Point& point : workload.rate.points) breakpoints.push_back(point.at);
  }
  std::ranges::sort(breakpoints);
  return breakpoints;
}

bool has_jump_at(const Model& model, Time time) {
  return std::ranges::any_of(model.workloads, [&](const WorkloadOptions& workload) {
    const double before = workload.rate_at(time - std::chrono::milliseconds(100), model.least_latency());
    const double after = workload.rate_at(time, model.least_latency());
    return std::abs(after - before) > 0.05 * std::max(after, before);
  });
}

}  // namespace

CacheTraffic unhindered_traffic(const Model& model, const Population& population, Time time) {
  const WorkloadSettings first = settings_of(model, population.workloads().front());
  const double ttl = seconds_or_eternity(first.lifetime.ttl);
  const double jitter = ttl < kEternity ? first.lifetime.jitter : 0;
  CacheTraffic traffic{.delay = {.travel = 4 * to_seconds(model.clients.network.mean()),
                                 .query = to_seconds(first.read_query->mean()),
                                 .queries_overtake = !first.read_query->is_constant(),
                                 .has_leases = model.cache->leases},
                       .ttl = ttl * (1 - jitter / 2),
                       .least_ttl = ttl * (1 - jitter)};
  for (const WorkloadId id : population.workloads())
    traffic.landing +=
        rates_per_request(model, id) * model.workloads[id].rate_at(time, model.least_latency());
  traffic.lookups = traffic.landing.reads;
  return traffic;
}

FluidRun::FluidRun(const RunSetup& setup, double speed)
    : setup_(setup),
      model_(holding_final_load(setup.model)),
      speed_(speed),
      timeline_(model_, setup),
      populations_(Population::all_of(model_)),
      traffic_(steady_traffic(!model_.starts_warm)),
      landings_(populations_.size()),
      requests_(model_, tiers_),
      recorder_(model_, timeline_, tiers_),
      breakpoints_(breakpoints_of(model_)) {
  assert(!model_.has_trace());
  if (model_.cache)
    contents_.emplace(model_, setup.key_sample, populations_, timeline_.routes(Tier::cache),
                      timeline_.nodes(), traffic_);
  apply({});
  step_control_.restart(0, first_step(model_));
}

std::vector<CacheTraffic> FluidRun::steady_traffic(bool is_idle) const {
  std::vector<CacheTraffic> traffic;
  for (const Population& population : populations_) {
    traffic.push_back(unhindered_traffic(timeline_.model(), population, Time{}));
    traffic.back().landing =
        traffic.back().landing * (is_idle ? 0 : timeline_.admitted(population.workloads().front(), Time{}));
  }
  return traffic;
}

void FluidRun::advance_to(Time time) {
  while (now_ < time) {
    if (timeline_.next_change() <= now_) {
      recorder_.settle_accounts();
      apply(timeline_.advance_to(now_, contents_ ? contents_->items() : 0));
      step_control_.restart(to_seconds(now_), first_step(model_));
    }
    if (const auto change = timeline_.switch_due(to_seconds(now_))) {
      recorder_.settle_accounts();
      apply(*change);
    }
    const Time bend = *std::ranges::upper_bound(breakpoints_, now_);
    const double seconds =
        std::min(step_control_.next_step(), std::max(timeline_.longest_step(), first_step(model_)));
    const Duration longest = now_ < model_.duration ? model_.window : kNever;
    const Time reading =
        timeline_.events().is_watching() ? (now_ / kReadingPeriod + 1) * kReadingPeriod : kNever;
    play_step(std::min(
        {now_ + std::min(from_seconds(seconds), longest), time, bend, reading, timeline_.next_change()}));
    if (now_ == model_.duration) end_recording();
    const bool begins_to_queue = now_ == queues_from(model_);
    if (begins_to_queue) arrange_queues();
    if (begins_to_queue || (now_ == bend && has_jump_at(model_, now_)))
      step_control_.restart(to_seconds(now_), first_step(model_));
  }
}

void FluidRun::apply(const CacheChange& change) {
  if (contents_) contents_->resize(timeline_.model().cache.value(), to_seconds(now_));
  if (contents_) contents_->apply(change, timeline_.routes(Tier::cache), to_seconds(now_));
  arrange_queues();
  update_misses();
}

void FluidRun::arrange_queues() {
  std::vector<double> weights;
  for (const WorkloadOptions& workload : model_.workloads) {
    const double rate = workload.highest_rate(model_.least_latency());
    const double reads = workload.share_of(Operation::read);
    weights.insert(weights.end(), {rate * reads, rate * workload.write_share(), 0});
  }
  for (const Tier tier : kTiers) {
    const ServerSettings settings = now_ < queues_from(model_)
                                        ? ServerSettings{.station = {.concurrency = kNoLimit}}
                                        : server_settings_of(model_, timeline_.model(), tier, speed_);
    const double factor = tiers_[tier].arrange(timeline_.servers(tier), weights, settings);
    if (tier == Tier::cache || factor == 1) continue;
    // The change scales the remaining wait of the queries that are already queued.
    for (Landing& landing : landings_) {
      for (DelayLine* line : {&landing.reads, &landing.read_waits, &landing.updates, &landing.deletes})
        line->stretch(to_seconds(now_), factor);
    }
  }
}

void FluidRun::update_misses() {
  const Model& model = timeline_.model();
  misses_.clear();
  for (std::size_t i = 0; contents_ && i < populations_.size(); ++i) {
    MissHandling& handling = landings_[i].handling;
    const FillDelay& delay = traffic_[i].delay;
    handling.query_seconds = std::min(delay.travel + delay.query, seconds_or_eternity(model.clients.timeout));
    handling.uncached_groups = model.clients.coalesce ? model.clients.count : 0;
    handling.groups = delay.has_leases ? 1 : handling.uncached_groups;
    misses_.push_back(misses_of(populations_[i], contents_->absences(i, to_seconds(now_)), traffic_[i],
                                handling, local_caches_.of(populations_[i].workloads().front())));
  }
}

/// The cache moves first, under the fills that were landing in the step before. The requests then meet the
/// mean of its misses at the step's two ends.
void FluidRun::play_step(Time end) {
  const Model& model = timeline_.model();
  const Time start = std::exchange(now_, end);
  const FluidStep step{to_seconds(start), to_seconds(end - start)};
  const std::vector<Misses> before = misses_;
  const Time middle = start + (end - start) / 2;
  local_caches_.settle(middle);
  if (contents_) contents_->advance(traffic_, to_seconds(end), step.seconds);
  update_misses();
  std::vector<RequestFlow::Input> inputs;
  for (WorkloadId id = 0; id < count_of(model.workloads); ++id) {
    inputs.push_back({.rate = model_.workloads[id].rate_at(middle, model_.least_latency()),
                      .admitted = timeline_.admitted(id, middle),
                      .delayed = timeline_.delayed(id),
                      .local = &local_caches_.of(id)});
  }
  for (std::size_t i = 0; i < populations_.size(); ++i) {
    for (const WorkloadId id : populations_[i].workloads())
      inputs[id].misses = mean_of(before[i], misses_[i]);
  }
  const std::vector<RequestFlow::Output> outputs = requests_.advance(model, inputs, step);
  for (std::size_t i = 0; i < populations_.size(); ++i) land(i, outputs, step);

  Expected total;
  for (const RequestFlow::Output& output : outputs) total += output.expected;
  if (model_.has_gates()) watch(start, total);
  const double queued = std::max(tiers_[Tier::cache].longest_wait(), tiers_[Tier::database].longest_wait());
  const double in_service =
      std::min(total.counts.latency, total.counts.completed * to_seconds(model.least_latency()));
  recorder_.add(start, end, outputs, requests_.waiting() + in_service);
  recorder_.add_moment({.start = start,
                        .end = end,
                        .load = requests_.worker_utilization(),
                        .wait = std::max(queued, requests_.wait()),
                        .cached_share = contents_ ? timeline_.share_of_keys(contents_->items()) : 0},
                       outputs);

  const double patience =
      std::min({seconds_or_eternity(model.clients.timeout), application_of(model).user_timeout, 1.0});
  std::vector<StepControl::Signal> signals{
      {queued, std::max(patience / 16, queued / 16)},
      {requests_.wait(), std::max(patience / 16, requests_.wait() / 16)},
      {total.queries, 0.04 * total.queries + 1e-4 * total.counts.requests + 1e-9},
      {total.retries, 0.04 * (total.retries + total.queries) + 1e-9}};
  for (const CacheTraffic& traffic : traffic_)
    signals.push_back(
        {traffic.landing.reads, 0.08 * std::max(traffic.landing.reads, traffic.lookups) + 1e-9});
  step_control_.observe(signals, step.seconds, to_seconds(end));
}

/// As in a simulation, a gate is looked at once a second.
void FluidRun::watch(Time start, const Expected& total) {
  RecentFlow::Span span{start, now_, total};
  for (const Tier tier : kTiers) span.utilization[tier] = tiers_[tier].utilization();
  Readings readings = recent_.after(span);
  if (!timeline_.events().is_watching() || now_ % kReadingPeriod == Duration{})
    timeline_.events().review(now_, std::move(readings));
}

void FluidRun::land(std::size_t population, std::span<const RequestFlow::Output> outputs, FluidStep step) {
  const Model& model = timeline_.model();
  Landing& landing = landings_[population];
  CacheTraffic traffic = unhindered_traffic(model, populations_[population], now_);
  traffic.lookups = 0;
  const auto send = [&](DelayLine& line, const AttemptFlow::Effect& effect, double share) {
    line.add(effect.rate * share * step.seconds, step.start + effect.first_wait,
             step.end() + effect.last_wait);
  };
  for (const WorkloadId id : populations_[population].workloads()) {
    const RequestFlow::Output& output = outputs[id];
    const KeyRates each = rates_per_request(model, id);
    const double updating = each.updates > 0 ? each.updates / (each.updates + each.deletes) : 0;
    send(landing.reads, output.fills, 1);
    send(landing.read_waits, output.fills, (output.fills.first_wait + output.fills.last_wait) / 2);
    send(landing.updates, output.writes, updating);
    send(landing.deletes, output.writes, 1 - updating);
    traffic.lookups += output.lookups;
    if (output.lookups < traffic.lookups / 2) continue;
    landing.handling.failed = output.failed_queries;
    landing.handling.retry_gap = output.retry_gap;
  }
  const double end = to_seconds(now_);
  traffic.landing = KeyRates{landing.reads.take(end), landing.updates.take(end), landing.deletes.take(end)} *
                    (1 / step.seconds);
  const double waits = landing.read_waits.take(end) / step.seconds;
  // If no fill lands, a read that waits for another's query waits as long as the longest query does.
  traffic.delay.travel +=
      traffic.landing.reads > 0 ? waits / traffic.landing.reads : tiers_[Tier::database].longest_wait();
  traffic_[population] = std::move(traffic);
}

Recording FluidRun::so_far() {
  Recording recording{.window = model_.window, .duration = now_, .steps = recorder_.steps()};
  timeline_.describe(now_, recording);
  return recording;
}

void FluidRun::end_recording() {
  recording_ = recorder_.finish(timeline_.nodes());
  timeline_.report(now_ - Duration(1), recording_);
  add_spikes(setup_.model, recording_);
}

Recording flow_of(const RunSetup& setup) {
  FluidRun run(setup, 1);
  run.advance_to(setup.model.duration);
  return run.take_recording();
}

Engine fluid_engine(double speed) {
  return [speed](const RunSetup& setup) { return std::make_unique<FluidRun>(setup, speed); };
}

}  // namespace stampede
