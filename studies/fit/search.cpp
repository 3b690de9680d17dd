#include "studies/fit/search.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <span>
#include <utility>

namespace stampede {
namespace {

/// This is on the scale of `on_even_scale`. Without it, a series that is 0 throughout would
/// have infinite weight.
constexpr double kLeastSpread = 0.01;

Numbers difference(Numbers a, const Numbers& b) {
  std::ranges::transform(a, b, a.begin(), std::minus());
  return a;
}

/// Applies the Haar transform to any number of values. `contrasts` gets the difference between the two
/// halves, and those within each. Returns the mean.
double take_contrasts(std::span<const double> values, Numbers& contrasts) {
  if (values.size() == 1) return values.front();
  const std::size_t half = values.size() / 2;
  const double share = static_cast<double>(half) / static_cast<double>(values.size());
  const double early = take_contrasts(values.first(half), contrasts);
  const double late = take_contrasts(values.subspan(half), contrasts);
  contrasts.push_back((early - late) * std::sqrt(static_cast<double>(half) * (1 - share)));
  return std::lerp(late, early, share);
}

}  // namespace

Search::Search(const Trials& trials) : trials_(trials) {
  Numbers start;
  for (const FreeKey& key : trials.keys()) start.push_back(key.start());
  settle_at(start, trials.gaps({{start}}).front());
}

void Search::settle_at(const Numbers& positions, Numbers gaps) {
  move_to(positions);
  gaps_ = std::move(gaps);
  spreads_ = spreads_of(gaps_);
}

Numbers Search::spreads_of(const Numbers& gaps) const {
  Numbers spreads = trials_.mean_squares(gaps);
  for (double& spread : spreads) spread = std::sqrt(spread + kLeastSpread * kLeastSpread);
  return spreads;
}

double Search::cost_of(const Numbers& gaps) const {
  const Numbers spreads = spreads_of(gaps);
  double cost = 0;
  for (const ObservedPoint& point : trials_.points()) cost += std::log(spreads[point.series]);
  return cost / static_cast<double>(gaps.size());
}

Numbers Search::weighted(Numbers gaps) const {
  const std::vector<ObservedPoint>& points = trials_.points();
  for (std::size_t i = 0; i < gaps.size(); ++i) gaps[i] /= spreads_[points[i].series];
  Numbers contrasts;
  while (contrasts.size() < gaps.size()) {
    const std::size_t first = contrasts.size();
    const auto length = std::ranges::count(points, points[first].series, &ObservedPoint::series);
    const double mean = take_contrasts(std::span(gaps).subspan(first, length), contrasts);
    contrasts.push_back(mean * std::sqrt(length));
  }
  return contrasts;
}

double Search::step_of(std::size_t key) const { return trials_.keys()[key].step_at(positions_[key]); }

void Search::probe(double steps) {
  constexpr int kMostMoves = 4;
  constexpr double kLeastGain = 0.03;  // A smaller gain may be noise.
  for (std::size_t key = 0; key < positions_.size(); ++key) {
    for (int move = 0; move < kMostMoves; ++move) {
      std::vector<Trials::Trial> sides(2, {positions_});
      sides[0].positions[key] -= steps * step_of(key);
      sides[1].positions[key] += steps * step_of(key);
      const Columns gaps = trials_.gaps(sides);
      const std::size_t better = cost_of(gaps[0]) < cost_of(gaps[1]) ? 0 : 1;
      if (cost_of(gaps[better]) > cost_of(gaps_) - kLeastGain) break;
      settle_at(sides[better].positions, gaps[better]);
    }
  }
}

/// Slopes cost many runs, so each set of them serves a whole descent.
Sensitivity Search::descend(double steps) {
  constexpr int kMostDescents = 10;
  for (int descents = 1;; ++descents) {
    Sensitivity here = take_slopes(steps);
    LeastSquares problem{
        .start = positions_, .slopes = here.slopes(), .reach = 4 * steps, .precision = 0.2, .most_rounds = 3};
    for (std::size_t key = 0; key < positions_.size(); ++key) problem.steps.push_back(step_of(key));
    std::map<Numbers, Numbers> tried{{positions_, gaps_}};
    const auto gaps_at = [&](const Numbers& at) -> const Numbers& {
      if (!tried.contains(at)) tried[at] = trials_.gaps({{at}}).front();
      return tried[at];
    };
    problem.residuals = [&](const Numbers& at) { return here.responsive(weighted(gaps_at(at))); };
    const Numbers end = trials_.allowed(minimize(problem));
    bool has_moved = false;
    for (std::size_t key = 0; key < end.size(); ++key)
      has_moved |= std::abs(end[key] - positions_[key]) > 0.7 * step_of(key);
    if (!has_moved || descents == kMostDescents) {
      move_to(end);  // The weights stay those under which the slopes were measured.
      return here;
    }
    settle_at(end, gaps_at(end));
  }
}

Columns Search::gaps_under(std::size_t seeds) const {
  std::vector<Trials::Trial> trials;
  for (std::uint64_t seed_offset = 1; seed_offset <= seeds; ++seed_offset)
    trials.push_back({positions_, seed_offset, true});
  Columns gaps = trials_.gaps(trials);
  for (Numbers& column : gaps) column = weighted(column);
  return gaps;
}

Columns Search::slopes(double steps, std::uint64_t seed_offset) const {
  std::vector<Trials::Trial> sides;
  for (std::size_t key = 0; key < positions_.size(); ++key) {
    for (const double side : {-steps, steps}) {
      Numbers moved = positions_;
      moved[key] += side * step_of(key);
      sides.push_back({trials_.allowed(moved), seed_offset});
    }
  }
  const Columns gaps = trials_.gaps(sides);
  Columns slopes;
  for (std::size_t key = 0; key < positions_.size(); ++key) {
    const double run = sides[2 * key + 1].positions[key] - sides[2 * key].positions[key];
    Numbers& column = slopes.emplace_back(difference(gaps[2 * key + 1], gaps[2 * key]));
    for (double& slope : column) slope = run == 0 ? 0 : slope / run;
  }
  return slopes;
}

/// A series that is steady here but erratic nearby, as a median is between hits and misses, would drown the
/// others' slopes. So its spread is raised to that noise.
Sensitivity Search::take_slopes(double steps) {
  constexpr std::uint64_t kUnusedSeed = 1'000'000;
  const Columns first = slopes(steps, kUnusedSeed);
  const Columns second = slopes(steps, kUnusedSeed + 1);
  Columns noises;
  for (std::size_t key = 0; key < first.size(); ++key) {
    const Numbers& noise = noises.emplace_back(trials_.mean_squares(difference(first[key], second[key])));
    for (std::size_t series = 0; series < noise.size(); ++series)
      spreads_[series] = std::max(spreads_[series], std::sqrt(noise[series]) * steps * step_of(key));
  }
  std::vector<KeySlopes> keys;
  for (std::size_t key = 0; key < first.size(); ++key) {
    KeySlopes& taken = keys.emplace_back(KeySlopes{weighted(first[key]), weighted(second[key])});
    for (const ObservedPoint& point : trials_.points())
      taken.noise.push_back(noises[key][point.series] / 2 / std::pow(spreads_[point.series], 2));
  }
  return Sensitivity(std::move(keys));
}

}  // namespace stampede
