#pragma once

#include <mutex>
#include <optional>
#include <utility>

#include "base/parallel_for.hpp"
#include "studies/run/experiment.hpp"

namespace stampede {

/// Returns the names of the nodes or zones that `each` ranges over, which are those present when the
/// first such event begins. The list is empty if no event has `each`. Throws an `InputError` if
/// `each` finds nothing.
std::vector<std::string> case_names(const Model& model, const KeySample& key_sample,
                                    const ClusterState& start);

/// Aims every event that has `each` at the node or the zone of this name.
void aim_at_case(const std::string& name, Model& model);

/// Tries every case of an experiment that has some, up to `jobs` at once. `attempt` takes the experiment of
/// one case and its progress, and returns a result together with its `CaseResult`. Only the worst result is
/// kept, since each may be large.
template <class Result, class Attempt>
std::pair<Result, CaseResults> worst_of_cases(const Experiment& experiment, std::size_t jobs,
                                              const Progress& progress, Attempt attempt) {
  CaseResults cases(experiment.cases().size());
  std::mutex mutex;
  std::optional<std::pair<Badness, std::ptrdiff_t>> worst_rank;
  Result worst;
  parallel_for(cases.size(), jobs, progress, [&](std::size_t i, const Progress& report) {
    auto [result, outcome] = attempt(experiment.with_case(i), report);
    cases[i] = std::move(outcome);
    cases[i].name = experiment.cases()[i];
    const std::pair rank(badness_of(cases[i], experiment.scenario().expectations),
                         -static_cast<std::ptrdiff_t>(i));
    const std::scoped_lock lock(mutex);
    if (worst_rank && rank < *worst_rank) return;
    worst_rank = rank;
    worst = std::move(result);
  });
  return {std::move(worst), std::move(cases)};
}

}  // namespace stampede
