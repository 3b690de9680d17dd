#include <fmt/core.h>

#include <cstdio>
#include <exception>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "base/options.hpp"
#include "results/text/text_table.hpp"
#include "tests/bench/goals/bench.hpp"
#include "tests/bench/goals/cases.hpp"

namespace stampede {
namespace {

Words row_of(std::string_view name, const Figure& figure) {
  Words row{std::string(name), figure.what, figure.raw, fmt::format("{:.2f}{}", figure.value, figure.unit)};
  if (const auto& goal = figure.goal) {
    row.push_back(
        fmt::format("{} {}{}", goal->side == Goal::Side::at_least ? ">=" : "<=", goal->limit, figure.unit));
    row.emplace_back(goal->is_met_by(figure.value) ? "met" : "missed");
  }
  return row;
}

/// Returns whether every case could be measured. A missed goal is no failure: timings are not tests.
bool measure_cases(const std::vector<Case>& cases, bool is_quick) {
  const Bench bench(is_quick);
  std::vector<Words> rows{{"case", "figure", "from", "measured", "goal", "result"}};
  bool are_all_measured = true;
  for (const Case& each : cases) {
    fmt::print(stderr, "Measuring {}\n", each.name);
    try {
      for (const Figure& figure : each.measure(bench)) rows.push_back(row_of(each.name, figure));
    } catch (const std::exception& error) {
      fmt::print(stderr, "{} failed: {}\n", each.name, error.what());
      rows.push_back({std::string(each.name), "", "", "", "", "failed"});
      are_all_measured = false;
    }
  }
  if (rows.size() > 1) fmt::print("{}", text_table(rows, 3));
  if (is_quick) fmt::print("A quick run shows that the cases work. It is too small to judge the goals by.\n");
  return are_all_measured;
}

int run_bench(const std::vector<std::string_view>& words) {
  bool is_quick = false;
  const std::vector<Case> all = bench_cases();
  std::vector<Case> cases;
  for (const std::string_view word : words) {
    if (word == "--quick") {
      is_quick = true;
    } else {
      cases.push_back(row_named(all, "case", word));
    }
  }
  return measure_cases(cases.empty() ? all : cases, is_quick) ? 0 : 1;
}

}  // namespace
}  // namespace stampede

int main(int argc, char** argv) {
  try {
    return stampede::run_bench({argv + 1, argv + argc});
  } catch (const stampede::InputError& error) {
    std::fprintf(stderr, "%s\nusage: ./dev bench [--quick] [CASE...]\n", error.what());
    return 2;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
