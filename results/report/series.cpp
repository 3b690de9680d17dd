#include "results/report/series.hpp"

#include <cmath>
#include <map>
#include <optional>
#include <string>

#include "base/error.hpp"
#include "results/files/envelope.hpp"
#include "results/report/excerpt.hpp"

namespace stampede {
namespace {

/// This is more than a screen has pixels across.
constexpr std::size_t kMostPoints = 2048;
/// More lines than this cannot be told apart in a chart.
constexpr std::size_t kMostSeries = 36;

struct CurveColumn {
  std::string_view name;
  std::size_t column;
  bool is_count;
};

struct ChartSeries {
  Json label;
  Envelope envelope{kMostPoints};
  /// These are the start and the end of the series' latest window.
  double start = NAN;
  double end = NAN;
};

std::vector<std::size_t> label_columns(const ResultTable& table, Curves::Each each) {
  switch (each) {
    case Curves::Each::workload: return {table.column("workload")};
    case Curves::Each::option: return option_columns(table, "time_s");
    default: return {};
  }
}

class SeriesReader {
 public:
  SeriesReader(const ResultTable& table, const Curves& curves)
      : table_(table),
        time_(table_.column("time_s")),
        length_(table_.find_column("duration_s")),
        labels_(label_columns(table_, curves.each)) {
    for (const std::string_view name : curves.levels) find_curve(name, false);
    for (const std::string_view name : curves.counts) find_curve(name, true);
  }

  Json read() {
    table_.for_each_row([&](TableRow row) {
      const Json label = texts_in(row, labels_);
      const auto [place, is_new] = places_.try_emplace(label.dump(), places_.size());
      if (place->second >= kMostSeries) return;
      if (is_new) series_.push_back({.label = label});
      add_row(row, series_[place->second]);
    });
    std::vector<Json> all;
    all.reserve(series_.size());
    for (const ChartSeries& series : series_) all.push_back(serialize(series));
    return Json::object({{"series", all}, {"left_out", places_.size() - series_.size()}});
  }

 private:
  void find_curve(std::string_view name, bool is_count) {
    if (const auto column = table_.find_column(name)) curves_.push_back({name, *column, is_count});
  }

  void add_row(TableRow row, ChartSeries& series) {
    const double start = number_of(row[time_]);
    if (std::isnan(start) || start <= series.start) throw InputError("wanted the windows in order of time");
    // If a file does not give the windows' lengths, they are all equal. The first window's length
    // is then unknown.
    const double length = length_ ? number_of(row[*length_]) : start - series.start;
    values_.clear();
    for (const CurveColumn& curve : curves_) {
      values_.push_back(number_of(row[curve.column]) / (curve.is_count ? length : 1));
    }
    series.envelope.add(start, values_);
    series.start = start;
    series.end = start + length;
  }

  Json serialize(const ChartSeries& series) const {
    Json curves = Json::object();
    for (std::size_t i = 0; i < curves_.size(); ++i) curves[curves_[i].name] = series.envelope.values(i);
    return Json::object({{"label", series.label},
                         {"times", series.envelope.times()},
                         {"end", series.end},
                         {"windows_per_pair", series.envelope.rows_per_pair()},
                         {"curves", curves}});
  }

  const ResultTable& table_;
  std::size_t time_;
  std::optional<std::size_t> length_;
  std::vector<std::size_t> labels_;
  std::vector<CurveColumn> curves_;
  /// This maps each label to its position, in order of first appearance.
  std::map<std::string, std::size_t> places_;
  std::vector<ChartSeries> series_;
  std::vector<double> values_;
};

}  // namespace

Json series_of(const ResultTable& table, const Curves& curves) { return SeriesReader(table, curves).read(); }

}  // namespace stampede
