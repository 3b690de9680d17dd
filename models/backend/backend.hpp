#pragma once

#include "models/cache/cache_server.hpp"
#include "models/database/database_server.hpp"

namespace stampede {

/// Holds everything in a run that lies behind the clients: the clock, the nodes, their servers and the
/// network. Only code that assembles a run takes the whole of it. Every other part is given what it needs.
struct Backend {
  Backend(const Model& initial, const ClusterState& start, bool records_nodes, Time horizon);

  /// This is the model with the settings that are in force. Parts refer to this one, so that a `set`
  /// event reaches them.
  Model model;
  Scheduler scheduler;
  Cluster cluster;
  Recorder recorder;
  Requests requests;
  Calls calls;
  Network network;
  BackgroundJobs jobs;
  CacheServer cache_server;
  DatabaseServer database_server;
};

}  // namespace stampede
