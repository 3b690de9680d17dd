#include "experiments/plan/plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "experiments/compare/study.hpp"
#include "experiments/plan/scale.hpp"
#include "experiments/plan/search.hpp"

namespace stampede {
namespace {

PlanRun judged_by(const Requirements& requirements, const SavedRun& run) {
  const auto unfinished = std::ranges::find_if(run.events, &EventSpan::is_unfinished);
  return {run.summary, requirements.are_met_by(run.summary),
          unfinished != run.events.end() ? std::optional(*unfinished) : std::nullopt};
}

class Planner {
 public:
  explicit Planner(const PlanOptions& options) : options_(options), scale_(read_scale()) {}

  Plan search(const std::filesystem::path& folder, const Progress& progress) const {
    const std::string safest = value_at(scale_.size() - 1);
    const Study accepted(study_of(safest));
    const Scenario scenario = load_scenario(source_with(safest));
    Plan plan{options_.goal,
              options_.key,
              fmt::format("{} to {}", scale_[0], scale_[scale_.size() - 1]),
              Requirements(scenario.expectations),
              scenario.model.seed,
              scale_.size()};
    const SavedRuns saved(folder);
    // Placement makes each count of nodes a new draw, so counts are checked further out.
    const std::int64_t reach = scale_.kind() == Scale::Kind::count ? 3 : 2;
    const double likely_steps =
        std::log2(static_cast<double>(scale_.size())) + 2 * static_cast<double>(reach);
    const Progress overall = [&](double done) {
      const auto steps = static_cast<double>(plan.steps.size());
      if (progress) progress((steps + done) / std::max(likely_steps, steps + 1));
    };
    plan.answer_place = first_passing(scale_.size(), reach, [&](std::int64_t place) {
      return plan.steps.emplace_back(try_place(place, plan.requirements, saved, overall)).passes();
    });
    return plan;
  }

 private:
  ScenarioSource source_with(const std::string& value) const {
    return with_setting(options_.scenario, {options_.key, value, std::string(flag_of(options_.goal))});
  }

  StudyOptions study_of(const std::string& value) const {
    return {{source_with(value)}, {}, options_.repetitions, options_.jobs};
  }

  bool is_accepted(const std::string& value) const try {
    load_scenario(source_with(value));
    return true;
  } catch (const InputError&) {
    return false;
  }

  /// Only the scenario knows whether `1..8` means counts, so it is offered a half near each end.
  Scale read_scale() const {
    const Origin origin{fmt::format("{} {}", flag_of(options_.goal), options_.key)};
    Scale whole = blaming(origin, [&] { return Scale(options_.range, false); });
    if (whole.kind() != Scale::Kind::count || whole.size() == 1) return whole;
    return {options_.range, is_accepted(whole[0] + ".5") || is_accepted(whole[whole.size() - 2] + ".5")};
  }

  std::string value_at(std::int64_t place) const {
    return scale_[options_.goal == Goal::least ? place : scale_.size() - 1 - place];
  }

  PlanStep try_place(std::int64_t place, const Requirements& requirements, const SavedRuns& saved,
                     const Progress& progress) const {
    PlanStep step{place, value_at(place)};
    std::optional<Study> study;
    try {
      study.emplace(study_of(step.value));
    } catch (const InputError& error) {
      step.refusal = error.what();
      return step;
    }
    study->run(study->runs_left(saved), saved, progress);
    for (std::size_t i = 0; i < study->runs(); ++i) {
      const SavedRun run = study->outcome_of(i, saved);
      step.runs.push_back(judged_by(requirements, run));
      step.warnings.insert(run.warnings.begin(), run.warnings.end());
    }
    return step;
  }

  const PlanOptions& options_;
  Scale scale_;
};

}  // namespace

const PlanStep* Plan::step_at(std::int64_t place) const {
  const auto step = std::ranges::find(steps, place, &PlanStep::place);
  return step == steps.end() ? nullptr : &*step;
}

Plan make_plan(const PlanOptions& options, const std::filesystem::path& folder, const Progress& progress) {
  return Planner(options).search(folder, progress);
}

}  // namespace stampede
