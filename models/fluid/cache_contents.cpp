#include "models/fluid/cache_contents.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace stampede {
namespace {

/// Groups that differ by less than this share are merged.
constexpr double kSameGroup = 0.03;
/// A cluster starts with at most the first number of groups. Events may add the second number before the
/// closest groups are merged.
constexpr double kMostFirstGroups = 6;
constexpr std::size_t kMostAddedGroups = 5;

/// A key remembers its items on this many of the nodes that it has left.
constexpr std::size_t kMostLeftItems = 8;

/// The source of a key's item when the key arrives on a node.
enum ItemSource : std::uint8_t { kNothing, kOwnItem, kOtherCopy, kLeftBehind, kReadThrough, kAbandoned };

std::vector<double> use_rates(std::span<const CacheTraffic> traffic) {
  std::vector<double> rates(traffic.size());
  std::ranges::transform(traffic, rates.begin(), [](const CacheTraffic& own) { return own.landing.uses(); });
  return rates;
}

void follow_merges(std::shared_ptr<Holding>& holding) {
  while (holding && holding->merged_into) {
    // Skipping a link each time keeps the chains short for the other keys.
    if (holding->merged_into->merged_into) holding->merged_into = holding->merged_into->merged_into;
    holding = holding->merged_into;
  }
}

}  // namespace

CacheContents::CacheContents(const Model& model, const KeySample& key_sample,
                             std::span<const Population> populations, const KeyRoutes& routes,
                             std::span<const NodeState> nodes, std::span<const CacheTraffic> earlier)
    : populations_(populations),

      jitter_(model.cache->lifetime.jitter),
      history_(use_rates(earlier)),
      keys_(key_sample.keys().size()) {
  resize(model.cache.value(), 0);
  if (model.cache->gutter) gutter_ttl_ = to_seconds(model.cache->gutter->ttl);
  form_groups(routes, nodes);

  // A population's first workload has all of its keys, so the others' samples are not needed.
  std::map<WorkloadId, std::size_t> population_of;
  for (std::size_t i = 0; i < populations.size(); ++i) population_of[populations[i].workloads().front()] = i;
  std::vector<double> totals(model.workloads.size());
  for (const SampledKey& key : key_sample.keys()) totals[key.workload] += key.keys;
  Made made;
  const CacheChange arrival;
  for (std::uint32_t i = 0; i < keys_.size(); ++i) {
    const SampledKey& key = key_sample.keys()[i];
    if (!population_of.contains(key.workload)) continue;
    keys_[i] = {population_of[key.workload], key.keys / totals[key.workload]};
    move_key({i, kNoServer, routes.server_of(i), KeyMove::Item::stays_behind}, arrival, 0, made);
  }
  if (model.starts_warm) settle(earlier);
}

void CacheContents::resize(const CacheOptions& cache, double now) {
  const double before = gutter_capacity_;
  gutter_capacity_ = cache.capacity ? static_cast<double>(cache.capacity->amount) : INFINITY;
  node_capacity_ = gutter_capacity_ / cache.copies;
  if (gutter_capacity_ >= before) return;
  for (const Group& group : groups_) {
    if (!group->is_serving()) continue;
    group->evict(group->is_gutter ? gutter_capacity_ : node_capacity_, history_, now);
    for (const auto& holding : group->holdings) holding->cohort.drop_cut();
  }
}

/// A node with more than its share of the keys evicts them sooner, so nodes are grouped by their shares.
void CacheContents::form_groups(const KeyRoutes& routes, std::span<const NodeState> nodes) {
  std::vector<std::pair<double, NodeId>> members;
  const Group gutter = add_group(0);
  gutter->is_gutter = true;
  for (NodeId node = 0; node < node_count(nodes); ++node) {
    if (nodes[node].role == Role::gutter) reassign(node, gutter);
    if (nodes[node].role == Role::gutter || !routes.serves_keys(node)) continue;
    double keys = 0;
    for (const Population& population : populations_)
      keys += routes.share_of(node, population.workloads().front()).keys * population.items_within(kEternity);
    members.emplace_back(keys, node);
  }
  if (members.empty()) return;
  std::ranges::sort(members);
  const double fewest = members[members.size() / 4].first + 1;
  const double width =
      std::max(std::pow((members.back().first + 1) / fewest, 1 / (kMostFirstGroups - 1)), 1 + kSameGroup);
  Group group;
  double most_keys = 0;
  for (const auto& [keys, node] : members) {
    if (!group || keys > most_keys) {
      group = add_group(-2 * kEternity);
      most_keys = std::max(keys, fewest) * width;
    }
    reassign(node, group);
  }
  most_groups_ = groups_.size() - 1 + kMostAddedGroups;
}

void CacheContents::settle(std::span<const CacheTraffic> earlier) {
  for (const Group& group : groups_) {
    for (const auto& holding : group->holdings)
      holding->cohort.add_uses(earlier[holding->population].landing.uses() * kEternity);
    group->evict(group->is_gutter ? gutter_capacity_ : node_capacity_, history_, 0);
    for (const auto& holding : group->holdings)
      holding->cohort.settle(traffic_for(*group, earlier[holding->population]), holding->cohort.span());
  }
}

CacheContents::Group CacheContents::add_group(double emptied_at) {
  return groups_.emplace_back(std::make_shared<NodeGroup>(NodeGroup{.emptied_at = emptied_at}));
}

/// A node that leaves a group takes with it its part of the items that the group no longer serves.
void CacheContents::reassign(NodeId node, const Group& group) {
  if (node >= nodes_.size()) nodes_.resize(node + 1);
  if (const Group& old = nodes_[node].group) {
    for (const auto& holding : old->holdings) {
      if (!holding->is_served()) holding->share *= 1 - 1 / static_cast<double>(old->nodes);
    }
    --old->nodes;
    group->is_gutter = old->is_gutter;
  }
  nodes_[node].group = group;
  ++group->nodes;
}

void CacheContents::promote(NodeId primary, NodeId replica) {
  nodes_.resize(std::max<std::size_t>(nodes_.size(), std::max(primary, replica) + 1));
  std::swap(nodes_[primary], nodes_[replica]);
  for (KeyState& key : keys_) {
    for (LeftItem& item : key.left_behind) item.node = item.node == primary ? replica : item.node;
  }
}

/// The nodes that lose items, those that stop serving and those that are new each form a group.
void CacheContents::regroup(const CacheChange& change, const KeyRoutes& routes, double now) {
  std::map<std::tuple<double, bool, const NodeGroup*>, Group> formed;
  std::vector<bool> is_regrouped(kNoServer);
  const auto form = [&](NodeId node, double loss) {
    if (is_regrouped[node]) return;
    is_regrouped[node] = true;
    const NodeGroup* old = node < nodes_.size() ? nodes_[node].group.get() : nullptr;
    const bool keeps_items = old != nullptr && loss < 1;
    Group& group = formed[{loss, routes.serves_keys(node),
                           keeps_items || (old != nullptr && old->is_gutter) ? old : nullptr}];
    if (!group) group = add_group(keeps_items ? old->emptied_at : now);
    reassign(node, group);
    nodes_[node].losses += loss > 0 ? 1 : 0;
  };
  for (const auto& [node, loss] : change.losses) form(node, loss);
  for (const KeyMove& move : change.moves) {
    if (move.to != kNoServer && (move.to >= nodes_.size() || !nodes_[move.to].group)) form(move.to, 1);
    if (move.from != kNoServer && !routes.serves_keys(move.from) && !change.promotions.contains(move.from) &&
        !nodes_[move.from].group->is_gutter)
      form(move.from, 0);
  }
}

void CacheContents::apply(const CacheChange& change, const KeyRoutes& routes, double now) {
  for (const auto& [primary, replica] : change.promotions) promote(primary, replica);
  // The items under the old names are the next to be evicted, so they are as good as lost.
  for (const KeyVersions::Change& renaming : change.renamings) {
    for (const Group& group : groups_) {
      for (const auto& holding : group->holdings) {
        if (renaming.workloads[populations_[holding->population].workloads().front()])
          holding->cohort.lose(renaming.share);
      }
    }
  }
  if (change.moves.empty() && change.losses.empty()) return;
  regroup(change, routes, now);
  Made made;
  for (const KeyMove& move : change.moves) move_key(move, change, now, made);
  for (const Group& group : groups_) group->compact();
  std::erase_if(groups_, [](const Group& group) { return group->nodes == 0; });
  merge_groups();
}

std::shared_ptr<Holding> CacheContents::leave_behind(const Holding& source, NodeId node, double loss,
                                                     double now, Made& made) {
  NodeGroup& group = *nodes_[node].group;
  std::shared_ptr<Holding>& left = made[{source.population, &source, &group, kAbandoned}];
  if (left) return left;
  left = group.holdings.emplace_back(
      std::make_shared<Holding>(Holding{source.cohort, source.population, 0, now}));
  if (loss > 0) left->cohort.lose(loss);
  left->cohort.abandon(now);
  return left;
}

/// Returns the item that a key finds when it comes back to a node, or null if there is none.
std::shared_ptr<Holding> CacheContents::take_left_item(KeyState& key, NodeId node) {
  const auto left = std::ranges::find(key.left_behind, node, &LeftItem::node);
  if (left == key.left_behind.end()) return nullptr;
  std::shared_ptr<Holding> holding = left->losses == nodes_[node].losses ? left->holding : nullptr;
  key.left_behind.erase(left);
  follow_merges(holding);
  if (holding) holding->share = std::max(0.0, holding->share - key.share);
  return holding;
}

void CacheContents::move_key(const KeyMove& move, const CacheChange& change, double now, Made& made) {
  KeyState& key = keys_[move.key];
  if (key.share == 0) return;
  follow_merges(key.holding);

  const std::shared_ptr<Holding> source = std::exchange(key.holding, nullptr);
  const double loss = change.losses.contains(move.from) ? change.losses.at(move.from) : 0;
  const std::shared_ptr<Holding> own_earlier = take_left_item(key, move.to);
  if (source) source->share -= key.share;
  const bool leaves_item =
      source && move.from != move.to && loss < 1 && !change.promotions.contains(move.from);
  const std::shared_ptr<Holding> left =
      leaves_item ? leave_behind(*source, move.from, loss, now, made) : nullptr;
  if (left) {
    left->share += key.share;
    if (key.left_behind.size() == kMostLeftItems) key.left_behind.erase(key.left_behind.begin());
    key.left_behind.push_back({left, move.from, nodes_[move.from].losses});
  }
  if (move.to == kNoServer) return;

  const auto [origin, basis] = [&]() -> std::pair<ItemSource, const Holding*> {
    if (source && move.from == move.to && loss < 1) return {kOwnItem, source.get()};
    if (source && move.item == KeyMove::Item::comes_along) return {kOwnItem, source.get()};
    if (source && move.item == KeyMove::Item::is_copied) return {kOtherCopy, source.get()};
    if (leaves_item && change.fallback_until > now) return {kReadThrough, left.get()};
    return {own_earlier ? kLeftBehind : kNothing, own_earlier.get()};
  }();
  NodeGroup& group = *nodes_[move.to].group;
  std::shared_ptr<Holding>& holding = made[{key.population, basis, &group, origin}];
  if (!holding) {
    const bool is_cold = origin == kNothing || origin == kReadThrough;
    holding = group.holdings.emplace_back(std::make_shared<Holding>(
        Holding{is_cold ? Cohort(populations_[key.population], now) : basis->cohort, key.population}));
    if (move.from == move.to && origin == kOwnItem) holding->cohort.lose(loss);
    if (origin == kOtherCopy && group.emptied_at > basis->cohort.born())
      holding->cohort.keep_stored_within(now - group.emptied_at);
    if (origin == kLeftBehind) holding->cohort.resume(now);
    if (origin == kReadThrough) holding->fallback = left;
    holding->fallback_until = change.fallback_until;
  }
  holding->share += key.share;
  key.holding = holding;
}

/// Two groups are alike if their nodes have as many keys each, and have held them for as long.
void CacheContents::merge_groups() {
  struct Likeness {
    Group group;
    double depth;
    double keys;
  };
  std::vector<Likeness> all;
  for (const Group& group : groups_) {
    if (!group->is_gutter && group->is_serving())
      all.push_back({group, std::log1p(group->depth()), std::log1p(group->keys_per_node())});
  }
  while (all.size() > 1) {
    std::tuple<double, std::size_t, std::size_t> closest{INFINITY, 0, 0};
    for (std::size_t a = 0; a < all.size(); ++a) {
      for (std::size_t b = 0; b < all.size(); ++b) {
        const double gap = std::abs(all[a].depth - all[b].depth) + std::abs(all[a].keys - all[b].keys);
        if (a != b && all[a].group->nodes >= all[b].group->nodes) closest = std::min(closest, {gap, a, b});
      }
    }
    const auto [gap, kept, gone] = closest;
    if (all.size() <= most_groups_ && gap > kSameGroup) return;
    absorb(all[kept].group, all[gone].group);
    all.erase(all.begin() + static_cast<std::ptrdiff_t>(gone));
  }
}

void CacheContents::absorb(const Group& kept, const Group& gone) {
  kept->nodes += gone->nodes;
  kept->holdings.insert(kept->holdings.end(), gone->holdings.begin(), gone->holdings.end());
  kept->compact();
  for (NodeEntry& node : nodes_) {
    if (node.group == gone) node.group = kept;
  }
  std::erase(groups_, gone);
}

CacheTraffic CacheContents::traffic_for(const NodeGroup& group, CacheTraffic traffic) const {
  if (!group.is_gutter) return traffic;
  // A write deletes the key from the gutter, whatever it does to the key's owner.
  traffic.landing.deletes += std::exchange(traffic.landing.updates, 0);
  traffic.ttl = std::min(traffic.ttl, gutter_ttl_ * (1 - jitter_ / 2));
  traffic.least_ttl = std::min(traffic.least_ttl, gutter_ttl_ * (1 - jitter_));
  traffic.refill_rates.clear();
  return traffic;
}

void CacheContents::advance(std::span<const CacheTraffic> traffic, double end, double seconds) {
  std::vector<double> uses = use_rates(traffic);
  for (double& own : uses) own *= seconds;
  history_.add(end, uses);
  for (const Group& group : groups_) {
    if (!group->is_serving()) continue;
    for (const auto& holding : group->holdings) {
      if (holding->is_served()) holding->cohort.add_uses(uses[holding->population]);
      if (end >= holding->fallback_until) holding->fallback.reset();
    }
    group->evict(group->is_gutter ? gutter_capacity_ : node_capacity_, history_, end);
    for (const auto& holding : group->holdings) {
      if (!holding->is_served()) continue;
      const CacheTraffic& own = traffic[holding->population];
      group->is_gutter ? holding->cohort.advance(traffic_for(*group, own), end, seconds)
                       : holding->cohort.advance(own, end, seconds);
    }
    if (group->holdings.size() > populations_.size()) group->compact();
  }
}

Absences CacheContents::absences(std::size_t population, double now) const {
  Absences all(populations_[population].bands().size(), 1);
  double total = 0;
  for (const Group& group : groups_) {
    for (const auto& holding : group->holdings) {
      if (holding->population != population || !holding->is_served() || holding->share <= 0) continue;
      total += holding->share;
      if (!holding->fallback) {
        all.blend(holding->cohort.absences(), holding->share / total);
        continue;
      }
      follow_merges(holding->fallback);
      Absences own = holding->cohort.absences();
      for (std::size_t band = 0; band < own.cold.size(); ++band)
        own.cold[band] *= 1 - holding->fallback->cohort.still_cached(band, now);
      all.blend(own, holding->share / total);
    }
  }
  return all;
}

double CacheContents::items() const {
  double items = 0;
  for (const Group& group : groups_) items += group->items();
  return items;
}

}  // namespace stampede
