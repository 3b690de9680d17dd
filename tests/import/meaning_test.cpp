// Each dump is written for a known application, so what the import has to give follows from arithmetic.

#include <fmt/core.h>

#include "import/import.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"
#include "tests/support/scenarios.hpp"

namespace stampede {
namespace {

std::string import_of_dump(std::string_view text) {
  const Scratch scratch;
  return import_scenario({{scratch.write("dump", text)}});
}

/// This is a memcached after 1,000 s, with 5,000 items and 100 misses a second.
std::string memcached_with(std::string_view counters) {
  return fmt::format(
      "STAT uptime 1000\nSTAT get_misses 100000\nSTAT cmd_set 100000\nSTAT curr_items 5000\nSTAT evictions "
      "95000\n{}\nEND\n",
      counters);
}

std::string redis_with(std::string_view counters) {
  return fmt::format(
      "uptime_in_seconds:1000\nevicted_keys:95000\nkeyspace_misses:100000\n{}\ndb0:keys=5000\n", counters);
}

double mean_query_ms(std::string_view statements) {
  return to_millis(load_scenario(source_of(import_of_dump(statements))).model.database.service.mean());
}

}  // namespace

TEST_CASE("import: an application that reads 500 keys a second and misses 100 makes 100 queries") {
  const auto [what, dump] = GENERATE(table<std::string, std::string>({
      {"counters", memcached_with("STAT get_hits 400000\nSTAT incr_hits 900000")},
      {"gat", memcached_with("STAT get_hits 100000\nSTAT touch_hits 300000\nSTAT cmd_touch 300000")},
      {"the pieces of a fill",
       redis_with("keyspace_hits:400000\ncmdstat_lrange:calls=500000\ncmdstat_del:calls=100000\n"
                  "cmdstat_rpush:calls=500000\ncmdstat_expire:calls=100000")},
      {"TTL after each hit",
       redis_with("keyspace_hits:800000\ncmdstat_get:calls=500000\ncmdstat_ttl:calls=400000\n"
                  "cmdstat_set:calls=100000")},
  }));
  const std::string scenario = import_of_dump(dump);
  INFO(what << "\n" << scenario);
  const RunResult result = run(scenario, {"duration=30s"});
  CHECK(metric(result, "reads") == near(15'000, 500));
  CHECK(metric(result, "db_queries") == near(3000, 250));
}

TEST_CASE(
    "import: a query takes its planning, its execution and 0.1 ms of protocol, and nested statements do not "
    "count again") {
  CHECK(mean_query_ms("toplevel,query,calls,mean_exec_time,plans,total_plan_time\n"
                      "t,select page($1),100,4,100,100\nf,select a from b where c = $1,5000,0.05,5,1\n") ==
        near(5.1, 0.01));
  CHECK(
      mean_query_ms(
          "query,calls,mean_exec_time,plans,total_plan_time\n"
          "prepare q(int) as select a from b,100,4,1,100\nselect * from pg_stat_statements,900,70,900,9\n") ==
      near(5.1, 0.01));
}

TEST_CASE("import: psql's table gives what its CSV gives") {
  CHECK(mean_query_ms(
            "      query      | calls | mean_exec_time \n-----------------+-------+---------------- \n"
            " select a from b |   100 |              4\n(1 row)\n") ==
        mean_query_ms("query,calls,mean_exec_time\nselect a from b,100,4\n"));
}

TEST_CASE("import: psql's table may have wide characters and bars in a query") {
  CHECK(mean_query_ms(" calls |          query           | mean_exec_time "
                      "\n-------+--------------------------+----------------\n"
                      "   100 | select 名前 || a from b  |              4\n(1 row)\n") ==
        mean_query_ms("query,calls,mean_exec_time\nselect a from b,100,4\n"));
}

TEST_CASE("import: masters that have a replica each keep them, however many they are") {
  const Scratch scratch;
  ImportRequest options;
  for (int i = 0; i < 6; ++i) {
    options.files.push_back(scratch.write(
        fmt::format("info-{}", i),
        redis_with(fmt::format("keyspace_hits:400000\nrun_id:{0}\ntcp_port:700{0}\nconnected_slaves:1", i))));
  }
  CHECK_THAT(import_scenario(options), says("replicas = { count = 1 }"));
}

TEST_CASE("import: the skew that one node's dumps do not show is a range") {
  CHECK_THAT(import_of_dump(memcached_with("STAT get_hits 400000")),
             says("[uncertain]") && says(".zipf\" = "));
}

}  // namespace stampede
