#include "models/warm_start/cluster_history.hpp"

#include <algorithm>
#include <utility>

#include "base/mix.hpp"

namespace stampede {
namespace {

// These bound the work for one key, and the memory, in a roll of very many steps. What is forgotten can only
// make the cache colder.
constexpr std::size_t kMostStepsBack = 32;
constexpr std::size_t kMostLayouts = 256;

}  // namespace

ClusterHistory::ClusterHistory(Cluster& cluster) : cluster_(cluster) { note(-kNever); }

void ClusterHistory::note(Time now) {
  Era era{now};
  std::map<const Store*, Home> homes;
  for (const Node& node : cluster_.nodes()) {
    const auto id = static_cast<NodeId>(era.nodes.size());
    era.nodes.push_back(
        {node.store, node.kept_share, node.store && node.health == Health::up && !node.is_cluster_down});
    if (!node.store) continue;
    const NodeThen answering{node.store, node.kept_share, true};
    has_paused_store_ |= !era.nodes.back().answers && !eras_.empty() && id < eras_.back().nodes.size() &&
                         eras_.back().nodes[id] == answering;
    const Home* known = home_of(node.store.get());
    Home& home = homes.try_emplace(node.store.get(), Home{id, known != nullptr ? known->emptied_at : now})
                     .first->second;
    if (node.role != Role::replica) home.node = id;
  }
  homes_ = std::move(homes);
  if (eras_.empty() || era.nodes != eras_.back().nodes) eras_.push_back(std::move(era));
  note_layout(now);
}

void ClusterHistory::note_layout(Time now) {
  const Model& model = cluster_.model();
  const Routing& routing = cluster_.routing(Tier::cache);
  const bool rehashes = model.clients.rehashes();
  const std::vector<NodeId> ejected =
      rehashes ? nodes_to_eject(model.clients, cluster_.nodes(), *routing.latest()) : std::vector<NodeId>();
  const bool is_remapped = std::exchange(shard_map_, routing.latest()) != routing.latest();
  if (std::exchange(ejected_, ejected) == ejected && !is_remapped) return;
  const auto seen = ejected.empty() ? shard_map_ : shard_map_->without(ejected, model.copies(Tier::cache));
  layouts_.push_back({now, std::make_shared<Placement>(seen, cluster_.names(), LikelyKeys{}),
                      is_remapped ? routing.latest_handover() : nullptr});
  has_migrations_ |= layouts_.back().handover && layouts_.back().handover->brings_items();
  if (layouts_.size() <= kMostLayouts) return;
  layouts_.erase(layouts_.begin());
  layouts_.front() = {-kNever, layouts_.front().placement};
}

const ClusterHistory::Home* ClusterHistory::home_of(const Store* store) const {
  const auto found = homes_.find(store);
  return found != homes_.end() ? &found->second : nullptr;
}

std::vector<Store*> ClusterHistory::stores() const {
  std::vector<Store*> stores(cluster_.nodes().size());
  for (const auto& [store, home] : homes_) stores[home.node] = cluster_[home.node].store.get();
  return stores;
}

Time ClusterHistory::undisturbed_since(NodeId node) const {
  const NodeThen& now = eras_.back().nodes[node];
  if (!now.answers) return Time{};
  auto era = eras_.end() - 1;
  while (era != eras_.begin() && node < era[-1].nodes.size() && era[-1].nodes[node] == now) --era;
  Time since = std::max(era->since, layouts_.back().since);
  for (const Layout& layout : layouts_) {
    if (layout.handover) since = std::max(since, layout.handover->planned_end());
  }
  return since;
}

const ClusterHistory::Era& ClusterHistory::era_at(Time time) const {
  return *(std::ranges::upper_bound(eras_, time, {}, &Era::since) - 1);
}

std::pair<std::size_t, Time> ClusterHistory::layout_at(Key key, Time time) const {
  for (auto layout = std::ranges::upper_bound(layouts_, time, {}, &Layout::since) - 1;; --layout) {
    const Time since =
        std::max(layout->since, layout->handover ? layout->handover->planned_switch(key) : -kNever);
    if (since <= time) return {layout - layouts_.begin(), since};
  }
}

/// A fill goes to each copy that answers, or else to the next node that is tried, or else to the gutter.
std::vector<NodeId> ClusterHistory::servers(Key key, Placement& placement, const Era& era) const {
  const auto answers = [&](NodeId node) { return node < era.nodes.size() && era.nodes[node].answers; };
  const std::uint32_t copies = cluster_.model().copies(Tier::cache);
  if (copies == 1 && answers(placement.owner(key))) return {placement.owner(key)};
  const std::uint32_t tries =
      placement.has_failover(key) ? cluster_.model().clients.cache_tries.value_or(copies) : 1;
  std::vector<NodeId> found;
  std::uint32_t asked = 0;
  placement.walk(key, [&](NodeId node) {
    if (answers(node)) found.push_back(node);
    return ++asked < (found.empty() ? std::max(copies, tries) : copies);
  });
  const std::vector<NodeId>& gutter = cluster_.start().gutter;
  if (!found.empty() || gutter.empty()) return found;
  return {gutter[spread_over(mix(key.bits(), 1), gutter.size())]};
}

/// Follows an item through the migrations that came after its use. It is gone if its store has been emptied.
std::optional<ClusterHistory::Trace> ClusterHistory::follow(Key key, NodeId node, std::size_t layout,
                                                            Time used) {
  const Era& era = era_at(used);
  if (node >= era.nodes.size() || !era.nodes[node].answers) return std::nullopt;
  const NodeThen* holder = &era.nodes[node];
  double kept = 1;
  for (std::size_t i = layout + 1; has_migrations_ && i < layouts_.size(); ++i) {
    const std::shared_ptr<Handover>& handover = layouts_[i].handover;
    if (!handover || !handover->brings_items()) continue;
    const NodeId from = layouts_[i - 1].placement->owner(key);
    const NodeId to = layouts_[i].placement->owner(key);
    const Time moved = from != to ? handover->planned_switch(key) : kNever;
    if (moved >= Time{} || era_at(moved).nodes[from].store != holder->store) continue;
    kept *= era_at(moved).nodes[from].kept_share / holder->kept_share;
    holder = &era_at(moved).nodes[to];
  }
  const Home* home = home_of(holder->store.get());
  if (home == nullptr) return std::nullopt;
  return Trace{home->node, used, true,
               kept * std::min(1.0, cluster_[home->node].kept_share / holder->kept_share)};
}

/// Uses are independent, so the one before a change does not depend on those after it.
void ClusterHistory::trace(Key key, std::span<const NodeId> pinned, Time last_use, Time earliest,
                           const UseBefore& use_before, const std::function<bool(const Trace&)>& visit) {
  std::vector<NodeId> homes;
  for (std::size_t step = 0; step < kMostStepsBack && last_use >= earliest && last_use > -kNever; ++step) {
    const Era& era = era_at(last_use);
    const auto [layout, since] = layout_at(key, last_use);
    for (const NodeId node : pinned.empty() ? servers(key, *layouts_[layout].placement, era)
                                            : std::vector(pinned.begin(), pinned.end())) {
      std::optional<Trace> left = follow(key, node, layout, last_use);
      if (!left || std::ranges::count(homes, left->home) > 0) continue;
      homes.push_back(left->home);
      left->is_latest = step == 0;
      if (!visit(*left)) return;
    }
    const Time changed = std::max(since, era.since);
    last_use = changed > earliest ? use_before(changed) : -kNever;
  }
}

Time ClusterHistory::served_since(Key key, NodeId home, Time used) {
  if (is_gutter(home)) return era_at(used).since;
  const Time emptied_at = home_of(cluster_[home].store.get())->emptied_at;
  auto [layout, since] = layout_at(key, used);
  for (std::size_t step = 0; layout > 0 && since > emptied_at && step < kMostStepsBack; ++step) {
    const std::shared_ptr<Handover>& handover = layouts_[layout].handover;
    const NodeId from = cluster_.primary_of(layouts_[layout - 1].placement->owner(key));
    if (from != cluster_.primary_of(layouts_[layout].placement->owner(key)))
      return handover && handover->brings_items() ? -kNever : since;
    std::tie(layout, since) = layout_at(key, layouts_[layout].since - Duration(1));
  }
  const bool was_sent_items = has_migrations_ && used < emptied_at;
  return was_sent_items ? -kNever : emptied_at;
}

}  // namespace stampede
