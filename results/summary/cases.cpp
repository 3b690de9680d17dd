#include "results/summary/cases.hpp"

#include <fmt/core.h>
#include <fmt/format.h>

#include <algorithm>
#include <cassert>

#include "base/wording.hpp"
#include "results/summary/metric_words.hpp"

namespace stampede {

std::size_t CaseResult::missed(const std::vector<Expectation>& expectations) const {
  if (unfinished) return expectations.size();
  return std::ranges::count_if(expectations, [&](const Expectation& e) { return !e.is_met_by(summary); });
}

std::string CaseResult::what_it_misses(const std::vector<Expectation>& expectations) const {
  if (unfinished && !expectations.empty()) return why_unfinished(*unfinished);
  std::vector<std::string> misses;
  for (const Expectation& e : expectations) {
    if (!e.is_met_by(summary))
      misses.push_back(fmt::format("{}, with {}", e.in_words(),
                                   amount_in_words(metric_spec(e.metric()).unit, summary[e.metric()])));
  }
  return fmt::format("{}", fmt::join(misses, "; "));
}

Badness badness_of(const CaseResult& result, const std::vector<Expectation>& expectations) {
  const Summary& summary = result.summary;
  return {result.missed(expectations), summary["verdict"], summary["failed_ratio"],
          summary["excess_db_queries"]};
}

const CaseResult& worst_case(const CaseResults& cases, const std::vector<Expectation>& expectations) {
  assert(!cases.empty());
  return *std::ranges::max_element(cases, {},
                                   [&](const CaseResult& one) { return badness_of(one, expectations); });
}

std::size_t cases_passing(const CaseResults& cases, const std::vector<Expectation>& expectations) {
  return std::ranges::count_if(cases, [&](const CaseResult& one) { return one.missed(expectations) == 0; });
}

bool any_collapse(const Summary& run, const CaseResults& cases) {
  const auto collapses = [](const Summary& summary) {
    return is_collapse(std::get<Verdict>(summary["verdict"]));
  };
  return collapses(run) || std::ranges::any_of(cases, collapses, &CaseResult::summary);
}

std::optional<std::string> warning_on(const CaseResults& cases,
                                      const std::vector<Expectation>& expectations) {
  if (worst_case(cases, expectations).unfinished) return std::nullopt;  // It has its own warning.
  for (const CaseResult& one : cases) {
    if (!one.unfinished) continue;
    return fmt::format("In the case of {}, {}.", printable(one.name), why_unfinished(*one.unfinished));
  }
  return std::nullopt;
}

std::string describe_cases(const CaseResults& cases, const std::vector<Expectation>& expectations) {
  std::vector<Summary> summaries;
  for (const CaseResult& one : cases) summaries.push_back(one.summary);
  const std::string passing =
      fmt::format(" The expectations are met in {} of {}.", cases_passing(cases, expectations), cases.size());
  return fmt::format("These results are those of {}, the worst of {}: {}.{}",
                     printable(worst_case(cases, expectations).name),
                     counted(static_cast<double>(cases.size()), "case", "cases"), count_verdicts(summaries),
                     expectations.empty() ? "" : passing);
}

}  // namespace stampede
