#include "results/report/page_data.hpp"

#include "base/error.hpp"
#include "base/table/line_reader.hpp"
#include "results/report/heat_map.hpp"
#include "results/report/saved_table.hpp"
#include "results/report/series.hpp"

namespace stampede {
namespace {

using std::filesystem::exists;
using std::filesystem::path;

/// For a file that the page draws, where it would list the others.
constexpr std::size_t kMostRowsDrawn = 50'000;

Json lines_of(const path& file) {
  if (!exists(file)) return {};
  std::vector<Json> lines;
  LineReader reader(file);
  while (const auto line = reader.next()) lines.push_back(Json::text(*line));
  return Json::list(lines);
}

Json findings_in(const path& folder) { return excerpt_of(folder / "findings.csv", {{"text", "topic"}}); }

Json run_data(const path& folder) {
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
      {"expectations", excerpt_of(folder / "expectations.csv", {{"metric", "condition"}, {"value", "met"}})},
      {"summary", excerpt_of(folder / "summary.csv", {{"metric"}, {"value"}})},
      {"events", excerpt_of(folder / "events.csv", events)},
      {"run", series_of(folder / "timeseries.csv", run)},
      {"control", series_of(folder / "control.csv", control)},
      {"heat_map", to_json(read_heat_map(folder / "nodes.csv"))},
      {"workloads", excerpt_of(folder / "workloads.csv", totals)},
      {"workload_series", series_of(folder / "workload_timeseries.csv", workloads)},
      {"ownership", excerpt_of(folder / "ownership.csv", shares)},
      {"ring", excerpt_of(folder / "ring.csv", arcs)},
      {"hot_keys",
       excerpt_of(folder / "hot_keys.csv", {{"key", "node", "db_node", "remedy"}, {"requests", "share"}})},
      {"scenario", lines_of(folder / "scenario.toml")},
  });
}

Json comparison_data(const path& folder) {
  const Excerpt runs{{"verdict"}, {"expectations_met"}, kMostRowsDrawn, "seed"};
  const Excerpt estimates{
      {"metric"},
      {"n", "n_missing", "mean", "ci_low", "ci_high", "diff", "diff_ci_low", "diff_ci_high"},
      kMostRowsDrawn,
      "metric"};
  const Curves options{Curves::Each::option,
                       {"hit_ratio", "db_queries_per_s", "failed_ratio", "latency_p99_ms"}};
  return Json::object({
      {"kind", Json::text("comparison")},
      {"findings", findings_in(folder)},
      {"runs", excerpt_of(folder / "runs.csv", runs)},
      {"estimates", excerpt_of(folder / "comparison.csv", estimates)},
      {"series", series_of(folder / "series.csv", options)},
  });
}

/// In a folder that was given both a run and a comparison, the findings are those of the later.
bool has_ranking(const path& findings) {
  if (!exists(findings)) return false;
  TableReader table(findings, {"topic"});
  for (const TableColumn topic = table.column("topic"); table.next_row();) {
    if (table.text(topic) == "ranked_by") return true;
  }
  return false;
}

}  // namespace

Json page_data(const path& folder) {
  const bool has_run = exists(folder / "summary.csv");
  if (exists(folder / "comparison.csv") && (!has_run || has_ranking(folder / "findings.csv"))) {
    return comparison_data(folder);
  }
  if (has_run) return run_data(folder);
  throw InputError({folder.string()},
                   std::string(std::filesystem::is_directory(folder)
                                   ? "this folder has neither a summary.csv nor a comparison.csv"
                                   : "there is no such folder") +
                       "; wanted the folder that `stampede run` or `stampede compare` wrote");
}

}  // namespace stampede
