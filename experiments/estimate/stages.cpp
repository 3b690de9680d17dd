#include "experiments/estimate/stages.hpp"

#include <algorithm>
#include <map>
#include <set>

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

void share_out(const Experiment& experiment, Tier tier, const Arrangement& arrangement, Stage& stage) {
  for (const Seat& seat : arrangement.seats()) {
    if (!seat.member.down) stage.members.push_back(seat.node);
  }
  const std::vector<SampledKey>& census = experiment.census().keys();
  std::vector<double> keys(experiment.model().workloads.size());
  for (const SampledKey& key : census) keys[key.workload] += key.keys;
  for (const SampledKey& key : census) {
    const NodeId owner = arrangement.owner(key.text);
    if (tier == Tier::cache) stage.owners.push_back(owner);
    NodeShare& share = stage.shares[owner][key.workload];
    share = {share.keys + key.keys / keys[key.workload], share.traffic + key.share};
  }
}

Stage stage_of(const Experiment& experiment, double start, const Standing& standing) {
  Stage stage{.start = start, .nodes = standing.nodes};
  stage.shares.assign(stage.nodes.size(), std::vector<NodeShare>(experiment.model().workloads.size()));
  for (const Tier tier : kTiers) {
    if (experiment.model().has(tier)) share_out(experiment, tier, *standing.arrangements[tier], stage);
  }
  return stage;
}

}  // namespace

std::vector<Stage> stages_of(const Experiment& experiment, const std::vector<EventRecord>& events, Time end) {
  Moments moments;
  for (const EventRecord& record : events) {
    if (const EventOptions* event = options_of(experiment.model(), record))
      add_moments(*event, record, moments);
  }
  std::vector<Stage> stages{stage_of(experiment, -kEternity, experiment.standing())};
  for (const auto& [time, emptied] : moments) {
    if (time >= end) break;
    Stage& stage = stages.emplace_back(stage_of(experiment, to_seconds(time), experiment.standing_at(time)));
    for (std::size_t id = 0; id < stage.nodes.size(); ++id) {
      const NodeState& node = stage.nodes[id];
      if (node.tier == Tier::cache && emptied.contains(node.name))
        stage.wiped.push_back(static_cast<NodeId>(id));
    }
  }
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
