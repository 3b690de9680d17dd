#include "studies/fit/fit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cmath>

#include "base/wording.hpp"
#include "results/summary/interval.hpp"
#include "studies/fit/search.hpp"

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

/// The residuals of several seeds at one point, as their mean and each one's difference from it.
struct Replicates {
  explicit Replicates(const Columns& gaps) : mean(gaps.front().size()), noises(gaps) {
    for (const Numbers& seed : gaps) {
      for (std::size_t i = 0; i < mean.size(); ++i) mean[i] += seed[i] / count();
    }
    for (Numbers& seed : noises) std::ranges::transform(seed, mean, seed.begin(), std::minus());
  }

  double count() const { return static_cast<double>(noises.size()); }

  /// Returns, for each series, the ratio of the mean residual to the one that noise alone would leave.
  Numbers misfits(const Trials& trials) const {
    constexpr double kLeastNoise = 0.01;  // This is relative to a residual of 1.
    Numbers misfits = trials.mean_squares(mean);
    Numbers by_noise(misfits.size(), kLeastNoise * kLeastNoise);
    for (const Numbers& seed : noises) {
      const Numbers squares = trials.mean_squares(seed);
      for (std::size_t i = 0; i < squares.size(); ++i)
        by_noise[i] += squares[i] * (count() + 1) / count() / (count() - 1);
    }
    for (std::size_t i = 0; i < misfits.size(); ++i) misfits[i] = std::sqrt(misfits[i] / by_noise[i]);
    return misfits;
  }

  Numbers mean;
  Columns noises;
};

/// This is a parametric bootstrap: it returns the spread of the values that each seed would give if it were
/// the observation. That includes noise that lasts from window to window, and the randomness of placement. If
/// a series fits less well than noise explains, its noise is scaled up to match.
double standard_error(std::size_t key, const Sensitivity& sensitivity, const Replicates& replicates,
                      const Trials& trials) {
  const Numbers misfits = replicates.misfits(trials);
  double squares = 0;
  for (Numbers noise : replicates.noises) {
    for (std::size_t i = 0; i < noise.size(); ++i)
      noise[i] *= std::max(1.0, misfits[trials.points()[i].series]);
    squares += std::pow(sensitivity.move_for(key, noise), 2);
  }
  return std::sqrt(squares / (replicates.count() - 1) * (1 + 1 / replicates.count()));
}

/// The search goes from coarse to fine. Wide finite differences show a gentle slope that noise hides
/// from narrow ones.
Sensitivity find_minimum(Search& search) {
  search.probe(7);
  search.descend(4);
  search.probe(2);
  return search.descend(1.5);
}

/// Returns how far the slopes at a position are trusted.
double reach_at(const FreeKey& key, double position) { return 2 * key.step_at(position); }

/// The search has followed one seed. This step, on the mean of many, takes that seed's noise out again.
void refine(Search& search, const Trials& trials, const Sensitivity& sensitivity,
            const Replicates& replicates) {
  Numbers positions = search.positions();
  for (std::size_t key = 0; key < positions.size(); ++key) {
    const double reach = reach_at(trials.keys()[key], positions[key]);
    positions[key] += std::clamp(sensitivity.move_for(key, replicates.mean), -reach, reach);
  }
  search.move_to(positions);
}

FittedKey fitted_key(std::size_t index, double position, const Trials& trials, const Sensitivity& sensitivity,
                     const Replicates& replicates) {
  const FreeKey& key = trials.keys()[index];
  FittedKey fitted{key, key.value_at(position)};
  if (sensitivity.is_determined(index)) {
    const double error = standard_error(index, sensitivity, replicates, trials);
    // Keys that compensate for each other leave a flat valley, in which the search may stop short
    // of the minimum.
    const double short_by = std::abs(sensitivity.move_for(index, replicates.mean)) - reach_at(key, position);
    const double margin =
        error * errors_in_margin(static_cast<double>(replicates.count())) + std::max(short_by, 0.0);
    // The margin comes from slopes, which say nothing of values that are more than about twice as large.
    constexpr double kMostSteps = 7;
    if (margin <= kMostSteps * key.step_at(position))
      fitted.uncertainty = {error * key.slope_at(position), key.value_at(position - margin),
                            key.value_at(position + margin)};
  }
  const auto similar = sensitivity.most_similar_to(index);
  if (similar && (!fitted.uncertainty || similar->likeness > kHardToTellApart))
    fitted.confused_with = trials.keys()[similar->key].path();
  return fitted;
}

std::vector<FittedSeries> fitted_series(const Trials& trials, const Observed& observed,
                                        const Numbers& positions, const Numbers& misfits) {
  std::vector<FittedSeries> all;
  for (std::size_t i = 0; i < observed.series.size(); ++i)
    all.push_back({.kind = observed.series[i].kind, .misfit = misfits[i]});
  const Numbers simulated = trials.simulated({positions, 0, true});
  for (std::size_t i = 0; i < simulated.size(); ++i) {
    const ObservedPoint& point = trials.points()[i];
    all[point.series].times.push_back(static_cast<std::int64_t>(point.window) * observed.step);
    all[point.series].observed.push_back(point.value);
    all[point.series].fitted.push_back(simulated[i]);
  }
  std::erase_if(all, [](const FittedSeries& series) { return series.times.empty(); });
  return all;
}

/// A fit under one assumption about the range of the dashboard's moving average.
struct RangeFit {
  Fit fit;
  Duration range;
  /// This is the error of the fitted run, as `Trials::errors_by_range` measures it.
  double error;
  /// Of the ranges that are longer than a step, this one suits the fitted run best.
  Duration likeliest_range;
};

/// Returns the ranges that are worth trying: whole steps, up to a third of the observed time.
std::vector<Duration> longer_ranges(const Observed& observed, const Trials& trials) {
  const auto rows = static_cast<std::int64_t>(trials.points().size() / observed.series.size());
  std::vector<Duration> ranges{2 * observed.step};
  for (std::int64_t steps = 3; steps <= std::min<std::int64_t>(rows / 3, 120); ++steps)
    ranges.push_back(steps * observed.step);
  return ranges;
}

RangeFit fit_with_range(const ScenarioSource& source, const Observed& observed, const FitOptions& options) {
  // The number of runs is not known beforehand, so progress is measured against a typical number.
  const auto usual_runs = static_cast<double>(40 * options.free_keys.size() + 2 * options.repeats);
  std::atomic<int> runs = 0;
  const Trials trials(source, free_keys_of(source, options.free_keys), observed, options.estimates, [&] {
    if (options.progress) options.progress(std::tanh(++runs / usual_runs));
  });

  Search search(trials);
  const Sensitivity sensitivity = find_minimum(search);
  refine(search, trials, sensitivity, Replicates(search.gaps_under(options.repeats)));
  const Replicates replicates(search.gaps_under(options.repeats));
  refine(search, trials, sensitivity, replicates);

  Fit result{.series = fitted_series(trials, observed, search.positions(), replicates.misfits(trials)),
             .scenario = load_scenario(trials.source_at(search.positions())).resolved,
             .notes = observed.notes};
  for (std::size_t key = 0; key < trials.keys().size(); ++key)
    result.keys.push_back(fitted_key(key, search.positions()[key], trials, sensitivity, replicates));
  if (trials.points_left_out() > 0) {
    result.notes.push_back(fmt::format("{} in the warm-up or past the end of the run.",
                                       counted(static_cast<double>(trials.points_left_out()),
                                               "observed value lies", "observed values lie")));
  }
  std::vector<Duration> ranges = longer_ranges(observed, trials);
  ranges.push_back(observed.range.value_or(observed.step));
  const Numbers errors = trials.errors_by_range(search.positions(), ranges);
  const auto least = std::min_element(errors.begin(), errors.end() - 1);
  return {std::move(result), ranges.back(), errors.back(), ranges[least - errors.begin()]};
}

/// Each fit suggests a range, under which the next one is made, until the two agree.
RangeFit fit_with_longer_range(const ScenarioSource& source, Observed observed, const FitOptions& options,
                               RangeFit latest) {
  constexpr int kMostFits = 3;
  for (int fits = 0; fits < kMostFits && latest.range != latest.likeliest_range; ++fits) {
    observed.range = latest.likeliest_range;
    latest = fit_with_range(source, observed, options);
  }
  return latest;
}

}  // namespace

Fit fit(const ScenarioSource& source, const Observed& observed, const FitOptions& options) {
  constexpr double kDoubtfulMisfit = 2;
  // Averaging also takes the noise out of the run, and that alone can halve the error.
  constexpr double kLeastGain = 3;
  RangeFit plain = fit_with_range(source, observed, options);
  const auto is_doubtful = [](const FittedSeries& series) { return series.misfit > kDoubtfulMisfit; };
  if (observed.range || std::ranges::none_of(plain.fit.series, is_doubtful)) return std::move(plain.fit);
  RangeFit averaged = fit_with_longer_range(source, observed, options, plain);
  if (kLeastGain * averaged.error > plain.error) return std::move(plain.fit);
  averaged.fit.notes.push_back(
      fmt::format("The series fit much better as moving averages over {}, so they were taken as such. If you "
                  "know the range of the dashboard's query, give it with --range.",
                  seconds(averaged.range)));
  return std::move(averaged.fit);
}

}  // namespace stampede
