#include "models/recording/database_capacity.hpp"

#include <utility>

namespace stampede {

DatabaseCapacity::QueryCost DatabaseCapacity::take_cost(const Model& model) {
  // Where no query was sent, the mixes of the workloads that begin first decide.
  const bool is_idle = std::ranges::all_of(sent_, [](Queries sent) { return sent.reads + sent.writes <= 0; });
  const Time first = std::ranges::min_element(model.workloads, {}, &WorkloadOptions::from)->from;
  QueryCost sum;
  double queries = 0;
  for (WorkloadId id = 0; id < count_of(model.workloads); ++id) {
    const Queries sent = std::exchange(sent_[id], {});
    const double read_share = 1 - model.workloads[id].write_share();
    const double prior = is_idle && model.workloads[id].from == first ? 1 : 0;
    const double reads = sent.reads + prior * read_share;
    const double writes = sent.writes + prior * model.workloads[id].write_share();
    const Duration write = model.write_service(id).mean();
    sum.read += reads * to_seconds(model.read_service(id).mean());
    sum.write += writes * to_seconds(write);
    sum.apply += writes * to_seconds(load_tested_.replica_apply ? load_tested_.replica_apply->mean() : write);
    queries += reads + writes;
  }
  const double whole = queries * load_tested_.most_work(model.database.station.concurrency);
  return {sum.read / whole, sum.write / whole, sum.apply / whole};
}

/// Replicas that serve reads take them all, and each of them applies every write too.
double DatabaseCapacity::of_shard(const NodeState& primary, Readers readers, QueryCost cost) {
  const bool is_up = primary.health == Health::up;
  if (readers.count == 0) return is_up ? 1 / (primary.slowdown * (cost.read + cost.write)) : 0;
  return 1 / std::max(is_up ? primary.slowdown * cost.write : 0,
                      readers.slowdown * (cost.read / readers.count + cost.apply));
}

}  // namespace stampede
