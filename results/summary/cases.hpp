#pragma once

#include <cstddef>
#include <string>
#include <tuple>
#include <vector>

#include "results/summary/event_span.hpp"
#include "results/summary/expectation.hpp"

// An event with `each` makes a scenario into several cases, one for each node or zone.

namespace stampede {

struct CaseResult {
  /// This is the name of the node or the zone.
  std::string name;
  Summary summary;
  /// This is the first event that was not over when the run ended.
  std::optional<EventSpan> unfinished;

  /// An unfinished case misses every expectation.
  std::size_t missed(const std::vector<Expectation>& expectations) const;
  /// Names each expectation that it misses, with its value.
  std::string what_it_misses(const std::vector<Expectation>& expectations) const;
};

/// The cases of one seed. It is empty for a scenario without `each`.
using CaseResults = std::vector<CaseResult>;

/// Cases are ordered by their missed expectations, then their verdict, their failures and
/// their excess queries.
using Badness = std::tuple<std::size_t, MetricValue, MetricValue, MetricValue>;
Badness badness_of(const CaseResult& result, const std::vector<Expectation>& expectations);

/// Returns the worst case, or the first of them if several tie. `cases` must not be empty.
const CaseResult& worst_case(const CaseResults& cases, const std::vector<Expectation>& expectations);
std::size_t cases_passing(const CaseResults& cases, const std::vector<Expectation>& expectations);

/// Returns whether the run or any of its cases is `metastable` or `overloaded`.
bool any_collapse(const Summary& run, const CaseResults& cases);

/// Returns a warning if a case other than the worst ended before its events were over.
std::optional<std::string> warning_on(const CaseResults& cases, const std::vector<Expectation>& expectations);

/// Returns a sentence or two that names the worst case and says how many pass.
std::string describe_cases(const CaseResults& cases, const std::vector<Expectation>& expectations);

}  // namespace stampede
