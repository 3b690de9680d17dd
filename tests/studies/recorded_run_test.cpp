#include <map>
#include <string>

#include "base/table/table_reader.hpp"
#include "tests/models/measures.hpp"

// tests/data/cluster/README.md says what was recorded.

namespace stampede {
namespace {

/// Replays a recording's trace, and checks the run against what the real servers did.
RunResult check_against_recording(const std::string& name) {
  const auto folder = project_file("tests/data/cluster") / name;
  RunResult result = run(ScenarioSource::read(folder / "scenario.toml"));
  TableReader observed(folder / "observed.csv", {"time_s"});
  const auto seen = [&](std::string_view column) { return observed.number(observed.column(column)); };
  double queries = 0;
  double longest_queue = 0;
  for (std::size_t second = 0; second < result.run.windows.size(); ++second) {
    INFO("second " << second);
    REQUIRE(observed.next_row());
    CHECK(count_in(result, Count::requests, second, second + 1) == seen("requests"));
    CHECK(hit_ratio_in(result, second, second + 1) == near(seen("hits") / seen("requests"), 0.025));
    queries += seen("db_queries");
    longest_queue = std::max(longest_queue, seen("db_queue_max"));
  }
  CHECK_FALSE(observed.next_row());
  CHECK(metric(result, "db_queries") == within(0.02, queries));
  CHECK(metric(result, "db_queue_max") == within(0.1, longest_queue));
  return result;
}

TEST_CASE("As on real servers, a flush collapses a database of ten connections and not one of eleven") {
  CHECK(check_against_recording("metastable-edge-10").analysis.verdict == Verdict::metastable);
  CHECK(check_against_recording("metastable-edge-11").analysis.verdict <= Verdict::recovering);
}

TEST_CASE("As on real servers, users who retry keep the workers busy after the cache has refilled") {
  const auto folder = project_file("tests/data/cluster/pool-retry-collapse");
  const RunResult result = run(ScenarioSource::read(folder / "scenario.toml"));
  TableReader observed(folder / "observed.csv", {"time_s"});
  std::map<std::string, double> real;
  for (std::size_t second = 0; observed.next_row(); ++second) {
    INFO("second " << second);
    const auto seen = [&](std::string_view column) { return observed.number(observed.column(column)); };
    CHECK(count_in(result, Count::requests, second, second + 1) == seen("requests"));
    CHECK(hit_ratio_in(result, second, second + 1) == near(seen("hits") / seen("requests"), 0.04));
    for (const char* column : {"db_queries", "timeouts", "failed_hits", "retries"})
      real[column] += seen(column);
  }
  CHECK(metric(result, "db_queries") == within(0.02, real["db_queries"]));
  CHECK(metric(result, "failed") == within(0.02, real["timeouts"]));
  CHECK(metric(result, "failed_hits") == within(0.02, real["failed_hits"]));
  CHECK(metric(result, "retries") == within(0.02, real["retries"]));
  CHECK(result.analysis.verdict == Verdict::metastable);
}

}  // namespace
}  // namespace stampede
