#pragma once

#include "models/cluster/world.hpp"

namespace stampede {

/// What a cache node does with a request whose turn has come.
class CacheServer {
 public:
  explicit CacheServer(World& world) : world_(world), options_(world.cache) {}

  /// `Answer::pending` means that the request now waits for another's lease.
  Answer serve(Node& node, Request& request, Stage stage);

 private:
  Answer look_up(Store& store, Request& request);
  Answer hand_over(Store& store, Slot slot, Request& request);
  bool is_due(const Store& store, Slot slot, const Request& request) const;
  Answer refresh(Store& store, Slot slot, Request& request);
  void keep(Node& node, Request& request);

  World& world_;
  const CacheOptions& options_;
};

}  // namespace stampede
