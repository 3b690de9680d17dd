#include "results/text/text_chart.hpp"

#include <chrono>
#include <string>
#include <utility>
#include <vector>

#include "base/wording.hpp"
#include "tests/support/catch.hpp"

namespace stampede {
namespace {

/// Draws 60 windows, one to a column, of which the first has the given values and the rest have `usual`.
std::string chart_of_shares(std::vector<std::optional<double>> values, double usual,
                            std::optional<double> least_span) {
  values.resize(60, usual);
  return draw_charts({{"share", std::move(values), true, percent, least_span}}, Time{},
                     std::chrono::seconds(60), {});
}

}  // namespace

TEST_CASE("a fitted text chart runs from its least value to its greatest") {
  // 85% is half way from 80% to 90%, so its bar fills two of the four rows.
  CHECK_THAT(chart_of_shares({0.9, 0.8, 0.85, std::nullopt}, 0.9, 0.05),
             says("90.0% ┤█   █") && says("│█ █ █") && says("80.0% ┤█▁█ █"));
}

TEST_CASE("a fitted text chart does not blow noise up into a dip") {
  CHECK_THAT(chart_of_shares({0.9, 0.8985}, 0.9, 0.05), says("90.0% ┤█▇█") && says("85.0% ┤███"));
}

TEST_CASE("a text chart begins at zero unless it is fitted, and never below zero") {
  CHECK_THAT(chart_of_shares({0.9, 0.8, 0}, 0.9, std::nullopt), says(" 0% ┤██ █"));
  CHECK_THAT(chart_of_shares({}, 0.02, 0.05), says(" 0% ┤███"));
}

}  // namespace stampede
