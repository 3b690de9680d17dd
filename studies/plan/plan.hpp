#pragma once

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "studies/compare/study.hpp"
#include "studies/plan/requirements.hpp"

namespace stampede {

enum class Goal : std::uint8_t { least, greatest, cheapest };

constexpr std::string_view flag_of(Goal goal) {
  return goal == Goal::cheapest ? "--cheapest" : (goal == Goal::least ? "--min" : "--max");
}

struct PlanOptions {
  ScenarioSource scenario;
  Goal goal = Goal::least;
  /// The least or the greatest value is sought for this key, in a range such as "4..32".
  std::string key;
  std::string range;
  std::size_t repetitions = 3;
  std::size_t jobs = default_jobs();
  /// The answer must pass on this many fresh seeds. With 30, a value that fails one run in ten is approved
  /// less than one time in twenty.
  std::size_t confirmations = 30;
  /// The cheapest combination is sought among these values, or among one share of their combinations.
  std::vector<Variation> variations;
  StudyPart part;
  bool measures_headroom = true;
  /// After a search by the fluid model, tested estimates confirm the answer.
  Method method = Method::simulation;
};

/// One seed of one option. With `each`, it is a case that misses the requirements, or else the worst case.
struct PlanRun {
  Summary summary;
  bool meets_requirements = false;
  /// This is the first event that the run ended before. What is left of it might break any requirement.
  std::optional<EventSpan> unfinished;
  /// This names the node or the zone, and is empty without `each`.
  std::string case_name;
  /// This sentence describes the first thing that went wrong in the run, if that is known.
  std::string first_harm;
  /// With `each`, it has so many cases, of which so many do not pass.
  std::size_t cases = 0;
  std::size_t cases_failing = 0;

  bool passes() const { return meets_requirements && !unfinished; }
};

/// A value, or a combination of values, that a plan may choose.
struct PlanOption {
  /// Options are numbered in the plan's order of preference.
  std::int64_t place = 0;
  /// There is a value for each of the plan's keys.
  std::vector<std::string> values;
  std::optional<double> cost;
};

/// An option that was tried on some seeds.
struct PlanStep : PlanOption {
  /// If the scenario refuses this value, this says why, and there are no runs.
  std::string refusal;
  std::vector<PlanRun> runs;
  std::set<std::string> warnings;
  /// The seeds count up from this one.
  std::uint64_t first_seed = 1;
  /// This is true if the seeds are fresh ones, which no earlier step has used.
  bool is_confirmation = false;

  bool is_only_estimated() const { return !runs.empty() && runs.front().summary.is_only_estimated(); }
  std::size_t runs_passing() const { return std::ranges::count_if(runs, &PlanRun::passes); }
  bool passes() const { return refusal.empty() && !runs.empty() && runs_passing() == runs.size(); }
};

/// The extra traffic that an option can take.
struct Headroom {
  PlanOption option;
  /// This is the greatest multiple of the scenario's load that passes. It is empty if even the least that
  /// is tried fails.
  std::optional<double> load;
  /// This is true if `load` is the greatest multiple that is tried, and so only a lower bound.
  bool is_bound = false;
  /// The load has passed on so many fresh seeds.
  std::size_t confirmations = 0;
};

/// The scenario of a plan's answer, or of its safest option if it has none.
struct TestedScenario {
  Scenario scenario;
  /// This is the `load` that the file gives, which a search may have replaced.
  double stated_load = 1;
  std::vector<std::string> cases;
  /// These count the nodes at the start, with replicas and spares.
  PerTier<std::size_t> nodes;
};

struct Plan {
  Goal goal = Goal::least;
  std::vector<std::string> keys;
  /// This is the range of a single key, as in "4 to 32".
  std::string range;
  Requirements requirements;
  /// This is the number of options.
  std::int64_t places = 0;

  /// The steps are in the order in which they were tried.
  std::vector<PlanStep> steps;
  std::optional<std::int64_t> answer_place;
  /// This covers the answer and a few options near it, from the cheapest up.
  std::vector<Headroom> headroom;
  /// These warnings do not belong to any single option.
  std::vector<std::string> warnings;
  /// This is the name of the scenario's file, without its folder and its extension.
  std::string scenario;
  TestedScenario tested;

  /// Returns the last step at that place, or null if it was not tried.
  const PlanStep* step_at(std::int64_t place) const;
  const PlanStep* answer() const { return answer_place ? step_at(*answer_place) : nullptr; }
  /// Returns the step with the most expensive combination, or with the safest value.
  const PlanStep& last_resort() const;
  const PlanStep& outcome() const { return answer_place ? *answer() : last_resort(); }
  /// Returns the failed step that is nearest to the answer on the side that the plan would prefer, or null if
  /// there is none.
  const PlanStep* binding_step() const;
};

/// Finds the least, greatest or cheapest option with which every repetition finishes its events and meets the
/// requirements. It then confirms that option on fresh seeds, and moves on to safer ones until one holds.
///
/// An option that the scenario refuses does not meet the requirements. But if it refuses every
/// combination, or the end of the range that should be safest, then a key or a value is wrong, and that
/// is an `InputError`.
Plan make_plan(const PlanOptions& options, const std::filesystem::path& folder,
               const Progress& progress = {});

/// Throws the `InputError` that `make_plan` would, without making a run. Returns into how many parts the
/// search can be split.
std::size_t check_plan(const PlanOptions& options);

}  // namespace stampede
