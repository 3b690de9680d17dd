#pragma once

#include "models/cluster/world.hpp"

namespace stampede {

/// What a database node does with a query whose turn has come. A read sees its row as it is when its
/// service begins, and a write commits when its service ends.
class DatabaseServer {
 public:
  explicit DatabaseServer(World& world) : world_(world), options_(world.model.database) {}

  /// How long the query holds its connection, if alone it would take `service`.
  Duration serve(Node& node, const Request& request, Duration service);

 private:
  Time lock(Node& node, Key row, Duration service);

  World& world_;
  const DatabaseOptions& options_;
  KeyMap<Time> locked_until_;
  std::size_t sweep_at_ = 0;
};

}  // namespace stampede
