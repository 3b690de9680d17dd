#include "models/warm_start/last_uses.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <utility>

namespace stampede {

LastUses::LastUses(Demand demand, Random random) : demand_(std::move(demand)) {
  for (const Demand::Flow& flow : demand_.flows()) {
    std::vector<Octave>& octaves = octaves_.emplace_back();
    if (flow.rates.uses() == 0) continue;
    const RankDistribution::Band& last = flow.popularity->ranks().bands().back();
    const std::uint64_t end = last.first + last.count;
    for (std::uint64_t first = 1; first < end; first *= 2) {
      const std::uint64_t count = std::min(first, end - first);
      octaves.push_back({first, count, Shuffle(count, Random(random())), Stream(random(), "fractions")});
      for (std::uint64_t eighth = 0; eighth < 8; ++eighth) {
        const std::uint64_t rank = std::min(first + (eighth + 1) * first / 8, end - 1);
        octaves.back().longest_gaps[eighth] = 1 / (flow.popularity->ranks().share(rank) * flow.rates.uses());
      }
    }
  }
}

double LastUses::Octave::unit_age(std::uint64_t position) const {
  const auto later = static_cast<double>(count - position);
  return -std::log((later - fractions[position].uniform()) / static_cast<double>(count));
}

void LastUses::add_flows(Key key, std::size_t skipped_flow, LastUse& last) const {
  for (std::size_t i = 0; i < octaves_.size(); ++i) {
    const Demand::Flow& flow = demand_.flows()[i];
    const auto rank = i == skipped_flow ? std::nullopt : flow.popularity->rank_of(key);
    if (!rank) continue;
    const double share = flow.popularity->ranks().share(*rank);
    last.parts.push_back({&flow, flow.rates * share});
    if (octaves_[i].empty() || *rank >= octaves_[i].back().first + octaves_[i].back().count) continue;
    const Octave& octave = octaves_[i][std::bit_width(*rank) - 1];
    const double age = flow.past.age_of(octave.unit_age(octave.positions(*rank - octave.first)) /
                                        (share * flow.rates.uses()));
    if (age >= last.age) continue;
    last.age = age;
    last.workload = flow.workload;
  }
}

LastUses::LastUse LastUses::of(Key key) const {
  LastUse last{.age = std::numeric_limits<double>::infinity()};
  add_flows(key, octaves_.size(), last);
  return last;
}

LastUses::AgeBound LastUses::bound_of(Key key) const {
  constexpr double kPastRounding = 1 + 1e-6;
  AgeBound bound;
  for (std::size_t i = 0; i < octaves_.size(); ++i) {
    const auto rank = demand_.flows()[i].popularity->rank_of(key);
    if (!rank) continue;
    const std::size_t level = std::bit_width(*rank) - 1;
    if (bound.flow != nullptr || level >= octaves_[i].size()) return {};
    const Octave& octave = octaves_[i][level];
    const std::uint64_t offset = *rank - octave.first;
    if (offset >= octave.count) return {};
    // The series of -log(1 - s) is below that of s (1 - s / 2) / (1 - s), term by term.
    const auto count = static_cast<double>(static_cast<std::int64_t>(octave.count));
    const auto before = static_cast<double>(static_cast<std::int64_t>(octave.positions(offset) + 1));
    const double uses = kPastRounding * before * (count - before / 2) / (count * (count - before));
    const Demand::Flow& flow = demand_.flows()[i];
    bound = {&flow, flow.past.age_of(uses * octave.longest_gaps[offset * 8 >> level]), uses};
  }
  return bound;
}

void LastUses::sample(double oldest, std::uint64_t stride, const Visitor& visit) const {
  for (std::size_t flow = 0; flow < octaves_.size(); ++flow) {
    const double age = std::min(oldest, demand_.flows()[flow].longest_life);
    for (const Octave& octave : octaves_[flow]) sample_octave(flow, octave, age, stride, visit);
  }
}

/// No key of an octave is more popular than its first, which bounds the positions that can be young enough.
void LastUses::sample_octave(std::size_t flow, const Octave& octave, double oldest, std::uint64_t stride,
                             const Visitor& visit) const {
  constexpr std::uint64_t kLeastTaken = 64;
  const Demand::Flow& own = demand_.flows()[flow];
  const RankDistribution& ranks = own.popularity->ranks();
  const double chance =
      -std::expm1(-own.rates.uses() * ranks.share(octave.first) * own.past.span_within(oldest));
  const auto positions = static_cast<std::uint64_t>(std::ceil(chance * static_cast<double>(octave.count)));
  const std::uint64_t taken = std::min(positions, std::max(kLeastTaken, positions / stride));
  for (std::uint64_t i = 0; i < taken; ++i) {
    const double keys = static_cast<double>(positions) / static_cast<double>(taken);
    const auto position = static_cast<std::uint64_t>((static_cast<double>(i) + 0.5) * keys);
    const std::uint64_t rank = octave.first + octave.positions.undo(position);
    const double share = ranks.share(rank);
    LastUse last{own.past.age_of(octave.unit_age(position) / (share * own.rates.uses())), own.workload};
    if (!(last.age < oldest)) continue;
    last.parts.push_back({&own, own.rates * share});
    const Key key = own.popularity->key_at(rank);
    add_flows(key, flow, last);
    // A key that another workload used later is visited with that workload's keys.
    if (last.workload == own.workload) visit(key, last, keys);
  }
}

}  // namespace stampede
