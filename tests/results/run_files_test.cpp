#include "results/run_files.hpp"

#include "base/table/table_reader.hpp"
#include "base/text_file.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"
#include "tests/support/scenarios.hpp"

namespace stampede {
namespace {

using Cells = std::vector<std::string>;

/// Two requests in the first second and one in the last, all for one key. The cache is flushed in between.
void write_small_run(const std::filesystem::path& path, const Settings& settings = {}) {
  const std::string_view toml = R"(
    duration = "2.5s"
    start = "cold"
    workload = [{ name = "=early", rate = 2, arrivals = "constant", keys = ["a,b"], until = "1s" },
                { name = "late", rate = [["2s", 0], ["2s", 2]], arrivals = "constant", keys = ["a,b"] }]
    clients.network = "0s"
    cache = { nodes = 1, service = "1ms" }
    database.service = "10ms"
    event = [{ at = "1.5s", action = "flush" }])";
  ResultFolder folder(path);
  write_run_files(run(toml, settings), folder);
}

Cells cells_of(const std::filesystem::path& file, std::string_view column) {
  TableReader table(file, {column});
  Cells cells;
  while (table.next_row()) cells.emplace_back(table.text(table.column(column)));
  return cells;
}

TEST_CASE("The result files hold a worked example, with nothing where a value does not exist") {
  const Scratch out;
  write_small_run(out.path());
  const auto cells = [&](std::string_view file, std::string_view column) {
    return cells_of(out.path() / file, column);
  };
  CHECK(cells("timeseries.csv", "time_s") == Cells{"0", "1", "2"});
  CHECK(cells("timeseries.csv", "requests") == Cells{"2", "0", "1"});
  CHECK(cells("timeseries.csv", "hit_ratio") == Cells{"0.5", "", "0"});
  CHECK(cells("timeseries.csv", "latency_mean_ms") == Cells{"6", "", "11"});
  CHECK(cells("timeseries.csv", "cache_skew") == Cells{"1", "", "1"});
  CHECK(cells("control.csv", "hit_ratio") == Cells{"0.5", "", "1"});
  CHECK(cells("nodes.csv", "items") == Cells{"1", "", "0", "", "1", ""});
  CHECK(cells("workloads.csv", "workload") == Cells{"'=early", "late"});
  CHECK(cells("events.csv", "excess_db_queries") == Cells{"1"});
  CHECK(cells("events.csv", "db_peak_factor") == Cells{""});
  CHECK(cells("hot_keys.csv", "key") == Cells{"a,b"});
}

TEST_CASE("The same scenario gives the same bytes") {
  const Settings drawn{"workload.late.arrivals=poisson", "workload.late.rate=500", "workload.late.keys=1000"};
  const Scratch first;
  const Scratch second;
  write_small_run(first.path(), drawn);
  write_small_run(second.path(), drawn);
  for (const auto& file : std::filesystem::directory_iterator(first.path())) {
    CHECK(read_text_file(file) == read_text_file(second.path() / file.path().filename()));
  }
}

TEST_CASE("A run without a control removes the control of an earlier run") {
  const Scratch out;
  write_small_run(out.path());
  write_small_run(out.path(), {"event=unset"});
  CHECK_FALSE(exists(out.path() / "control.csv"));
}

}  // namespace
}  // namespace stampede
