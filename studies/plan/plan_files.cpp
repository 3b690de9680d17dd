#include "studies/plan/plan_files.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "results/report/report.hpp"
#include "results/report/result_file.hpp"
#include "studies/plan/plan_text.hpp"

namespace stampede {
namespace {

void write_answer(const Plan& plan, RowWriter& out) {
  for (std::size_t i = 0; i < plan.keys.size(); ++i)
    out.row(plan.keys[i], plan.answer() != nullptr ? plan.answer()->values[i] : "");
}

void write_plan_runs(const Plan& plan, RowWriter& out) {
  for (std::size_t i = 0; i < plan.steps.size(); ++i) {
    const PlanStep& step = plan.steps[i];
    std::uint64_t seed = step.first_seed;
    for (const PlanRun& run : step.runs) {
      out.cells(i + 1, plan.goal == Goal::cheapest ? in_words(plan, step) : step.values.front(), seed++);
      for (const Metric& metric : run.summary.metrics) out.cells(metric.value);
      out.row(!run.unfinished, run.passes(), step.is_confirmation, run.case_name);
    }
  }
}

void write_steps(const Plan& plan, RowWriter& out) {
  for (std::size_t i = 0; i < plan.steps.size(); ++i) {
    const PlanStep& step = plan.steps[i];
    out.cells(i + 1, in_words(plan, step), step.cost, step.runs.size(), step.runs_passing(),
              step.is_confirmation, &step == plan.answer(), shortfall_of(plan, step));
    for (const std::string& value : step.values) out.cells(value);
    out.end_row();
  }
}

void write_headroom(const Plan& plan, RowWriter& out) {
  for (const auto& [option, load, is_bound, confirmations] : plan.headroom) {
    out.row(in_words(plan, option), option.cost, load ? std::optional(*load - 1) : std::nullopt, is_bound,
            option.place == plan.answer_place, confirmations);
  }
}

void write_plan_findings(const Plan& plan, RowWriter& out) {
  for (const Finding& finding : findings_of(plan)) out.row(finding.topic, finding.text);
  if (!plan.scenario.empty()) out.row("scenario", plan.scenario);
  write_labels(plan.tested.scenario.labels, out);
}

std::vector<ResultTable> plan_tables(const Plan& plan) {
  const std::vector<std::string_view> metrics = metric_names();
  return {
      table_of("plan.csv", {"key", "value"}, write_answer, plan),
      table_of("plan_runs.csv",
               joined(joined({"step", "value", "seed"}, {metrics.begin(), metrics.end()}),
                      {"events_finished", "expectations_met", "fresh_seed", "case"}),
               write_plan_runs, plan),
      table_of("plan_options.csv",
               joined({"step", "option", "cost", "runs", "runs_passed", "fresh_seeds", "chosen", "shortfall"},
                      plan.keys),
               write_steps, plan),
      table_of("headroom.csv", {"option", "cost", "headroom", "at_least", "chosen", "fresh_runs"},
               write_headroom, plan),
      table_of("findings.csv", {"topic", "text"}, write_plan_findings, plan),
  };
}

}  // namespace

void claim_plan_files(const ResultFolder& folder) {
  const Plan none{.requirements = Requirements({})};
  for (const ResultTable& table : plan_tables(none)) folder.claim(table.file);
  folder.claim(kReportFile);
}

PipelineAnswer answer_of(const Plan& plan) {
  PipelineAnswer answer{"plan", plan.answer() != nullptr};
  answer.take(plan_tables(plan), {"plan.csv"}, {"plan_options.csv", "headroom.csv", "findings.csv"});
  const PlanStep& step = plan.outcome();
  using Result = CheckedExpectation::Result;
  for (const Expectation& requirement : plan.requirements.all()) {
    const auto met = std::ranges::count_if(step.runs, [&](const PlanRun& run) {
      return !run.unfinished && !plan.requirements.is_missed(requirement, run.summary);
    });
    answer.checks.push_back({in_words(plan, step), requirement.metric() + " " + requirement.condition(),
                             met > 0 && met == std::ssize(step.runs) ? Result::met : Result::missed,
                             fmt::format("Wanted {}; {} of {} runs finish their events and meet it.",
                                         requirement.in_words(), met, step.runs.size())});
  }
  return answer;
}

void write_plan_files(const Plan& plan, ResultFolder& folder) {
  const std::vector<ResultTable> tables = plan_tables(plan);
  write_tables(tables, folder);
  write_report(plan_page_data(source_of_tables(tables)), folder);
  folder.publish();
}

}  // namespace stampede
