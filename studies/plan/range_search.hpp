#pragma once

#include "studies/plan/scale.hpp"
#include "studies/plan/trials.hpp"

namespace stampede {

/// The search of `--min` and `--max`.
class RangeSearch {
 public:
  /// The options must outlive this object.
  explicit RangeSearch(const PlanOptions& options);

  /// Throws an `InputError` if the scenario refuses the safe end of the range.
  Plan blank_plan() const;
  void run(Plan& plan, const PlanTrials& trials, const Progress& progress) const;
  /// Returns the answer and its neighbours among the steps, or nothing if the key does not change the cost.
  static std::vector<PlanOption> options_near_answer(const Plan& plan);

 private:
  /// Turns a place into its index on the scale, and back.
  std::int64_t index_of(std::int64_t place) const {
    return options_.goal == Goal::least ? place : scale_.size() - 1 - place;
  }
  PlanOption option_at(std::int64_t place) const { return {place, {scale_[index_of(place)]}}; }
  std::optional<std::int64_t> step_back(const Plan& plan, std::int64_t from, double stride) const;

  const PlanOptions& options_;
  Scale scale_;
};

}  // namespace stampede
