#include "results/csv.hpp"

#include <cmath>
#include <sstream>

#include "tests/support/catch.hpp"

namespace stampede {
namespace {

template <class... Cells>
std::string csv_row(const Cells&... cells) {
  std::ostringstream out;
  CsvWriter(out).row(cells...);
  return out.str();
}

TEST_CASE("Text is quoted where RFC 4180 needs it") {
  CHECK(csv_row("plain", "a,b", "say \"hi\"", "two\nlines", "") ==
        "plain,\"a,b\",\"say \"\"hi\"\"\",\"two\nlines\",\n");
}

TEST_CASE("Text that a spreadsheet would run gets an apostrophe, and a negative number does not") {
  CHECK(csv_row("=1+1", "+x", "-x", "@x", "=a,b", -3.0) == "'=1+1,'+x,'-x,'@x,\"'=a,b\",-3\n");
  CHECK(csv_row(CsvWriter::Verbatim{"=1+1"}) == "=1+1\n");
}

TEST_CASE("A value that does not exist is empty") {
  CHECK(csv_row(std::optional<double>(), std::nan(""), HUGE_VAL, MetricValue(), 0.0) == ",,,,0\n");
}

TEST_CASE("Counts are written whole, and other numbers to at least six digits") {
  CHECK(csv_row(123'456'789'012.0, std::chrono::nanoseconds(1'500'000'000), Verdict::degraded) ==
        "123456789012,1.5,degraded\n");
  for (const double number : {1 / 3.0, 1e-9 / 7, 1e7 / 7})
    CHECK(std::stod(format_number(number)) == near(number, number * 1e-7));
}

}  // namespace
}  // namespace stampede
