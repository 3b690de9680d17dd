#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "results/summary/run_result.hpp"
#include "scenario/scenario.hpp"
#include "studies/run/experiment.hpp"

namespace stampede {

inline constexpr std::int64_t kMostDraws = 10'000;
/// With fewer draws than this, one that fails is more than the 5% that may.
inline constexpr std::size_t kFewDraws = 20;

/// Adds draws to the result of the scenario as it is written, which `options` made. Unless a `count` is
/// given, there are draws only if some key is uncertain or the cluster is near its tipping point.
void add_draws(const ScenarioSource& source, const Experiment& written, const RunOptions& options,
               std::optional<std::size_t> count, RunResult& result);

}  // namespace stampede
