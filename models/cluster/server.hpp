#pragma once

#include "models/cluster/call.hpp"
#include "models/cluster/node.hpp"

namespace stampede {

/// The result of starting to serve a call.
struct Service {
  /// The call occupies one of the node's servers for this long.
  Duration length;
  /// This is `pending` if the server will give the network the answer later.
  Answer answer;
  /// The length is not known, and the server will tell the network when the service ends.
  bool is_open_ended = false;

  static Service open_ended() { return {Duration{}, Answer::pending, true}; }
};

/// The changes that a failover loses. The increments are those of write-behind, and count as writes too.
struct LostChanges {
  std::uint64_t writes = 0;
  std::uint64_t increments = 0;
};

/// The program that runs on every node of one tier.
class Server {
 public:
  virtual ~Server() = default;

  /// Does what the call asks, now that its turn has come.
  virtual Service serve(Node& node, Call& call) = 0;
  /// A call that `is_watched` is ending, served or not. The server may still change its answer.
  virtual void finish(Call& call) = 0;
  /// The replica is taking its primary's place. Returns what it never received.
  virtual LostChanges promote(const Node& replica) = 0;
};

}  // namespace stampede
