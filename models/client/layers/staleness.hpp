#pragma once

#include "models/client/client_context.hpp"
#include "models/client/write_log.hpp"

namespace stampede {

/// Logs each acknowledged write, and notices a read that returns an older value than a write that was
/// acknowledged before the read began.
class Staleness final : public RequestLayer {
 public:
  Staleness(const ClientContext& context, WriteLog& log) : context_(context), log_(log) {}

  void send(Request& request) override {
    fresh_from_[request.id] = log_.describe(request.row(), context_.requests.value(request));
    pass_down(request);
  }

  void receive(Request& request, const Outcome& outcome) override {
    if (outcome.has_failed) return pass_up(request, outcome);
    Outcome checked = outcome;
    if (!request.is_read()) {
      if (outcome.as_of > -kNever) acknowledge(request, outcome.as_of);
    } else if (outcome.as_of < fresh_from_[request.id]) {
      // A write that was committed while the read waited for a worker does not make it stale.
      const Duration age = request.arrived - log_.overwritten(request.row(), outcome.as_of);
      if (age >= Duration{}) checked.staleness = age;
    }
    pass_up(request, checked);
  }

  HitTerms hit_terms() const override { return kIfAsked; }
  void expect(std::span<const Arrival> batch) const override { log_.prefetch(batch); }
  /// A stale value's age is known only at its answer, and only the greatest age is kept. So a stale hit may
  /// skip the layers if it cannot set a new record.
  bool allows(EarlyHit& hit) override {
    hit.is_stale = hit.as_of < log_.latest(hit.arrival.key);
    return !hit.is_stale || hit.arrival.at - hit.as_of <= context_.recorder.stalest();
  }
  void note(const EarlyHit& hit) override {
    if (hit.is_stale) context_.recorder.stale_read(hit.arrival.at, hit.arrival.workload, Duration{});
  }

 private:
  /// An increment that stops at a cached copy changes the value that readers of the original key should see.
  void acknowledge(const Request& write, Time committed) {
    if (write.is_written_behind()) return log_.acknowledge(write.key.base(), context_.now(), {});
    if (!write.stops_at_cache) log_.acknowledge(write.row(), committed, context_.requests.value(write));
  }

  ClientContext context_;
  WriteLog& log_;
  /// A value from before this time is stale for the request.
  Column<Time> fresh_from_;
};

}  // namespace stampede
