#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "experiments/fit/series.hpp"

namespace stampede {

/// A series, or `time`, and the title of the column that holds it.
struct ColumnChoice {
  std::string name;
  std::string title;
};

struct ObservedOptions {
  std::filesystem::path file;
  /// If any series is chosen, no other is matched. Otherwise each is, whose column has its name.
  std::vector<ColumnChoice> columns;
  /// The file's time for the scenario's 0 s, as it would be written in the file.
  std::optional<std::string> start;
};

struct ObservedSeries {
  const SeriesKind* kind;
  std::string title;
  /// By step from 0 s, with gaps.
  std::vector<std::optional<double>> values;
};

/// A dashboard's export. A row stands for the step that begins at its time.
struct Observed {
  Duration step{};
  std::vector<ObservedSeries> series;
  /// What was left out, and what was assumed.
  std::vector<std::string> notes;
};

/// Throws an `InputError` with the file and line.
Observed read_observed(const ObservedOptions& options);

}  // namespace stampede
