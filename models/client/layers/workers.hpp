#pragma once

#include "models/client/client_context.hpp"
#include "sim/semaphores.hpp"

namespace stampede {

/// Each client's pool of workers. A request holds one until its outcome, waits its turn if none is free, and
/// is rejected if the client's queue is full.
class Workers final : public RequestLayer {
 public:
  Workers(const ClientContext& context, const ClientOptions& options)
      : context_(context),
        options_(options),
        load_(context.recorder.client_load()),
        pools_(context.scheduler, options.workers, [this](RequestId id) {
          load_.waiting_for_worker.add(context_.now(), -1);
          begin(context_.requests[id]);
        }) {
    for (std::uint32_t client = 0; client < context.clients.most_ids(); ++client) pools_.add();
    count_workers();
  }

  void send(Request& request) override {
    if (pools_.is_free(request.client) || !context_.has_queues()) {
      pools_.acquire(request.client);
      return begin(request);
    }
    if (pools_.waiting(request.client) >= options_.queue_limit) {
      ++context_.counts(request)[Count::rejections];
      context_.recorder.turn_away(request);
      return pass_up(request, {.has_failed = true});
    }
    pools_.wait(request.client, request.id);
    load_.waiting_for_worker.add(context_.now(), 1);
    load_.note_worker_queue();
  }

  void receive(Request& request, const Outcome& outcome) override {
    load_.busy_workers.add(context_.now(), -1);
    pools_.release(request.client);
    pass_up(request, outcome);
  }

  void on_settings_changed() override {
    count_workers();
    pools_.wake_all();
  }
  bool is_idle() const override { return pools_.is_idle(); }

  HitTerms hit_terms() const override { return kIfAsked; }
  bool allows(EarlyHit& hit) override { return pools_.is_free(hit.client); }
  void note(const EarlyHit& hit) override {
    pools_.acquire_until(hit.client, hit.arrival.at + hit.latency);
    load_.busy_workers.add_for(hit.latency);
  }

 private:
  void count_workers() {
    load_.workers.add(context_.now(),
                      std::int64_t{options_.workers} * options_.count - load_.workers.level());
  }

  void begin(Request& request) {
    load_.busy_workers.add(context_.now(), 1);
    pass_down(request);
  }

  ClientContext context_;
  const ClientOptions& options_;
  ClientLoad& load_;
  Semaphores pools_;
};

}  // namespace stampede
