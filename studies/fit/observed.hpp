#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "studies/fit/series.hpp"

namespace stampede {

/// A series, or `time`, and the title of the column that holds it.
struct ColumnChoice {
  std::string name;
  std::string title;
};

struct ObservedOptions {
  std::filesystem::path file;
  /// If any series is chosen here, only those are matched. Otherwise every column that is named after a
  /// series is matched.
  std::vector<ColumnChoice> columns;
  /// This is the file's time for the scenario's 0 s, as it would be written in the file.
  std::optional<std::string> start;
  /// Each value is a moving average over this time. If it is unset, the fit finds it.
  std::optional<Duration> range;
};

struct ObservedSeries {
  const SeriesKind* kind;
  std::string title;
  /// There is a value or a gap for each step from 0 s.
  std::vector<std::optional<double>> values;
};

/// A dashboard's export. A row stands for the step that begins at its time.
struct Observed {
  Duration step{};
  /// Each value is an average over this long, up to the end of its step. It is unset if that is not known.
  std::optional<Duration> range;
  std::vector<ObservedSeries> series;
  /// These notes say what was left out, and what was assumed.
  std::vector<std::string> notes;
};

/// Throws an `InputError` with the file and line.
Observed read_observed(const ObservedOptions& options);

}  // namespace stampede
