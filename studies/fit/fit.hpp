#pragma once

#include <optional>
#include <string>
#include <vector>

#include "models/simulation.hpp"
#include "studies/fit/trials.hpp"

namespace stampede {

struct FitOptions {
  std::vector<std::string> free_keys;
  /// The answer is averaged over this many seeds, and their spread gives its uncertainty.
  std::size_t repeats = 12;
  /// If this is set, the fluid model does the search. The repeats that refine its answer are still simulated.
  bool estimates = false;
  Progress progress;
};

struct FittedKey {
  FreeKey key;
  double value;

  struct Uncertainty {
    double standard_error;
    /// These are the ends of the 95% interval.
    double low;
    double high;
  };
  /// This is empty if the data do not determine the key.
  std::optional<Uncertainty> uncertainty;
  /// This names another key whose effect the data can hardly tell from this one's.
  std::string confused_with;
};

struct FittedSeries {
  const SeriesKind* kind;
  std::vector<Time> times;
  Numbers observed;
  Numbers fitted;
  /// This is the gap between the observed and the fitted values, divided by the gap between two seeds. It is
  /// about 1 if the scenario explains the series.
  double misfit = 0;
};

struct Fit {
  std::vector<FittedKey> keys;
  std::vector<FittedSeries> series;
  /// This is the scenario's text with the fitted values.
  std::string scenario;
  std::vector<std::string> notes;
};

/// Moves the free keys until the scenario's run is most like what was observed.
Fit fit(const ScenarioSource& source, const Observed& observed, const FitOptions& options);

}  // namespace stampede
