#include "studies/plan/range_search.hpp"

#include <fmt/core.h>

#include <cmath>

#include "studies/plan/search.hpp"

namespace stampede {
namespace {

bool accepts_value(const PlanOptions& options, const std::string& value) try {
  load_scenario(source_with(options, {options.key}, {value}));
  return true;
} catch (const InputError&) {
  return false;
}

/// Only the scenario knows whether `1..8` means whole numbers, so this tries a value ending in .5
/// near each end.
Scale read_scale(const PlanOptions& options) {
  const Origin origin{fmt::format("{} {}", flag_of(options.goal), options.key)};
  Scale whole = blaming(origin, [&] { return Scale(options.range, false); });
  if (!whole.is_of_counts() || whole.size() == 1) return whole;
  return {options.range,
          accepts_value(options, whole[0] + ".5") || accepts_value(options, whole[whole.size() - 2] + ".5")};
}

}  // namespace

RangeSearch::RangeSearch(const PlanOptions& options) : options_(options), scale_(read_scale(options)) {}

Plan RangeSearch::blank_plan() const {
  const ScenarioSource safest = source_with(options_, {options_.key}, option_at(scale_.size() - 1).values);
  const Study accepted({.scenarios = {safest}, .repetitions = options_.repetitions});
  return {options_.goal,
          {options_.key},
          fmt::format("{} to {}", scale_[0], scale_[scale_.size() - 1]),
          Requirements(load_scenario(safest).expectations),
          scale_.size()};
}

void RangeSearch::run(Plan& plan, const PlanTrials& trials, const Progress& progress) const {
  // Each count of nodes gives a new random placement, so more neighbours are checked for counts.
  const std::int64_t reach = scale_.is_of_counts() ? 3 : 2;
  const double likely_steps = std::log2(static_cast<double>(scale_.size())) + 2 * static_cast<double>(reach);
  const Progress searching = [&](double done) {
    const auto steps = static_cast<double>(plan.steps.size());
    progress((steps + done) / std::max(likely_steps, steps + 1) / 2);
  };
  plan.answer_place = first_passing(scale_.size(), reach, [&](std::int64_t place) {
    return plan.steps.emplace_back(trials.on_search_seeds(option_at(place), searching)).passes();
  });

  double stride = 0.02;
  for (std::uint64_t round = 0; plan.answer_place && options_.confirmations > 0; ++round) {
    const std::int64_t place = *plan.answer_place;
    plan.steps.push_back(
        trials.on_fresh_seeds(option_at(place), round, [&](double done) { progress((1 + done) / 2); }));
    if (plan.steps.back().passes()) return;
    plan.answer_place = step_back(plan, place, stride);
    stride *= 1.25;
  }
}

/// Finds the next place that is safer by about this share of its value, and that has not failed already.
std::optional<std::int64_t> RangeSearch::step_back(const Plan& plan, std::int64_t from, double stride) const {
  const std::int64_t index = scale_.moved(index_of(from), options_.goal == Goal::least ? stride : -stride);
  for (std::int64_t place = std::max(index_of(index), from + 1); place < scale_.size(); ++place) {
    if (const PlanStep* tried = plan.step_at(place); tried == nullptr || tried->passes()) return place;
  }
  return std::nullopt;
}

std::vector<PlanOption> RangeSearch::options_near_answer(const Plan& plan) {
  const PlanStep& answer = *plan.answer();
  std::vector<PlanOption> near;
  for (const PlanStep* step :
       {plan.binding_step(), plan.step_at(answer.place + 1), plan.step_at(answer.place + 2)}) {
    if (step != nullptr && step->cost && step->cost != answer.cost) near.push_back(*step);
  }
  if (!near.empty()) near.push_back(answer);
  return near;
}

}  // namespace stampede
