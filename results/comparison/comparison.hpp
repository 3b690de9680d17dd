#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "results/comparison/series.hpp"
#include "results/summary/event_span.hpp"
#include "results/summary/expectation.hpp"
#include "results/summary/labels.hpp"

namespace stampede {

/// The outcome of the cases of `each` under one seed.
struct CaseCount {
  std::string worst;
  std::size_t cases = 0;
  std::size_t passing = 0;
};

/// One combination of a scenario and values for the varied keys, and how its runs came out.
struct ComparedOption {
  std::string scenario;
  /// There is a value for each varied key, as the user typed it.
  std::vector<std::string> values;
  std::vector<Expectation> expectations;
  /// There is a run for each seed.
  std::vector<Summary> runs;
  /// These are the positions in `runs` of the runs that ended before an event was over.
  std::set<std::size_t> unfinished;
  /// These are the positions of the runs that are `metastable` or `overloaded` in any of their cases.
  std::set<std::size_t> collapsed;
  /// With `each`, there is an entry for each run, and `runs` has the worst cases.
  std::vector<CaseCount> cases;
  /// This is the mean over the runs, thinned to a bounded size.
  Series series;
  /// These are the events under the first seed. Only a migration's length depends on the seed.
  std::vector<EventSpan> events;
  /// These are the warnings of all its runs.
  std::set<std::string> warnings;

  /// Returns the metric's value in each run.
  std::vector<std::optional<double>> sample(std::string_view metric) const;
  /// An unfinished run never meets one, because the rest of its events might break it.
  bool meets(const Expectation& expectation, std::size_t run) const {
    return !unfinished.contains(run) && expectation.is_met_by(runs[run]);
  }
  bool meets_expectations(std::size_t run) const;
  std::size_t runs_meeting_expectations() const;
  bool always_meets_expectations() const { return runs_meeting_expectations() == runs.size(); }
  bool is_only_estimated() const { return runs.front().is_only_estimated(); }
  bool is_approved() const { return !is_only_estimated() && always_meets_expectations(); }
  std::size_t collapses() const { return collapsed.size(); }
  bool ever_collapses() const { return collapses() > 0; }
  Standing standing() const {
    return ever_collapses()                                    ? Standing::collapses
           : unfinished.empty() && always_meets_expectations() ? Standing::holds
                                                               : Standing::misses;
  }
};

/// Options that were run on the same seeds.
struct Comparison {
  std::vector<std::string> keys;
  std::uint64_t first_seed = 1;
  std::vector<ComparedOption> options;
  /// These warnings do not belong to any single option.
  std::vector<std::string> warnings;
  /// This is true if the fluid model did the search.
  bool is_estimated = false;
  /// These are the first scenario's. Several scenarios have no description.
  ScenarioLabels labels;

  std::size_t repetitions() const { return options.front().runs.size(); }
  bool has_several_scenarios() const { return options.front().scenario != options.back().scenario; }
  bool has_expectations() const;
  bool has_cases() const;
  /// Returns whether any option meets its expectations in every run. One that is only estimated does not
  /// count.
  bool has_passing_option() const;
  /// Returns the text that tells the option from the others, such as "cache.nodes=6, cache.ttl=5m".
  std::string label(const ComparedOption& option) const;
};

}  // namespace stampede
