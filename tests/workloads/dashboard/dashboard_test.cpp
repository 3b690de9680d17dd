#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"
#include "tests/support/scenarios.hpp"
#include "workloads/dashboard/rate_curve.hpp"

namespace stampede {
namespace {

using namespace std::string_literals;
using Rates = std::vector<double>;

RateCurve curve_in(std::string_view text, const std::optional<std::string>& title = {}) {
  const Scratch scratch;
  return read_rate_curve(scratch.write("export", text), title);
}

Rates rates_in(std::string_view text, const std::optional<std::string>& title = {}) {
  Rates rates;
  for (const Schedule::Point& point : curve_in(text, title).schedule.points)
    rates.push_back(point.per_second);
  return rates;
}

std::string as_utf16(std::string_view ascii) {
  std::string bytes = "\xff\xfe";
  for (const char c : ascii) bytes += {c, '\0'};
  return bytes;
}

}  // namespace

TEST_CASE("dashboard: every layout of an export gives the same curve") {
  const std::string text = GENERATE(
      "\"Time\",\"errors\",\"requests\"\n2026-03-01 10:00:00,1,1200\n2026-03-01 10:00:15,2,\n2026-03-01 10:00:30,3,900\n"s,
      as_utf16(
          "\"Time\"\t\"requests\"\r\n2026-03-01 10:00:00\t1.20 kreq/s\r\n2026-03-01 10:00:30\t900 req/s\r\n"),
      "Series;Time;Value\nerrors;2026-03-01T10:00:00Z;x\nrequests;2026-03-01T10:00:30Z;900\nrequests;2026-03-01T10:00:00Z;1200\n"s,
      "Time,job,Value\n1772359200000,requests,1200\n1772359200000,errors,1\n1772359230000,requests,900\n"s,
      "Time,requests\n2026-03-01 10:00:00,\"1,200\"\n2026-03-01 10:00:30,900\n"s,
      R"({"status": "success", "data": {"resultType": "matrix", "result": [
          {"metric": {"__name__": "errors"}, "values": [[1772359200, "1"]]},
          {"metric": {"__name__": "requests", "job": "web"},
           "values": [[1772359200, "1200"], [1772359215, "NaN"], [1772359230.000, "900"]]}]}})"s);
  CAPTURE(text);
  CHECK(rates_in(text, "requests") == Rates{1200, 900});
  CHECK(curve_in(text, "requests").schedule.points.back().at == std::chrono::seconds(30));
}

TEST_CASE("dashboard: an SI prefix counts before any unit, and a word's first letter does not") {
  const auto [cell, rate] = GENERATE(table<std::string, double>({{"1.2 kp/s", 1200},
                                                                 {"1.2 kqueries/s", 1200},
                                                                 {"1.2 kwidgets/s", 1200},
                                                                 {"2 Mkeys/s", 2e6},
                                                                 {"500 mp/s", 0.5},
                                                                 {"5 \u00b5ops/s", 5e-6},
                                                                 {"3 kpps", 3000},
                                                                 {"6 Kops/min", 100},
                                                                 {"7 keys/s", 7},
                                                                 {"7 Keys/s", 7},
                                                                 {"7 misses/s", 7},
                                                                 {"7 Messages/s", 7},
                                                                 {"7 Gets/s", 7},
                                                                 {"7 Transactions/s", 7},
                                                                 {"7 mice/s", 7}}));
  CAPTURE(cell);
  CHECK(rates_in("time,rate\n0," + cell + "\n1,1\n").front() == Approx(rate));
}

TEST_CASE("dashboard: what is ambiguous or broken is refused with its line") {
  const auto [text, message] = GENERATE(table<std::string, std::string>({
      {"time,a\n0,1\n1,2 Mwidgets/s\n", "export:3"},
      {"time,a\n0,\"1,234\"\n1,5\n", "thousands"},
      {"time,a,b\n0,1,2\n1,1,2\n", "name one in `column`"},
      {"series,time,value\na,0,1\na,1,2\na,1,3\n", "export:4: this row has the same time as line 3"},
      {R"({"status": "error", "error": "bad query"})", "bad query"},
      {"{\"data\": {\"result\": [\n{\"value\": [1, \"1\"]}]}}",
       "export:2: this series has no values over time"},
      {"{\"data\": {\"result\": [{\"values\": [\n[1, \"x\"]]}]}}", "export:2"},
  }));
  CHECK_THROWS_WITH(rates_in(text), says(message));
}

TEST_CASE("dashboard: a workload's rate follows the file, in the unit of its title") {
  const Scratch scratch;
  const auto file = scratch.write("traffic.csv", "Time,Requests per minute\n10:00:00,0\n10:00:10,12000\n");
  const RunResult result = run(
      "duration = '10s'\n[[workload]]\nkeys = 5\narrivals = 'constant'\nrate.file = '" + file.string() + "'");
  CHECK(metric(result, "requests") == near(1000, 1));
}

TEST_CASE("dashboard: a title may give its unit anywhere, and a path or a label gives none") {
  const auto [title, rate] = GENERATE(table<std::string, double>({{"GET /stats/day", 600},
                                                                  {"Requests (/api/m)", 600},
                                                                  {"MGET/s", 600},
                                                                  {"kafka requests", 600},
                                                                  {"keys", 600},
                                                                  {"kops-cluster req/s", 600},
                                                                  {"rpm mirror requests per second", 600},
                                                                  {"yum-rpm", 600},
                                                                  {"shard M reads (req/s)", 600},
                                                                  {"Requests (x1000)", 6e5},
                                                                  {"sum(rate(requests[5m]))", 600},
                                                                  {"requests{path='a/m'}", 600},
                                                                  {"Requests per node", 600},
                                                                  {"Requests per minute - web", 10},
                                                                  {"Requests/min web-1", 10},
                                                                  {"RequestsPerMinute", 10},
                                                                  {"req/min/node", 10},
                                                                  {"requests_per_minute{job='a'}", 10},
                                                                  {"web rpm", 10},
                                                                  {"Requests per 5 min", 2},
                                                                  {"Requests/5m", 2},
                                                                  {"kQPS", 6e5},
                                                                  {"kqps", 6e5},
                                                                  {"K req/s", 6e5},
                                                                  {"Requests (K)", 6e5},
                                                                  {"Requests (thousands)", 6e5}}));
  CAPTURE(title);
  const RateCurve curve = curve_in("Time,\"" + title + "\"\n0,600\n60,600\n");
  CHECK(curve.schedule.peak() == Approx(rate));
  CHECK(curve.notes.empty() == (rate == 600));
}

TEST_CASE(
    "dashboard: a mark that may be a decimal mark or thousands is refused, unless the file shows which") {
  const std::string text =
      GENERATE("Time;Requests\n0;1.250\n10;1.500\n", "Time;Requests\n0;1.250 req/s\n10;900\n",
               "Time\tRequests\n0\t1.250\n10\t0,5\n", "Time;Requests\n0;1,250\n10;0.5\n",
               "Time,Requests\n0,\"1,250\"\n10,\"1,500\"\n");
  CHECK_THROWS_WITH(rates_in(text), says("export:2") && says("no thousands mark"));
  CHECK(rates_in("Time;Requests\n0;1.500\n10;1.25\n") == Rates{1.5, 1.25});
  CHECK(rates_in("time,a\n0,\"1,200\"\n1,\"0,5\"\n") == Rates{1.2, 0.5});
  CHECK(rates_in("Time;Requests\n0;1,500\n10;1,250\n") == Rates{1.5, 1.25});
}

}  // namespace stampede
