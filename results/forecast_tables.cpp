#include "results/forecast_tables.hpp"

#include <fmt/core.h>

#include "results/report/result_file.hpp"

namespace stampede {
namespace {

void band_cells(const std::optional<Band>& band, RowWriter& out) {
  for (std::size_t i = 0; i < Band().size(); ++i) out.cells(band ? std::optional((*band)[i]) : std::nullopt);
}

void write_draws(const Forecast& forecast, RowWriter& out) {
  for (std::size_t number = 0; const DrawnRun& draw : forecast.draws) {
    out.cells(++number);
    for (const double value : draw.values) out.cells(value);
    out.cells(!draw.summary.is_only_estimated());
    for (const Metric& metric : draw.summary.metrics) out.cells(metric.value);
    out.row(draw.seed, draw.passes());
  }
}

void write_sensitivity(const Forecast& forecast, RowWriter& out) {
  constexpr std::array kUnits{"", "s", "B"};
  for (const KeyEffect& one : forecast.effects()) {
    out.row(one.key->key, one.effect, one.threshold, kUnits[static_cast<std::size_t>(one.key->kind)],
            one.is_worse_above ? "higher" : "lower", one.key->narrowed_by);
  }
}

void write_metric_bands(const Forecast& forecast, RowWriter& out) {
  for (const std::string_view metric : metric_names()) {
    const auto band = forecast.band(metric);
    if (!band) continue;
    band_cells(band, out.cells(metric));
    out.end_row();
  }
}

void write_band_series(const Forecast& forecast, RowWriter& out) {
  for (const BandRow& row : forecast.bands) {
    out.cells(row.time, row.length);
    for (const std::optional<Band>& band : row.curves) band_cells(band, out);
    out.end_row();
  }
}

}  // namespace

std::vector<ResultTable> forecast_tables(const Forecast& forecast) {
  std::vector<std::string> draws{"draw"};
  for (const DrawnKey& key : forecast.keys) draws.push_back(key.key);
  draws.emplace_back("simulated");
  for (const std::string_view metric : metric_names()) draws.emplace_back(metric);
  std::vector<std::string> series{"time_s", "duration_s"};
  for (const std::string_view curve : kBandedCurves) {
    for (const char* percentile : {"p5", "p50", "p95"})
      series.push_back(fmt::format("{}_{}", curve, percentile));
  }
  return {table_of("draws.csv", joined(draws, {"seed", "expectations_met"}), write_draws, forecast),
          table_of("sensitivity.csv", {"key", "effect", "threshold", "unit", "worse", "narrowed_by"},
                   write_sensitivity, forecast),
          table_of("bands.csv", {"metric", "p5", "p50", "p95"}, write_metric_bands, forecast),
          table_of("band_timeseries.csv", series, write_band_series, forecast)};
}

}  // namespace stampede
