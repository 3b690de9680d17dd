#include "results/comparison/comparison.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/wording.hpp"

namespace stampede {

std::vector<std::optional<double>> ComparedOption::sample(std::string_view metric) const {
  std::vector<std::optional<double>> numbers;
  numbers.reserve(runs.size());
  for (const Summary& run : runs) numbers.push_back(run.number(metric));
  return numbers;
}

bool ComparedOption::meets_expectations(std::size_t run) const {
  return std::ranges::all_of(expectations, [&](const Expectation& e) { return meets(e, run); });
}

std::size_t ComparedOption::runs_meeting_expectations() const {
  std::size_t count = 0;
  for (std::size_t run = 0; run < runs.size(); ++run) count += meets_expectations(run) ? 1 : 0;
  return count;
}

bool Comparison::has_expectations() const {
  return std::ranges::any_of(options, [](const ComparedOption& o) { return !o.expectations.empty(); });
}

bool Comparison::has_cases() const {
  return std::ranges::any_of(options, [](const ComparedOption& o) { return !o.cases.empty(); });
}

bool Comparison::has_passing_option() const {
  return std::ranges::any_of(options, &ComparedOption::is_approved);
}

std::string Comparison::label(const ComparedOption& option) const {
  std::vector<std::string> parts;
  if (has_several_scenarios() || keys.empty()) parts.push_back(option.scenario);
  for (std::size_t i = 0; i < keys.size(); ++i) parts.push_back(keys[i] + "=" + option.values[i]);
  return printable(fmt::format("{}", fmt::join(parts, ", ")));
}

}  // namespace stampede
