#include "studies/compare/confirmation.hpp"

#include <algorithm>
#include <utility>

#include "results/comparison/ranking.hpp"

namespace stampede {
namespace {

/// Returns null if no further option has to be confirmed.
const ComparedOption* next_to_confirm(const Question& question, const Comparison& comparison) {
  const Ranking ranking = rank_options(comparison, question.metric_for(comparison));
  const auto is_open = [](const RankedOption& place) { return place.option->is_only_estimated(); };
  const auto best_open = std::ranges::find_if(ranking.places, is_open);
  if (best_open == ranking.places.end()) return nullptr;
  const bool is_needed = best_open == ranking.places.begin() || question.requires_all ||
                         !comparison.has_passing_option() || !metric_spec(ranking.metric).is(kEstimated);
  return is_needed ? best_open->option : nullptr;
}

}  // namespace

std::string Question::metric_for(const Comparison& comparison) const {
  return metric.value_or(default_ranking_metric(comparison));
}

bool Question::is_met_by(const Comparison& comparison) const {
  return requires_all ? std::ranges::all_of(comparison.options, &ComparedOption::always_meets_expectations)
                      : comparison.has_passing_option();
}

void confirm(StudyOptions options, const Question& question, const SavedRuns& saved, Comparison& comparison,
             const Progress& progress) {
  options.method = Method::estimate;
  const Study study(std::move(options));
  while (const ComparedOption* next = next_to_confirm(question, comparison)) {
    const auto index = static_cast<std::size_t>(next - comparison.options.data());
    comparison.options[index] = study.run_option(index, saved, progress);
  }
}

}  // namespace stampede
