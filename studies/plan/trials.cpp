#include "studies/plan/trials.hpp"

#include <utility>

namespace stampede {

ScenarioSource source_with(const PlanOptions& options, const std::vector<std::string>& keys,
                           const std::vector<std::string>& values) {
  const std::string flag(options.goal == Goal::cheapest ? "--vary" : flag_of(options.goal));
  ScenarioSource source = options.scenario;
  for (std::size_t i = 0; i < keys.size(); ++i)
    source = with_setting(std::move(source), {keys[i], values[i], flag});
  return source;
}

PlanStep PlanTrials::on_search_seeds(const PlanOption& option, const Progress& progress) const {
  PlanStep step{option};
  add_runs(step, {{source_of(option)}, {}, options_.repetitions, options_.jobs}, progress);
  return step;
}

PlanStep PlanTrials::on_first_seed(const PlanOption& option, ScenarioSource source, std::size_t jobs,
                                   const Progress& progress) const {
  PlanStep step{option};
  add_runs(step, {{std::move(source)}, {}, 1, jobs}, progress);
  return step;
}

/// A few runs are enough to reject most options that are too close to a cliff, so the batches start small.
PlanStep PlanTrials::on_fresh_seeds(const PlanOption& option, const ScenarioSource& source,
                                    std::uint64_t round, const Progress& progress) const {
  PlanStep step{option};
  step.is_confirmation = true;
  const std::size_t wanted = options_.confirmations;
  for (std::size_t batch = 6; step.runs.size() < wanted; batch *= 4) {
    const std::size_t done = step.runs.size();
    const std::size_t runs = std::min(batch, wanted - done);
    add_runs(step, {{source}, {}, runs, options_.jobs, options_.repetitions + round * wanted + done},
             [&](double share) {
               progress((static_cast<double>(done) + share * static_cast<double>(runs)) /
                        static_cast<double>(wanted));
             });
    if (!step.passes()) break;
  }
  return step;
}

void PlanTrials::add_runs(PlanStep& step, StudyOptions study_options, const Progress& progress) const {
  study_options.method =
      step.is_confirmation && options_.method == Method::fluid ? Method::estimate : options_.method;
  std::optional<Study> study;
  try {
    study.emplace(std::move(study_options));
  } catch (const InputError& error) {
    step.refusal = error.what();
    return;
  }
  if (step.runs.empty()) step.first_seed = study->first_seed();
  study->run(study->runs_left(saved_), saved_, progress);
  for (std::size_t i = 0; i < study->runs(); ++i) {
    const SavedRun run = study->outcome_of(i, saved_);
    step.runs.push_back(judged(run));
    step.warnings.insert(run.warnings.begin(), run.warnings.end());
    step.cost = run.summary.number("cost");
  }
}

/// The worst case was chosen by the scenario's own expectations, so another one may miss
/// an assumed requirement, or leave an event unfinished.
PlanRun PlanTrials::judged(const SavedRun& run) const {
  PlanRun judged{run.summary, requirements_.are_met_by(run.summary), first_unfinished(run.events),
                 run.worst_case, run.first_harm};
  std::size_t failing = 0;
  for (const CaseResult& other : run.cases) {
    PlanRun own{other.summary, requirements_.are_met_by(other.summary), other.unfinished, other.name};
    failing += own.passes() ? 0 : 1;
    if (!own.passes() && judged.passes()) judged = std::move(own);
  }
  judged.cases = run.cases.size();
  judged.cases_failing = failing;
  return judged;
}

}  // namespace stampede
