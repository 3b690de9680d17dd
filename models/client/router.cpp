#include "models/client/router.hpp"

#include <algorithm>
#include <limits>

namespace stampede {

Router::Router(const Model& model, const ClientView& view, const HotKeys& hot_keys)
    : view_(view),
      hot_keys_(hot_keys),
      draws_(model.seed),
      copies_(model.cache && model.cache->copies_to_all ? kMostRanks : model.copies(Tier::cache)),
      tries_(std::min(model.clients.cache_tries.value_or(kMostRanks), kMostRanks)),
      model_(model),
      read_copy_(model.cache ? model.cache->read_copy : ReadCopy::first),
      reads_cache_replicas_(model.cache && model.cache->reads_replicas()),
      reads_database_replicas_(model.database.reads_replicas()) {
  for (const Tier tier : kTiers) {
    const auto isolates = [&](const HotKeyOptions& hot) { return hot.remedy.effect == isolating(tier); };
    const bool rehashes = tier == Tier::cache && model.clients.rehashes();
    routings_[tier] = &view.routing(tier);
    is_alike_for_all_[tier] = !rehashes && std::ranges::none_of(model.hot_keys, isolates);
  }
}

[[gnu::noinline]] NodeId Router::owner_for_client(Tier tier, const Request& request) {
  const Key key = key_in(tier, request);
  if (const HotKeys::Rule* rule = isolation(tier, request))
    return first_isolated_node(*rule, key, request.client);
  return view_.routing(tier, request.client).owner(key, view_.seen_by(request.client));
}

[[gnu::noinline]] bool Router::has_node_left(const HotKeys::Rule& rule, std::uint32_t client) const {
  return std::ranges::any_of(rule.nodes, [&](NodeId node) { return !view_.avoids(node, client); });
}

bool Router::walk_isolated_nodes(const HotKeys::Rule& rule, Key key, std::uint32_t client,
                                 const ShardMap::Visitor& visit) const {
  for (std::size_t i = 0, first = place_in(rule.nodes, key); i < rule.nodes.size(); ++i) {
    const NodeId node = rule.nodes[(first + i) % rule.nodes.size()];
    if (!view_.avoids(node, client) && !visit(node)) return false;
  }
  return true;
}

[[gnu::noinline]] NodeId Router::first_isolated_node(const HotKeys::Rule& rule, Key key,
                                                     std::uint32_t client) const {
  NodeId first = 0;
  walk_isolated_nodes(rule, key, client, [&](NodeId node) {
    first = node;
    return false;
  });
  return first;
}

/// This is consistent hashing with bounded loads (Mirrokni, Thorup and Zadimoghaddam, 2016).
[[gnu::noinline]] Router::Choice Router::spill(Tier tier, const Request& request) {
  Routing& routing = view_.routing(tier, request.client);
  const ShardMap& shard_map = *routing.latest();
  const double bound =
      shard_map.policy().options.number("factor") * static_cast<double>(view_.in_flight(tier) + 1);
  NodeId chosen = 0;
  int passed = -1;
  routing.walk(key_in(tier, request), view_.seen_by(request.client), [&](NodeId node) {
    chosen = node;
    const bool is_full = view_.in_flight(node) >= bound * shard_map.weight_share(node);
    return ++passed < std::numeric_limits<std::uint8_t>::max() && is_full;
  });
  return {chosen, static_cast<std::uint8_t>(passed)};
}

/// An isolated key that has more copies than nodes of its own keeps the rest on the tier's members.
[[gnu::noinline]] std::span<const NodeId> Router::first_choices(const Request& request, std::size_t count) {
  if (count == 1) return only(owner(Tier::cache, request));
  chosen_.clear();
  const auto choose = [&](NodeId node) {
    chosen_.push_back(node);
    return chosen_.size() < count;
  };
  const HotKeys::Rule* rule = isolation(Tier::cache, request);
  if (rule == nullptr || walk_isolated_nodes(*rule, request.key, request.client, choose))
    view_.routing(Tier::cache, request.client).walk(request.key, view_.seen_by(request.client), choose);
  return chosen_;
}

/// Unless reads begin with the first copy, each client or each request begins with one of its own.
std::span<const NodeId> Router::holders_to_read(const Request& request) {
  const std::span<const NodeId> nodes = holders(request);
  if (read_copy_ == ReadCopy::first || nodes.size() == 1) return nodes;
  const std::uint64_t start = read_copy_ == ReadCopy::client
                                  ? request.client % nodes.size()
                                  : draws_.of(request, Draw::holder).below(nodes.size());
  std::ranges::sort(chosen_);
  std::rotate(chosen_.begin(), chosen_.begin() + static_cast<std::ptrdiff_t>(start), chosen_.end());
  return chosen_;
}

/// Each holder shares its reads evenly with its replicas, if they serve reads.
[[gnu::noinline]] std::span<const NodeId> Router::readable_nodes(const Request& request) {
  if (!chooses_reader()) return holders(request);
  readable_.clear();
  for (const NodeId holder : holders_to_read(request)) {
    const std::size_t first = readable_.size();
    readable_.push_back(holder);
    if (!reads_cache_replicas_) continue;
    std::ranges::copy_if(view_.replicas(holder), std::back_inserter(readable_),
                         [&](NodeId id) { return !view_.avoids(id); });
    const std::span group = std::span(readable_).subspan(first);
    std::swap(group.front(), group[draws_.of(request, Draw::replica).below(group.size())]);
  }
  return readable_;
}

/// If the call's node has been ejected meanwhile, the nodes after it have each moved up a place.
std::optional<Router::Choice> Router::choice_after(const Call& call, std::span<const NodeId> nodes) {
  const std::size_t next = call.rank + (std::ranges::count(nodes, call.node) == 0 ? 0U : 1U);
  if (next >= std::min<std::size_t>(nodes.size(), kMostRanks)) return std::nullopt;
  return Choice{nodes[next], static_cast<std::uint8_t>(next)};
}

std::optional<Router::Choice> Router::next_copy(const Request& request, const Call& call) {
  return copies_ > 1 || chooses_reader() ? choice_after(call, readable_nodes(request)) : std::nullopt;
}

std::optional<Router::Choice> Router::next_try(const Request& request, const Call& call) {
  if (call.rank + 1U >= tries_) return std::nullopt;
  const bool goes_past_copies = model_.clients.cache_tries && tries_ > copies_ && !chooses_reader();
  if (!goes_past_copies) return call.kind == CallKind::lookup ? next_copy(request, call) : std::nullopt;
  if (!routings_[Tier::cache]->has_failover(request.key)) return std::nullopt;
  return choice_after(call, first_choices(request, call.rank + 2U));
}

std::span<const NodeId> Router::fill_targets(const Request& request, const Call& call) {
  if (call.uses_gutter) return only(use_gutter(request.key).value_or(call.node));
  const bool was_spilled = call.rank >= copies_ && !reads_cache_replicas_;
  if (was_spilled) return first_choices(request, call.rank + 1U).last(1);
  return copies_ == 1 ? only(owner(Tier::cache, request)) : holders(request);
}

[[gnu::noinline]] std::optional<NodeId> Router::use_gutter(Key key) {
  if (!model_.cache || !model_.cache->gutter) return std::nullopt;
  gutter_used_until_ = std::max(gutter_used_until_, view_.now() + model_.cache->gutter->ttl);
  return gutter_to_invalidate(key);
}

std::optional<NodeId> Router::gutter_to_invalidate(Key key) const {
  if (view_.now() > gutter_used_until_) return std::nullopt;
  return view_.gutter()[place_in(view_.gutter(), key)];
}

std::span<const NodeId> Router::old_owners(const Request& request) {
  if (!is_rebalancing() || isolation(Tier::cache, request) != nullptr) return {};
  return view_.routing(Tier::cache).old_owners(request.key, view_.seen_by(request.client));
}

std::optional<NodeId> Router::detour(const Request& request) {
  if (!is_rebalancing() || isolation(Tier::cache, request) != nullptr) return std::nullopt;
  return view_.routing(Tier::cache).detour(request.key, request.client);
}

std::vector<NodeId> Router::all_database_nodes(const Request& request) {
  std::vector<NodeId> nodes;
  for (const Shard& shard : view_.routing(Tier::database).latest()->shards())
    nodes.push_back(reads_database_replicas_ ? pick_replica(shard.node, request) : shard.node);
  return nodes;
}

[[gnu::noinline]] NodeId Router::pick_replica(NodeId shard, const Request& request) {
  chosen_.clear();
  std::ranges::copy_if(view_.replicas(shard), std::back_inserter(chosen_),
                       [&](NodeId id) { return !view_.avoids(id); });
  return chosen_.empty() ? shard : chosen_[draws_.of(request, Draw::replica).below(chosen_.size())];
}

}  // namespace stampede
