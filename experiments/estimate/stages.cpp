#include "experiments/estimate/stages.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "models/events/census_owners.hpp"
#include "models/rehearsal.hpp"

namespace stampede {
namespace {

/// The times at which the cluster may change, each with the names of the cache nodes that are emptied then.
using Moments = std::map<Time, std::set<std::string>>;

void add_moments(const EventOptions& event, const EventRecord& record, Moments& moments) {
  const bool is_outage = event.action == Action::crash || event.action == Action::restart;
  const bool empties =
      event.tier == Tier::cache &&
      (event.action == Action::flush || event.action == Action::join || (is_outage && !event.keep_data));
  moments[record.start];
  for (std::size_t i = 0; i < record.nodes.size(); ++i) {
    const auto step = static_cast<std::int64_t>(i / event.batch.value_or(record.nodes.size()));
    const Time time = record.start + step * event.every;
    for (const Duration later : {Duration{}, event.eject_after, event.duration}) moments[time + later];
    if (empties) moments[time].insert(record.nodes[i]);
  }
}

/// Follows the keys of the census through the arrangements of one tier.
class TierShares {
 public:
  explicit TierShares(const Experiment& experiment)
      : census_(experiment.census()), workload_keys_(experiment.model().workloads.size()) {
    for (const SampledKey& key : census_.keys()) workload_keys_[key.workload] += key.keys;
  }

  /// Returns the keys that have moved since the last arrangement.
  std::vector<KeyMove> follow(const std::shared_ptr<const Arrangement>& next) {
    if (next == arrangement_) return {};
    std::vector<NodeId> owners =
        arrangement_ ? census_owners(census_, *next, *arrangement_, owners_) : census_owners(census_, *next);
    std::vector<KeyMove> moves;
    for (std::uint32_t key = 0; key < owners.size(); ++key) {
      if (!arrangement_ || owners[key] != owners_[key]) moves.push_back({key, owners[key]});
    }
    arrangement_ = next;
    owners_ = std::move(owners);
    sum_shares();
    return moves;
  }

  void add_to(Stage& stage) const {
    for (const Seat& seat : arrangement_->seats()) {
      if (!seat.member.down) stage.members.push_back(seat.node);
      stage.shares[seat.node] = shares_[seat.node];
    }
  }

 private:
  void sum_shares() {
    const NodeId last = std::ranges::max_element(arrangement_->seats(), {}, &Seat::node)->node;
    shares_.assign(last + 1, std::vector<NodeShare>(workload_keys_.size()));
    for (std::size_t i = 0; const SampledKey& key : census_.keys()) {
      NodeShare& share = shares_[owners_[i++]][key.workload];
      share = {share.keys + key.keys / workload_keys_[key.workload], share.traffic + key.share};
    }
  }

  const Census& census_;
  std::vector<double> workload_keys_;
  std::shared_ptr<const Arrangement> arrangement_;
  std::vector<NodeId> owners_;
  std::vector<std::vector<NodeShare>> shares_;
};

/// Makes the stages of one experiment, each from the one before.
class StageMaker {
 public:
  explicit StageMaker(const Experiment& experiment)
      : model_(experiment.model()), cache_(experiment), database_(experiment) {}

  Stage next(double start, const Standing& standing, const std::set<std::string>& emptied) {
    Stage stage{.start = start, .nodes = standing.nodes};
    stage.shares.assign(stage.nodes.size(), std::vector<NodeShare>(model_.workloads.size()));
    if (model_.cache) {
      stage.moves = cache_.follow(standing.arrangements[Tier::cache]);
      cache_.add_to(stage);
    }
    database_.follow(standing.arrangements[Tier::database]);
    database_.add_to(stage);
    for (std::size_t id = 0; id < stage.nodes.size(); ++id) {
      const NodeState& node = stage.nodes[id];
      if (node.tier == Tier::cache && emptied.contains(node.name))
        stage.wiped.push_back(static_cast<NodeId>(id));
    }
    return stage;
  }

 private:
  const Model& model_;
  TierShares cache_;
  TierShares database_;
};

}  // namespace

std::vector<Stage> stages_of(const Experiment& experiment, const std::vector<EventRecord>& events, Time end) {
  Moments moments;
  for (const EventRecord& record : events) {
    if (const EventOptions* event = options_of(experiment.model(), record))
      add_moments(*event, record, moments);
  }
  std::vector<Time> times;
  for (const auto& [time, emptied] : moments) {
    if (time < end) times.push_back(time);
  }
  StageMaker maker(experiment);
  std::vector<Stage> stages{maker.next(-kEternity, experiment.standing(), {})};
  rehearse_through(experiment.model(), experiment.census(), experiment.standing(), times,
                   [&](Time time, const Standing& standing) {
                     stages.push_back(maker.next(to_seconds(time), standing, moments[time]));
                   });
  return stages;
}

std::size_t stage_at(const std::vector<Stage>& stages, double time) {
  return std::ranges::upper_bound(stages, time, {}, &Stage::start) - stages.begin() - 1;
}

const EventOptions* options_of(const Model& model, const EventRecord& record) {
  const auto found = std::ranges::find_if(model.events, [&](const EventOptions& event) {
    return event.name == record.name && name_of(event.action) == record.action;
  });
  return found == model.events.end() ? nullptr : &*found;
}

}  // namespace stampede
