#include "results/report/page_data.hpp"

#include "base/error.hpp"
#include "base/table/line_reader.hpp"
#include "base/text_file.hpp"
#include "results/files/csv.hpp"
#include "results/report/excerpt.hpp"
#include "results/report/gaps.hpp"
#include "results/report/heat_map.hpp"
#include "results/report/node_traffic.hpp"
#include "results/report/saved_folder.hpp"
#include "results/report/series.hpp"

namespace stampede {
namespace {

using std::filesystem::path;

/// This limits a table that the page draws as a chart. A table that it lists has a lower limit.
constexpr std::size_t kMostRowsDrawn = 50'000;

Json lines_of(std::string_view text) {
  std::vector<Json> lines;
  LineReader reader("scenario.toml", text);
  while (const auto line = reader.next()) lines.push_back(json_text(*line));
  return lines;
}

Json findings_in(const TableSource& tables) {
  return excerpt_of(tables("findings.csv"), {{"text", "topic"}});
}

/// Returns what a table of two columns holds for a key, or an empty text if it lacks the key.
std::string look_up(const ResultTable& table, std::string_view key_column, std::string_view key,
                    std::string_view value_column) {
  const std::size_t keys = table.column(key_column);
  const std::size_t values = table.column(value_column);
  std::string found;
  table.for_each_row([&](TableRow row) {
    if (text_of(row[keys]) == key) found = text_of(row[values]);
  });
  return found;
}

/// Says which optional files a run wrote. Release 1.0 wrote neither ejections nor cases.
struct OptionalFiles {
  bool has_control;
  bool has_ejections;
  bool has_cases;
  bool has_draws;
};

OptionalFiles optional_files_in(const TableSource& tables) {
  const ResultTable summary = tables("summary.csv");
  const auto has_metric = [&](std::string_view name) {
    return !look_up(summary, "metric", name, "value").empty();
  };
  return {.has_control = has_metric("control_verdict"),
          .has_ejections = has_metric("ejections"),
          .has_cases = !look_up(tables("findings.csv"), "topic", "cases", "text").empty(),
          .has_draws = has_metric("collapse_chance")};
}

Curves control_curves() {
  return {.levels = {"hit_ratio", "failed_ratio", "latency_p99_ms", "db_queue_max", "worker_utilization"},
          .counts = {"db_queries"}};
}

Curves run_curves() {
  return {
      .levels = {"hit_ratio", "failed_ratio", "latency_p50_ms", "latency_p99_ms", "db_capacity_per_s",
                 "db_queue_max", "cache_queue_max", "db_skew", "cache_skew", "impaired", "worker_utilization",
                 "worker_queue_max", "worker_wait_ms", "connection_wait_ms", "cache_wait_ms", "db_wait_ms"},
      .counts = {"db_queries", "db_first_fills", "db_duplicates", "db_retries", "db_writes", "retries",
                 "failed_hits", "ejections", "returns"}};
}

Json forecast_in(const TableSource& tables) {
  const ResultTable series = tables("band_timeseries.csv");
  return Json::object({
      {"sensitivity", excerpt_of(tables("sensitivity.csv"),
                                 {{"key", "unit", "worse", "narrowed_by"}, {"effect", "threshold"}})},
      {"bands", excerpt_of(tables("bands.csv"), {{"metric"}, {"p5", "p50", "p95"}})},
      {"series", series_of(series, {.levels = {series.columns.begin() + 2, series.columns.end()}})},
  });
}

}  // namespace

Json run_page_data(const TableSource& tables, std::string_view scenario) {
  const Curves workloads{Curves::Each::workload, {"hit_ratio", "failed_ratio", "latency_p99_ms"}};
  const Excerpt events{{"name", "action", "tier", "nodes", "verdict"},
                       {"time_s", "end_s", "keys_moved", "traffic_moved", "hit_ratio_before", "hit_ratio_min",
                        "db_peak_per_s", "db_peak_factor", "excess_db_queries", "recovery_s", "waited_s"}};
  const Excerpt cases{{"case", "verdict", "missed"},
                      {"worst", "expectations_met", "failed_ratio", "db_peak_per_s", "excess_db_queries",
                       "latency_p99_ms", "recovery_s"}};
  const Excerpt totals{{"workload"},
                       {"requests", "hit_ratio", "failed_ratio", "latency_p50_ms", "latency_p99_ms"}};
  const Excerpt ejections{{"node"}, {"time_s", "end_s", "clients"}, kMostRowsDrawn};
  const Excerpt shares{{"node", "event", "tier"}, {"time_s", "key_share", "traffic_share"}, kMostRowsDrawn};
  const Excerpt arcs{{"node", "event", "tier"}, {"time_s", "arc_end"}, kMostRowsDrawn};
  const Excerpt hot_keys{{"key", "node", "db_node", "remedy"}, {"requests", "share", "remedy_from_s"}};
  const OptionalFiles files = optional_files_in(tables);
  return Json::object({
      {"kind", "run"},
      {"findings", findings_in(tables)},
      {"expectations", excerpt_of(tables("expectations.csv"),
                                  {{"metric", "condition", "words"}, {"value", "met", "pass_chance"}})},
      {"forecast", files.has_draws ? forecast_in(tables) : Json()},
      {"summary", excerpt_of(tables("summary.csv"), {{"metric"}, {"value"}})},
      {"cases", files.has_cases ? excerpt_of(tables("cases.csv"), cases) : Json()},
      {"events", excerpt_of(tables("events.csv"), events)},
      {"run", series_of(tables("timeseries.csv"), run_curves())},
      {"control", files.has_control ? series_of(tables("control.csv"), control_curves()) : Json()},
      {"heat_map", to_json(heat_map_of(tables("nodes.csv")))},
      {"traffic", node_traffic_of(tables("nodes.csv"),
                                  traffic_boundaries(tables("events.csv"), tables("hot_keys.csv")))},
      {"ejections", files.has_ejections ? excerpt_of(tables("ejections.csv"), ejections) : Json()},
      {"workloads", excerpt_of(tables("workloads.csv"), totals)},
      {"workload_series", series_of(tables("workload_timeseries.csv"), workloads)},
      {"ownership", excerpt_of(tables("ownership.csv"), shares)},
      {"ring", excerpt_of(tables("ring.csv"), arcs)},
      {"hot_keys", excerpt_of(tables("hot_keys.csv"), hot_keys)},
      {"scenario", lines_of(scenario)},
  });
}

Json comparison_page_data(const TableSource& tables) {
  const Excerpt runs{{"verdict", "worst_case"}, {"expectations_met"}, kMostRowsDrawn, "seed"};
  const Excerpt estimates{
      {"metric"}, {"n", "n_missing", "mean", "ci_low", "ci_high"}, kMostRowsDrawn, "metric"};
  const Curves options{
      Curves::Each::option,
      {"hit_ratio", "db_queries_per_s", "db_capacity_per_s", "failed_ratio", "latency_p99_ms"}};
  const Excerpt places{
      {"metric", "standing"}, {"rank", "diff", "diff_ci_low", "diff_ci_high"}, kMostRowsDrawn, "rank"};
  const Excerpt gaps{{"metric"}, {"diff", "diff_ci_low", "diff_ci_high"}, kMostRowsDrawn, "metric"};
  const Excerpt events{{"name", "action"}, {"time_s", "end_s"}, kMostRowsDrawn, "time_s"};
  return Json::object({
      {"kind", "comparison"},
      {"findings", findings_in(tables)},
      {"runs", excerpt_of(tables("runs.csv"), runs)},
      {"estimates", excerpt_of(tables("comparison.csv"), estimates)},
      {"ranking", excerpt_of(tables("ranking.csv"), places)},
      {"gaps", excerpt_of(gaps_from_winner(tables("runs.csv"), tables("ranking.csv")), gaps)},
      {"events", excerpt_of(tables("events.csv"), events)},
      {"series", series_of(tables("series.csv"), options)},
  });
}

Json plan_page_data(const TableSource& tables) {
  const Excerpt steps{
      {"option", "shortfall"}, {"cost", "runs", "runs_passed", "fresh_seeds", "chosen"}, kMostRowsDrawn};
  return Json::object({
      {"kind", "plan"},
      {"findings", findings_in(tables)},
      {"options", excerpt_of(tables("plan_options.csv"), steps)},
      {"headroom", excerpt_of(tables("headroom.csv"),
                              {{"option"}, {"cost", "headroom", "at_least", "chosen", "fresh_runs"}})},
  });
}

Json page_data(const path& folder) {
  const SavedFolder saved(folder);
  const TableSource tables = [&](const std::string& file) { return read_csv(saved.whole(file)); };
  // Either name may also be that of a file of the user's own.
  const bool has_run = saved.has("summary.csv");
  if (saved.has("comparison.csv") && (!has_run || saved.has("ranking.csv")))
    return comparison_page_data(tables);
  if (has_run) return run_page_data(tables, read_text_file(saved.whole("scenario.toml")));
  if (saved.has("plan_options.csv")) return plan_page_data(tables);
  if (saved.has("plan.csv"))
    throw InputError({folder.string()},
                     "this plan has no plan_options.csv; run the same `stampede plan` again for its report");
  throw InputError({folder.string()},
                   std::string(std::filesystem::is_directory(folder)
                                   ? "this folder has neither a summary.csv nor a comparison.csv"
                                   : "there is no such folder") +
                       "; wanted the folder that `stampede run`, `compare` or `plan` wrote");
}

}  // namespace stampede
