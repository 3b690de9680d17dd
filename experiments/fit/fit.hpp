#pragma once

#include <optional>
#include <string>
#include <vector>

#include "experiments/fit/trials.hpp"
#include "models/simulation.hpp"

namespace stampede {

struct FitOptions {
  std::vector<std::string> free_keys;
  /// The seeds over which the answer is averaged, and whose spread gives its uncertainty.
  std::size_t repeats = 12;
  Progress progress;
};

struct FittedKey {
  FreeKey key;
  double value;

  struct Uncertainty {
    double standard_error;
    /// The 95% interval.
    double low;
    double high;
  };
  /// Empty if the data do not determine the key.
  std::optional<Uncertainty> uncertainty;
  /// The key that the data cannot tell it from, or hardly.
  std::string confused_with;
};

struct FittedSeries {
  const SeriesKind* kind;
  std::vector<Time> times;
  Numbers observed;
  Numbers fitted;
  /// The gap between the two over the gap between two seeds: about 1 if the scenario explains the series.
  double misfit = 0;
};

struct Fit {
  std::vector<FittedKey> keys;
  std::vector<FittedSeries> series;
  /// With the fitted values.
  std::string scenario;
  std::vector<std::string> notes;
};

/// Moves the free keys until the scenario's run is most like what was observed.
Fit fit(const ScenarioSource& source, const Observed& observed, const FitOptions& options);

}  // namespace stampede
