#pragma once

#include "models/client/router.hpp"
#include "models/cluster/layer.hpp"

namespace stampede {

/// Sends a call that got no answer on to the key's next node, and a lookup after the last one to the gutter.
/// Under `miss_failover`, a miss goes on to the next copy too.
class NextCopy final : public CallLayer {
 public:
  NextCopy(Calls& calls, Router& router, bool follows_misses = false)
      : calls_(calls), router_(router), follows_misses_(follows_misses) {}

  void receive(Call& call, Answer answer) override {
    const bool is_lookup = call.kind == CallKind::lookup;
    const bool is_write = call.kind == CallKind::update || call.kind == CallKind::remove;
    const bool has_failed = (is_lookup || is_write) && is_no_answer(answer);
    const bool has_missed = follows_misses_ && is_lookup && answer == Answer::miss;
    if ((!has_failed && !has_missed) || call.uses_gutter) return pass_up(call, answer);

    const Request& request = calls_.request(call);
    const auto copy = has_failed ? router_.next_try(request, call) : router_.next_copy(request, call);
    std::optional<NodeId> node = copy ? std::optional(copy->node) : std::nullopt;
    if (!node && has_failed && is_lookup) node = router_.use_gutter(request.key);
    if (!node) return pass_up(call, answer);

    Call& next = calls_.follow_up(call, call.kind, *node);
    next.is_repeat = true;
    if (copy) next.rank = copy->rank;
    next.uses_gutter = !copy;
    pass_down(next);
  }

  HitTerms hit_terms() const override { return kAlways; }

 private:
  Calls& calls_;
  Router& router_;
  bool follows_misses_;
};

}  // namespace stampede
