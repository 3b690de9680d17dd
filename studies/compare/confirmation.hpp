#pragma once

#include <optional>
#include <string>

#include "results/comparison/comparison.hpp"
#include "studies/compare/study.hpp"

namespace stampede {

/// What a comparison is asked.
struct Question {
  /// Without a metric, the results decide which suits them.
  std::optional<std::string> metric;
  bool requires_all = false;

  std::string metric_for(const Comparison& comparison) const;
  /// Returns whether the options that are required meet their expectations.
  bool is_met_by(const Comparison& comparison) const;
};

/// Replaces the fluid model's runs by tested estimates, from the best option down, until the first in rank
/// and the answer to the question rest on those alone.
void confirm(StudyOptions options, const Question& question, const SavedRuns& saved, Comparison& comparison,
             const Progress& progress = {});

}  // namespace stampede
