#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "results/comparison/series.hpp"
#include "results/summary/cases.hpp"
#include "results/summary/event_span.hpp"

namespace stampede {

/// The parts of a run that a study keeps.
struct SavedRun {
  Summary summary;
  std::vector<std::string> warnings;
  std::vector<EventSpan> events;
  Series series;
  /// This clause describes the first thing that went wrong, if anything did.
  std::string first_harm;
  /// With `each`, these are all the cases, and every field above describes the worst of them.
  CaseResults cases;
  std::string worst_case;
};

/// Stores finished runs in a result folder, one file each, with every number exact. A file appears whole or
/// not at all, so threads, processes and machines may share the folder.
class SavedRuns {
 public:
  /// Makes the folder.
  explicit SavedRuns(const std::filesystem::path& results);

  void save(const std::string& name, const SavedRun& run) const;
  /// Returns nothing if there is no such run, or its file is damaged.
  std::optional<SavedRun> find(const std::string& name) const;

 private:
  std::filesystem::path folder_;
};

}  // namespace stampede
