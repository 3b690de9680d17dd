#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "models/backend/backend.hpp"
#include "models/client/cache_aside.hpp"
#include "models/client/layers/request_counter.hpp"
#include "models/client/local_caches.hpp"
#include "models/client/throttles.hpp"

namespace stampede {

class Users;
class WriteBehind;

/// The users and the clients of a run: a stack of the layers that its model uses, and no others.
class Application {
 public:
  /// `on_user_request` is told of each request that a closed loop makes.
  Application(const Model& model, Backend& backend, Traffic& traffic, HotKeys& hot_keys,
              const Throttles& throttles, std::function<void()> on_user_request);

  void arrive(const Arrival& arrival) {
    arrival.operation == Operation::touch ? touch(arrival) : counter_.arrive(arrival);
  }
  std::uint32_t client_of(const Arrival& arrival) const { return counter_.client_of(arrival); }
  /// Counts the increments that write-behind has lost since its last sum.
  void count_losses();
  /// Returns whether every request, call, worker and connection has been released.
  bool is_idle() const;
  /// Returns how many requests are in the system. A user's request and its one attempt count as one.
  std::size_t in_flight() const;
  void on_settings_changed();
  void keep_names(KeyNames& names) const;

  /// Returns every layer, from the lowest up.
  const std::vector<LayerBase*>& layers() const { return layers_; }
  Router& router() { return router_; }
  LocalCaches& local_caches() { return local_caches_; }

 private:
  void stack_call_layers(Backend& backend);
  void stack_key_layers(Backend& backend, Traffic& traffic, HotKeys& hot_keys);
  void stack_user_layers(Traffic& traffic, HotKeys& hot_keys, const Throttles& throttles);
  template <class NewLayer, class... Arguments>
  NewLayer& add(Arguments&&... arguments);
  void push(CallLayer& layer);
  void push(RequestLayer& layer);
  void touch(const Arrival& arrival);

  const Model& model_;
  const KeyVersions& versions_;
  ClientContext context_;
  EjectedNodes ejected_;
  ClientView view_;
  Router router_;
  WriteLog write_log_;
  LocalCaches local_caches_;
  CacheAside cache_aside_;
  RequestCounter counter_;
  std::function<void()> on_user_request_;
  const Users* users_ = nullptr;
  WriteBehind* write_behind_ = nullptr;

  std::vector<std::unique_ptr<LayerBase>> owned_;
  std::vector<LayerBase*> layers_;
  CallLayer* top_call_layer_;
  RequestLayer* top_request_layer_;
};

}  // namespace stampede
