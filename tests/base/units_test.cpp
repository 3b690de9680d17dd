#include "base/units.hpp"

#include "base/error.hpp"
#include "tests/support/catch.hpp"

namespace stampede {
using namespace std::chrono_literals;

TEST_CASE("times are read with their units") {
  CHECK(parse_duration("250us") == 250us);
  CHECK(parse_duration("10.2282 ms") == 10'228'200ns);
  CHECK(parse_duration("1h30m") == 90min);
  CHECK(parse_duration("5S") == 5s);
  CHECK(parse_duration("10 minutes") == 600s);
  CHECK(parse_duration("1 Hour 30 secs") == 3630s);
  CHECK(parse_duration("5 usec") == 5us);
  for (const char* bad : {"", "5", "-1s", "nans", "infs", "1e30s", "5 parsecs", "s"})
    CHECK(!parse_duration(bad));
}

TEST_CASE("sizes are read in binary and decimal units") {
  CHECK(parse_bytes("4GiB") == 4ULL << 30);
  CHECK(parse_bytes("1.5 kb") == 1500);
  CHECK(parse_bytes("2 megabytes") == 2'000'000);
  for (const char* bad : {"4G", "4s", "10Gb", "10Mb", "1Gib", "10Gbit"}) CHECK(!parse_bytes(bad));
}

TEST_CASE("a formatted quantity reads back exactly") {
  for (const Duration time : {0ns, 1ns, 1001ns, 1'500'000'000ns, Duration(2h), kLongestTime - 1ns}) {
    CHECK(parse_duration(format_duration(time)) == time);
  }
  CHECK(format_duration(1500ms) == "1.5s");
  CHECK(format_bytes(3 << 20) == "3MiB");
  CHECK(format_bytes(1000) == "1000B");
}

TEST_CASE("a misspelt name gets the nearest one, and a wild one gets the list") {
  const std::vector<std::string_view> known{"capacity", "ttl"};
  CHECK_THAT(unknown_name("key", "capacty", known), says("did you mean \"capacity\""));
  CHECK_THAT(unknown_name("key", "zzzzzz", known), says("capacity, ttl"));
}

}  // namespace stampede
