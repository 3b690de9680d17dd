#pragma once

#include <cstdint>

#include "models/client/client_context.hpp"

namespace stampede {

/// The highest layer. It makes a request of each arrival, and counts how the request ends.
class RequestCounter final : public RequestLayer {
 public:
  RequestCounter(const ClientContext& context, const Model& model)
      : context_(context), workloads_(model.workloads) {}

  std::uint32_t client_of(const Arrival& arrival) const { return context_.clients.pick(arrival.seed); }

  /// The request is filled in where it will stay, because copying a record that has just been written
  /// stalls the processor.
  Request& make(const Arrival& arrival) {
    Request& request = context_.requests.add(
        {}, {.ttl = arrival.ttl, .size = arrival.size, .renews_ttl = arrival.renews_ttl});
    request.key = arrival.key;
    request.arrived = arrival.at;
    request.seed = static_cast<std::uint32_t>(arrival.seed);
    request.client = client_of(arrival) & Request::kMostClients;
    request.skips_cache = !workloads_[arrival.workload].cache.is_used;
    request.workload = arrival.workload;
    request.operation = arrival.operation;
    request.stops_at_cache = arrival.operation == Operation::cache_only;
    return request;
  }

  /// Makes and counts a request. Its outcome must come back to this layer.
  Request& admit(const Arrival& arrival) {
    Request& request = make(arrival);
    Counts& counts = context_.counts(request);
    ++counts[Count::requests];
    counts[Count::reads] += request.is_read() ? 1 : 0;
    counts[Count::unasked] += request.is_read() && request.skips_cache ? 1 : 0;
    return request;
  }

  void arrive(const Arrival& arrival) { pass_down(admit(arrival)); }

  [[gnu::flatten]] void receive(Request& request, const Outcome& outcome) override {
    if (outcome.has_failed) {
      ++context_.counts(request)[Count::failed];
      context_.counts(request)[Count::throttled] += outcome.is_throttled ? 1 : 0;
    } else {
      context_.recorder.complete(request.arrived, request.workload, context_.now() - request.arrived,
                                 outcome.is_hit);
      if (outcome.staleness != Outcome::kFresh)
        context_.recorder.stale_read(request.arrived, request.workload, outcome.staleness);
    }
    context_.requests.release(request);
  }

  HitTerms hit_terms() const override { return kAlways; }

 private:
  ClientContext context_;
  const std::vector<WorkloadOptions>& workloads_;
};

}  // namespace stampede
