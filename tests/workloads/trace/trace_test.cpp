#include "workloads/trace/trace.hpp"

#include <algorithm>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "tests/support/catch.hpp"
#include "tests/workloads/trace/replay.hpp"

namespace stampede {
namespace {

using namespace std::chrono_literals;

TEST_CASE("whole seconds are spread evenly, in order, from the first one") {
  CHECK(replayed_text("time_s,key\n1700000000,a\n1700000000,b\n1700000003,c\n1700000000,d\n1700000000,e\n") ==
        Records{"0 read a", "250 read b", "500 read d", "750 read e", "3000 read c"});
}

TEST_CASE("a file with fractions is left alone, even where its times are whole") {
  CHECK(replayed_text("time_s,key\n10,a\n10,b\n90.5,c\n91,d\n91,e\n") ==
        Records{"0 read a", "0 read b", "80500 read c", "81000 read d", "81000 read e"});
}

TEST_CASE("time counts from the whole second of the earliest record") {
  CHECK(replayed_text("time_s,key\n10.25,a\n9.75,b\n") == Records{"750 read b", "1250 read a"});
}

TEST_CASE("times within the window come out as a stable sort would leave them") {
  std::mt19937 random(3);
  std::vector<std::pair<int, int>> millis_and_keys{{1, 0}};
  for (int key = 1; key < 5000; ++key)
    millis_and_keys.emplace_back(100 * (key / 10 + random() % 21) + 1, key);
  std::string content = "time_ms,key\n";
  for (const auto& [millis, key] : millis_and_keys) content += fmt::format("{},{}\n", millis, key);
  std::ranges::sort(millis_and_keys);
  Records sorted;
  for (const auto& [millis, key] : millis_and_keys) sorted.push_back(fmt::format("{} read {}", millis, key));

  CHECK((replayed_text(content, {.columns = {.time = "time_ms"}, .reorder = 2s}) == sorted));
}

TEST_CASE("a time beyond the window is refused, unless reorder is raised or a rate paces the file") {
  const std::string content = "time_s,key\n20,a\n10,b\n";
  CHECK_THROWS_WITH(replayed_text(content), says("trace:3") && says("10s") && says("reorder"));
  CHECK(replayed_text(content, {.reorder = 10s}) == Records{"0 read b", "10000 read a"});
  CHECK(replayed_text(content + "soon,c\n", {.paced = true}) == Records{"0 read a", "0 read b", "0 read c"});
  CHECK_THROWS_WITH(replayed_text("time_s,key\n0,a\n1700000000,b\n"), says("trace:3") && says("ten years"));
}

TEST_CASE("a long trace is read only a little ahead of its replay") {
  constexpr int kRecords = 200'000;
  std::string content = "time_s,key,op\n";
  for (int i = 0; i < kRecords; ++i) content += fmt::format("{},{},get\n", i / 1000, i);
  const Scratch scratch;
  const auto reader =
      open_trace({.file = scratch.write("long.csv", content), .drop_fills = GENERATE(false, true)});
  CHECK(reader->progress() < 0.35);

  int count = 0;
  int as_written = 0;
  while (const TraceRecord* record = reader->next()) {
    as_written += record->time == count * 1ms && record->key == std::to_string(count) ? 1 : 0;
    ++count;
  }
  CHECK(count == kRecords);
  CHECK(as_written == kRecords);
  CHECK(reader->progress() == 1);
  CHECK(reader->next() == nullptr);
}

TEST_CASE("drop_fills drops one write soon after a read, and keeps the others") {
  const std::string content =
      "time_s,key,op\n0.1,a,get\n0.2,a,get\n0.3,a,set\n0.4,a,set\n0.5,b,set\n0.6,c,get\n0.7,c,cas\n0.8,c,"
      "set\n"
      "0.9,d,get\n3,d,set\n";
  CHECK(replayed_text(content, {.drop_fills = true}) == Records{"100 read a", "200 read a", "400 write a",
                                                                "500 write b", "600 read c", "700 write c",
                                                                "800 write c", "900 read d", "3000 write d"});
}

TEST_CASE("misses that overlap each have a fill") {
  CHECK(replayed_text("0,a,1,0,1,get,0\n0,a,1,0,2,get,0\n0,a,1,9,1,set,0\n0,a,1,9,2,set,0\n0,a,1,7,3,set,0\n",
                      {.format = "twitter", .drop_fills = true, .paced = true}) ==
        Records{"0 read a", "0 read a 9B", "0 write a 7B"});
}

TEST_CASE("in a paced trace a fill comes within ten thousand records") {
  const auto last_record = [](int distance) {
    std::string content = "key,op\na,get\n";
    for (int i = 1; i < distance; ++i) content += "b,get\n";
    return replayed_text(content + "a,set\n", {.drop_fills = true, .paced = true}).back();
  };
  CHECK(last_record(10'000) == "0 read b");
  CHECK(last_record(10'001) == "0 write a");
}

TEST_CASE("a trace says whether it has times") {
  const Scratch scratch;
  CHECK(open_trace_timed_or_not({.file = scratch.write("a", "time_s,key\n0,a\n")})->is_timed());
  CHECK_FALSE(open_trace_timed_or_not({.file = scratch.write("b", "key\na\n")})->is_timed());
  CHECK_FALSE(
      open_trace_timed_or_not({.file = scratch.write("c", "key,op,size\na,GET,1\n"), .format = "meta-kv"})
          ->is_timed());
  CHECK_THROWS_WITH(replayed_text("a\n", {.format = "keys"}), says("no times") && says("rate"));
}

TEST_CASE("a trace option that cannot apply is refused") {
  const std::string content = "time_s,key\n0,a\n";
  CHECK_THROWS_WITH(replayed_text(content, {.format = "keys", .columns = {.key = "key"}}),
                    says("columns cannot"));
  CHECK_THROWS_WITH(replayed_text(content, {.drop_fills = true}), says("no operations"));
  CHECK_THROWS_WITH(replayed_text(content, {.all_reads = true, .drop_fills = true}), says("all_reads"));
  CHECK_THROWS_WITH(replayed_text(content, {.reorder = 1s, .paced = true}), says("reorder cannot"));
}

}  // namespace
}  // namespace stampede
