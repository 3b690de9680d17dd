#include "models/client/ejected_nodes.hpp"

#include <utility>

namespace stampede {

void EjectedNodes::eject(std::uint32_t group, NodeId node) {
  if (!rehashes_) return;
  GroupView& view = views_[group];
  view.nodes.insert(std::ranges::upper_bound(view.nodes, node), node);
  view.rehash.reset();
}

void EjectedNodes::restore(std::uint32_t group, NodeId node) {
  if (!rehashes_) return;
  GroupView& view = views_[group];
  std::erase(view.nodes, node);
  view.rehash.reset();
  if (view.nodes.empty()) views_.erase(group);
}

[[gnu::noinline]] Routing& EjectedNodes::rehashed(GroupView& view) {
  if (!view.rehash || view.rehash->from != cluster_.routing(Tier::cache).latest())
    view.rehash = rehash_without(view.nodes);
  return view.rehash->routing;
}

std::shared_ptr<EjectedNodes::Rehash> EjectedNodes::rehash_without(const std::vector<NodeId>& nodes) {
  constexpr std::size_t kMostSpare = 64;
  const std::shared_ptr<const ShardMap>& latest = cluster_.routing(Tier::cache).latest();
  if (known_.size() > views_.size() + kMostSpare)
    std::erase_if(known_, [](const auto& entry) { return entry.second.use_count() == 1; });
  std::shared_ptr<Rehash>& rehash = known_[nodes];
  if (rehash && rehash->from == latest) return rehash;
  auto without = latest->without(nodes, cluster_.model().copies(Tier::cache));
  return rehash =
             std::make_shared<Rehash>(Rehash{latest, Routing({std::move(without), cluster_.names(), {}})});
}

}  // namespace stampede
