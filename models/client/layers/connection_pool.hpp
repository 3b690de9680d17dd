#pragma once

#include "base/probing_map.hpp"
#include "models/client/client_context.hpp"
#include "sim/semaphores.hpp"

namespace stampede {

/// The connections from each client to each database node. A query waits for one and holds it until
/// the node answers, even if that is after the client's timeout. A query that is abandoned while it
/// waits is never sent.
class ConnectionPool final : public CallLayer {
 public:
  ConnectionPool(const ClientContext& context, const std::uint32_t& connections)
      : context_(context),
        waiting_(context.recorder.client_load().waiting_for_connection),
        pools_(context.scheduler, connections, [this](CallId id) { on_turn(context_.calls[id]); }) {}

  void send(Call& call) override {
    if (call.kind != CallKind::query) return pass_down(call);
    const std::uint32_t pool = pool_of(call);
    if (pools_.is_free(pool) || !context_.has_queues()) {
      pools_.acquire(pool);
      return pass_down(call);
    }
    pools_.wait(pool, call.id);
    waiting_.add(context_.now(), 1);
  }

  void receive(Call& call, Answer answer) override {
    if (call.kind == CallKind::query) pools_.release(pool_of(call));
    pass_up(call, answer);
  }

  void on_settings_changed() override { pools_.wake_all(); }
  bool is_idle() const override { return pools_.is_idle(); }
  HitTerms hit_terms() const override { return kAlways; }

 private:
  std::uint32_t pool_of(const Call& call) {
    const std::uint64_t pair = std::uint64_t{context_.calls.request(call).client} << 16 | call.node;
    std::uint64_t& number = numbers_.claim(pair);
    if (number == 0) number = pools_.add() + 1;
    return static_cast<std::uint32_t>(number - 1);
  }

  void on_turn(Call& call) {
    waiting_.add(context_.now(), -1);
    if (call.is_awaited) return pass_down(call);
    receive(call, Answer::rejected);
    context_.calls.close(call);
  }

  ClientContext context_;
  Gauge& waiting_;
  Semaphores pools_;
  /// This holds each pool's index plus 1.
  ProbingMap numbers_;
};

}  // namespace stampede
