#include "models/client/layers/ejection.hpp"

namespace stampede {

Ejection::Ejection(const ClientContext& context, const EjectionOptions& options, EjectedNodes& ejected)
    : context_(context),
      options_(options),
      ejected_(ejected),
      success_timer_(context.scheduler.add_timer<&Ejection::on_success_due>(*this, Phase::reply)),
      retry_timer_(context.scheduler.add_timer<&Ejection::on_retry_due>(*this, Phase::start)) {}

/// A fill that carries a lease is sent all the same, because other reads wait for it to end.
void Ejection::send(Call& call) {
  const Suspicion* suspicion = call.is_to_cache() ? suspects_.find(link_of(call).bits()) : nullptr;
  if (suspicion == nullptr || !suspicion->is_ejected || call.carries_lease) return pass_down(call);
  if (call.is_awaited) pass_up(call, Answer::unreachable);
  context_.calls.close(call);
}

void Ejection::receive(Call& call, Answer answer) {
  const Link link = link_of(call);
  if (call.kind == CallKind::probe)
    return was_served(answer) ? restore(link)
                              : set(retry_timer_, context_.now() + options_.retry_after, link);
  if (call.is_to_cache()) was_served(answer) ? on_success(link) : on_failure(link);
  pass_up(call, answer);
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
  if (suspicion != nullptr && !suspicion->is_ejected) suspects_.erase(link.bits());
}

void Ejection::on_failure(Link link) {
  for (const Success& success : successes_) {
    if (success.at > context_.now()) set(success_timer_, success.at, success.link);
  }
  successes_.clear();
  Suspicion& suspicion = suspects_[link.bits()];
  if (suspicion.is_ejected || ++suspicion.failures < options_.failures) return;
  suspicion.is_ejected = true;
  ejected_.eject(link.group, link.node);
  context_.recorder.note_ejection(link.node, context_.now());
  set(retry_timer_, context_.now() + options_.retry_after, link);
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

void Ejection::restore(Link link) {
  suspects_.erase(link.bits());
  ejected_.restore(link.group, link.node);
  context_.recorder.note_return(link.node, context_.now());
}

}  // namespace stampede
