#include "results/files/csv.hpp"

#include <cmath>
#include <sstream>

#include "results/summary/summary.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"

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
  CHECK(csv_row(Verbatim{"=1+1"}) == "=1+1\n");
}

TEST_CASE("A table gives the same texts and numbers before and after it is saved") {
  const ResultTable table{"t.csv", {"name", "share", "load", "time_s"}, [](RowWriter& out) {
                            out.row("=a,\"b\"\nc", 1 / 3.0, 0.1F, std::chrono::nanoseconds(1'500'000'000));
                            out.row("x", std::optional<double>(), -2.5F, Duration{});
                          }};
  const auto contents = [](const ResultTable& source) {
    std::vector<std::string> texts = source.columns;
    std::vector<double> numbers;
    source.for_each_row([&](TableRow row) {
      for (const TableCell& cell : row) texts.push_back(text_of(cell));
      for (const TableCell& cell : row.subspan(1))
        numbers.push_back(std::isnan(number_of(cell)) ? -1 : number_of(cell));
    });
    return std::pair(texts, numbers);
  };
  std::ostringstream saved;
  write_csv(table, saved);
  const Scratch scratch;
  CHECK(contents(read_csv(scratch.write("t.csv", saved.str()))) == contents(table));
  CHECK(contents(table).second == std::vector<double>{0.333333333, 0.1, 1.5, -1, -2.5, 0});
  CHECK_THROWS_WITH(contents(read_csv(scratch.write("t.csv", "a,b\n1,2\n3\n"))), says("t.csv:3"));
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
