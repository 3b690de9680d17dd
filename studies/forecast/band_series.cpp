#include "studies/forecast/band_series.hpp"

#include <algorithm>

#include "results/judgement/measures.hpp"

namespace stampede {

BandSeries::BandSeries(const RunResult& written, std::size_t draws) : draws_(draws) {
  constexpr std::size_t kMostSpans = 1000;
  const Recording& run = written.run;
  const Duration length = run.window * static_cast<std::int64_t>((run.windows.size() - 1) / kMostSpans + 1);
  for (Time start{}; start < run.duration; start += length)
    spans_.push_back({written.clock(start), std::min(length, run.duration - start)});
}

/// A draw may begin at another time, and one of the fluid model may have wider windows.
void BandSeries::set(std::size_t draw, const RunResult& result) {
  const Recording& run = result.run;
  draws_[draw].assign(spans_.size(), {});
  for (std::size_t i = 0; i < spans_.size(); ++i) {
    const Time start = spans_[i].time - result.model.origin;
    if (start < Time{} || start >= run.duration) continue;
    const auto first = static_cast<std::size_t>(start / run.window);
    const std::size_t end =
        std::clamp<std::size_t>((start + spans_[i].length) / run.window, first + 1, run.windows.size());
    const Counts counts = sum_over(run, {first, end});
    const Duration length = run.start_of(end - 1) + run.length_of(end - 1) - run.start_of(first);
    draws_[draw][i] = {hit_ratio(counts), ratio(counts(Count::db_queries), to_seconds(length)),
                       failed_ratio(counts)};
  }
}

std::vector<BandRow> BandSeries::rows() const {
  std::vector<BandRow> rows = spans_;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (std::size_t curve = 0; curve < kBandedCurves.size(); ++curve) {
      std::vector<double> values;
      for (const std::vector<Curves>& draw : draws_) {
        if (const std::optional<double>& value = draw[i][curve]) values.push_back(*value);
      }
      rows[i].curves[curve] = band_of(std::move(values));
    }
  }
  return rows;
}

}  // namespace stampede
