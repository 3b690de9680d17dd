#include "results/text/balance.hpp"

#include <boost/range/adaptor/reversed.hpp>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/wording.hpp"
#include "results/judgement/measures.hpp"
#include "results/summary/saturation.hpp"

namespace stampede {
namespace {

constexpr double kBalancedSkew = 1.2;
/// How a tier shares out its load does no harm while no node is ever this busy.
constexpr double kBusyNode = 0.5;

/// Returns the nodes of the tier that had this role at the end, and that were live at some time
/// after the warm-up.
std::vector<NodeId> nodes_in_role(const RunResult& result, Tier tier, Role role) {
  std::vector<NodeId> nodes;
  for (std::size_t id = 0; id < result.run.node_totals.size(); ++id) {
    const NodeState& node = result.node(static_cast<NodeId>(id));
    if (node.tier == tier && node.role == role && result.run.node_totals[id].fair_share > 0)
      nodes.push_back(static_cast<NodeId>(id));
  }
  return nodes;
}

/// Returns the skew of the node's shard among the shards. Each shard's load includes that of its replicas.
double shard_skew(const RunResult& result, Tier tier, NodeId node) {
  NodeTotal own;
  NodeTotal all;
  for (const NodeId member : nodes_in_role(result, tier, Role::member)) {
    std::vector<NodeId> shard = result.node(member).replicas;
    shard.push_back(member);
    const auto add_to = [&](NodeTotal& sum) {
      for (const NodeId id : shard) {
        sum.offered += result.run.node_totals[id].offered;
        sum.fair_share += result.run.node_totals[id].fair_share;
      }
    };
    add_to(all);
    if (std::ranges::count(shard, node) > 0) add_to(own);
  }
  return own.skew() / all.skew();
}

/// A replica applies every write without being sent it by a client, so only its utilization shows its load.
std::string compare_roles(const RunResult& result, Tier tier) {
  const std::vector<NodeId> replicas = nodes_in_role(result, tier, Role::replica);
  const std::vector<NodeId> primaries = nodes_in_role(result, tier, Role::member);
  if (replicas.empty() || primaries.empty() || result.run.nodes.empty()) return "";
  const auto utilization = [&](NodeId node) { return mean_utilization(result.run, node); };
  const NodeId replica = std::ranges::max(replicas, {}, utilization);
  const NodeId primary = std::ranges::max(primaries, {}, utilization);
  const bool is_replica_busier = utilization(replica) > utilization(primary);
  const auto [busier, other] = is_replica_busier ? std::pair(replica, primary) : std::pair(primary, replica);
  return fmt::format(
      "The busiest {} node is the {} {}, which is {} busy on average, against {} for the {} {}.",
      name_of(tier), is_replica_busier ? "replica" : "primary", printable(result.node(busier).name),
      percent(utilization(busier)), percent(utilization(other)), is_replica_busier ? "primary" : "replica",
      printable(result.node(other).name));
}

/// Names the few keys that account for half of the node's load beyond its fair share, if such keys exist.
std::optional<std::string> blame_hot_keys(const RunResult& result, NodeId node) {
  const NodeTotal& total = result.run.node_totals[node];
  const NodeKeys& keys = result.run.node_keys[node];
  double share = 0;
  for (std::size_t count = 1; count <= keys.frequent.size(); ++count) {
    share += keys.frequent[count - 1].requests / static_cast<double>(keys.sampled);
    if (share * total.offered < (total.offered - total.fair_share) / 2) continue;
    const std::string name = in_quotes(keys.frequent.front().key);
    return fmt::format("That skew comes from {}, which more nodes will not fix: {} {} of that node's load{}.",
                       count == 1 ? "a hot key" : fmt::format("{} hot keys", count),
                       name + (count == 1 ? " is" : " and the others are"), percent(share),
                       keys.is_exact ? ""
                                     : fmt::format(", in a sample of {} requests",
                                                   grouped(static_cast<double>(keys.sampled))));
  }
  return std::nullopt;
}

/// Returns the node's share of the keys when it last had any, and how many nodes shared them then.
std::optional<std::pair<double, double>> keys_owned(const Recording& run, NodeId node) {
  for (const Ownership& state : boost::adaptors::reverse(run.ownership)) {
    const auto share = std::ranges::find(state.shares, node, &Ownership::Share::node);
    if (share != state.shares.end() && share->keys > 0)
      return std::pair(share->keys, static_cast<double>(state.shares.size()));
  }
  return std::nullopt;
}

bool uses_hash_tags(const Recording& run, const Policy<PartitionerKind>& policy) {
  if (!policy.options.has("hash_tag") && !policy.kind->takes_slots) return false;
  const std::string opening =
      policy.options.has("hash_tag") ? policy.options.text("hash_tag").substr(0, 1) : "{";
  return std::ranges::any_of(
      run.hot_keys, [&](const HotKeyRecord& hot) { return hot.key.find(opening) != std::string::npos; });
}

std::string remedy_for_uneven_keys(const Policy<PartitionerKind>& policy) {
  if (policy.options.has("vnodes")) return "This is an uneven ring, which more vnodes will fix.";
  if (policy.kind->takes_slots) return "Giving some of its `slots` to other nodes will fix that.";
  return fmt::format("That is how the {} partitioner places these keys on these nodes.", policy.kind->name);
}

std::string blame_placement(const RunResult& result, Tier tier, NodeId node) {
  const ShardMap& shard_map = *result.run.final_state.shard_maps[tier];
  const Policy<PartitionerKind>& policy = shard_map.policy();
  const auto weight = [](const Shard& shard) { return shard.member.weight; };
  if (std::ranges::adjacent_find(shard_map.shards(), std::not_equal_to<>(), weight) !=
      shard_map.shards().end())
    return "No single key explains it: the nodes' weights differ.";
  if (uses_hash_tags(result.run, policy)) {
    return "No single key explains it: busy keys have a hash tag, and keys with the same tag are on the same "
           "node. The `isolate` remedy gives them their own nodes.";
  }
  if (policy.kind->takes_first_keys)
    return "No single key explains it: one range is busier than the rest. A join splits it.";
  const auto owned = keys_owned(result.run, node);
  if (!owned) return "No single key explains it.";
  const auto [share, nodes] = *owned;
  if (share * nodes - 1 < (result.run.node_totals[node].skew() - 1) / 2)
    return fmt::format("No single key explains it, and neither does the node's {} share of the keys.",
                       percent(share));
  return fmt::format("No single key explains it: it owns {} of the keys. {}", percent(share),
                     remedy_for_uneven_keys(policy));
}

std::string cause_of(const RunResult& result, Tier tier, NodeId node) {
  const bool is_isolated = result.node(node).role == Role::isolated;
  if (!is_isolated && shard_skew(result, tier, node) <= kBalancedSkew)
    return "The shards are even, and the difference comes from the nodes' roles.";
  if (auto hot_keys = blame_hot_keys(result, node)) return *hot_keys;
  return is_isolated ? "That node has a role of its own, so this is to be expected."
                     : blame_placement(result, tier, node);
}

std::string describe_skew(const RunResult& result, Tier tier, NodeId node, bool is_saturated) {
  std::uint32_t nodes = 0;
  for (const Window& window : result.run.windows) nodes = std::max(nodes, window.tiers[tier].nodes);
  const NodeTotal& total = result.run.node_totals[node];
  const bool has_replicas = !nodes_in_role(result, tier, Role::replica).empty();
  const std::string text = fmt::format(
      "The {} {} node is {}, with {} of the tier's requests: a skew of {:.2f} out of a possible {}",
      has_replicas ? "most requested" : "busiest", name_of(tier), printable(result.node(node).name),
      percent(total.offered / total.offered_to_tier), total.skew(), nodes);
  if (total.skew() <= kBalancedSkew)
    return text + (is_saturated ? ". So the load is even, and the whole tier is short of capacity."
                                : ", which is balanced.");
  if (total.offered - total.fair_share < 4 * std::sqrt(total.fair_share) + 10)
    return text + ", which may be chance, as there are so few requests.";
  return text + ". " + cause_of(result, tier, node);
}

/// Returns the node with the most requests since the tier's keys last moved, and its share of them.
std::optional<std::pair<NodeId, double>> busiest_lately(const RunResult& result, Tier tier) {
  const Recording& run = result.run;
  Time since{};
  for (const EventRecord& event : run.events)
    since = event.tier == tier && event.keys_moved > 0 ? std::max(since, event.end.value_or(event.last_step))
                                                       : since;
  std::vector<double> requests(run.nodes.size());
  for (std::size_t id = 0; since > Time{} && id < run.nodes.size(); ++id) {
    for (const NodeSample& sample : run.nodes[id])
      requests[id] +=
          result.node(static_cast<NodeId>(id)).tier == tier && run.start_of(sample.window) >= since
              ? sample.requests
              : 0;
  }
  const double all = std::reduce(requests.begin(), requests.end());
  const auto most = std::ranges::max_element(requests);
  return all > 0 ? std::optional(std::pair(static_cast<NodeId>(most - requests.begin()), *most / all))
                 : std::nullopt;
}

std::ptrdiff_t count_saturated(const RunResult& result, const std::vector<NodeId>& nodes) {
  return std::ranges::count_if(
      nodes, [&](NodeId node) { return result.run.node_totals[node].utilization_max >= kSaturated; });
}

/// A node may be far busier than the rest with no more requests, if its keys cost more or it is slow.
std::optional<std::string> describe_lone_saturation(const RunResult& result, const std::vector<NodeId>& nodes,
                                                    NodeId most_requested) {
  const auto peak = [&](NodeId node) { return result.run.node_totals[node].utilization_max; };
  const NodeId worst = std::ranges::max(nodes, {}, peak);
  const std::ptrdiff_t saturated = count_saturated(result, nodes);
  const bool is_explained = worst == most_requested && result.run.node_totals[worst].skew() > kBalancedSkew;
  if (saturated == 0 || 2 * saturated > std::ssize(nodes) || is_explained) return std::nullopt;
  const NodeKeys& keys = result.run.node_keys[worst];
  const double top =
      keys.frequent.empty() ? 0 : keys.frequent.front().requests / static_cast<double>(keys.sampled);
  return fmt::format(
      "The load is uneven: {} saturates, and {} of the {} nodes never do. Over the whole run it has {} of "
      "the tier's requests{}.",
      printable(result.node(worst).name), std::ssize(nodes) - saturated, nodes.size(),
      percent(ratio(result.run.node_totals[worst].offered, result.run.node_totals[worst].offered_to_tier)
                  .value_or(0)),
      top < 0.1 ? ""
                : fmt::format(", and {} is {} of those", in_quotes(keys.frequent.front().key), percent(top)));
}

std::string describe_nodes_load(const RunResult& result, Tier tier, const std::vector<NodeId>& nodes,
                                NodeId node) {
  if (auto lone = describe_lone_saturation(result, nodes, node)) return *lone;
  const auto lately = busiest_lately(result, tier);
  if (!lately || lately->first == node)
    return describe_skew(result, tier, node, 2 * count_saturated(result, nodes) > std::ssize(nodes));
  return fmt::format("Since the keys last moved, the busiest {} node is {}, with {} of the tier's requests.",
                     name_of(tier), printable(result.node(lately->first).name), percent(lately->second));
}

}  // namespace

std::vector<std::string> describe_balance(const RunResult& result, Tier tier) {
  const std::optional<NodeId> node = busiest_node(result.run, tier);
  if (!node ||
      result.summary.number(tier == Tier::cache ? "cache_utilization_max" : "db_utilization_max") < kBusyNode)
    return {};
  std::vector<std::string> sentences;
  if (std::string roles = compare_roles(result, tier); !roles.empty()) sentences.push_back(std::move(roles));
  std::vector<NodeId> nodes = nodes_in_role(result, tier, Role::member);
  std::ranges::copy(nodes_in_role(result, tier, Role::isolated), std::back_inserter(nodes));
  if (nodes.size() > 1) sentences.push_back(describe_nodes_load(result, tier, nodes, *node));
  return sentences;
}

}  // namespace stampede
