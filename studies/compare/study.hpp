#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "base/parallel_for.hpp"
#include "results/comparison/comparison.hpp"
#include "studies/compare/fingerprint.hpp"
#include "studies/compare/saved_runs.hpp"
#include "studies/compare/variation.hpp"
#include "studies/run/experiment.hpp"

namespace stampede {

inline constexpr std::int64_t kMostStudyRuns = 100'000;

struct StudyOptions {
  std::vector<ScenarioSource> scenarios;
  std::vector<Variation> variations;
  /// The seeds count up from the first scenario's, and each makes a draw of the uncertain keys.
  std::size_t repetitions = 5;
  std::size_t jobs = default_jobs();
  /// This many seeds are skipped before the first that is used.
  std::uint64_t seeds_skipped = 0;
  Method method = Method::simulation;
};

/// One of `count` shares of a study's runs, numbered from 1.
struct StudyPart {
  std::size_t number = 1;
  std::size_t count = 1;
};

/// Reads a part such as "2/8".
StudyPart parse_part(std::string_view text);

/// Every combination of some scenarios and varied values, each to be run on the same seeds.
class Study {
 public:
  /// Checks every combination, and throws the `InputError` of the first that has a fault.
  explicit Study(StudyOptions options);

  std::uint64_t first_seed() const { return first_seed_; }
  std::size_t runs() const { return combinations_.size() * options_.repetitions; }
  /// Returns the indices of the runs of this part that are not saved yet.
  std::vector<std::size_t> runs_left(const SavedRuns& saved, StudyPart part = {}) const;
  /// Makes these runs, and saves each as it ends.
  void run(const std::vector<std::size_t>& runs, const SavedRuns& saved, const Progress& progress = {}) const;
  /// Returns a run, which must have been saved.
  SavedRun outcome_of(std::size_t run, const SavedRuns& saved) const;
  /// Collects the runs into a comparison. Every run must have been saved.
  Comparison gather(const SavedRuns& saved) const;
  /// Makes the runs of one combination that are not saved yet, and collects them.
  ComparedOption run_option(std::size_t combination, const SavedRuns& saved, const Progress& progress) const;

 private:
  struct Combination {
    std::size_t scenario = 0;
    /// This option has no runs yet.
    ComparedOption option;
    std::string fingerprint;
    std::string control_fingerprint;
    std::vector<UncertainKey> uncertain;
  };

  void choose_seeds();
  void check(Combination& combination);
  ScenarioSource source_for(const Combination& combination) const;
  Scenario load(const Combination& combination, std::uint64_t seed) const;
  const Combination& combination_of(std::size_t run) const {
    return combinations_[run / options_.repetitions];
  }
  std::uint64_t seed_of(std::size_t run) const { return first_seed_ + run % options_.repetitions; }
  std::string control_of(std::size_t run) const;
  std::string file_of(std::size_t run) const;
  ComparedOption gather_option(std::size_t combination, const SavedRuns& saved) const;

  StudyOptions options_;
  std::vector<Combination> combinations_;
  std::uint64_t first_seed_ = 1;
  std::vector<std::string> warnings_;
  Fingerprints fingerprints_;
};

/// Makes the runs that are not yet saved in the folder, and gathers them all. It writes no tables.
Comparison compare(StudyOptions options, const std::filesystem::path& folder, const Progress& progress = {});

}  // namespace stampede
