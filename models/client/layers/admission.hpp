#pragma once

#include "models/client/client_context.hpp"
#include "models/client/throttles.hpp"

namespace stampede {

/// Fails at once the requests that a throttle does not let in, and all of them while no client is up.
class Admission final : public RequestLayer {
 public:
  Admission(const ClientContext& context, const Throttles& throttles)
      : context_(context), throttles_(throttles) {}

  void send(Request& request) override {
    const double admitted = throttles_.admitted(context_.now(), request.workload);
    const bool is_admitted = admitted >= 1 || context_.draws.of(request, Draw::throttle).uniform() < admitted;
    if (is_admitted && context_.clients.count_up() > 0) return pass_down(request);
    context_.recorder.turn_away(request);
    pass_up(request, {.has_failed = true, .is_throttled = !is_admitted});
  }

  HitTerms hit_terms() const override {
    return throttles_.is_any_on(context_.now()) || context_.clients.count_up() == 0 ? HitTerms{} : kAlways;
  }

 private:
  ClientContext context_;
  const Throttles& throttles_;
};

}  // namespace stampede
