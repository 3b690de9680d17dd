#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "models/cluster/background_jobs.hpp"
#include "models/rebalance/pace.hpp"
#include "models/recording/recorder.hpp"
#include "workloads/key_sample.hpp"

namespace stampede {

/// Keys, or rows of the database, that go from one node to another.
struct Transfer {
  NodeId from;
  NodeId to;
  double rows;
  double mean_bytes;
};

/// Until this time no request is played and nothing is cached, so a migration is not carried out. It only
/// takes as long as its rate says.
struct Rehearsal {
  Time until{};
  /// Returns the share of all keys that the cache would hold at that time. Without it, the cache is empty.
  std::function<double(Time)> cached_share;
};

/// The parts of a run that a rebalancing strategy needs.
struct HandoverSetup {
  const Model& model;
  Scheduler& scheduler;
  Cluster& cluster;
  BackgroundJobs& jobs;
  Recorder& recorder;
  Tier tier;
  const Options& options;
  Pace& pace;
  const Rehearsal& rehearsal;
  const KeySample& key_sample;
  std::shared_ptr<const ShardMap> before;
  std::shared_ptr<const ShardMap> after;
  std::vector<Transfer> transfers;
};

}  // namespace stampede
