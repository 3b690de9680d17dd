#include "studies/plan/cheapest_search.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>

#include "base/wording.hpp"
#include "studies/run/experiment.hpp"

namespace stampede {
namespace {

constexpr double kMostCombinations = 10'000;

std::vector<PlanOption> options_among(const std::vector<Variation>& variations) {
  double count = 1;
  for (const Variation& variation : variations) count *= static_cast<double>(variation.values.size());
  if (count > kMostCombinations) {
    throw InputError(fmt::format(
        "there are {} combinations, and the limit is {}; vary fewer values, or give a range a step",
        grouped(count), grouped(kMostCombinations)));
  }
  std::vector<PlanOption> combinations;
  for (const auto& values : combinations_of(variations)) combinations.push_back({.values = values});
  return combinations;
}

/// The search would take the luckiest value of a fact, as if that could be bought.
void check_can_be_chosen(const std::string& key) {
  constexpr std::array kFacts{"load", "rate",     "zipf",    "zipf_offset",   "keys",    "popularity", "mix",
                              "size", "arrivals", "service", "write_service", "network", "work"};
  const auto has_part = [&](const char* fact) {
    return fmt::format(".{}.", key).find(fmt::format(".{}.", fact)) != std::string::npos;
  };
  if (key.starts_with("choice.") || key.starts_with("event.") || key.starts_with("hot_key.") ||
      std::ranges::none_of(kFacts, has_part))
    return;
  throw InputError({"--vary " + key},
                   "this cannot be bought, so --cheapest would pick its luckiest value; give it a range "
                   "under [uncertain], and the plan holds over all of it. If it does come with a price, make "
                   "it part of a [choice]");
}

/// A tier with no price would seem to be free, and the plan would buy as much of it as it could.
void check_prices(const Scenario& scenario) {
  for (const Tier tier : kTiers) {
    if (!scenario.model.has(tier) || scenario.model.tier(tier).price) continue;
    throw InputError(
        scenario.origin,
        fmt::format("--cheapest needs the price of one {0} node; add `price` under [{0}], or give "
                    "--set {0}.price=N. A price of 0 leaves the tier out of the cost",
                    name_of(tier)));
  }
}

}  // namespace

CheapestSearch::CheapestSearch(const PlanOptions& options)
    : options_(options), combinations_(options_among(options.variations)) {
  for (const Variation& variation : options.variations) keys_.push_back(variation.key);
  std::ranges::for_each(keys_, check_can_be_chosen);
  price_combinations();
  std::ranges::stable_sort(combinations_, {}, &PlanOption::cost);
  for (std::size_t i = 0; i < combinations_.size(); ++i)
    combinations_[i].place = static_cast<std::int64_t>(i);
}

void CheapestSearch::price_combinations() {
  std::vector<std::string> refusals(combinations_.size());
  parallel_for(combinations_.size(), options_.jobs, {}, [&](std::size_t i, const Progress& /*report*/) {
    std::optional<Experiment> experiment;
    try {
      experiment.emplace(load_scenario(source_with(options_, keys_, combinations_[i].values)));
    } catch (const InputError& error) {
      refusals[i] = error.what();
      return;
    }
    check_prices(experiment->scenario());
    combinations_[i].cost = experiment->cost();
  });
  std::erase(refusals, "");
  if (refusals.size() == combinations_.size()) throw InputError(refusals.front());
  if (refusals.empty()) return;
  warnings_.push_back(
      fmt::format("The scenario refuses {} of the {} combinations, which were left out. The first gives: {}",
                  refusals.size(), combinations_.size(), refusals.front()));
  std::erase_if(combinations_, [](const PlanOption& option) { return !option.cost; });
}

Plan CheapestSearch::blank_plan() const {
  const ScenarioSource dearest = source_with(options_, keys_, combinations_.back().values);
  const Study accepted({.scenarios = {dearest}, .repetitions = options_.repetitions});
  return {.goal = Goal::cheapest,
          .keys = keys_,
          .requirements = Requirements(load_scenario(dearest).expectations),
          .places = std::ssize(combinations_),
          .warnings = warnings_};
}

/// Most combinations fail, so each is first tried on one seed. Several are tried at once, but the plan lists
/// only the steps that it would have taken one by one. The fresh seeds depend on the option's place, so that
/// all parts of a split search agree on them.
void CheapestSearch::run(Plan& plan, const PlanTrials& trials, const Progress& progress) const {
  std::vector<PlanOption> own;
  for (std::size_t i = options_.part.number - 1; i < combinations_.size(); i += options_.part.count)
    own.push_back(combinations_[i]);
  for (std::size_t first = 0; first < own.size(); first += options_.jobs) {
    std::vector<PlanStep> batch(std::min(options_.jobs, own.size() - first));
    const double before = static_cast<double>(first) / static_cast<double>(own.size());
    const double share = static_cast<double>(batch.size()) / static_cast<double>(own.size());
    parallel_for(
        batch.size(), options_.jobs, [&](double done) { progress(before + share * done); },
        [&](std::size_t i, const Progress& report) {
          batch[i] = trials.on_first_seed(own[first + i], trials.source_of(own[first + i]),
                                          options_.jobs / batch.size(), report);
        });
    const Progress confirming = [&](double done) { progress(std::lerp(before + share, 1.0, done)); };
    for (const PlanStep& step : batch) {
      plan.steps.push_back(step.passes() ? trials.on_search_seeds(step, {}) : step);
      if (plan.steps.back().passes() && options_.confirmations > 0)
        plan.steps.push_back(trials.on_fresh_seeds(step, step.place, confirming));
      if (!plan.steps.back().passes()) continue;
      plan.answer_place = step.place;
      return;
    }
  }
}

std::vector<PlanOption> CheapestSearch::options_near_answer(const Plan& plan) const {
  const PlanOption& answer = *plan.answer();
  std::vector<PlanOption> near{answer};
  if (const PlanStep* cheaper = plan.binding_step()) near.push_back(*cheaper);
  for (std::size_t key = 0; key < keys_.size(); ++key) {
    const auto dearer = std::ranges::find_if(combinations_, [&](const PlanOption& option) {
      std::vector<std::string> values = option.values;
      values[key] = answer.values[key];
      return option.cost > answer.cost && values == answer.values;
    });
    if (dearer != combinations_.end()) near.push_back(*dearer);
  }
  return near;
}

}  // namespace stampede
