#include "studies/plan/headroom.hpp"

#include <fmt/core.h>

#include <cmath>

namespace stampede {
namespace {

/// The loads form a geometric series with this many steps on either side of the scenario's load.
constexpr int kLoadSteps = 32;
/// These rounds of fresh seeds come after any that a search can have used.
constexpr std::uint64_t kFirstHeadroomRound = 20'000;

double load_at(int step) { return std::pow(kMostLoadTried, static_cast<double>(step) / kLoadSteps); }

class HeadroomSearch {
 public:
  HeadroomSearch(const PlanOption& option, const PlanTrials& trials)
      : option_(option),
        trials_(trials),
        source_(trials.source_of(option)),
        usual_load_(load_scenario(source_).load) {}

  /// Returns the highest step that passes on one seed, which is below the lowest if none does.
  int bisect(std::size_t jobs) const {
    int passing = -kLoadSteps - 1;
    for (int failing = kLoadSteps + 1; failing - passing > 1;) {
      const int step = passing + (failing - passing) / 2;
      (trials_.on_first_seed(option_, loaded(step), jobs, {}).passes() ? passing : failing) = step;
    }
    return passing;
  }

  /// The answer has been confirmed at its own load already.
  Headroom confirm(int step, bool is_answer) const {
    const std::size_t runs = trials_.options().confirmations;
    const int lowest = is_answer ? 1 : -kLoadSteps;
    const auto lower = [&](int round) {
      return step > lowest ? std::max(lowest, step - 1 - round / 3) : step - 1;
    };
    for (int round = 0; runs > 0 && step >= lowest; step = lower(round++)) {
      if (trials_.on_fresh_seeds(option_, loaded(step), kFirstHeadroomRound + round, [](double) {}).passes())
        break;
    }
    if (is_answer) step = std::max(step, 0);
    return {option_, step < -kLoadSteps ? std::nullopt : std::optional(load_at(step)), step == kLoadSteps,
            runs};
  }

 private:
  ScenarioSource loaded(int step) const {
    ScenarioSource source = source_;
    if (step != 0) source.settings.push_back({"load", fmt::format("{:.6g}", usual_load_ * load_at(step))});
    return source;
  }

  const PlanOption& option_;
  const PlanTrials& trials_;
  ScenarioSource source_;
  double usual_load_;
};

}  // namespace

std::vector<Headroom> measure_headroom(std::vector<PlanOption> options, const PlanStep& answer,
                                       const PlanTrials& trials, const Progress& progress) {
  static_assert(kLeastLoadTried * kMostLoadTried == 1);
  if (options.empty() || load_scenario(trials.source_of(answer)).model.has_trace()) return {};
  std::ranges::stable_sort(options, {}, &PlanOption::cost);
  const std::size_t jobs = trials.options().jobs;
  std::vector<int> steps(options.size());
  parallel_for(options.size(), jobs, {}, [&](std::size_t i, const Progress& /*report*/) {
    steps[i] = HeadroomSearch(options[i], trials).bisect(std::max<std::size_t>(jobs / options.size(), 1));
  });
  std::vector<Headroom> headroom;
  for (std::size_t i = 0; i < options.size(); ++i) {
    progress(static_cast<double>(i) / static_cast<double>(options.size()));
    // An option that has missed at the planned load has no headroom, whatever one seed says.
    const int step = options[i].place < answer.place ? std::min(steps[i], -1) : steps[i];
    headroom.push_back(HeadroomSearch(options[i], trials).confirm(step, options[i].place == answer.place));
  }
  return headroom;
}

}  // namespace stampede
