#include "results/summary/forecast.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <utility>

namespace stampede {
namespace {

std::optional<double> share_of_draws(const std::vector<DrawnRun>& draws, auto holds) {
  return ratio(static_cast<double>(std::ranges::count_if(draws, holds)), static_cast<double>(draws.size()));
}

double harm_of(const DrawnRun& draw, Forecast::Outcome outcome) {
  if (outcome == Forecast::Outcome::database_peak) return draw.summary.number("db_peak_per_s").value_or(0);
  return (outcome == Forecast::Outcome::collapse ? draw.collapses : !draw.passes()) ? 1 : 0;
}

/// Finds the split that leaves the least squared error, as a regression tree's first node does. Each point is
/// a value of the key, and the harm in that draw.
KeyEffect best_split(const DrawnKey& key, std::vector<std::pair<double, double>> points) {
  std::ranges::sort(points);
  const auto count = static_cast<double>(points.size());
  double mean = 0;
  double squares = 0;
  for (const auto& [value, harm] : points) mean += harm / count;
  for (const auto& [value, harm] : points) squares += (harm - mean) * (harm - mean);
  KeyEffect best{&key};
  double excess_below = 0;
  for (std::size_t i = 1; i < points.size() && squares > 1e-12; ++i) {
    excess_below += points[i - 1].second - mean;
    const auto below = static_cast<double>(i);
    const double effect = excess_below * excess_below * count / (below * (count - below)) / squares;
    if (points[i - 1].first < points[i].first && effect > best.effect)
      best = {&key, effect, std::midpoint(points[i - 1].first, points[i].first), excess_below < 0};
  }
  return best;
}

}  // namespace

bool DrawnRun::passes() const { return std::ranges::count(meets, false) == 0; }

std::optional<Band> band_of(std::vector<double> values) {
  if (values.empty()) return std::nullopt;
  std::ranges::sort(values);
  const auto at = [&](double share) {
    return values[std::llround(share * static_cast<double>(values.size() - 1))];
  };
  return Band{at(0.05), at(0.5), at(0.95)};
}

std::optional<double> Forecast::collapse_chance() const {
  return share_of_draws(draws, &DrawnRun::collapses);
}

std::optional<double> Forecast::pass_chance() const { return share_of_draws(draws, &DrawnRun::passes); }

std::optional<double> Forecast::chance_of_meeting(std::size_t expectation) const {
  return share_of_draws(draws, [&](const DrawnRun& draw) { return draw.meets[expectation]; });
}

std::optional<Band> Forecast::band(std::string_view metric) const {
  std::vector<double> values;
  for (const DrawnRun& draw : draws) {
    if (const auto value = draw.summary.number(metric)) values.push_back(*value);
  }
  return band_of(std::move(values));
}

Forecast::Outcome Forecast::outcome() const {
  const auto is_open = [](std::optional<double> chance) { return chance > 0 && chance < 1; };
  if (is_open(collapse_chance())) return Outcome::collapse;
  return is_open(pass_chance()) ? Outcome::missed_expectation : Outcome::database_peak;
}

std::vector<KeyEffect> Forecast::effects() const {
  constexpr double kLeastDecisiveEffect = 0.3;
  const Outcome explained = outcome();
  std::vector<KeyEffect> all;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    std::vector<std::pair<double, double>> points;
    points.reserve(draws.size());
    for (const DrawnRun& draw : draws) points.emplace_back(draw.values[i], harm_of(draw, explained));
    KeyEffect& found = all.emplace_back(best_split(keys[i], std::move(points)));
    if (explained == Outcome::database_peak || found.effect < kLeastDecisiveEffect) found.threshold.reset();
  }
  std::ranges::stable_sort(all, std::greater<>(), &KeyEffect::effect);
  return all;
}

}  // namespace stampede
