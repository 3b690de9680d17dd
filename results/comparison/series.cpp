#include "results/comparison/series.hpp"

#include <algorithm>
#include <span>

#include "results/judgement/measures.hpp"

namespace stampede {
namespace {

std::array<SeriesRow, 2> extremes_of(std::span<const SeriesRow> stretch) {
  std::array<SeriesRow, 2> rows{{{stretch.front().time}, {stretch[stretch.size() / 2].time}}};
  for (std::size_t curve = 0; curve < kCurveNames.size(); ++curve) {
    const auto value = [&](std::size_t row) { return stretch[row].values[curve]; };
    std::size_t least = 0;
    std::size_t greatest = 0;
    for (std::size_t row = 1; row < stretch.size(); ++row) {
      if (!value(row)) continue;
      if (!value(least) || value(row) < value(least)) least = row;
      if (value(row) > value(greatest)) greatest = row;
    }
    rows[0].values[curve] = value(std::min(least, greatest));
    rows[1].values[curve] = value(std::max(least, greatest));
  }
  return rows;
}

}  // namespace

Series window_series(const Recording& run) {
  Series series;
  series.reserve(run.windows.size());
  for (std::size_t i = 0; i < run.windows.size(); ++i) {
    const Window& window = run.windows[i];
    series.push_back(
        {run.start_of(i),
         {hit_ratio(window.counts), ratio(window.counts(Count::db_queries), to_seconds(run.length_of(i))),
          failed_ratio(window.counts), window.latency ? std::optional(window.latency->p99_ms) : std::nullopt,
          window.database_capacity()}});
  }
  return series;
}

void MeanSeries::add(const Series& series) {
  windows_.resize(std::max(windows_.size(), series.size()));
  for (std::size_t i = 0; i < series.size(); ++i) {
    windows_[i].time = series[i].time;
    for (std::size_t curve = 0; curve < kCurveNames.size(); ++curve) {
      windows_[i].sums[curve] += series[i].values[curve].value_or(0);
      windows_[i].counts[curve] += series[i].values[curve] ? 1 : 0;
    }
  }
}

Series MeanSeries::mean() const {
  Series series(windows_.size());
  for (std::size_t i = 0; i < windows_.size(); ++i) {
    series[i].time = windows_[i].time;
    for (std::size_t curve = 0; curve < kCurveNames.size(); ++curve)
      series[i].values[curve] = ratio(windows_[i].sums[curve], windows_[i].counts[curve]);
  }
  return series;
}

Series thinned(const Series& series, std::size_t most_rows) {
  if (series.size() <= most_rows) return series;
  const std::size_t stretches = most_rows / 2;
  Series rows;
  for (std::size_t i = 0; i < stretches; ++i) {
    const std::size_t first = series.size() * i / stretches;
    const std::size_t last = series.size() * (i + 1) / stretches;
    for (const SeriesRow& row : extremes_of(std::span(series).subspan(first, last - first)))
      rows.push_back(row);
  }
  return rows;
}

}  // namespace stampede
