#include "studies/fit/observed.hpp"

#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"

namespace stampede {
namespace {

using namespace std::chrono_literals;

Observed observed_in(std::string_view text, std::vector<ColumnChoice> columns = {},
                     std::optional<std::string> start = {}) {
  const Scratch scratch;
  return read_observed({scratch.write("export.csv", text), std::move(columns), std::move(start)});
}

/// Returns the first series, with -1 for a gap.
std::vector<double> first_series(const Observed& observed) {
  std::vector<double> values;
  for (const auto& value : observed.series.at(0).values) values.push_back(value.value_or(-1));
  return values;
}

auto are(const std::vector<double>& values) { return Catch::Matchers::Approx(values); }

}  // namespace

TEST_CASE("observed: every way to write the times and a share gives the same series") {
  const std::string text =
      GENERATE("time_s,hit_ratio\n0,0.95\n15,0.5\n30,\n45,0.925\n",
               "\"Time\",\"Hit "
               "ratio\"\n1772359200000,95%\n1772359215000,50%\n1772359230000,null\n1772359245000,92.5%\n",
               "sep=,\r\nTime,Hit ratio (%)\r\n2026-03-01 10:00:00,95\r\n2026-03-01 "
               "10:00:15,50\r\n2026-03-01 10:00:45,92.5\r\n",
               "Cache\n\nTIME;HIT RATIO\n01.03.2026 10:00:00;95,0 %\n01.03.2026 10:00:15;50 %\n01.03.2026 "
               "10:00:45;92,5 %\n",
               "timestamp,hit_ratio\n1772359245,92.5\n1772359230,NaN\n1772359215.2,50\n1772359200,95\n");
  CAPTURE(text);
  const Observed observed = observed_in(text);
  CHECK(observed.step == 15s);
  CHECK_THAT(first_series(observed), are({0.95, 0.5, -1, 0.925}));
}

TEST_CASE("observed: a cell's unit, or else its title's, sets its scale") {
  CHECK_THAT(first_series(observed_in("time,latency_p99_ms\n0,850 µs\n1,12 ms\n2,1.5 s\n3,7\n")),
             are({0.85, 12, 1500, 7}));
  CHECK_THAT(first_series(observed_in("time,p99 (s)\n0,0.012\n1,5 ms\n", {{"latency_p99_ms", "p99 (s)"}})),
             are({12, 5}));
  CHECK_THAT(
      first_series(observed_in("time,db_queries_per_s\n0,1.2 K\n10,3.4K req/s\n20,2 Mil\n30,600 ops/m\n")),
      are({1200, 3400, 2e6, 10}));
}

TEST_CASE("observed: a title's unit may be spelt out, and a part of a name is none") {
  const auto [series, title, six] = GENERATE(table<std::string, std::string, double>({
      {"latency_p99_ms", "p99 (usec)", 0.006},
      {"latency_p99_ms", "p99 in microseconds", 0.006},
      {"latency_p99_ms", "p99 prod-us", 6},
      {"latency_p99_ms", "p99 (last 5 min)", 6},
      {"db_queries_per_s", "Queries per minute", 0.1},
      {"db_queries_per_s", "Queries per minute (primary)", 0.1},
      {"db_queries_per_s", "queries_per_min", 0.1},
      {"db_queries_per_s", "Queries (K req/min)", 100},
      {"db_queries_per_s", "Queries (keys/s)", 6},
      {"db_queries", "Queries / hour", 1},
  }));
  CAPTURE(title);
  CHECK_THAT(first_series(observed_in("time," + title + "\n0,6\n600,6\n", {{series, title}})),
             are({six, six}));
}

TEST_CASE("observed: latencies with no unit are pointed out") {
  CHECK_THAT(observed_in("time,p99\n0,5\n1,7\n", {{"latency_p99_ms", "p99"}}).notes.at(0),
             says("milliseconds"));
}

TEST_CASE("observed: the times and the start count the unit in the times' title") {
  const Observed observed = observed_in("Time (min),hits\n0,1\n1,2\n2,3\n", {{"time", "Time (min)"}}, "1");
  CHECK(observed.step == 60s);
  CHECK_THAT(first_series(observed), are({2, 3}));
}

TEST_CASE("observed: a rate given for a count is multiplied by the step, and a bare one is pointed out") {
  CHECK_THAT(first_series(observed_in("time,db_queries\n0,5 req/s\n10,7 req/s\n")), are({50, 70}));
  CHECK_THAT(observed_in("time,db\n0,5\n10,7\n", {{"db_queries", "db"}}).notes.at(0),
             says("db_queries_per_s"));
}

TEST_CASE("observed: a count for each period is not taken for a rate") {
  CHECK_THAT(
      first_series(observed_in("time,Queries Sum\n0,600\n60,1200\n", {{"db_queries_per_s", "Queries Sum"}})),
      are({10, 20}));
  CHECK_THAT(first_series(
                 observed_in("time,increase(q[5m])\n0,3000\n60,6000\n", {{"db_queries", "increase(q[5m])"}})),
             are({600, 1200}));
}

TEST_CASE("observed: a counter that does not move counts nothing") {
  const std::string reply =
      R"({"status": "success", "data": {"resultType": "matrix", "result": [{"metric": {"__name__": "errors_total"},
      "values": [[0, "5000"], [10, "5000"], [20, "5000"]]}]}})";
  CHECK_THAT(first_series(observed_in(reply, {{"failed", "errors_total"}})), are({0, 0}));
}

TEST_CASE("observed: the scenario's start can be put at any row") {
  const Observed observed =
      observed_in("time,hits\n2026-03-01 10:00:00,1\n2026-03-01 10:01:00,2\n2026-03-01 10:02:00,3\n", {},
                  "2026-03-01 10:01:00");
  CHECK_THAT(first_series(observed), are({2, 3}));
  CHECK_THAT(observed.notes.at(0), says("1 row lies before the start"));
}

TEST_CASE("observed: times of day may cross midnight, and the start may lie after it") {
  const std::string text = GENERATE("time,hits\n23:59:45,1\n00:00:00,2\n00:00:15,3\n",
                                    "time,hits\n00:00:15,3\n00:00:00,2\n23:59:45,1\n");
  CHECK_THAT(first_series(observed_in(text)), are({1, 2, 3}));
  CHECK_THAT(first_series(observed_in(text, {}, "23:59:45")), are({1, 2, 3}));
  CHECK_THAT(first_series(observed_in(text, {}, "00:00:00")), are({2, 3}));
}

TEST_CASE("observed: a faulty file is refused with its line and the cause") {
  const auto [text, message] = GENERATE(table<std::string, std::string>({
      {"time,Cache\n0,1\n1,2\n", "--column hit_ratio=\"Cache\""},
      {"time,hit_ratio\n0,0.9\n1,12 ms\n",
       "export.csv:3: the column \"hit_ratio\" holds \"12 ms\"; wanted a share"},
      {"time,hit_ratio\n0,900\n1,950\n", "export.csv:2: the column \"hit_ratio\" exceeds 100%"},
      {"time,hits\n0,1\n1,-2\n", "nothing below 0"},
      {"time,hits\n0,1\n1,2\n1,3\n", "export.csv:4: this row has the same time as line 3"},
      {"time,hits\n0,1\n10,2\n20,3\n35,4\n40,5\n50,5\n60,5\n", "export.csv:5"},
      {"time,hits\n0,1\n", "at least two rows"},
  }));
  CHECK_THROWS_WITH(observed_in(text), says(message));
}

}  // namespace stampede
