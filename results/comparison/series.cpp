#include "results/comparison/series.hpp"

#include <algorithm>
#include <cmath>

#include "results/files/envelope.hpp"
#include "results/judgement/measures.hpp"

namespace stampede {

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
  Envelope envelope(most_rows);
  for (const SeriesRow& row : series) {
    std::array<double, kCurveNames.size()> values{};
    std::ranges::transform(row.values, values.begin(), [](auto value) { return value.value_or(NAN); });
    envelope.add(to_seconds(row.time), values);
  }
  Series rows;
  for (const double time : envelope.times()) rows.push_back({from_seconds(time)});
  for (std::size_t curve = 0; curve < kCurveNames.size(); ++curve) {
    for (std::size_t row = 0; const double value : envelope.values(curve))
      rows[row++].values[curve] = std::isnan(value) ? std::nullopt : std::optional(value);
  }
  return rows;
}

}  // namespace stampede
