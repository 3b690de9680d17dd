#include "experiments/fit/fit.hpp"

#include <boost/math/distributions/students_t.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cmath>

#include "experiments/fit/search.hpp"
#include "results/wording.hpp"

namespace stampede {
namespace {

constexpr std::size_t kMostFreeKeys = 8;
/// Two keys whose effects are more alike than this are named to the user, even if each is determined.
constexpr double kHardToTellApart = 0.98;

std::vector<FreeKey> free_keys_of(const ScenarioSource& source, const std::vector<std::string>& paths) {
  if (paths.empty() || paths.size() > kMostFreeKeys)
    throw InputError({"--free"},
                     fmt::format("found {} keys; wanted from 1 to {}", paths.size(), kMostFreeKeys));
  std::vector<FreeKey> keys;
  for (const std::string& path : paths) {
    if (std::ranges::count(paths, path) > 1)
      throw InputError({"--free"}, fmt::format("{} is given twice", in_quotes(path)));
    keys.emplace_back(source, path);
  }
  return keys;
}

/// The gaps of several seeds at one place, as their mean and each one's difference from it.
struct Replicas {
  explicit Replicas(const Columns& gaps) : mean(gaps.front().size()), luck(gaps) {
    for (const Numbers& seed : gaps) {
      for (std::size_t i = 0; i < mean.size(); ++i) mean[i] += seed[i] / count();
    }
    for (Numbers& seed : luck) std::ranges::transform(seed, mean, seed.begin(), std::minus());
  }

  double count() const { return static_cast<double>(luck.size()); }

  /// For each series, the size of the mean gap over that which luck alone would leave.
  Numbers misfits(const Trials& trials) const {
    constexpr double kLeastLuck = 0.01;  // of the gap itself, which weighs 1
    Numbers misfits = trials.mean_squares(mean);
    Numbers by_luck(misfits.size(), kLeastLuck * kLeastLuck);
    for (const Numbers& seed : luck) {
      const Numbers squares = trials.mean_squares(seed);
      for (std::size_t i = 0; i < squares.size(); ++i)
        by_luck[i] += squares[i] * (count() + 1) / count() / (count() - 1);
    }
    for (std::size_t i = 0; i < misfits.size(); ++i) misfits[i] = std::sqrt(misfits[i] / by_luck[i]);
    return misfits;
  }

  Numbers mean;
  Columns luck;
};

/// A parametric bootstrap: the spread of what each seed would give if it were the observation. That takes in
/// noise that lasts from window to window, and the luck of placement. A series that the scenario fits less
/// well than luck explains has its noise raised to match.
double standard_error(std::size_t key, const Sensitivity& sensitivity, const Replicas& replicas,
                      const Trials& trials) {
  const Numbers misfits = replicas.misfits(trials);
  double squares = 0;
  for (Numbers luck : replicas.luck) {
    for (std::size_t i = 0; i < luck.size(); ++i)
      luck[i] *= std::max(1.0, misfits[trials.points()[i].series]);
    squares += std::pow(sensitivity.move_for(key, luck), 2);
  }
  return std::sqrt(squares / (replicas.count() - 1) * (1 + 1 / replicas.count()));
}

/// From coarse to fine. Wide slopes show the fall of a valley that noise hides from narrow ones.
Sensitivity find_floor(Search& search) {
  search.probe(7);
  search.descend(4);
  search.probe(2);
  return search.descend(1.5);
}

/// How far the slopes at a position are trusted.
double reach_at(const FreeKey& key, double position) { return 2 * key.step_at(position); }

/// The search has followed one seed. This step, on the mean of many, takes that seed's luck out again.
void refine(Search& search, const Trials& trials, const Sensitivity& sensitivity, const Replicas& replicas) {
  Numbers positions = search.positions();
  for (std::size_t key = 0; key < positions.size(); ++key) {
    const double reach = reach_at(trials.keys()[key], positions[key]);
    positions[key] += std::clamp(sensitivity.move_for(key, replicas.mean), -reach, reach);
  }
  search.move_to(positions);
}

FittedKey fitted_key(std::size_t index, double position, const Trials& trials, const Sensitivity& sensitivity,
                     const Replicas& replicas) {
  const FreeKey& key = trials.keys()[index];
  FittedKey fitted{key, key.value_at(position)};
  if (sensitivity.is_determined(index)) {
    const double error = standard_error(index, sensitivity, replicas, trials);
    // Keys that make up for each other leave a flat valley, in which the search may stop short of the floor.
    const double short_by = std::abs(sensitivity.move_for(index, replicas.mean)) - reach_at(key, position);
    const double margin =
        error * quantile(boost::math::students_t(replicas.count() - 1), 0.975) + std::max(short_by, 0.0);
    fitted.uncertainty = {error * key.slope_at(position), key.value_at(position - margin),
                          key.value_at(position + margin)};
  }
  const auto twin = sensitivity.twin_of(index);
  if (twin && (!fitted.uncertainty || twin->likeness > kHardToTellApart))
    fitted.confused_with = trials.keys()[twin->key].path();
  return fitted;
}

std::vector<FittedSeries> fitted_series(const Trials& trials, const Observed& observed,
                                        const Numbers& positions, const Numbers& misfits) {
  std::vector<FittedSeries> all;
  for (std::size_t i = 0; i < observed.series.size(); ++i)
    all.push_back({.kind = observed.series[i].kind, .misfit = misfits[i]});
  const Numbers simulated = trials.simulated({positions});
  for (std::size_t i = 0; i < simulated.size(); ++i) {
    const ObservedPoint& point = trials.points()[i];
    all[point.series].times.push_back(static_cast<std::int64_t>(point.window) * observed.step);
    all[point.series].observed.push_back(point.value);
    all[point.series].fitted.push_back(simulated[i]);
  }
  std::erase_if(all, [](const FittedSeries& series) { return series.times.empty(); });
  return all;
}

}  // namespace

Fit fit(const ScenarioSource& source, const Observed& observed, const FitOptions& options) {
  // How many runs it takes is not known beforehand.
  const auto usual_runs = static_cast<double>(40 * options.free_keys.size() + 2 * options.repeats);
  std::atomic<int> runs = 0;
  const Trials trials(source, free_keys_of(source, options.free_keys), observed, [&] {
    if (options.progress) options.progress(std::tanh(++runs / usual_runs));
  });

  Search search(trials);
  const Sensitivity sensitivity = find_floor(search);
  refine(search, trials, sensitivity, Replicas(search.gaps_under(options.repeats)));
  const Replicas replicas(search.gaps_under(options.repeats));
  refine(search, trials, sensitivity, replicas);

  Fit result{.series = fitted_series(trials, observed, search.positions(), replicas.misfits(trials)),
             .scenario = load_scenario(trials.source_at(search.positions())).resolved,
             .notes = observed.notes};
  for (std::size_t key = 0; key < trials.keys().size(); ++key)
    result.keys.push_back(fitted_key(key, search.positions()[key], trials, sensitivity, replicas));
  if (trials.points_left_out() > 0) {
    result.notes.push_back(fmt::format("{} in the warm-up or past the end of the run.",
                                       counted(static_cast<double>(trials.points_left_out()),
                                               "observed value lies", "observed values lie")));
  }
  return result;
}

}  // namespace stampede
