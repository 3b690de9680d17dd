#pragma once

#include "studies/plan/plan.hpp"

namespace stampede {

/// Returns the plan's scenario with these values for these keys.
ScenarioSource source_with(const PlanOptions& options, const std::vector<std::string>& keys,
                           const std::vector<std::string>& values);

/// Runs a plan's options and judges them. Every run is saved, and none is made twice. Threads may
/// share this object.
class PlanTrials {
 public:
  /// The options must outlive this object.
  PlanTrials(const PlanOptions& options, const Plan& plan, const std::filesystem::path& folder)
      : options_(options), keys_(plan.keys), requirements_(plan.requirements), saved_(folder) {}

  const PlanOptions& options() const { return options_; }
  ScenarioSource source_of(const PlanOption& option) const {
    return source_with(options_, keys_, option.values);
  }

  /// Tries the option on all the seeds of the search.
  PlanStep on_search_seeds(const PlanOption& option, const Progress& progress) const;
  /// Tries a scenario on the first seed alone, with up to `jobs` of its cases at once.
  PlanStep on_first_seed(const PlanOption& option, ScenarioSource source, std::size_t jobs,
                         const Progress& progress) const;
  /// Tries the option on fresh seeds, and stops soon after one fails. Each `round` has seeds of its own,
  /// because seeds that had rejected one option would have helped to choose the next.
  PlanStep on_fresh_seeds(const PlanOption& option, std::uint64_t round, const Progress& progress) const {
    return on_fresh_seeds(option, source_of(option), round, progress);
  }
  PlanStep on_fresh_seeds(const PlanOption& option, const ScenarioSource& source, std::uint64_t round,
                          const Progress& progress) const;

 private:
  void add_runs(PlanStep& step, StudyOptions study_options, const Progress& progress) const;
  PlanRun judged(const SavedRun& run) const;

  const PlanOptions& options_;
  std::vector<std::string> keys_;
  Requirements requirements_;
  SavedRuns saved_;
};

}  // namespace stampede
