#include "models/cluster/cluster_state.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "sim/random.hpp"

namespace stampede {
namespace {

std::string stem_of(Tier tier) { return tier == Tier::cache ? "cache" : "db"; }

void check_node_count(std::size_t count) {
  if (count <= kMostNodes) return;
  throw InputError(fmt::format("more than the limit of {} nodes in one run, replicas included", kMostNodes));
}

std::shared_ptr<const ShardMap> build_shard_map(const Model& model, const KeySample& key_sample, Tier tier,
                                                NodeNamer& namer, std::vector<NodeState>& nodes) {
  const TierOptions& options = model.tier(tier);
  std::vector<Shard> shards;
  for (Member member : options.members) {
    namer.name(tier, member);
    if (member.zone.empty() && !options.zones.empty())
      member.zone = options.zones[shards.size() % options.zones.size()];
    shards.push_back({member, static_cast<NodeId>(nodes.size())});
    std::ranges::move(new_nodes(model, tier, member, nodes.size(), namer), std::back_inserter(nodes));
  }
  auto shard_map = std::make_shared<ShardMap>(options.partitioner, std::move(shards), model.copies(tier),
                                              nullptr, traffic_sample(model, key_sample, Time{}));
  // A node that is marked `down` must not count as live, or the others would look skewed.
  for (const Shard& shard : shard_map->shards()) {
    if (shard_map->has_ejected(shard.node)) nodes[shard.node].health = Health::refusing;
  }
  return shard_map;
}

/// Returns the zones of the tier and of its members other than this one, beginning with the next after it.
std::vector<std::string> zones_after(const std::string& own, const TierOptions& options) {
  std::vector<std::string> zones = options.zones;
  std::set<std::string_view> known(options.zones.begin(), options.zones.end());
  for (const Member& member : options.members) {
    if (!member.zone.empty() && known.insert(member.zone).second) zones.push_back(member.zone);
  }
  std::rotate(zones.begin(), std::ranges::find(zones, own), zones.end());
  std::erase(zones, own);
  return zones;
}

std::vector<NodeId> add_pool(const NodeState& like, std::uint32_t count, NodeNamer& namer,
                             std::vector<NodeState>& nodes) {
  check_node_count(nodes.size() + count);
  std::vector<NodeId> pool;
  while (pool.size() < count) {
    pool.push_back(static_cast<NodeId>(nodes.size()));
    nodes.push_back(like);
    nodes.back().name = namer.next(like.name);
  }
  return pool;
}

}  // namespace

NodeNamer::NodeNamer(const Model& model, const std::vector<NodeState>& nodes) : seed_(model.seed) {
  for (const NodeState& node : nodes) taken_.insert(node.name);
  for (const Tier tier : kTiers) {
    for (const Member& member : model.tier(tier).members) {
      taken_.insert(member.name);
      for (const Replica& replica : member.replicas.value_or(std::vector<Replica>()))
        taken_.insert(replica.name);
    }
  }
}

/// Seed 1 hashes the names as they are, so that its placement can be worked out from them alone.
void NodeNamer::name(Tier tier, Member& member) {
  if (!member.name.empty()) return;
  member.name = next(stem_of(tier));
  member.draw = seed_ == 1 ? 0 : Stream(seed_, "placement")[static_cast<std::uint64_t>(tier)]();
}

std::string NodeNamer::next(const std::string& stem) {
  for (std::size_t& count = counts_[stem];;) {
    std::string name = fmt::format("{}-{}", stem, ++count);
    if (taken_.insert(name).second) return name;
  }
}

std::vector<NodeState> new_nodes(const Model& model, Tier tier, const Member& member, std::size_t count,
                                 NodeNamer& namer) {
  const TierOptions& options = model.tier(tier);
  check_node_count(count + 1 + options.replicas_of(member));
  std::vector<NodeState> nodes{{.name = member.name,
                                .tier = tier,
                                .zone = member.zone,
                                .draw = member.draw,
                                .ejection = member.ejection}};
  if (options.replicas_of(member) == 0) return nodes;

  std::vector<std::string> zones = zones_after(member.zone, options);
  if (zones.empty()) zones = {member.zone};
  for (const Replica& replica : member.replicas.value_or(std::vector<Replica>(options.replicas))) {
    nodes.front().replicas.push_back(static_cast<NodeId>(count + nodes.size()));
    nodes.push_back({.name = replica.name.empty() ? namer.next(member.name + "-replica") : replica.name,
                     .tier = tier,
                     .role = Role::replica,
                     .zone = replica.zone.empty() ? zones[(nodes.size() - 1) % zones.size()] : replica.zone,
                     .primary = static_cast<NodeId>(count),
                     .may_take_over = replica.may_take_over});
  }
  return nodes;
}

ShardMap::TrafficSample traffic_sample(const Model& model, const KeySample& key_sample, Time time) {
  return [&model, &key_sample, time] {
    const std::vector<double> shares = key_sample.workload_shares(time, model.least_latency());
    std::vector<KeyTraffic> sample;
    for (const SampledKey& key : key_sample.keys())
      sample.push_back({key.text, key.share * shares[key.workload]});
    return sample;
  };
}

ClusterState initial_state(const Model& model, const KeySample& key_sample) {
  ClusterState cluster_state;
  NodeNamer namer(model, {});
  for (const Tier tier : kTiers) {
    if (!model.has(tier)) continue;
    cluster_state.shard_maps[tier] = blaming(model.tier(tier).origin, [&] {
      return build_shard_map(model, key_sample, tier, namer, cluster_state.nodes);
    });
  }
  if (model.cache && model.cache->gutter) {
    cluster_state.gutter = add_pool({.name = "gutter", .role = Role::gutter}, model.cache->gutter->nodes,
                                    namer, cluster_state.nodes);
  }
  for (const HotKeyOptions& hot : model.hot_keys) {
    const Tier tier = hot.remedy.effect == Effect::own_cache_nodes ? Tier::cache : Tier::database;
    const NodeState like{
        .name = stem_of(tier) + "-hot", .tier = tier, .role = Role::isolated, .is_listed = false};
    cluster_state.isolated.push_back(add_pool(like, hot.remedy.own_nodes, namer, cluster_state.nodes));
    cluster_state.named_hot_keys.emplace_back(hot.keys.begin(), hot.keys.end());
  }
  return cluster_state;
}

}  // namespace stampede
