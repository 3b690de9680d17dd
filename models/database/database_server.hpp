#pragma once

#include <map>
#include <span>
#include <vector>

#include "models/cluster/background_jobs.hpp"
#include "models/cluster/replication_log.hpp"
#include "models/database/shared_execution.hpp"
#include "models/database/stock.hpp"
#include "models/recording/recorder.hpp"

namespace stampede {

/// Serves the queries that reach the front of a database node's queue. A read sees its row as it is when its
/// service begins, and a write commits when its service ends.
class DatabaseServer final : public Server {
 public:
  /// `model` has the settings that are in force, and `initial` those of the scenario.
  DatabaseServer(const Model& model, const DatabaseOptions& initial, Scheduler& scheduler, Cluster& cluster,
                 Calls& calls, Network& network, BackgroundJobs& jobs, Recorder& recorder);

  Service serve(Node& node, Call& call) override;
  void finish(Call& call) override;
  LostChanges promote(const Node& replica) override;

  /// Returns the stock of each workload.
  std::span<Stock> stocks() { return stocks_; }

 private:
  const Delay& service_of(const Request& request, const Call& call) const;
  Service serve_alone(Node& node, Call& call, Duration service);
  Time lock(Node& node, Key row, Duration service, Time killed_at);
  void on_shared_end(CallId id, Time connected, Time began, bool is_killed);
  Answer conclude(const Node& node, Call& call, Time began, Time ended, Duration held, bool is_killed);
  Time version_read(const Node& node, const Request& request, const Call& call, Time began) const;
  bool reserve(const Request& request, const Call& call);
  void replicate(const Request& request, const Call& call);

  const Model& model_;
  const DatabaseOptions& options_;
  const Scheduler& scheduler_;
  Cluster& cluster_;
  Calls& calls_;
  Network& network_;
  BackgroundJobs& jobs_;
  Recorder& recorder_;
  Draws draws_;
  SharedExecution shared_;
  std::vector<Stock> stocks_;
  /// This records how long each watched query held its connection.
  Column<Duration> held_;
  KeyMap<Time> locked_until_;
  std::size_t sweep_at_ = 0;
  /// These logs hold the writes that each primary's replicas lack. They are kept only under `failover`.
  std::map<NodeId, ReplicationLog> logs_;
  /// This holds the version that each row has gone back to in a failover, until the row is next written.
  KeyMap<Time> rolled_back_;
};

}  // namespace stampede
