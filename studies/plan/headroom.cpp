#include "studies/plan/headroom.hpp"

#include <fmt/core.h>

#include <cmath>

namespace stampede {
namespace {

/// The loads form a geometric series with this many steps on either side of the scenario's load.
constexpr int kLoadSteps = 32;
constexpr double kTriesEach = 7;

double load_at(int step) { return std::pow(kMostLoadTried, static_cast<double>(step) / kLoadSteps); }

Headroom headroom_of(const PlanOption& option, const PlanTrials& trials, std::size_t jobs,
                     const Progress& progress) {
  const ScenarioSource source = trials.source_of(option);
  const double usual_load = load_scenario(source).load;
  int passing = -kLoadSteps - 1;
  int failing = kLoadSteps + 1;
  for (int tries = 0; failing - passing > 1; ++tries) {
    const int step = passing + (failing - passing) / 2;
    ScenarioSource loaded = source;
    if (step != 0) loaded.settings.push_back({"load", fmt::format("{:.6g}", usual_load * load_at(step))});
    const Progress report = [&](double done) { progress((tries + done) / kTriesEach); };
    (trials.on_first_seed(option, loaded, jobs, report).passes() ? passing : failing) = step;
  }
  return {option, passing < -kLoadSteps ? std::nullopt : std::optional(load_at(passing)),
          passing == kLoadSteps};
}

}  // namespace

std::vector<Headroom> measure_headroom(std::vector<PlanOption> options, const PlanTrials& trials,
                                       const Progress& progress) {
  static_assert(kLeastLoadTried * kMostLoadTried == 1);
  if (options.empty() || load_scenario(trials.source_of(options.front())).model.has_trace()) return {};
  std::ranges::stable_sort(options, {}, &PlanOption::cost);
  const std::size_t jobs = trials.options().jobs;
  std::vector<Headroom> headroom(options.size());
  parallel_for(options.size(), jobs, progress, [&](std::size_t i, const Progress& report) {
    headroom[i] = headroom_of(options[i], trials, std::max<std::size_t>(jobs / options.size(), 1), report);
  });
  return headroom;
}

}  // namespace stampede
