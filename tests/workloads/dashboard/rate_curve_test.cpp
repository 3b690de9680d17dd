#include "workloads/dashboard/rate_curve.hpp"

#include <fmt/format.h>

#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"

namespace stampede {
namespace {

double peak_rate_in(std::string_view text) {
  const Scratch scratch;
  return read_rate_curve(scratch.write("export", text), std::nullopt, {}).schedule.peak();
}

/// The series rises by 1,000 a second.
std::string prometheus_counter(std::string_view labels) {
  std::vector<std::string> values;
  values.reserve(10);
  for (int i = 0; i < 10; ++i)
    values.push_back(fmt::format(R"([{}, "{}"])", 1772359200 + 5 * i, 70'000 + 5000 * i));
  return fmt::format(R"({{"data": {{"result": [{{"metric": {{{}}}, "values": [{}]}}]}}}})", labels,
                     fmt::join(values, ","));
}

}  // namespace

TEST_CASE("A counter or a count gives its rate") {
  const std::string text =
      GENERATE(as<std::string>(), prometheus_counter(R"("__name__": "gets_total")"),
               prometheus_counter(R"("__name__": "get_duration_count")"),
               "time,sum(gets_total)\n0,70000\n5,75000\n10,80000\n", "time,RequestCount\n0,5000\n5,5000\n",
               "time,sum(increase(gets_total[1m]))\n0,60000\n5,60000\n",
               "time,sum(rate(gets_total[1m]))\n0,800\n5,900\n10,1000\n");
  CAPTURE(text);
  CHECK(peak_rate_in(text) == Approx(1000));
}

TEST_CASE("A series that may be a counter, or a count over an unknown time, is refused") {
  CHECK_THROWS_WITH(peak_rate_in(prometheus_counter("")), says("may be a counter"));
  CHECK_THROWS_WITH(peak_rate_in(R"({"Label": "GetTypeCmds", "Datapoints": [
    {"Timestamp": "2026-03-01T10:00:00Z", "Average": 60, "Unit": "Count"},
    {"Timestamp": "2026-03-01T10:05:00Z", "Average": 60, "Unit": "Count"}]})"),
                    says("--statistics Sum"));
}

}  // namespace stampede
