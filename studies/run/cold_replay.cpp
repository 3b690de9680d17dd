#include "studies/run/cold_replay.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "studies/run/final_load.hpp"
#include "studies/run/followed_run.hpp"

namespace stampede {
namespace {

/// Returns whether the first harm owes more to its share of misses than to its traffic, beside the warm
/// steps. Otherwise it is a burst in the trace, which a warm-up would only hide.
bool begins_with_misses(const Subject& cold, const StepSeries& warm, Time warm_from) {
  std::size_t onset = cold.run.size() - 1;
  for (const Impairment& impairment : find_harm(cold).impairments)
    onset = std::min(onset, impairment.episode.steps.first);
  const StepRange later{step_at(warm, warm_from), step_at(warm, 2 * warm_from - Duration(1)) + 1};
  const StepCounts usual = counts_in(warm, later, {});
  const double traffic = counts_in(cold.run[onset], {}).requests / seconds_of(cold.run[onset]) /
                         (usual.requests / to_seconds(length_of(warm, later)));
  // Harm makes misses of its own, so they are counted just before it, if there were reads by then.
  StepCounts before = counts_in(cold.run[std::max<std::size_t>(onset, 1) - 1], {});
  if (before.reads == 0) before = counts_in(cold.run[onset], {});
  return ratio(before.misses(), before.reads).value_or(0) >
         ratio(usual.misses(), usual.reads).value_or(0) * std::max(traffic, 1 + cold.tolerances.miss_rise) +
             cold.tolerances.miss_floor;
}

}  // namespace

void check_cold_start(const RunSetup& setup, const Tolerances& tolerances, const JudgedRun& replay) {
  const Verdict cold = replay.ending.verdict;
  if (cold == Verdict::healthy || cold == Verdict::overloaded) return;
  const Model model = warmed_by_first_half(setup.model, replay.recording.steps);
  const RunSetup warmed{model, setup.key_sample, setup.cluster_state, false, setup.progress};
  FollowedRun warm(start_simulation, warmed);
  const Verdict verdict = warm.judge(tolerances, nullptr).verdict;
  if (verdict >= cold || !begins_with_misses({setup.model, tolerances, replay.recording.steps},
                                             warm.recorded().steps, model.warmup))
    return;
  throw InputError(fmt::format(
      "the replay is impaired because it starts with an empty cache; with a warm one it is {}. At the top of "
      "the scenario, put warmup = \"{}\" to fill the cache first, or start = \"cold\" to see the cold start",
      name_of(verdict), format_duration(model.warmup)));
}

}  // namespace stampede
