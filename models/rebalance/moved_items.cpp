#include "models/rebalance/moved_items.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "base/mix.hpp"

namespace stampede {
namespace {

/// A scan that has no slots hands its items over in this many parts.
constexpr std::size_t kUnslottedParts = 64;

std::vector<NodeId> holders_of(Placement& placement, Key key, std::size_t copies) {
  if (copies == 1) return {placement.owner(key)};
  std::vector<NodeId> holders;
  placement.walk(key, [&](NodeId node) {
    holders.push_back(node);
    return holders.size() < copies;
  });
  return holders;
}

}  // namespace

MovedItems::MovedItems(Cluster& cluster, const std::shared_ptr<const ShardMap>& before,
                       const std::shared_ptr<const ShardMap>& after, const KeySample& key_sample,
                       double start)
    : cluster_(cluster),
      before_(before, cluster.names(), {}),
      after_(after, cluster.names(), {}),
      order_(after, cluster.names()),
      first_age_(-static_cast<double>(cluster.moved_items.size())),
      donors_(cluster.nodes().size()),
      parts_(order_.is_slotted() ? order_.batches() : kUnslottedParts) {
  position_ = start_of(next_part_ = part_of(start));
  for (const Shard& shard : before->shards())
    donors_[shard.node].items = cluster[cluster.primary_of(shard.node)].store->untouched();
  sample_flows(key_sample);
}

std::size_t MovedItems::part_of(double position) const {
  return std::min(static_cast<std::size_t>(position * static_cast<double>(parts_.size())), parts_.size() - 1);
}

std::vector<NodeId> MovedItems::targets_of(Key key) {
  const std::size_t copies = cluster_.model().copies(Tier::cache);
  std::vector<NodeId> targets = holders_of(after_, key, copies);
  for (const NodeId holder : holders_of(before_, key, copies)) std::erase(targets, holder);
  return targets;
}

/// A node holds the same share of the keys that move as of all its keys, and the sample has more of those.
void MovedItems::sample_flows(const KeySample& key_sample) {
  struct Holding {
    double keys = 0;
    double items = 0;
    double bytes = 0;
  };
  std::vector<Holding> held(donors_.size());
  std::map<std::pair<NodeId, NodeId>, std::size_t> places;
  std::set<std::pair<std::size_t, std::size_t>> parts_and_flows;
  for (const SampledKey& sampled : key_sample.keys()) {
    const Key key = cluster_.names().key(sampled.text);
    const NodeId from = before_.owner(key);
    const std::vector<NodeId> targets = targets_of(key);
    if (!donors_[from].items || (!targets.empty() && order_.position_of(key) < position_)) continue;
    held[from].keys += sampled.keys;
    const bool is_listed = cluster_[cluster_.primary_of(from)].store->lists(key);
    if (const auto found = is_listed ? std::nullopt : donors_[from].items->find(key)) {
      donors_[from].sample.push_back({found->age, found->value.expires, sampled.keys});
      held[from].items += sampled.keys;
      held[from].bytes += sampled.keys * found->value.size;
    }
    for (const NodeId to : targets) {
      const auto [place, is_new] = places.try_emplace({from, to}, flows_.size());
      if (is_new) flows_.push_back({from, to});
      flows_[place->second].items += sampled.keys;
      parts_and_flows.emplace(order_.is_slotted() ? order_.batch_of(key) : next_part_, place->second);
    }
  }
  for (const auto& [part, flow] : parts_and_flows) parts_[part].push_back(flow);
  for (std::size_t part = next_part_; part < parts_.size(); ++part) {
    // Slots move in runs between the same two nodes, so one that the sample misses is like the one before.
    if (parts_[part].empty() && part > next_part_) parts_[part] = parts_[part - 1];
    for (const std::size_t flow : parts_[part]) ++flows_[flow].parts;
  }
  for (Flow& flow : flows_) {
    const Holding& own = held[flow.from];
    flow.items *= ratio(own.items, own.keys).value_or(0);
    flow.bytes = static_cast<std::uint32_t>(ratio(own.bytes, own.items).value_or(0));
  }
}

double MovedItems::Donor::share_left(Time now) const {
  double all = 0;
  double live = 0;
  for (const Held& held : sample) {
    all += held.items;
    if (held.age <= items->oldest() && now < held.expires) live += held.items;
  }
  return ratio(live, all).value_or(0);
}

/// The stores' counts change ahead of the scan, by one part at a time.
void MovedItems::hand_over(const Flow& flow, Time now) {
  const Node& source = cluster_[cluster_.primary_of(flow.from)];
  const Node& target = cluster_[cluster_.primary_of(flow.to)];
  Donor& donor = donors_[flow.from];
  const bool is_possible = source.health == Health::up && target.health == Health::up &&
                           source.store->untouched() == donor.items && !donor.items->empty();
  if (is_possible && next_part_ >= donor.left_in_part + parts_.size() / kUnslottedParts) {
    donor.left = donor.share_left(now);
    donor.left_in_part = next_part_;
  }
  const double items = is_possible ? donor.left * flow.items / flow.parts : 0;
  items_up_to_.push_back(items + (items_up_to_.empty() ? 0 : items_up_to_.back()));
  if (!is_possible) return;
  donor.states.emplace(next_part_, donor.items->state());
  const UntouchedItems::Consignment consignment = donor.items->consign(items);
  if (order_.is_slotted()) donor.items->give_up(*this, flow.from, items);
  target.store->receive(*this, flow.to, consignment,
                        {age_at(start_of(next_part_ + 1)), age_at(start_of(next_part_))});
}

void MovedItems::begin_part(Time now) {
  items_up_to_.clear();
  for (const std::size_t flow : parts_[next_part_]) hand_over(flows_[flow], now);
  double whole = 0;
  remainder_ = std::modf(remainder_ + (items_up_to_.empty() ? 0 : items_up_to_.back()), &whole);
  copies_ = static_cast<std::uint64_t>(whole);
  launched_ = 0;
  ++next_part_;
}

const MovedItems::Flow* MovedItems::next_before(double position, Time now) {
  while (launched_ == copies_ && next_part_ < parts_.size() && start_of(next_part_) < position)
    begin_part(now);
  const double next = launched_ == copies_
                          ? position
                          : std::lerp(start_of(next_part_ - 1), start_of(next_part_),
                                      (static_cast<double>(launched_) + 0.5) / static_cast<double>(copies_));
  position_ = std::max(position_, std::min(next, position));
  if (next >= position) return nullptr;
  const double drawn = unit_interval(mix(launched_++, next_part_)) * items_up_to_.back();
  return &flows_[parts_[next_part_ - 1]
                       [std::ranges::upper_bound(items_up_to_, drawn) - items_up_to_.begin()]];
}

bool MovedItems::is_waiting(Key key, Time now) {
  const Donor& donor = donors_[before_.owner(key)];
  const auto found =
      donor.items && order_.position_of(key) >= position_ ? donor.items->find(key) : std::nullopt;
  return found && now < found->value.expires;
}

void MovedItems::leave_out(Key key) {
  const Donor& donor = donors_[before_.owner(key)];
  if (donor.items && order_.position_of(key) >= position_ && !targets_of(key).empty())
    donor.items->forget(key);
}

std::optional<InitialItems::Found> MovedItems::find(std::size_t home, Key key, double oldest) {
  const double position = order_.position_of(key);
  if (position >= position_ || age_at(position) > oldest || std::ranges::count(targets_of(key), home) == 0)
    return std::nullopt;
  const Donor& donor = donors_[before_.owner(key)];
  const auto state = donor.states.find(part_of(position));
  const auto found = state != donor.states.end() ? donor.items->find(key, state->second, this) : std::nullopt;
  return found ? std::optional(Found{age_at(position), found->value}) : std::nullopt;
}

bool MovedItems::has_left(std::size_t home, Key key) {
  return before_.owner(key) == home && after_.owner(key) != home && order_.position_of(key) < position_;
}

}  // namespace stampede
