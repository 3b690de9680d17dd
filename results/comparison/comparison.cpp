#include "results/comparison/comparison.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "results/wording.hpp"

namespace stampede {

std::vector<std::optional<double>> ComparedOption::sample(std::string_view metric) const {
  std::vector<std::optional<double>> numbers;
  numbers.reserve(runs.size());
  for (const Summary& run : runs) numbers.push_back(run.number(metric));
  return numbers;
}

bool ComparedOption::meets_expectations(const Summary& run) const {
  return std::ranges::all_of(expectations, [&](const Expectation& e) { return e.is_met_by(run); });
}

std::size_t ComparedOption::runs_meeting_expectations() const {
  return std::ranges::count_if(runs, [&](const Summary& run) { return meets_expectations(run); });
}

bool ComparedOption::ever_collapses() const {
  return std::ranges::any_of(
      runs, [](const Summary& run) { return std::get<Verdict>(run["verdict"]) >= Verdict::metastable; });
}

bool Comparison::has_expectations() const {
  return std::ranges::any_of(options, [](const ComparedOption& o) { return !o.expectations.empty(); });
}

bool Comparison::has_passing_option() const {
  return std::ranges::any_of(options, &ComparedOption::always_meets_expectations);
}

std::string Comparison::label(const ComparedOption& option) const {
  std::vector<std::string> parts;
  if (has_several_scenarios() || keys.empty()) parts.push_back(option.scenario);
  for (std::size_t i = 0; i < keys.size(); ++i) parts.push_back(keys[i] + "=" + option.values[i]);
  return printable(fmt::format("{}", fmt::join(parts, ", ")));
}

std::string count_verdicts(const std::vector<Summary>& runs) {
  std::map<Verdict, int> counts;
  for (const Summary& run : runs) ++counts[std::get<Verdict>(run["verdict"])];
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [verdict, count] : counts) parts.push_back(fmt::format("{} {}", count, name_of(verdict)));
  return fmt::format("{}", fmt::join(parts, ", "));
}

}  // namespace stampede
