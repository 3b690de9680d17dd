#include "models/cluster/placement.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <new>
#include <utility>

namespace stampede {
namespace {

constexpr std::uint64_t kMostListed = 1 << 24;
constexpr std::uint64_t kFewAnswers = 1 << 12;
constexpr std::uint64_t kManyAnswers = 1 << 21;

}  // namespace

Placement::Placement(std::shared_ptr<const ShardMap> shard_map, KeyNames& names, const LikelyKeys& likely)
    : shard_map_(std::move(shard_map)),
      names_(&names),
      is_single_(shard_map_->shards().size() == 1),
      single_(shard_map_->shards().front().node),
      likely_(likely),
      others_(kFewAnswers),
      mask_(kFewAnswers - 1) {
  if (is_costly()) make_room();
}

/// A fast partitioner gets its lookup table only once it serves batches, because many placements may be in
/// use at once while rebalances overlap.
void Placement::make_room() {
  const std::uint64_t count = likely_.consecutive <= kMostListed ? likely_.consecutive : 0;
  list_.reset(static_cast<NodeId*>(std::calloc(count + 1, sizeof(NodeId))));
  if (!list_) throw std::bad_alloc();
  listed_ = count;
  if (!is_costly()) return;
  // Few of very many keys would be found again, and then a table that fits the processor's cache is quicker.
  const std::uint64_t others = likely_.consecutive > kMostListed ? 2 * kFewAnswers : likely_.others;
  others_.assign(std::bit_ceil(std::clamp(others, kFewAnswers, kManyAnswers)), {});
  mask_ = others_.size() - 1;
}

void Placement::remember(Key key, NodeId node) {
  const auto answer = static_cast<NodeId>(node + 1);
  if (key.bits() - likely_.first.bits() < listed_) {
    list_.get()[key.bits() - likely_.first.bits()] = answer;
  } else {
    others_[place_of(key)] = {key, answer};
  }
}

[[gnu::noinline]] NodeId Placement::learn(Key key) {
  const NodeId node = key.spread() == Spread::distinct
                          ? shard_map_->nth(names_->text(key.base()), key.copy_index())
                          : shard_map_->owner(names_->text(key));
  remember(key, node);
  return node;
}

/// Each step is a loop of its own. No loop then has a branch that is hard to predict, and no text is hashed
/// while its letters are still on their way to memory.
void Placement::owners(std::span<const Arrival> arrivals, std::span<NodeId> nodes) {
  if (is_single_) return static_cast<void>(std::ranges::fill(nodes, single_));
  if (!list_) make_room();
  for (std::size_t i = 0; i < arrivals.size(); ++i) nodes[i] = recall(arrivals[i].key);
  std::array<std::uint16_t, kBatch> unknown;
  std::size_t unknowns = 0;
  for (std::size_t i = 0; i < arrivals.size(); ++i) {
    unknown[unknowns] = static_cast<std::uint16_t>(i);
    unknowns += nodes[i]-- == 0 ? 1 : 0;
  }
  std::array<std::string_view, kBatch> texts;
  for (std::size_t i = 0; i < unknowns; ++i) texts[i] = names_->base_text(arrivals[unknown[i]].key, i);
  for (std::size_t i = 0; i < unknowns; ++i) nodes[unknown[i]] = shard_map_->owner(texts[i]);
  for (std::size_t i = 0; i < unknowns; ++i) remember(arrivals[unknown[i]].key, nodes[unknown[i]]);
}

/// Distinct copies take the original's order of preference, each starting one node further on.
void Placement::walk(Key key, const ShardMap::Visitor& visit) {
  if (key.spread() != Spread::distinct) return shard_map_->walk(names_->text(key), visit);
  std::vector<NodeId> passed;
  bool goes_on = true;
  shard_map_->walk(names_->text(key.base()), [&](NodeId node) {
    if (passed.size() == key.copy_index() % shard_map_->nodes_up()) return goes_on = visit(node);
    passed.push_back(node);
    return true;
  });
  for (const NodeId node : passed) goes_on = goes_on && visit(node);
}

}  // namespace stampede
