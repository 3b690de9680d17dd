#include "models/control/key_movement.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "models/control/sample_owners.hpp"

namespace stampede {
namespace {

/// More arcs than this cannot be told apart in a picture.
constexpr std::size_t kMostArcs = 4096;

struct KeyShares {
  double keys = 0;
  double traffic = 0;

  void add(const SampledKey& key, const std::vector<double>& workload_shares) {
    keys += key.keys;
    traffic += key.share * workload_shares[key.workload];
  }
};

double share_of(double part, double whole) { return whole > 0 ? part / whole : 0; }

}  // namespace

bool KeyMovement::is_isolated(const SampledKey& key, Tier tier) const {
  for (std::size_t i = 0; i < model_.hot_keys.size(); ++i) {
    const HotKeyOptions& hot = model_.hot_keys[i];
    if (hot.remedy.effect != isolating(tier) || scheduler_.now() < hot.from) continue;
    if (hot.workload == key.workload || cluster_.named_hot_keys[i].contains(key.text)) return true;
  }
  return false;
}

void KeyMovement::begin(Tier tier) {
  if (!owners_[tier].empty()) return;
  owners_[tier] = sample_owners(key_sample_, *cluster_.routing(tier).latest());
  note_ownership("", tier, -model_.origin);
}

std::vector<Transfer> KeyMovement::follow(Tier tier, const ShardMap& next, MovedKeys& moved) {
  begin(tier);
  const std::vector<NodeId> before = std::exchange(
      owners_[tier], sample_owners(key_sample_, next, *cluster_.routing(tier).latest(), owners_[tier]));
  moved.resize(before.size());
  std::map<std::pair<NodeId, NodeId>, Transfer> pairs;
  for (std::size_t i = 0; i < before.size(); ++i) {
    if (before[i] == owners_[tier][i]) continue;
    const SampledKey& key = key_sample_.keys()[i];
    if (is_isolated(key, tier)) continue;
    moved[i] = true;
    if (key.keys == 0) continue;
    Transfer& transfer =
        pairs.try_emplace({before[i], owners_[tier][i]}, Transfer{before[i], owners_[tier][i]}).first->second;
    transfer.rows += key.keys;
    const double bytes = model_.workloads[key.workload].value_bytes.mean();
    transfer.mean_bytes += (bytes - transfer.mean_bytes) * key.keys / transfer.rows;
  }
  std::vector<Transfer> transfers;
  transfers.reserve(pairs.size());
  for (const auto& [nodes, transfer] : pairs) transfers.push_back(transfer);
  return transfers;
}

void KeyMovement::conclude(EventRecord& event, Tier tier, const MovedKeys& moved) {
  if (moved.empty()) return;
  const std::vector<double> workload_shares =
      key_sample_.workload_shares(model_.origin + event.start, model_.least_latency());
  KeyShares all;
  KeyShares gone;
  for (std::size_t i = 0; i < moved.size(); ++i) {
    all.add(key_sample_.keys()[i], workload_shares);
    if (moved[i]) gone.add(key_sample_.keys()[i], workload_shares);
  }
  event.keys_moved = share_of(gone.keys, all.keys);
  event.traffic_moved = share_of(gone.traffic, all.traffic);
  note_ownership(event.name, tier, std::min(scheduler_.now(), scheduler_.end()));
}

std::vector<Ownership> KeyMovement::take_ownership() {
  if (model_.cache && !model_.has_trace()) begin(Tier::cache);
  return std::move(ownership_);
}

void KeyMovement::note_ownership(std::string event, Tier tier, Time time) {
  const ShardMap& shard_map = *cluster_.routing(tier).latest();
  const std::vector<double> workload_shares =
      key_sample_.workload_shares(model_.origin + time, model_.least_latency());
  KeyShares all;
  std::vector<KeyShares> by_node(cluster_.nodes().size());
  for (std::size_t i = 0; i < owners_[tier].size(); ++i) {
    all.add(key_sample_.keys()[i], workload_shares);
    by_node[owners_[tier][i]].add(key_sample_.keys()[i], workload_shares);
  }

  Ownership& ownership = ownership_.emplace_back(Ownership{std::move(event), time, tier});
  for (const Shard& shard : shard_map.shards()) {
    const KeyShares& own = by_node[shard.node];
    ownership.shares.push_back(
        {shard.node, share_of(own.keys, all.keys), share_of(own.traffic, all.traffic)});
    ownership.key_skew = std::max(ownership.key_skew,
                                  ownership.shares.back().keys * static_cast<double>(shard_map.nodes_up()));
  }
  const std::vector<Arc> arcs = shard_map.partitioner().arcs();
  if (arcs.size() > kMostArcs) return;
  for (const Arc& arc : arcs) ownership.arcs.push_back({arc.end, shard_map.node_of(arc.member)});
}

}  // namespace stampede
