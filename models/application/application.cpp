#include "models/application/application.hpp"

#include <algorithm>
#include <utility>

#include "models/client/layers/admission.hpp"
#include "models/client/layers/attempt_timeout.hpp"
#include "models/client/layers/cache_timeout.hpp"
#include "models/client/layers/circuit_breaker.hpp"
#include "models/client/layers/closed_loops.hpp"
#include "models/client/layers/coalescing.hpp"
#include "models/client/layers/connection_pool.hpp"
#include "models/client/layers/copy_renewal.hpp"
#include "models/client/layers/delete_on_error.hpp"
#include "models/client/layers/ejection.hpp"
#include "models/client/layers/fan_out.hpp"
#include "models/client/layers/hedging.hpp"
#include "models/client/layers/lease_release.hpp"
#include "models/client/layers/local_cache.hpp"
#include "models/client/layers/next_copy.hpp"
#include "models/client/layers/own_work.hpp"
#include "models/client/layers/query_counter.hpp"
#include "models/client/layers/retry.hpp"
#include "models/client/layers/scatter.hpp"
#include "models/client/layers/staleness.hpp"
#include "models/client/layers/users.hpp"
#include "models/client/layers/value_sizes.hpp"
#include "models/client/layers/workers.hpp"
#include "models/client/layers/write_behind.hpp"
#include "models/cluster/warm_up.hpp"

namespace stampede {

Application::Application(const Model& model, Backend& backend, Traffic& traffic, HotKeys& hot_keys,
                         const Throttles& throttles, std::function<void()> on_user_request)
    : model_(model),
      versions_(backend.cluster.versions()),
      context_{backend.scheduler,        backend.requests,  backend.calls,
               backend.recorder,         Draws(model.seed), queues_from(model),
               backend.cluster.clients()},
      ejected_(model.clients.ejection, backend.cluster),
      view_(backend.scheduler, backend.cluster, ejected_),
      router_(model, view_, hot_keys),
      local_caches_(model.clients, hot_keys),
      cache_aside_(model, context_, router_, hot_keys, backend.cache_server.leases(), write_log_),
      counter_(context_, model),
      on_user_request_(std::move(on_user_request)),
      layers_{&backend.network},
      top_call_layer_(&backend.network),
      top_request_layer_(&cache_aside_) {
  stack_call_layers(backend);
  push(static_cast<CallLayer&>(cache_aside_));
  stack_key_layers(backend, traffic, hot_keys);
  stack_user_layers(traffic, hot_keys, throttles);
  push(counter_);
}

// Each of the next three functions adds layers from the bottom up. A layer is there if the model uses it
// at any time.

/// Stacks the layers between the network and cache-aside.
void Application::stack_call_layers(Backend& backend) {
  const ClientOptions& clients = model_.clients;
  const CacheOptions cache = model_.cache.value_or(CacheOptions{});
  const auto scatters = [](const WorkloadOptions& w) { return w.database.scatter; };

  if (model_.ever([](const Model& m) { return m.clients.cache_timeout < kNever; }))
    add<CacheTimeout>(context_, clients.cache_timeout);
  add<QueryCounter>(context_);
  if (model_.ever([](const Model& m) { return m.clients.connections < kNoLimit; }))
    add<ConnectionPool>(context_, clients.connections);
  if (clients.breaker) add<CircuitBreaker>(context_, *clients.breaker);
  if (clients.ejection) {
    auto& ejection = add<Ejection>(context_, *clients.ejection, clients.cache_timeout, ejected_);
    const ShardMap& shard_map = *backend.cluster.routing(Tier::cache).latest();
    for (const NodeId node : nodes_to_eject(clients, backend.cluster.nodes(), shard_map)) {
      if (backend.cluster[node].down_since < Time{}) ejection.eject_from_start(node, clients.count);
    }
  }
  if (model_.ever([](const Model& m) { return m.clients.hedge_after < kNever; })) {
    add<Hedging>(context_, clients.hedge_after,
                 [this](const Call& call) { return router_.next_copy(context_.calls.request(call), call); });
  }
  if (cache.has_copies() || cache.gutter || cache.replicas_serve_reads || clients.cache_tries > 1U)
    add<NextCopy>(backend.calls, router_, clients.miss_failover);
  if (cache.has_copies() && cache.capacity) add<CopyRenewal>(context_, router_, backend.cluster);
  if (model_.ever([&](const Model& m) { return std::ranges::any_of(m.workloads, scatters); })) {
    add<Scatter>(context_, model_.workloads,
                 [this](const Request& request) { return router_.all_database_nodes(request); });
  }
  if (model_.ever([](const Model& m) { return m.clients.deletes_on_error; }))
    add<DeleteOnError>(backend.calls, router_, clients.deletes_on_error);
  if (model_.ever([](const Model& m) { return m.clients.coalesce; }))
    add<Coalescing>(context_, clients.coalesce);
  if (!local_caches_.banks().empty()) add<LocalInvalidation>(backend.calls, local_caches_, clients);
}

/// Stacks the layers above cache-aside that see one key at a time.
void Application::stack_key_layers(Backend& backend, Traffic& traffic, HotKeys& hot_keys) {
  const ClientOptions& clients = model_.clients;
  const auto writes_behind = [](const HotKeyOptions& hot) { return hot.remedy.flush_every.has_value(); };

  if (model_.ever([](const Model& m) {
        return m.cache && (m.cache->leases || m.cache->lifetime.grace > Duration{});
      }))
    add<LeaseRelease>(backend.cache_server.leases());
  if (std::ranges::any_of(model_.hot_keys, writes_behind)) {
    write_behind_ = &add<WriteBehind>(context_, backend.cluster, router_, hot_keys, backend.network,
                                      backend.jobs, backend.database_server.stocks());
  }
  if (!local_caches_.banks().empty()) add<LocalCache>(context_, local_caches_);
  if (model_.ever([](const Model& m) { return m.clients.timeout < kNever; }))
    add<AttemptTimeout>(context_, clients.timeout);
  if (model_.ever([](const Model& m) { return m.clients.retry.attempts > 1; }))
    add<Retry>(context_, clients.retry);
  if (model_.minds_sizes()) add<ValueSizes>(model_, backend.requests, traffic);
  if (model_.has_writes()) add<Staleness>(context_, write_log_);
}

/// Stacks the layers that see a user's whole request.
void Application::stack_user_layers(Traffic& traffic, HotKeys& hot_keys, const Throttles& throttles) {
  const ClientOptions& clients = model_.clients;
  const auto any_workload = [&](auto holds) { return std::ranges::any_of(model_.workloads, holds); };

  if (!hot_keys.empty() || model_.has_event(Action::rekey) ||
      any_workload([](const WorkloadOptions& w) { return w.keys_per_read > 1; }))
    add<FanOut>(context_, model_, traffic, hot_keys, versions_);
  if (model_.ever([](const Model& m) { return m.clients.work.mean() > Duration{}; }))
    add<OwnWork>(context_, clients.work);
  if (model_.ever([](const Model& m) { return m.clients.workers < kNoLimit; }))
    add<Workers>(context_, clients);
  if (throttles.is_any_on(Time{}) || model_.has_event(Action::throttle) || model_.changes_clients())
    add<Admission>(context_, throttles);
  if (model_.ever([](const Model& m) { return !m.users.are_patient(); }))
    users_ = &add<Users>(context_, model_.users);
  if (any_workload([](const WorkloadOptions& w) { return w.closed.has_value(); })) {
    add<ClosedLoops>(context_, model_,
                     [this, &traffic](WorkloadId workload, std::uint64_t serial) -> Request& {
                       on_user_request_();
                       return counter_.admit(traffic.generator(workload)->request(serial, context_.now()));
                     });
  }
}

template <class NewLayer, class... Arguments>
NewLayer& Application::add(Arguments&&... arguments) {
  auto owned = std::make_unique<NewLayer>(std::forward<Arguments>(arguments)...);
  NewLayer& layer = *owned;
  owned_.push_back(std::move(owned));
  push(layer);
  return layer;
}

void Application::push(CallLayer& layer) {
  layer.stack_on(*std::exchange(top_call_layer_, &layer));
  layers_.push_back(&layer);
}

void Application::push(RequestLayer& layer) {
  layer.stack_on(*std::exchange(top_request_layer_, &layer));
  layers_.push_back(&layer);
}

/// A trace's command that only renews a TTL is not a request. It costs a cache node's time and nothing else.
[[gnu::noinline]] void Application::touch(const Arrival& arrival) {
  Request& request = counter_.make(arrival);
  request.key = versions_.current(request.key, request.workload);
  context_.requests.value(request).renews_ttl = arrival.ttl > Duration{};
  cache_aside_.touch(request);
  context_.requests.release(request);
}

void Application::count_losses() {
  if (write_behind_ != nullptr) write_behind_->count_losses();
}

bool Application::is_idle() const {
  return context_.requests.size() == 0 && std::ranges::all_of(layers_, &LayerBase::is_idle);
}

std::size_t Application::in_flight() const {
  return context_.requests.size() - (users_ != nullptr ? users_->requests_under_way() : 0);
}

void Application::on_settings_changed() {
  local_caches_.free(context_.clients.stopped());
  for (LayerBase* layer : layers_) layer->on_settings_changed();
}

void Application::keep_names(KeyNames& names) const {
  context_.requests.for_each([&](const Request& request) { names.keep(request.key); });
  if (write_behind_ != nullptr) write_behind_->keep_names(names);
}

}  // namespace stampede
