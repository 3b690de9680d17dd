#include "studies/plan/plan_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/table/numbers.hpp"
#include "base/wording.hpp"
#include "results/summary/interval.hpp"
#include "results/summary/metric_words.hpp"
#include "results/text/text_table.hpp"
#include "studies/plan/tested_text.hpp"

namespace stampede {
namespace {

std::string setting_in_words(std::string key, std::string value) {
  std::erase(value, '"');
  const std::optional<double> number = parse_exactly<double>(value);
  if (key == "load") return value + " times the stated traffic";
  if (number && (key == "cache.nodes" || key == "database.nodes"))
    return fmt::format("{} {} {}", value, key.substr(0, key.find('.')), number == 1 ? "node" : "nodes");
  if (key.starts_with("choice.")) key.erase(0, key.find('.') + 1);
  std::ranges::replace_if(
      key, [](char c) { return c == '.' || c == '_'; }, ' ');
  return key + " " + value;
}

/// A plan for one key has named that key already.
std::string short_name(const Plan& plan, const PlanOption& option) {
  return plan.goal == Goal::cheapest ? in_words(plan, option) : printable(option.values.front());
}

std::string price_of(const Plan& plan, const PlanOption& option) {
  return price_text(plan, option.cost.value_or(0));
}

/// Gives the metric's range over the step's runs, as in "10.7 ms to 10.9 ms".
std::string spread_of(const PlanStep& step, const std::string& metric) {
  if (step.runs.empty()) return "";
  const auto [least, most] =
      std::ranges::minmax_element(step.runs, {}, [&](const PlanRun& run) { return run.summary[metric]; });
  const std::string low = amount_in_words(metric_spec(metric).unit, least->summary[metric]);
  const std::string high = amount_in_words(metric_spec(metric).unit, most->summary[metric]);
  return low == high ? low : low + " to " + high;
}

std::string wording_of(const Plan& plan, const Expectation& requirement) {
  return fmt::format("{}{}", requirement.in_words(),
                     plan.requirements.is_assumed(requirement) ? " (assumed)" : "");
}

/// Returns null if every run finishes its events.
const EventSpan* unfinished_in(const PlanStep& step) {
  for (const PlanRun& run : step.runs) {
    if (run.unfinished) return &*run.unfinished;
  }
  return nullptr;
}

/// Lists each requirement that a run misses, with the values that the runs have.
std::vector<std::string> misses_of(const Plan& plan, const PlanStep& step) {
  std::vector<std::string> misses;
  for (const Expectation& requirement : plan.requirements.all()) {
    const auto misses_it = [&](const PlanRun& run) {
      return plan.requirements.is_missed(requirement, run.summary);
    };
    if (std::ranges::none_of(step.runs, misses_it)) continue;
    misses.push_back(fmt::format("the limit of {}, with {}", wording_of(plan, requirement),
                                 spread_of(step, requirement.metric())));
  }
  return misses;
}

std::string on_failing_cases(const Plan& plan, const PlanRun& run) {
  const std::string_view kind = kind_of_case(plan.tested.scenario.model);
  if (run.cases_failing <= 1)
    return fmt::format(" It fails only for the {} {}.", kind, printable(run.case_name));
  return fmt::format(" It fails for {} of the {} {}s, and the worst is {}.", run.cases_failing, run.cases,
                     kind, printable(run.case_name));
}

std::string on_first_harm(const Plan& plan, const PlanStep& step) {
  const auto run = std::ranges::find_if(step.runs, [](const PlanRun& r) { return !r.meets_requirements; });
  if (run == step.runs.end()) return "";
  return (run->case_name.empty() ? "" : on_failing_cases(plan, *run)) +
         (run->first_harm.empty() ? "" : fmt::format(" What breaks first: {}.", run->first_harm));
}

/// A search over `load` replaces the scenario's own, so the answer needs both for a baseline.
std::string on_load(const Plan& plan) {
  if (std::ranges::count(plan.keys, "load") == 0) return "";
  const Scenario& scenario = plan.tested.scenario;
  const double rate = peak_rate(scenario.model);
  std::string text = rate > 0 ? fmt::format("That is {} requests a second, where the workloads state {}.",
                                            rounded(rate), rounded(rate / scenario.load))
                              : "";
  if (const double own = plan.tested.stated_load; own != 1)
    text += fmt::format("{}It replaces the scenario's own load of {}, and is {} times that.",
                        text.empty() ? "" : " ", rounded(own), rounded(scenario.load / own));
  return text;
}

std::string on_own_verdict(const PlanStep& answer) {
  // These follow the order of `Verdict`.
  constexpr std::array kMeanings{"nothing is noticeably worse at any time",
                                 "it is impaired for a while, and then back to normal",
                                 "it is still impaired at the end, but getting better",
                                 "it serves its load, but does not get back to normal",
                                 "it stays down, although it could carry the load if warm",
                                 "it cannot carry the load"};
  std::vector<Summary> runs;
  runs.reserve(answer.runs.size());
  for (const PlanRun& run : answer.runs) runs.push_back(run.summary);
  const auto worst = std::get<Verdict>(
      std::ranges::max(runs, {}, [](const Summary& run) { return run["verdict"]; })["verdict"]);
  return fmt::format(
      "The verdicts of its runs are {}, where \"{}\" means that {}. Users see {} of requests fail, and a p99 "
      "latency of {} over those runs.",
      count_verdicts(runs), name_of(worst), kMeanings.at(static_cast<std::size_t>(worst)),
      spread_of(answer, "failed_ratio"), spread_of(answer, "latency_p99_ms"));
}

std::string on_answer(const Plan& plan, const PlanStep& answer) {
  const std::string runs = fmt::format("in {} of {}", answer.runs.size(),
                                       counted(static_cast<double>(answer.runs.size()), "run", "runs"));
  if (plan.goal == Goal::cheapest) {
    return fmt::format("The cheapest option that meets the expectations {} is {}, at a cost of {}.", runs,
                       in_words(plan, answer), price_of(plan, answer));
  }
  return fmt::format("{} = {} is the {} that meets the expectations {}.{}", printable(plan.keys.front()),
                     short_name(plan, answer), plan.goal == Goal::least ? "least" : "greatest", runs,
                     answer.cost ? fmt::format(" It costs {}.", price_of(plan, answer)) : "");
}

std::string on_no_answer(const Plan& plan) {
  if (plan.goal == Goal::cheapest && plan.places == 1)
    return "The only combination does not meet the expectations in every run.";
  if (plan.goal == Goal::cheapest)
    return fmt::format("None of the {} combinations meets the expectations in every run.", plan.places);
  const bool is_certain = std::ranges::count(plan.steps, false, &PlanStep::is_confirmation) == plan.places;
  return fmt::format("No {} from {} {}meets the expectations in every run.", printable(plan.keys.front()),
                     plan.range, is_certain ? "" : "that was tried ");
}

std::string on_confirmation(const Plan& plan, const PlanStep& answer) {
  if (!answer.is_confirmation) return "It was not confirmed on fresh seeds, so it may have passed by chance.";
  const std::size_t runs = answer.runs.size();
  std::string text = fmt::format(
      "Those runs were simulations with fresh seeds. If the scenario is true, then with 95% confidence its "
      "pass rate is from {} to 100%.",
      rough_percent(rate_interval(runs, runs).low));
  if (std::ranges::any_of(plan.steps, &PlanStep::is_only_estimated)) {
    const double simulated = answer.runs.front().summary.number("simulated_s").value_or(0);
    text += fmt::format(" The fluid model did the search, and {} of each of those runs was simulated.",
                        seconds(from_seconds(simulated)));
  }
  const PlanStep& first = *std::ranges::find(plan.steps, true, &PlanStep::is_confirmation);
  if (&first == &answer) return text;
  return text +
         fmt::format(
             " The search had found {}, but that passed only {} of {} fresh runs, so the plan stepped back.",
             short_name(plan, first), first.runs_passing(), first.runs.size());
}

std::string on_limit(const Plan& plan) {
  const PlanStep* const step = plan.binding_step();
  if (plan.goal == Goal::cheapest) {
    if (step == nullptr)
      return "No combination is cheaper, so a smaller value than those listed may also pass.";
    return fmt::format("The next cheaper option is {}, at {}. It {}.{}", in_words(plan, *step),
                       price_of(plan, *step), shortfall_of(plan, *step), on_first_harm(plan, *step));
  }
  if (step != nullptr)
    return fmt::format("What limits it: {} {}.{}", short_name(plan, *step), shortfall_of(plan, *step),
                       on_first_harm(plan, *step));
  return fmt::format("The answer is at the end of the range, so a {} value may also pass.",
                     plan.goal == Goal::least ? "lower" : "higher");
}

std::string on_headroom(const Plan& plan, const PlanStep& answer) {
  const auto own =
      std::ranges::find(plan.headroom, answer.place, [](const Headroom& h) { return h.option.place; });
  if (own == plan.headroom.end() || !own->load) return "";
  if (*own->load <= 1)
    return "It has no headroom: 4% more traffic already misses the expectations in some runs.";
  return fmt::format("The answer's headroom is {}{:.0f}% more traffic, {}.", own->is_bound ? "at least " : "",
                     100 * (*own->load - 1),
                     own->confirmations > 0
                         ? fmt::format("confirmed in {0} of {0} fresh runs", own->confirmations)
                         : "on one seed only");
}

std::string on_gaps(const Plan& plan, const PlanStep& answer) {
  std::vector<std::string> missed;
  std::vector<std::string> unfinished;
  for (const PlanStep& step : plan.steps) {
    const EventSpan* event = unfinished_in(step);
    if (step.place > answer.place && !step.passes())
      (event != nullptr && !event->is_stopped ? unfinished : missed).push_back(short_name(plan, step));
  }
  std::vector<std::string> sentences;
  if (!missed.empty()) {
    sentences.push_back(fmt::format("A {} value is not always safe: the expectations are missed at {}.",
                                    plan.goal == Goal::least ? "higher" : "lower", fmt::join(missed, ", ")));
  }
  if (!unfinished.empty())
    sentences.push_back(
        fmt::format("The run is too short for its events at {}.", fmt::join(unfinished, ", ")));
  return fmt::format("{}", fmt::join(sentences, " "));
}

std::string passes_cell(const PlanStep& step) {
  if (step.runs.empty()) return "refused";
  const EventSpan* event = unfinished_in(step);
  return fmt::format("{} of {}{}{}", step.runs_passing(), step.runs.size(),
                     step.is_confirmation ? " fresh" : (step.is_only_estimated() ? ", only estimated" : ""),
                     event == nullptr ? "" : (event->is_stopped ? ", stopped" : ", unfinished"));
}

/// A long search shows only its last steps, which are those nearest to the answer.
std::string table_of_steps(const Plan& plan) {
  constexpr std::size_t kMostSteps = 30;
  const std::size_t left_out = plan.steps.size() - std::min(plan.steps.size(), kMostSteps);
  const bool has_costs = plan.goal == Goal::cheapest;
  std::vector<std::vector<std::string>> rows{{"step"}};
  for (const std::string& key : plan.keys) rows[0].push_back(printable(key));
  rows[0].emplace_back("runs that pass");
  const std::size_t left_columns = rows[0].size();
  if (has_costs) rows[0].emplace_back("cost");
  for (const Expectation& requirement : plan.requirements.all())
    rows[0].push_back(wording_of(plan, requirement));
  for (const PlanStep& step : std::span(plan.steps).subspan(left_out)) {
    std::vector<std::string> row{std::to_string(left_out + rows.size())};
    for (const std::string& value : step.values) row.push_back(printable(value));
    if (&step == plan.answer()) row.back() += " (answer)";
    row.push_back(passes_cell(step));
    if (has_costs) row.push_back(price_of(plan, step));
    for (const Expectation& requirement : plan.requirements.all())
      row.push_back(spread_of(step, requirement.metric()));
    rows.push_back(row);
  }
  return text_table(rows, left_columns) +
         (left_out > 0 ? fmt::format("  plan_options.csv has the {} earlier steps.\n", left_out) : "");
}

}  // namespace

std::string in_words(const Plan& plan, const PlanOption& option) {
  std::string text;
  for (std::size_t i = 0; i < plan.keys.size(); ++i) {
    if (i > 0) text += i + 1 == plan.keys.size() ? " and " : ", ";
    text += setting_in_words(plan.keys[i], option.values[i]);
  }
  return printable(text);
}

std::string shortfall_of(const Plan& plan, const PlanStep& step) {
  if (step.passes()) return "";
  if (!step.refusal.empty()) return "is refused: " + step.refusal;
  if (const EventSpan* event = unfinished_in(step))
    return fmt::format("cannot pass, as {}", why_unfinished(*event));
  return fmt::format("{} {}", step.is_only_estimated() ? "is estimated to miss" : "misses",
                     fmt::join(misses_of(plan, step), "; and "));
}

std::vector<std::string> warnings_of(const Plan& plan) {
  std::vector<std::string> warnings = plan.warnings;
  const PlanStep& step = plan.outcome();
  warnings.insert(warnings.end(), step.warnings.begin(), step.warnings.end());
  return warnings;
}

std::vector<Finding> findings_of(const Plan& plan) {
  std::vector<Finding> findings;
  if (const PlanStep* answer = plan.answer()) {
    findings = {{"answer", on_answer(plan, *answer)},
                {"load", on_load(plan)},
                {"confirmation", on_confirmation(plan, *answer)},
                {"verdict", on_own_verdict(*answer)},
                {"limit", on_limit(plan)},
                {"headroom", on_headroom(plan, *answer)},
                {"gaps", on_gaps(plan, *answer)}};
  } else {
    const PlanStep& last = plan.last_resort();
    findings = {{"answer", on_no_answer(plan)},
                {"limit", fmt::format("Even {} {}.{}", short_name(plan, last), shortfall_of(plan, last),
                                      on_first_harm(plan, last))}};
  }
  std::ranges::move(describe_tested(plan), std::back_inserter(findings));
  for (const std::string& warning : warnings_of(plan)) findings.push_back({"warning", warning});
  std::erase_if(findings, [](const Finding& finding) { return finding.text.empty(); });
  return findings;
}

std::string describe_plan(const Plan& plan) {
  const std::string& title = plan.tested.scenario.labels.description;
  std::string text = title.empty() ? "" : wrapped(printable(title)) + '\n';
  for (const Finding& finding : findings_of(plan)) {
    if (finding.topic == "nodes") text += '\n';
    if (finding.topic != "warning") text += wrapped(finding.text);
  }
  return text + '\n' + table_of_steps(plan);
}

}  // namespace stampede
