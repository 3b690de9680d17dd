#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/units.hpp"
#include "results/summary/summary.hpp"

namespace stampede {

/// An expectation has to hold in this share of the draws.
inline constexpr double kLeastPassChance = 0.95;

/// A run with a seed of its own, and with one value for each uncertain key.
struct DrawnRun {
  std::uint64_t seed = 0;
  std::vector<double> values;
  Summary summary;
  bool collapses = false;
  /// This has an entry for each expectation.
  std::vector<bool> meets;

  bool passes() const;
};

struct DrawnKey {
  std::string key;
  AmountKind kind;
  std::string narrowed_by;
};

/// The 5th, the 50th and the 95th percentile of some values.
using Band = std::array<double, 3>;
std::optional<Band> band_of(std::vector<double> values);

inline constexpr auto kBandedCurves =
    std::to_array<std::string_view>({"hit_ratio", "db_queries_per_s", "failed_ratio"});

struct BandRow {
  Time time;
  Duration length;
  std::array<std::optional<Band>, kBandedCurves.size()> curves;
};

/// How far one uncertain key decides the outcome.
struct KeyEffect {
  const DrawnKey* key;
  /// This share of the outcome's variance is explained by whether the key lies above its best threshold.
  double effect = 0;
  /// This is set only if draws end differently, and this key explains much of that.
  std::optional<double> threshold;
  bool is_worse_above = true;
};

/// What the draws of a scenario show. Without draws it is empty.
struct Forecast {
  std::vector<DrawnKey> keys;
  std::vector<DrawnRun> draws;
  std::vector<BandRow> bands;

  std::optional<double> collapse_chance() const;
  std::optional<double> pass_chance() const;
  std::optional<double> chance_of_meeting(std::size_t expectation) const;
  std::optional<Band> band(std::string_view metric) const;

  /// The outcome that the keys are to explain is the first of these in which the draws differ.
  enum class Outcome : std::uint8_t { collapse, missed_expectation, database_peak };
  Outcome outcome() const;
  /// The key that matters most comes first.
  std::vector<KeyEffect> effects() const;
};

}  // namespace stampede
