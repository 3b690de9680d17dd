// tests/data/import/README.md says how the real dumps were taken.

#include <fmt/core.h>

#include <cmath>

#include "import/import.hpp"
#include "sim/random.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"
#include "tests/support/scenarios.hpp"

namespace stampede {
namespace {

std::string import_of_texts(const std::vector<std::string>& texts) {
  const Scratch scratch;
  ImportRequest request;
  for (const std::string& text : texts)
    request.files.push_back(scratch.write(fmt::format("file-{}", request.files.size() + 1), text));
  return import_scenario(request);
}

/// Redis's INFO after so many seconds of 1,000 reads a second, of which 80% hit among 5,000 keys.
std::string info_after(int seconds, std::string_view more, std::string_view id = "a") {
  return fmt::format(
      "# "
      "Server\r\nrun_id:{}\r\nuptime_in_seconds:{}\r\nused_memory:6000000\r\nused_memory_startup:1000000\r\n"
      "keyspace_hits:{}\r\nkeyspace_misses:{}\r\n{}\r\ndb0:keys=5000,expires=0,avg_ttl=0\r\n",
      id, seconds, 800 * seconds, 200 * seconds, more);
}

Model model_of(const std::string& scenario) { return load_scenario(source_of(scenario)).model; }

}  // namespace

TEST_CASE("import: a scenario gives the server's hit ratio, whatever causes its misses") {
  const std::string cause = GENERATE(
      "maxmemory:6000000\r\nevicted_keys:200000", "maxmemory:0\r\nexpired_keys:200000", "maxmemory:20000000",
      "maxmemory:0", "cmdstat_del:calls=150000,usec=1\r\ncmdstat_set:calls=200000,usec=1",
      "evicted_keys:200000\r\ncmdstat_del:calls=50000\r\ncmdstat_setex:calls=300000");
  const std::string scenario = import_of_texts({info_after(1000, cause)});
  INFO(scenario);
  const RunResult result = run(scenario, {"duration=40s"});
  CHECK(metric(result, "hit_ratio") == near(0.8, 0.01));
  CHECK(metric(result, "reads") == Approx(40'000).epsilon(0.02));
}

TEST_CASE("import: a scenario gives a full server's hit ratio, whatever its policy", "[release]") {
  const std::string policy =
      GENERATE("allkeys-lfu\r\nevicted_keys:150000", "allkeys-random\r\nevicted_keys:150000", "noeviction");
  const std::string writes = GENERATE("", "cmdstat_del:calls=20000\r\ncmdstat_set:calls=200000");
  const std::string scenario = import_of_texts(
      {info_after(1000, fmt::format("maxmemory:6000000\r\nmaxmemory_policy:{}\r\n{}", policy, writes))});
  INFO(scenario);
  CHECK(metric(run(scenario, {"duration=60s"}), "hit_ratio") == near(0.8, 0.015));
}

TEST_CASE("import: two dumps of a real memcached give back its rate and its TTL") {
  const std::string scenario = import_scenario({{project_file("tests/data/import/memcached-stats-2.txt"),
                                                 project_file("tests/data/import/memcached-stats-1.txt")}});
  INFO(scenario);
  const Model model = model_of(scenario);
  CHECK(model.workloads.at(0).rate.peak() == Approx(500).epsilon(0.02));
  CHECK(to_seconds(model.cache.value_or(CacheOptions{}).lifetime.ttl) == near(20, 2));
}

TEST_CASE("import: two dumps of a real Redis give back its hit ratio") {
  const std::string scenario = import_scenario({{project_file("tests/data/import/redis-info-1.txt"),
                                                 project_file("tests/data/import/redis-info-2.txt")}});
  // Between the dumps it had 43,291 hits in 60,000 reads.
  CHECK(metric(run(scenario, {"duration=60s"}), "hit_ratio") == near(0.7215, 0.008));
}

TEST_CASE("import: a capture gives the families of keys, and the dumps their rate and their hit ratio") {
  std::string capture = "OK\n";
  Random random(3);
  for (int i = 0; i < 4000; ++i) {
    const std::string key =
        i % 4 == 0 ? fmt::format("page:{}", i) : fmt::format("user:{}", random.below(100));
    capture += fmt::format("{:.6f} [0 127.0.0.1:5000] \"GET\" \"{}\"\n", 100 + i / 100.0, key);
  }
  const std::string scenario = import_of_texts({capture, info_after(1000, "evicted_keys:200000")});
  INFO(scenario);
  const Model model = model_of(scenario);
  REQUIRE(model.workloads.size() == 2);
  CHECK(model.workloads[0].key_pattern == "user:$id");
  CHECK(model.workloads[0].rate.peak() == 750);
  CHECK(metric(run(scenario, {"duration=40s"}), "hit_ratio") == near(0.8, 0.01));
}

TEST_CASE("import: dumps of one server are subtracted, and a topology multiplies them") {
  const std::string early = "run_id:a\nuptime_in_seconds:900\nkeyspace_hits:780000\nkeyspace_misses:190000\n";
  const std::string late = info_after(1000, "");
  const std::string pool = "p:\n  servers: [a:1:1 one, b:1:1 two, b:1:1 three]\n";
  const auto rate_of = [](const std::vector<std::string>& texts) {
    const Model model = model_of(import_of_texts(texts));
    double rate = 0;
    for (const WorkloadOptions& workload : model.workloads) rate += workload.rate.peak();
    return std::round(rate);
  };
  CHECK(rate_of({early, late}) == 300);
  CHECK(rate_of({early + late}) == 300);
  CHECK(rate_of({late, pool, early}) == 600);
  CHECK(rate_of({late, info_after(50, "", "b")}) == 2000);
  CHECK_THAT(import_of_texts({early, late}), says(R"(from "file-1" and "file-2")"));
}

TEST_CASE("import: pg_stat_statements gives the pooled times of reads and of writes") {
  // Three calls of 1 ms and one of 5 ms have a mean of 2 ms and a variance of 3, and the spread
  // within adds 1. The protocol adds 0.1 ms to every query.
  CHECK_THAT(import_of_texts(
                 {"query;calls;mean_time;stddev_time\n\"/* web */ SELECT a\nFROM t WHERE b = $1\";3;1;1\n"
                  "select a from u where b = $1;1;5,0;1\nCOMMIT;9;7;0\nSELECT $1;99;1;0\nupdate t set a = "
                  "$1;2;0,4;0\n"}),
             says(R"(service = { kind = "lognormal", mean = "2.1ms", stddev = "2ms" })") &&
                 says(R"(write_service = { kind = "lognormal", mean = "500us")"));
  // The three SELECTs of the application took 8.407 ms in 603 calls.
  CHECK_THAT(import_scenario({{project_file("tests/data/import/statements.csv")}}),
             says(R"(mean = "113.9us")") && says("603 calls"));
}

TEST_CASE("import: broken statistics are refused with their line") {
  const auto [texts, message] = GENERATE(table<std::vector<std::string>, std::string>({
      {{info_after(10, "evicted_keys:many")}, "file-1:8: evicted_keys holds \"many\""},
      {{"keyspace_hits:5\n"}, "file-1:1: the dump that begins here has no uptime_in_seconds"},
      {{info_after(10, ""), info_after(10, "")}, "less than a second apart"},
      {{info_after(10, "evicted_keys:5"), info_after(20, "")}, "restarted"},
      {{"STAT uptime 5\nSTAT get_hits 0\nSTAT get_misses 0\nSTAT curr_items 1\n"}, "no reads"},
      {{"query,calls,mean_exec_time\nselect a from b,2,soon\n"}, "file-1:2"},
      {{"p:\n  servers: [a:1:1]\n", "upstream u { hash $uri; server a; }"}, "second topology"},
  }));
  CHECK_THROWS_WITH(import_of_texts(texts), says(message));
}

TEST_CASE("import: a replica's dump is not taken for another master's") {
  const std::string replica = info_after(10, "role:slave", "b");
  const std::string scenario = import_of_texts({info_after(1000, "role:master"), replica});
  CHECK(model_of(scenario).tier(Tier::cache).members.size() == 1);
  CHECK_THAT(scenario, says("replicas were left out"));
  CHECK_THROWS_WITH(import_of_texts({replica}), says("take one of its master"));
}

TEST_CASE("import: two containers that started together are not taken for one server") {
  const auto stats = [](int uptime, int hits) {
    return fmt::format(
        "STAT pid 1\nSTAT uptime {0}\nSTAT time {0}\nSTAT get_hits {1}\nSTAT get_misses 5\nSTAT curr_items "
        "5\n",
        uptime, hits);
  };
  CHECK_THROWS_WITH(import_of_texts({stats(100, 5000), stats(101, 5300)}), says("two containers"));
  // The names of their files tell them apart. One has 100 reads a second, and the other 300.
  const Scratch scratch;
  const Model model =
      model_of(import_scenario({{scratch.write("pool", "p:\n  servers: [a:1:1, b:1:1]\n"),
                                 scratch.write("stats-a", stats(100, 5000) + stats(160, 11'000)),
                                 scratch.write("stats-b", stats(101, 5300) + stats(161, 23'300))}}));
  double rate = 0;
  for (const WorkloadOptions& workload : model.workloads) rate += workload.rate.peak();
  CHECK(rate == near(400, 1));
}

TEST_CASE("import: a statement is a read by what it reads, and hidden statements are not passed over") {
  const std::string header = "query,calls,mean_exec_time\n";
  const std::string rows =
      "SELECT * FROM products,1,40\nSELECT lookup(id => $1),1,60\nSELECT $1 AS one,9999,0.01\n";
  CHECK(to_millis(model_of(import_of_texts({header + rows})).database.service.mean()) == Approx(50.1));
  CHECK_THAT(import_of_texts({header + rows + "<insufficient privilege>,1,5\n"}),
             says("hid their statements"));
  CHECK_THROWS_WITH(import_of_texts({header + rows + "<insufficient privilege>,500,5\n"}),
                    says("pg_read_all_stats"));
}

TEST_CASE("import: a capture may end its lines in CR, and one in UTF-16 is refused by name") {
  const std::string capture = "OK\r1.5 [0 10.0.0.1:1] \"GET\" \"a\"\r2.5 [0 10.0.0.1:1] \"GET\" \"a\"\r";
  CHECK_THAT(import_of_texts({capture}), says("[[workload]]"));
  std::string wide = "\xff\xfe";
  for (const char c : capture) wide += {c, '\0'};
  CHECK_THROWS_WITH(import_of_texts({wide}), says("UTF-16"));
}

}  // namespace stampede
