#include "models/client/layers/ejection.hpp"

#include <cassert>
#include <cmath>

namespace stampede {

namespace {

CallFault fault_of(Answer answer) {
  if (answer == Answer::unreachable) return CallFault::refusal;
  return answer == Answer::timed_out ? CallFault::timeout : CallFault::error;
}

}  // namespace

Ejection::Ejection(const ClientContext& context, const EjectionOptions& options,
                   const Duration& cache_timeout, EjectedNodes& ejected)
    : context_(context),
      options_(options),
      cache_timeout_(cache_timeout),
      ejected_(ejected),
      success_timer_(context.scheduler.add_timer<&Ejection::on_success_due>(*this, Phase::reply)),
      timeout_timer_(context.scheduler.add_timer<&Ejection::on_timeout_due>(*this, Phase::reply)),
      retry_timer_(context.scheduler.add_timer<&Ejection::on_retry_due>(*this, Phase::start)) {
  assert(!options.retry_after.empty());
}

void Ejection::eject_from_start(NodeId node, std::uint32_t clients) {
  for (Link link{0, node}; link.group <= ejected_.group_of(clients - 1); ++link.group)
    eject(link, suspects_[link.bits()]);
}

/// A fill that carries a lease is sent all the same, because other reads wait for it to end.
void Ejection::send(Call& call) {
  if (!call.is_to_cache()) return pass_down(call);
  deadlines_[call.id] = context_.now() + cache_timeout_;
  const Suspicion* suspicion = suspects_.find(link_of(call).bits());
  const bool is_avoided = suspicion != nullptr && (suspicion->is_ejected ||
                                                   context_.now() < suspicion->last_failure + options_.pause);
  if (!is_avoided || call.carries_lease) return pass_down(call);
  if (call.is_awaited) pass_up(call, Answer::unreachable);
  context_.calls.close(call);
}

void Ejection::receive(Call& call, Answer answer) {
  const Link link = link_of(call);
  if (call.kind == CallKind::probe)
    return is_success(answer) ? restore(link) : retry_later(link, suspects_[link.bits()]);
  if (call.is_to_cache()) is_success(answer) ? on_success(link) : on_fault(link, fault_of(answer));
  pass_up(call, answer);
}

/// A proxy goes on waiting for a hung node when the application has given up, and so counts the timeout.
void Ejection::abandon(Call& call) {
  if (call.is_to_cache() && call.is_lost && deadlines_[call.id] < context_.scheduler.end())
    set(timeout_timer_, std::max(deadlines_[call.id], context_.now()), link_of(call));
  abandon_below(call);
}

/// An error that does not count shows that the node is alive.
bool Ejection::is_success(Answer answer) const {
  return was_served(answer) || (fault_of(answer) == CallFault::error && !counts(CallFault::error));
}

void Ejection::note(const EarlyHit& hit) {
  if (successes_.size() == successes_.capacity()) {
    std::erase_if(successes_, [&](const Success& success) { return success.at < context_.now(); });
    successes_.reserve(2 * successes_.size() + 256);
  }
  successes_.push_back({hit.arrival.at + hit.lookup, {ejected_.group_of(hit.client), hit.node}});
}

void Ejection::on_success(Link link) {
  const Suspicion* suspicion = suspects_.find(link.bits());
  if (suspicion != nullptr && !suspicion->is_ejected &&
      context_.now() >=
          suspicion->last_failure + ejected_.settings_of(link.node).fail_timeout.value_or(options_.within))
    suspects_.erase(link.bits());
}

void Ejection::on_fault(Link link, CallFault fault) {
  const std::uint32_t limit = ejected_.settings_of(link.node).max_fails.value_or(options_.failures);
  if (!counts(fault) || limit == 0) return;
  for (const Success& success : successes_) {
    if (success.at > context_.now()) set(success_timer_, success.at, success.link);
  }
  successes_.clear();

  Suspicion& suspicion = suspects_[link.bits()];
  const bool closes_connection = options_.is_pipelined && fault == CallFault::timeout;
  const Duration spacing = std::max(options_.pause, closes_connection ? cache_timeout_ : Duration{});
  if (suspicion.is_ejected || context_.now() - spacing < suspicion.last_failure) return;
  suspicion.last_failure = context_.now();
  if (++suspicion.failures >= limit || (options_.ejects_on_refusal && fault == CallFault::refusal))
    eject(link, suspicion);
}

void Ejection::eject(Link link, Suspicion& suspicion) {
  std::uint32_t& count = ejections_[link.group];
  if (options_.most_share < 1 &&
      (count + 1.0) / static_cast<double>(ejected_.members()) > options_.most_share)
    return;
  ++count;
  suspicion.is_ejected = true;
  ejected_.eject(link.group, link.node);
  context_.recorder.note_ejection(link.node, context_.now());
  retry_later(link, suspicion);
}

void Ejection::retry_later(Link link, Suspicion& suspicion) {
  const std::vector<Duration>& waits = options_.retry_after;
  const Duration wait = ejected_.settings_of(link.node).fail_timeout.value_or(
      waits[std::min<std::size_t>(suspicion.retries++, waits.size() - 1)]);
  const double draw = context_.draws.of_link(link.bits(), context_.now()).uniform();
  const double jitter = std::lerp(options_.jitter.front(), options_.jitter.back(), draw);
  set(retry_timer_, context_.now() + std::min(wait + scaled(wait, jitter), kNever), link);
}

void Ejection::set(Scheduler::Timer timer, Time at, Link link) {
  const Slot slot = timed_.acquire();
  timed_[slot] = link;
  context_.scheduler.set(timer, at, slot);
}

Ejection::Link Ejection::take(Slot slot) {
  timed_.release(slot);
  return timed_[slot];
}

void Ejection::on_retry_due(Slot slot) {
  const Link link = take(slot);
  if (context_.now() >= context_.scheduler.end()) return;
  if (!options_.probe) return restore(link);
  Request& request =
      context_.requests.add({.arrived = context_.now(),
                             .seed = static_cast<std::uint32_t>(mix(link.bits(), context_.now().count())),
                             .client = link.group & Request::kMostClients});
  Call& probe = context_.calls.open(request, CallKind::probe, link.node);
  context_.requests.release(request);
  pass_down(probe);
}

/// Without a probe the node has not answered yet, so a further ejection takes the next of the waits.
void Ejection::restore(Link link) {
  const std::uint32_t retries = suspects_[link.bits()].retries;
  suspects_.erase(link.bits());
  if (!options_.probe && options_.retry_after.size() > 1) suspects_[link.bits()].retries = retries;
  --ejections_[link.group];
  ejected_.restore(link.group, link.node);
  context_.recorder.note_return(link.node, context_.now());
}

}  // namespace stampede
