#include "models/cluster/placement.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

namespace stampede {
namespace {

constexpr std::uint64_t kFewAnswers = 1 << 12;
constexpr std::uint64_t kManyAnswers = 1 << 21;

}  // namespace

Placement::Placement(std::shared_ptr<const Arrangement> arrangement, KeyNames& names, std::uint64_t keys)
    : arrangement_(std::move(arrangement)), names_(&names), is_single_(arrangement_->seats().size() == 1) {
  const bool is_costly = arrangement_->policy().kind->costly && !is_single_;
  known_.resize(std::bit_ceil(std::clamp(is_costly ? keys : 0, kFewAnswers, kManyAnswers)));
  mask_ = known_.size() - 1;
}

NodeId Placement::look_up(Key key) {
  if (key.spread() == Spread::distinct) return arrangement_->nth(names_->text(key.base()), key.copy_index());
  return arrangement_->owner(names_->text(key));
}

/// Each step is a loop of its own. No loop then has a branch that is hard to predict, and no text is hashed
/// while its letters are still on their way to memory.
void Placement::owners(std::span<const Arrival> arrivals, std::span<NodeId> nodes) {
  if (is_single_) return static_cast<void>(std::ranges::fill(nodes, owner(Key())));
  std::array<std::uint8_t, kBatch> unknown;
  std::size_t unknowns = 0;
  for (std::size_t i = 0; i < arrivals.size(); ++i) {
    const Known& known = place_of(arrivals[i].key);
    nodes[i] = known.node;
    unknown[unknowns] = static_cast<std::uint8_t>(i);
    unknowns += known.key != arrivals[i].key ? 1 : 0;
  }
  std::array<std::string_view, kBatch> texts;
  for (std::size_t i = 0; i < unknowns; ++i) texts[i] = names_->base_text(arrivals[unknown[i]].key, i);
  for (std::size_t i = 0; i < unknowns; ++i) nodes[unknown[i]] = arrangement_->owner(texts[i]);
  for (std::size_t i = 0; i < unknowns; ++i)
    place_of(arrivals[unknown[i]].key) = {arrivals[unknown[i]].key, nodes[unknown[i]]};
}

/// Distinct copies take the original's order of preference, each starting one node further on.
void Placement::walk(Key key, const Arrangement::Visitor& visit) {
  if (key.spread() != Spread::distinct) return arrangement_->walk(names_->text(key), visit);
  std::vector<NodeId> passed;
  bool goes_on = true;
  arrangement_->walk(names_->text(key.base()), [&](NodeId node) {
    if (passed.size() == key.copy_index() % arrangement_->nodes_up()) return goes_on = visit(node);
    passed.push_back(node);
    return true;
  });
  for (const NodeId node : passed) goes_on = goes_on && visit(node);
}

}  // namespace stampede
