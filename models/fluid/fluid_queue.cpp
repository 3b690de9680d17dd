#include "models/fluid/fluid_queue.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace stampede {
namespace {

/// Returns the least concurrency at which the node does the most work.
double best_concurrency(const ServerSettings& settings) {
  double best = settings.station.concurrency;
  if (settings.contention == nullptr) return best;
  const auto work_at = [&](double running) { return running / settings.contention->contention(running); };
  for (const Throughput& row : settings.contention->throughput) {
    if (row.concurrency > settings.station.concurrency) break;
    const double gain = work_at(row.concurrency) / work_at(best);
    if (gain > 1 + 1e-9 || (gain > 1 - 1e-9 && row.concurrency < best)) best = row.concurrency;
  }
  return best;
}

double stretch_at(const ServerSettings& settings, const NodeCondition& node, double running) {
  return node.slowdown / settings.speed *
         (settings.contention != nullptr ? settings.contention->contention(running) : 1);
}

}  // namespace

void CallOutcome::add(const CallOutcome& other, double weight) {
  for (const auto field :
       {&CallOutcome::answered, &CallOutcome::refused, &CallOutcome::rejected, &CallOutcome::seconds,
        &CallOutcome::answered_seconds, &CallOutcome::first_wait, &CallOutcome::last_wait})
    this->*field += weight * other.*field;
}

double work_capacity(const ServerSettings& settings, const NodeCondition& node) {
  const double running = best_concurrency(settings);
  return running / stretch_at(settings, node, running);
}

/// Erlang's loss formula comes from its recursion for few servers, and from the normal
/// approximation for many.
double chance_of_full_queue(double offered, double servers, double queue_limit) {
  constexpr double kMostForRecursion = 64;
  const double load = std::min(offered / servers, 1 - 1e-6);
  const double all_wait = std::pow(load, queue_limit);
  if (all_wait < 1e-12 || load <= 0) return 0;
  offered = load * servers;
  double loss = 1;
  if (servers <= kMostForRecursion) {
    for (int n = 1; n <= static_cast<int>(servers); ++n) loss = offered * loss / (n + offered * loss);
  } else {
    const double spare = (servers - offered) / std::sqrt(2 * offered);
    loss = std::exp(-spare * spare) / std::erfc(-spare) * std::sqrt(2 / std::numbers::pi / offered);
  }
  return loss * all_wait / (1 + loss * load * (1 - all_wait) / (1 - load));
}

/// The chance of exceeding a limit is the slope of the mean of the time when it is cut off at that limit.
double share_within(const Delay& time, double a, double b) {
  const double low = std::min(a, b);
  if (low >= kEternity / 2) return 1;
  const double high = std::max({a, b, low + 1e-6 * std::abs(low) + 1e-12});
  return std::clamp(1 - (time.mean_seconds_up_to(high) - time.mean_seconds_up_to(low)) / (high - low), 0.0,
                    1.0);
}

FluidQueue::FluidQueue(const ServerSettings& settings, const NodeCondition& node, double backlog,
                       double calls, double work, double seconds)
    : node_(node), killed_after_(settings.killed_after) {
  if (node.health != Health::up) return;
  const double each = calls > 0 && work > 0 ? work / calls : 1e-3;
  work *= 1 - node.errors;
  // Past its best concurrency a node takes waiting calls in, and so does less work.
  const double best = best_concurrency(settings);
  const double spare_servers = settings.station.concurrency - best;
  const double running = best + std::min(spare_servers, backlog / each);
  const double drain = running / stretch_at(settings, node, running);
  load_ = work / work_capacity(settings, node);
  stretch_ = stretch_at(settings, node, backlog > 0 ? running : std::max(1.0, best * std::min(load_, 1.0)));

  const double queue_room = (settings.station.queue_limit + spare_servers) * each;
  const double room = std::min(queue_room, settings.leaves_after * drain + spare_servers * each);
  const double unbounded = backlog + (work - drain) * seconds;
  backlog_ = std::clamp(unbounded, 0.0, room);
  if (unbounded != backlog)
    moving_share_ = std::clamp((backlog_ - backlog) / (unbounded - backlog), 0.0, 1.0);
  const double overflow = work > 0 ? std::clamp((unbounded - room) / (work * seconds), 0.0, 1.0) : 0;
  (room == queue_room ? rejected_ : withdrawn_) = overflow;
  rejected_ = std::max(rejected_, chance_of_full_queue(work / drain * running, settings.station.concurrency,
                                                       settings.station.queue_limit));

  const auto queued = [&](double amount) { return std::max(0.0, amount - spare_servers * each); };
  first_wait_ = queued(std::min(backlog, room)) / drain;
  last_wait_ = queued(backlog_) / drain;
  waiting_ = queued(backlog_) / each;
  // In an overloaded queue whose calls leave after a fixed time, the density of the waits grows as
  // exp((arrival rate - service rate) * wait) up to that time. So the calls that are served do not quite wait
  // for all of it, and the few that are answered in time can refill a cache.
  if (withdrawn_ > 0 && work > drain) time_left_ = std::min(each / (work - drain), last_wait_ / 2);
  utilization_ = std::min(1.0, (backlog + work * seconds) / (drain * seconds));
  if (settings.station.newest_first) prompt_ = work > drain ? drain / work : 1;
}

double FluidQueue::share_in_time(const Delay& service, double patience) const {
  const auto within = [&](double a, double b) {
    return share_within(service, std::min(patience - a, killed_after_) / stretch_,
                        std::min(patience - b, killed_after_) / stretch_);
  };
  const double accepted = 1 - rejected_ - withdrawn_;
  if (prompt_ > 0)
    return patience >= kEternity / 2 ? accepted * within(0, 0) : std::min(prompt_, accepted) * within(0, 0);
  const double at_last_wait = within(last_wait_ - 2 * time_left_, last_wait_);
  if (first_wait_ == last_wait_) return accepted * at_last_wait;
  // Calls are turned away only once the wait has stopped growing.
  const double moving = std::min(moving_share_, accepted);
  return moving * within(first_wait_, last_wait_) + (accepted - moving) * at_last_wait;
}

CallOutcome FluidQueue::outcome(const Delay& service, double patience) const {
  const bool has_deadline = patience < kEternity / 2;
  if (node_.health == Health::hung && has_deadline) return {.seconds = std::max(patience, 0.0)};
  if (node_.health != Health::up) return {.refused = 1};
  const double accepted = 1 - rejected_ - withdrawn_;
  const double limit = killed_after_ / stretch_;
  const double survives = share_within(service, limit, limit);
  const double wait = std::lerp(last_wait_, (first_wait_ + last_wait_) / 2, moving_share_) * (1 - prompt_);
  const double answered = share_in_time(service, patience);
  const double answered_wait = prompt_ > 0 && has_deadline ? 0 : 1;
  const auto bounded = [&](double time) { return answered * std::clamp(time, 0.0, std::max(patience, 0.0)); };
  const double serving = stretch_ * service.mean_seconds_up_to(
                                        std::min(patience - wait * answered_wait, killed_after_) / stretch_);

  CallOutcome reached{
      .answered = answered,
      .rejected = rejected_ + (wait + killed_after_ < patience ? accepted * (1 - survives) : 0),
      .answered_seconds = bounded(wait * answered_wait + serving),
      .first_wait = bounded(first_wait_ * (1 - prompt_) * answered_wait),
      .last_wait = bounded(last_wait_ * (1 - prompt_) * answered_wait)};
  const double waited = prompt_ > 0 && has_deadline
                            ? std::lerp(patience, serving, std::min(1.0, prompt_ / (1 - rejected_)))
                            : wait + serving;
  reached.seconds = (1 - rejected_) * std::max(waited, 0.0);
  CallOutcome all{.refused = node_.errors};
  all.add(reached, 1 - node_.errors);
  return all;
}

}  // namespace stampede
