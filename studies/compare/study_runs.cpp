#include "studies/compare/study_runs.hpp"

#include <fmt/core.h>

#include "results/text/verdict_text.hpp"
#include "studies/estimate/worst_case.hpp"

namespace stampede {

SavedRun simulated_run(const Experiment& experiment, const RunOptions& options) {
  const RunResult result = experiment.run(options);
  return {result.summary,
          result.warnings,
          event_spans(result.model, result.run.events),
          window_series(result.run),
          describe_first_harm(result),
          result.cases,
          result.cases.empty() ? "" : worst_case(result.cases, result.expectations).name};
}

SavedRun estimated_run(const Experiment& experiment, const RunOptions& options) {
  const auto [estimate, summary, cases] = estimate_cases(experiment, options.jobs, options.progress);
  const Scenario& scenario = experiment.scenario();
  for (const Expectation& expectation : scenario.expectations) {
    if (can_judge(estimate, expectation)) continue;
    throw InputError(
        scenario.origin,
        fmt::format(
            "an estimate has no figure for expect.{0}; drop --estimate, or add --set expect.{0}=unset",
            expectation.metric()));
  }
  std::vector<std::string> warnings = scenario.warnings;
  warnings.insert(warnings.end(), estimate.notes.begin(), estimate.notes.end());
  const Recording& run = estimate.run.recording;
  return {summary,
          warnings,
          event_spans(experiment.model(), run.events),
          window_series(run),
          "",
          cases,
          cases.empty() ? "" : worst_case(cases, scenario.expectations).name};
}

}  // namespace stampede
