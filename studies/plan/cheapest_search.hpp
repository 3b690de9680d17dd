#pragma once

#include "studies/plan/trials.hpp"

namespace stampede {

/// The search of `--cheapest`. It tries the combinations in order of cost, so none that costs more than the
/// answer needs a run, and it assumes nothing about which values are safer.
class CheapestSearch {
 public:
  /// Prices every combination. Throws an `InputError` if a price is missing. The options must
  /// outlive this object.
  explicit CheapestSearch(const PlanOptions& options);

  Plan blank_plan() const;
  void run(Plan& plan, const PlanTrials& trials, const Progress& progress) const;
  /// Returns the answer, the next cheaper option, and for each key the next more expensive option that
  /// differs only in that key.
  std::vector<PlanOption> options_near_answer(const Plan& plan) const;

 private:
  void price_combinations();

  const PlanOptions& options_;
  std::vector<std::string> keys_;
  /// These are the combinations that the scenario accepts, from the cheapest up.
  std::vector<PlanOption> combinations_;
  std::vector<std::string> warnings_;
};

}  // namespace stampede
