#include "results/report/series.hpp"

#include <cmath>
#include <map>
#include <optional>
#include <string>

#include "results/report/envelope.hpp"
#include "results/report/saved_table.hpp"

namespace stampede {
namespace {

/// More than a screen has pixels across.
constexpr std::size_t kMostPoints = 2048;
/// More lines than this cannot be told apart in a chart.
constexpr std::size_t kMostSeries = 36;

struct CurveColumn {
  std::string_view name;
  TableColumn column;
  bool is_count;
};

struct Series {
  Json label;
  Envelope envelope{kMostPoints};
  /// The start and the end of its latest window.
  double start = NAN;
  double end = NAN;
};

std::vector<TableColumn> label_columns(const TableReader& table, Curves::Each each) {
  switch (each) {
    case Curves::Each::workload: return {table.column("workload")};
    case Curves::Each::option: return option_columns(table, "time_s");
    default: return {};
  }
}

class SeriesReader {
 public:
  SeriesReader(const std::filesystem::path& file, const Curves& curves)
      : table_(file, {"time_s"}),
        time_(table_.column("time_s")),
        length_(table_.find_column("duration_s")),
        labels_(label_columns(table_, curves.each)) {
    for (const std::string_view name : curves.levels) find_curve(name, false);
    for (const std::string_view name : curves.counts) find_curve(name, true);
  }

  Json read() {
    while (table_.next_row()) {
      const Json label = saved_texts(table_, labels_);
      const auto [place, is_new] = places_.try_emplace(label.spelling(), places_.size());
      if (place->second >= kMostSeries) continue;
      if (is_new) series_.push_back({label});
      add_row(series_[place->second]);
    }
    std::vector<Json> all;
    all.reserve(series_.size());
    for (const Series& series : series_) all.push_back(spell(series));
    return Json::object({{"series", Json::list(all)},
                         {"left_out", Json::number(static_cast<double>(places_.size() - series_.size()))}});
  }

 private:
  void find_curve(std::string_view name, bool is_count) {
    if (const auto column = table_.find_column(name)) curves_.push_back({name, *column, is_count});
  }

  void add_row(Series& series) {
    const double start = table_.number(time_);
    if (start <= series.start) table_.refuse(time_, "wanted the windows in order of time");
    // A file that does not give the windows' lengths has them all alike. The first one's is then unknown.
    const double length = length_ ? table_.number(*length_) : start - series.start;
    values_.clear();
    for (const CurveColumn& curve : curves_) {
      values_.push_back(saved_number(table_, curve.column) / (curve.is_count ? length : 1));
    }
    series.envelope.add(start, values_);
    series.start = start;
    series.end = start + length;
  }

  Json spell(const Series& series) const {
    Json::Members curves;
    for (std::size_t i = 0; i < curves_.size(); ++i) {
      curves.emplace_back(curves_[i].name, Json::numbers(series.envelope.values(i)));
    }
    return Json::object(
        {{"label", series.label},
         {"times", Json::numbers(series.envelope.times())},
         {"end", Json::number(series.end)},
         {"windows_per_pair", Json::number(static_cast<double>(series.envelope.rows_per_pair()))},
         {"curves", Json::object(curves)}});
  }

  TableReader table_;
  TableColumn time_;
  std::optional<TableColumn> length_;
  std::vector<TableColumn> labels_;
  std::vector<CurveColumn> curves_;
  /// By label, in order of first appearance.
  std::map<std::string, std::size_t> places_;
  std::vector<Series> series_;
  std::vector<double> values_;
};

}  // namespace

Json series_of(const std::filesystem::path& file, const Curves& curves) {
  return SeriesReader(file, curves).read();
}

}  // namespace stampede
