#include "results/report/page_data.hpp"

#include "base/error.hpp"
#include "base/table/line_reader.hpp"
#include "results/report/heat_map.hpp"
#include "results/report/saved_folder.hpp"
#include "results/report/saved_table.hpp"
#include "results/report/series.hpp"

namespace stampede {
namespace {

using std::filesystem::path;

/// For a file that the page draws, where it would list the others.
constexpr std::size_t kMostRowsDrawn = 50'000;

Json lines_of(const path& file) {
  std::vector<Json> lines;
  LineReader reader(file);
  while (const auto line = reader.next()) lines.push_back(Json::text(*line));
  return Json::list(lines);
}

Json findings_in(const SavedFolder& folder) {
  return excerpt_of(folder.whole("findings.csv"), {{"text", "topic"}});
}

/// A run without events, or with `--no-control`, has none.
bool had_control(const SavedFolder& folder) {
  TableReader summary(folder.whole("summary.csv"), {"metric"});
  for (const TableColumn metric = summary.column("metric"); summary.next_row();) {
    if (summary.text(metric) == "control_verdict") return !summary.text(summary.column("value")).empty();
  }
  return false;
}

Json run_data(const SavedFolder& folder) {
  const Curves control{.levels = {"hit_ratio", "failed_ratio", "latency_p99_ms", "db_queue_max"},
                       .counts = {"db_queries"}};
  const Curves run{
      .levels = {"hit_ratio", "failed_ratio", "latency_p50_ms", "latency_p99_ms", "db_capacity_per_s",
                 "db_queue_max", "cache_queue_max", "db_skew", "cache_skew", "impaired"},
      .counts = {"db_queries", "db_first_fills", "db_duplicates", "db_retries", "db_writes"}};
  const Curves workloads{Curves::Each::workload, {"hit_ratio", "failed_ratio", "latency_p99_ms"}};
  const Excerpt events{{"name", "action", "tier", "nodes", "verdict"},
                       {"time_s", "end_s", "keys_moved", "traffic_moved", "hit_ratio_before", "hit_ratio_min",
                        "db_peak_per_s", "db_peak_factor", "excess_db_queries", "recovery_s"}};
  const Excerpt totals{{"workload"},
                       {"requests", "hit_ratio", "failed_ratio", "latency_p50_ms", "latency_p99_ms"}};
  const Excerpt shares{{"node", "event", "tier"}, {"time_s", "key_share", "traffic_share"}, kMostRowsDrawn};
  const Excerpt arcs{{"node", "event", "tier"}, {"time_s", "arc_end"}, kMostRowsDrawn};
  return Json::object({
      {"kind", Json::text("run")},
      {"findings", findings_in(folder)},
      {"expectations",
       excerpt_of(folder.whole("expectations.csv"), {{"metric", "condition"}, {"value", "met"}})},
      {"summary", excerpt_of(folder.whole("summary.csv"), {{"metric"}, {"value"}})},
      {"events", excerpt_of(folder.whole("events.csv"), events)},
      {"run", series_of(folder.whole("timeseries.csv"), run)},
      {"control", had_control(folder) ? series_of(folder.whole("control.csv"), control) : Json()},
      {"heat_map", to_json(read_heat_map(folder.whole("nodes.csv")))},
      {"workloads", excerpt_of(folder.whole("workloads.csv"), totals)},
      {"workload_series", series_of(folder.whole("workload_timeseries.csv"), workloads)},
      {"ownership", excerpt_of(folder.whole("ownership.csv"), shares)},
      {"ring", excerpt_of(folder.whole("ring.csv"), arcs)},
      {"hot_keys", excerpt_of(folder.whole("hot_keys.csv"),
                              {{"key", "node", "db_node", "remedy"}, {"requests", "share"}})},
      {"scenario", lines_of(folder.whole("scenario.toml"))},
  });
}

Json comparison_data(const SavedFolder& folder) {
  const Excerpt runs{{"verdict"}, {"expectations_met"}, kMostRowsDrawn, "seed"};
  const Excerpt estimates{
      {"metric"},
      {"n", "n_missing", "mean", "ci_low", "ci_high", "diff", "diff_ci_low", "diff_ci_high"},
      kMostRowsDrawn,
      "metric"};
  const Curves options{
      Curves::Each::option,
      {"hit_ratio", "db_queries_per_s", "db_capacity_per_s", "failed_ratio", "latency_p99_ms"}};
  const Excerpt places{{"metric"}, {"rank", "diff", "diff_ci_low", "diff_ci_high"}, kMostRowsDrawn, "rank"};
  const Excerpt events{{"name", "action"}, {"time_s", "end_s"}, kMostRowsDrawn, "time_s"};
  return Json::object({
      {"kind", Json::text("comparison")},
      {"findings", findings_in(folder)},
      {"runs", excerpt_of(folder.whole("runs.csv"), runs)},
      {"estimates", excerpt_of(folder.whole("comparison.csv"), estimates)},
      {"ranking", excerpt_of(folder.whole("ranking.csv"), places)},
      {"events", excerpt_of(folder.whole("events.csv"), events)},
      {"series", series_of(folder.whole("series.csv"), options)},
  });
}

}  // namespace

Json page_data(const path& folder) {
  const SavedFolder saved(folder);
  // Either name may also be that of a file of the user's own.
  const bool has_run = saved.has("summary.csv");
  if (saved.has("comparison.csv") && (!has_run || saved.has("ranking.csv"))) return comparison_data(saved);
  if (has_run) return run_data(saved);
  throw InputError({folder.string()},
                   std::string(std::filesystem::is_directory(folder)
                                   ? "this folder has neither a summary.csv nor a comparison.csv"
                                   : "there is no such folder") +
                       "; wanted the folder that `stampede run` or `stampede compare` wrote");
}

}  // namespace stampede
