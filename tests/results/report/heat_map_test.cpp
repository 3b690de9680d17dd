#include "results/report/heat_map.hpp"

#include <algorithm>
#include <cmath>
#include <string>

#include "results/files/csv.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"

namespace stampede {
namespace {

HeatMap heat_map_from(const std::string& rows) {
  const Scratch scratch;
  return heat_map_of(read_csv(scratch.write("nodes.csv", "time_s,tier,node,utilization\n" + rows)));
}

}  // namespace

TEST_CASE("the heat map has a row for each node, blank while the node is away") {
  const HeatMap map = heat_map_from("0,cache,a,0.1\n0,database,a,0.5\n2,cache,'=b,0.2\n2,database,a,0.6\n");
  CHECK(map.times == std::vector<double>{0, 2});
  REQUIRE(map.rows.size() == 3);
  CHECK(map.rows[0].cells[0] == 0.1);
  CHECK(std::isnan(map.rows[0].cells[1]));
  CHECK(map.rows[1].node == "=b");
  CHECK(std::isnan(map.rows[1].cells[0]));
  CHECK(map.rows[2].tier == "database");
  CHECK(map.rows[2].cells == std::vector<double>{0.5, 0.6});
}

TEST_CASE("one saturated window among thousands shows in the heat map") {
  std::string rows;
  for (int window = 0; window < 3000; ++window) {
    rows += std::to_string(window) + (window == 1234 ? ",cache,a,1\n" : ",cache,a,0.1\n");
  }
  const HeatMap map = heat_map_from(rows);
  const std::vector<double>& cells = map.rows.at(0).cells;
  CHECK(cells.size() <= 512);
  REQUIRE(std::ranges::count(cells, 1) == 1);
  const auto column = std::ranges::find(cells, 1) - cells.begin();
  CHECK(map.times[column] <= 1234);
  CHECK(map.times[column + 1] > 1234);
}

TEST_CASE("of a thousand nodes the busiest is named first, and every other is in some row") {
  std::string rows;
  for (int node = 0; node < 1000; ++node) {
    rows += "0,cache,n" + std::to_string(node) + (node == 777 ? ",0.9\n" : ",0.1\n");
  }
  const HeatMap map = heat_map_from(rows);
  CHECK(map.rows.size() <= 32);
  CHECK(map.rows.at(0).node == "n777");
  CHECK(map.rows.at(0).nodes == 1);
  std::size_t nodes = 0;
  for (const HeatMap::Row& row : map.rows) nodes += row.nodes;
  CHECK(nodes == 1000);
}

TEST_CASE("a nodes.csv that was sorted by node is refused, not drawn wrongly") {
  CHECK_THROWS_WITH(heat_map_from("0,cache,a,0\n1,cache,a,0\n0,cache,b,0\n"),
                    says("nodes.csv:4") && says("in order of time"));
}

}  // namespace stampede
