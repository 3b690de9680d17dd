#include "studies/plan/plan.hpp"

#include "scenario/document.hpp"
#include "studies/plan/cheapest_search.hpp"
#include "studies/plan/headroom.hpp"
#include "studies/plan/range_search.hpp"

namespace stampede {
namespace {

/// The search has about this share of the progress bar, and the headroom has the rest.
constexpr double kSearchShare = 0.75;

/// The safest option is one that the scenario accepts, or the search would not have begun.
TestedScenario tested_in(const Plan& plan, const PlanTrials& trials) {
  const Experiment experiment(load_scenario(trials.source_of(plan.outcome())));
  TestedScenario tested{experiment.scenario(),
                        parse_document(trials.options().scenario)["load"].value_or(1.0), experiment.cases()};
  for (const NodeState& node : experiment.cluster_state().nodes) ++tested.nodes[node.tier];
  return tested;
}

template <class Search>
Plan plan_by(const Search& search, const PlanOptions& options, const std::filesystem::path& folder,
             const Progress& progress) {
  const auto between = [&](double from, double to) -> Progress {
    return [&progress, from, to](double done) { progress ? progress(from + done * (to - from)) : void(); };
  };
  Plan plan = search.blank_plan();

  plan.scenario = options.scenario.file.stem().string();
  const PlanTrials trials(options, plan, folder);
  search.run(plan, trials, between(0, kSearchShare));
  // The fluid model alone cannot say that nothing passes. If it was wrong, it is no guide at all.
  if (plan.answer() == nullptr && options.part.count == 1 && plan.last_resort().is_only_estimated()) {
    plan.steps.push_back(trials.on_fresh_seeds(plan.last_resort(), 0, between(0, kSearchShare)));
    PlanOptions tested = options;
    tested.method = Method::estimate;
    if (plan.steps.back().passes()) return make_plan(tested, folder, progress);
  }
  if (options.part.count == 1) plan.tested = tested_in(plan, trials);
  if (options.measures_headroom && plan.answer() != nullptr)
    plan.headroom =
        measure_headroom(search.options_near_answer(plan), *plan.answer(), trials, between(kSearchShare, 1));
  return plan;
}

}  // namespace

const PlanStep* Plan::step_at(std::int64_t place) const {
  const auto step =
      std::find_if(steps.rbegin(), steps.rend(), [&](const PlanStep& s) { return s.place == place; });
  return step == steps.rend() ? nullptr : &*step;
}

const PlanStep& Plan::last_resort() const {
  return *step_at(std::ranges::max_element(steps, {}, [](const PlanStep& s) {
                    return std::pair(s.refusal.empty(), s.place);
                  })->place);
}

/// Under `--cheapest`, only a combination that costs less than the answer counts as preferred.
const PlanStep* Plan::binding_step() const {
  const PlanStep* const chosen = answer();
  const PlanStep* nearest = nullptr;
  for (const PlanStep& step : steps) {
    const bool is_preferred =
        chosen != nullptr && (goal == Goal::cheapest ? step.cost < chosen->cost : step.place < chosen->place);
    if (is_preferred && !step.passes() && (nearest == nullptr || step.place >= nearest->place))
      nearest = &step;
  }
  return nearest;
}

Plan make_plan(const PlanOptions& options, const std::filesystem::path& folder, const Progress& progress) {
  return options.goal == Goal::cheapest ? plan_by(CheapestSearch(options), options, folder, progress)
                                        : plan_by(RangeSearch(options), options, folder, progress);
}

/// Each step of a bisection depends on the last, so a search of a range cannot be split.
std::size_t check_plan(const PlanOptions& options) {
  if (options.goal == Goal::cheapest) return CheapestSearch(options).blank_plan().places;
  RangeSearch(options).blank_plan();
  return 1;
}

}  // namespace stampede
