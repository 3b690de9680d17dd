// This partitioner gives each member one contiguous range. Ranges have a history: a change of membership
// splits or merges some, and leaves the others alone.

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "base/error.hpp"
#include "models/partition/kinds.hpp"
#include "models/partition/partitioner.hpp"
#include "models/partition/range_spaces.hpp"
#include "models/partition/walk.hpp"

namespace stampede {
namespace {

/// Sampled traffic, laid out along a space.
template <class Space>
class TrafficProfile {
 public:
  using Position = typename Space::Position;

  TrafficProfile(const Layout& layout, const Space& space) {
    if (!layout.traffic) return;
    const HashTag tag = HashTag::from(layout.options);
    std::map<Position, double, typename Space::Order> shares;
    for (const KeyTraffic& sampled : layout.traffic()) {
      shares[Position(space.position(tag.part_of(sampled.key)))] += sampled.share;
    }
    for (const auto& [position, share] : shares) {
      positions_.push_back(position);
      below_.push_back(below_.back() + share);
    }
  }

  /// Cuts the busiest range that has two sampled keys, so that its traffic is shared as the weights are.
  std::optional<RangeSplit<Position>> split(const typename Space::Ranges& ranges,
                                            std::span<const Member> members, const Member& joiner) const {
    std::optional<RangeSplit<Position>> split;
    double busiest = 0;
    for (std::size_t i = 0, begin = 0, end = 0; i < ranges.size(); ++i, begin = end) {
      end = i + 1 < ranges.size() ? count_below(ranges[i + 1].first) : positions_.size();
      const double traffic = below_[end] - below_[begin];
      if (end - begin < 2 || traffic <= busiest) continue;
      busiest = traffic;
      const double weight = members[ranges[i].member].weight;
      const double kept = traffic * weight / (weight + joiner.weight);
      split = {i, positions_[std::clamp(nearest_cut(below_[begin] + kept), begin + 1, end - 1)]};
    }
    return split;
  }

 private:
  std::size_t count_below(const Position& position) const {
    return std::lower_bound(positions_.begin(), positions_.end(), position, typename Space::Order{}) -
           positions_.begin();
  }

  std::size_t nearest_cut(double traffic) const {
    const std::size_t above =
        std::lower_bound(below_.begin() + 1, below_.end() - 1, traffic) - below_.begin();
    return traffic - below_[above - 1] < below_[above] - traffic ? above - 1 : above;
  }

  std::vector<Position> positions_;
  /// This holds the traffic below each position, and at its end all of the traffic.
  std::vector<double> below_{0};
};

template <class Space>
class RangePartitioner : public Partitioner {
 public:
  RangePartitioner(const Layout& layout, Space space, const RangePartitioner* previous)
      : Partitioner(layout.members, HashTag::from(layout.options)), space_(space), options_(layout.options) {
    if (previous != nullptr && previous->still_holds_for(layout.members)) {
      tenures_ = previous->tenures_;
      keep_survivors(layout.members);
    } else {
      ranges_ = Space::first_ranges(layout);
    }
    admit_joiners(layout);
    for (auto& [name, tenure] : tenures_) tenure.is_current = false;
    for (const auto& range : ranges_) {
      const Member& member = layout.members[range.member];
      tenures_[member.name] = {range.first, member.weight, true};
    }
  }

  /// Returns the previous partitioner, if it is of this type and hashes keys in the same way.
  static const RangePartitioner* predecessor(const Layout& layout) {
    const auto* previous = dynamic_cast<const RangePartitioner*>(layout.previous);
    const bool is_alike = previous != nullptr &&
                          previous->options_.text("hash") == layout.options.text("hash") &&
                          HashTag::from(previous->options_) == HashTag::from(layout.options);
    return is_alike ? previous : nullptr;
  }

  std::size_t owner(std::string_view key) const override { return ranges_[range_of(key)].member; }
  std::vector<Arc> arcs() const override { return Space::arcs(ranges_); }

 private:
  using Position = typename Space::Position;
  using Order = typename Space::Order;

  /// The start of a member's range. It is kept after the member leaves, so that the member gets the range
  /// back if it returns.
  struct Tenure {
    Position first;
    double weight = 1;
    bool is_current = false;
  };

  void lead(std::string_view key, Walk& walk) const override {
    for (std::size_t i = range_of(key); walk.goes_on(); ++i) walk.offer(ranges_[i % ranges_.size()].member);
  }

  /// Returns how many ranges begin at or below a position.
  template <class AnyPosition>
  std::size_t count_up_to(const AnyPosition& position) const {
    const auto begun = [&](const auto& range) { return !Order{}(position, range.first); };
    return std::ranges::partition_point(ranges_, begun) - ranges_.begin();
  }

  std::size_t range_of(std::string_view key) const {
    return std::max<std::size_t>(count_up_to(space_.position(hashed_part(key))), 1) - 1;
  }

  const Tenure* tenure_of(const Member& member) const {
    const auto found = tenures_.find(member.name);
    return found == tenures_.end() ? nullptr : &found->second;
  }

  /// The ranges are cut again from scratch if no member remains, or if a remaining member's
  /// weight has changed.
  bool still_holds_for(std::span<const Member> members) const {
    bool any_survivor = false;
    for (const Member& member : members) {
      const Tenure* tenure = tenure_of(member);
      if (tenure == nullptr || !tenure->is_current) continue;
      if (tenure->weight != member.weight) return false;
      any_survivor = true;
    }
    return any_survivor;
  }

  void keep_survivors(std::span<const Member> members) {
    for (std::size_t i = 0; i < members.size(); ++i) {
      const Tenure* tenure = tenure_of(members[i]);
      if (tenure != nullptr && tenure->is_current) ranges_.push_back({tenure->first, i});
    }
    std::ranges::sort(ranges_, [](const auto& a, const auto& b) { return Order{}(a.first, b.first); });
  }

  /// Begins a member's range at a position, unless another begins there.
  bool begin_range(const Position& first, std::size_t member) {
    const std::size_t before = count_up_to(first);
    if (before > 0 && ranges_[before - 1].first == first) return false;
    ranges_.insert(ranges_.begin() + before, {first, member});
    return true;
  }

  void admit_joiners(const Layout& layout) {
    std::vector<bool> has_range(layout.members.size());
    for (const auto& range : ranges_) has_range[range.member] = true;
    std::vector<std::size_t> splitters;
    for (std::size_t i = 0; i < layout.members.size(); ++i) {
      if (has_range[i]) continue;
      const Member& joiner = layout.members[i];
      if (const std::optional<Position> chosen = Space::chosen_start(joiner)) {
        if (begin_range(*chosen, i)) continue;
        throw InputError(fmt::format(
            "node {} has a first_key at which the range of {} begins; choose another", in_quotes(joiner.name),
            in_quotes(layout.members[ranges_[count_up_to(*chosen) - 1].member].name)));
      }
      const Tenure* former = tenure_of(joiner);
      if (former == nullptr || !begin_range(former->first, i)) splitters.push_back(i);
    }
    if (!splitters.empty()) split_for(splitters, layout);
  }

  void split_for(const std::vector<std::size_t>& joiners, const Layout& layout) {
    const TrafficProfile<Space> traffic(layout, space_);
    for (const std::size_t index : joiners) {
      const Member& joiner = layout.members[index];
      const auto by_traffic = traffic.split(ranges_, layout.members, joiner);
      const auto split = by_traffic ? *by_traffic : Space::blind_split(ranges_, layout.members, joiner);
      // The lowest range reaches below its own beginning, and may be cut there.
      if (split.range == 0) ranges_[0].first = Position{};
      ranges_.insert(ranges_.begin() + split.range + 1, {split.at, index});
    }
  }

  Space space_;
  Options options_;
  typename Space::Ranges ranges_;
  std::map<std::string, Tenure> tenures_;
};

constexpr std::string_view kNoHash = "none";

std::unique_ptr<Partitioner> build_range(const Layout& layout) {
  const auto* by_hash = RangePartitioner<HashSpace>::predecessor(layout);
  const auto* by_text = RangePartitioner<TextSpace>::predecessor(layout);
  const std::string& hash = layout.options.text("hash");
  // First keys turn the default hash off, but not one that the user chose or that is already in use.
  const bool keys_decide =
      have_first_keys(layout.members) && hash == standard_hash_names()[0] && by_hash == nullptr;
  if (hash == kNoHash || keys_decide || by_text != nullptr) {
    return std::make_unique<RangePartitioner<TextSpace>>(layout, TextSpace{}, by_text);
  }
  return std::make_unique<RangePartitioner<HashSpace>>(
      layout, HashSpace{standard_hash(layout.options).spread, layout.draw}, by_hash);
}

}  // namespace

PartitionerKind range_kind() {
  std::vector<std::string_view> hashes = standard_hash_names();
  hashes.push_back(kNoHash);
  return {.name = "range",
          .options = {OptionSpec::choice("hash", std::move(hashes)), HashTag::option()},
          .build = build_range,
          .costly = true,
          .takes_first_keys = true};
}

}  // namespace stampede
