#include "results/text/text_chart.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/wording.hpp"

namespace stampede {
namespace {

constexpr std::size_t kChartColumns = 60;
constexpr int kChartRows = 4;
constexpr std::array<std::string_view, 9> kEighths{" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};

std::vector<std::optional<double>> columns_of(const TextChart& chart) {
  std::vector<std::optional<double>> columns(kChartColumns);
  const std::size_t count = chart.values.size();
  for (std::size_t i = 0; i < kChartColumns; ++i) {
    const std::size_t first = i * count / kChartColumns;
    std::optional<double>& column = columns[i];
    for (std::size_t window = first; window < std::max(first + 1, (i + 1) * count / kChartColumns);
         ++window) {
      const auto& value = chart.values[window];
      if (value && (!column || (*value < *column) == chart.shows_least)) column = value;
    }
  }
  return columns;
}

/// The values at the bottom and the top of a chart.
struct BarScale {
  double bottom = 0;
  double top = 0;

  /// Returns the height of a bar, in eighths of a row. Only a value of zero has no bar at all.
  int eighths(double value) const {
    if (value <= 0 || top <= bottom) return 0;
    return std::max(1, static_cast<int>(std::lround((value - bottom) / (top - bottom) * kChartRows * 8)));
  }
};

BarScale scale_of(const TextChart& chart, const std::vector<std::optional<double>>& columns) {
  const double top = std::ranges::max(columns).value_or(0);
  if (!chart.least_span) return {0, top};
  double bottom = top - *chart.least_span;
  for (const auto& column : columns) bottom = std::min(bottom, column.value_or(top));
  return {std::max(bottom, 0.0), top};
}

std::string draw_chart(const TextChart& chart) {
  const auto columns = columns_of(chart);
  const BarScale scale = scale_of(chart, columns);
  std::string text = fmt::format("{:>10}  {}\n", "", chart.title);
  for (int row = kChartRows - 1; row >= 0; --row) {
    const bool is_labelled = row == kChartRows - 1 || row == 0;
    const std::string label = is_labelled ? chart.label(row == 0 ? scale.bottom : scale.top) : "";
    std::string line = fmt::format("{:>10} {}", label, is_labelled ? "┤" : "│");
    for (const auto& column : columns)
      line += kEighths[std::clamp(scale.eighths(column.value_or(0)) - row * 8, 0, 8)];
    text += line.erase(line.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

}  // namespace

std::string draw_charts(const std::vector<TextChart>& charts, Time start, Duration duration,
                        const std::vector<Time>& marks) {
  std::string text;
  for (const TextChart& chart : charts) text += draw_chart(chart);
  std::vector<std::string_view> axis(kChartColumns, "─");
  for (const Time mark : marks) {
    axis[std::min(kChartColumns - 1, static_cast<std::size_t>(to_seconds(std::max(mark, Time{})) *
                                                              kChartColumns / to_seconds(duration)))] = "▲";
  }
  text += fmt::format("{:>10} └", "");
  for (const std::string_view piece : axis) text += piece;
  return text + fmt::format("\n{:>10}  {}{:>{}}\n", "", seconds(start), seconds(start + duration),
                            kChartColumns - seconds(start).size());
}

}  // namespace stampede
