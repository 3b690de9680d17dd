#include "studies/estimate/worst_case.hpp"

#include <algorithm>

#include "results/summary/event_span.hpp"
#include "studies/run/cases.hpp"

namespace stampede {
namespace {

EstimatedCases estimate_one_case(const Experiment& experiment) {
  EstimatedCases one{estimate(experiment)};
  const std::vector<Metric>& estimated = one.estimate.summary.metrics;
  for (const std::string_view name : metric_names()) {
    const auto own = std::ranges::find(estimated, name, &Metric::name);
    one.summary.metrics.push_back(own != estimated.end() ? *own : Metric{name});
  }
  experiment.complete(one.summary, one.estimate.run.recording.workload_totals);
  one.estimate.summary.metrics.push_back({"cost", one.summary["cost"]});
  return one;
}

}  // namespace

EstimatedCases estimate_cases(const Experiment& experiment, std::size_t jobs, const Progress& progress) {
  if (experiment.cases().empty()) return estimate_one_case(experiment);
  auto [worst, cases] =
      worst_of_cases<EstimatedCases>(experiment, jobs, progress, [](const Experiment& one, const Progress&) {
        EstimatedCases result = estimate_one_case(one);
        CaseResult outcome{"", result.summary,
                           first_unfinished(event_spans(one.model(), result.estimate.run.recording.events))};
        return std::pair(std::move(result), std::move(outcome));
      });
  if (const auto warning = warning_on(cases, experiment.scenario().expectations))
    worst.estimate.notes.push_back(*warning);
  worst.cases = std::move(cases);
  return std::move(worst);
}

bool can_judge(const Estimate& estimate, const Expectation& expectation) {
  const std::string_view metric = expectation.metric();
  return std::ranges::count(estimate.summary.metrics, metric.substr(metric.rfind('.') + 1), &Metric::name) >
         0;
}

}  // namespace stampede
