#include <fmt/core.h>

#include <filesystem>

#include "base/text_file.hpp"
#include "import/import.hpp"
#include "studies/forecast/draws.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"
#include "tests/support/program.hpp"
#include "tests/support/scenarios.hpp"

namespace stampede {
namespace {

/// The database serves exactly 300 queries a second, and is offered between 100 and 500. So it is overloaded
/// in half of the draws, from a load of 1.5. The network does not matter.
constexpr std::string_view kUnsureLoad = R"(
duration = "30s"
workload = [{ rate = 200, arrivals = "constant", keys = 100 }]
clients.timeout = "200ms"
database = { concurrency = 3, service = "10ms", price = 1 }
expect.failed_ratio = "< 0.1%"
[uncertain]
"clients.network" = ["50us", "200us"]
load = [0.5, 2.5]
)";

RunResult forecast_of(const ScenarioSource& source, std::optional<std::size_t> draws = {}) {
  const Experiment written(load_scenario(source));
  RunResult result = written.run();
  add_draws(source, written, {}, draws, result);
  return result;
}

}  // namespace

TEST_CASE("forecast: a range gives the chance of a collapse, and the value from which it comes",
          "[theory][release]") {
  const RunResult result = forecast_of(source_of(kUnsureLoad));
  CHECK(metric(result, "failed") == 0);
  CHECK(metric(result, "collapse_chance") == near(0.5, 0.04));
  CHECK(metric(result, "pass_chance") == near(0.5, 0.04));
  const KeyEffect first = result.forecast.effects().at(0);
  CHECK(first.key->key == "load");
  CHECK(first.threshold.value_or(0) == near(1.5, 0.07));
  // The 5th, 50th and 95th percentiles of the load are 0.6, 1.5 and 2.4, of 6,000 requests.
  const Band requests = result.forecast.band("requests").value_or(Band{});
  CHECK(requests[0] == near(3600, 300));
  CHECK(requests[1] == near(9000, 300));
  CHECK(requests[2] == near(14'400, 300));
}

TEST_CASE("forecast: a key that is set is certain, and a safe scenario with no ranges has no draws") {
  CHECK(metric(forecast_of(source_of(kUnsureLoad, {"load=1.2"}), 8), "collapse_chance") == 0);
  CHECK(
      forecast_of(source_of(kUnsureLoad.substr(0, kUnsureLoad.find("[uncertain]")))).forecast.draws.empty());
}

TEST_CASE("forecast: the first line gives the chance, and the files are the same for any number of jobs") {
  const Scratch scratch;
  scratch.write("s.toml", kUnsureLoad);
  const Finished one =
      program(scratch.path(), {"run", "s.toml", "--draws", "16", "--jobs", "1", "--out", "a"});
  CHECK(one.status == 3);
  CHECK_THAT(one.out.substr(0, one.out.find('\n')), says("collapse"));
  program(scratch.path(), {"run", "s.toml", "--draws", "16", "--jobs", "3", "--out", "b"});
  for (const char* file : {"draws.csv", "sensitivity.csv", "bands.csv", "band_timeseries.csv"})
    CHECK(read_text_file(scratch.path() / "a" / file) == read_text_file(scratch.path() / "b" / file));
}

TEST_CASE("forecast: a plan holds over the range, and cannot buy a fact", "[release]") {
  const Scratch scratch;
  scratch.write("s.toml", kUnsureLoad);
  // Loads above 2 need a fifth connection, and a quarter of the draws have one.
  program(scratch.path(), {"plan", "s.toml", "--min", "database.concurrency=2..9", "--out", "p"});
  CHECK(read_text_file(scratch.path() / "p/plan.csv") == "key,value\ndatabase.concurrency,5\n");
  const Finished refused =
      program(scratch.path(), {"plan", "s.toml", "--cheapest", "--vary", "workload.1.zipf=0.5,1"});
  CHECK(refused.status == 2);
  CHECK_THAT(refused.err, says("[uncertain]"));
}

TEST_CASE("forecast: a range that is empty, or on a key that cannot vary, is refused with its line") {
  const std::string range = GENERATE("load = [2, 1]", "\"cache.partitioner\" = [1, 2]", "lode = [1, 2]");
  CHECK_THROWS_WITH(
      forecast_of(
          source_of("duration = \"1s\"\nworkload = [{ rate = 9, keys = 9 }]\ncache.nodes = 1\n[uncertain]\n" +
                    range),
          2),
      says("scenario.toml:5"));
}

TEST_CASE("forecast: keys that are solved for a hit ratio give it under any skew and eviction") {
  const auto [eviction, error] =
      GENERATE(table<std::string, double>({{"lru", 0.006}, {"fifo", 0.006}, {"lfu", 0.015}}));
  const std::string scenario = R"(
duration = "10s"
workload = [{ rate = 10_000, keys = { hit_ratio = 0.8 } }]
[cache]
nodes = 2
partitioner = "jump"
capacity = 1000
eviction = ')" + eviction + "'";
  const double zipf = GENERATE(0.6, 1.0);
  CAPTURE(zipf, eviction);
  CHECK(metric(run(scenario, {fmt::format("workload.1.zipf={}", zipf)}), "hit_ratio") == near(0.8, error));
}

TEST_CASE("forecast: keys that are solved for a hit ratio give it under LFU, whether its counts fade or grow",
          "[release]") {
  const auto [rate, duration] = GENERATE(table<int, int>({{50, 1200}, {300, 240}, {2000, 60}, {10'000, 60}}));
  const double hit_ratio = GENERATE(0.6, 0.9);
  const double zipf = GENERATE(0.6, 1.0);
  const std::string scenario = fmt::format(R"(
duration = "{}s"
workload = [{{ rate = {}, zipf = {}, keys = {{ hit_ratio = {} }} }}]
cache = {{ nodes = 1, capacity = 2000, eviction = "lfu" }})",
                                           duration, rate, zipf, hit_ratio);
  CAPTURE(scenario);
  CHECK(metric(run(scenario), "hit_ratio") == near(hit_ratio, 0.015));
}

TEST_CASE("forecast: a full cache that refuses stores gives the hit ratio too, unless its keys are deleted") {
  const std::string scenario = R"(
duration = "120s"
cache = { nodes = 1, capacity = 5000, eviction = "none" }
[[workload]]
rate = 1000
zipf = 0.9
keys = { hit_ratio = 0.7 })";
  CHECK(metric(run(scenario), "hit_ratio") == near(0.7, 0.006));
  CHECK(metric(run(scenario + "\ncache.ttl = '60s'"), "hit_ratio") == near(0.7, 0.006));
  CHECK_THROWS_WITH(run(scenario + "\nmix = { read = 0.99, delete = 0.01 }"),
                    says("depends on when it filled"));
}

TEST_CASE(
    "forecast: a hit ratio is found although a single key, which is often deleted, would not reach it") {
  CHECK(metric(run(R"(
duration = "20s"
workload = [{ rate = 5100, keys = { hit_ratio = 0.95 }, mix = { read = 0.98, delete = 0.02 } }]
cache = { nodes = 1, capacity = 100_000 }
)"),
               "hit_ratio") == near(0.95, 0.005));
}

TEST_CASE("forecast: a hit ratio does not stand in the way of overrides of the run's times") {
  CHECK_NOTHROW(load_scenario(
      source_of(R"(
duration = "100s"
warmup = "60s"
workload = [{ rate = 5000, keys = { hit_ratio = 0.9 } }]
cache = { nodes = 1, capacity = 1000 }
)",
                GENERATE(Settings{"duration=720h", "window=1h"}, Settings{"duration=30s", "warmup=0s"}))));
}

TEST_CASE("forecast: two spellings of one key cannot both have a range") {
  CHECK_THROWS_WITH(run(R"(
workload = [{ name = "web", rate = 9, keys = 9 }]
uncertain = { "workload.1.zipf" = [0.7, 1.1], "workload.web.zipf" = [0.5, 0.6] }
)"),
                    says("two ranges"));
}

TEST_CASE("forecast: a hit ratio that no number of keys gives is refused with its line") {
  // Every second request is a delete, so at most half of the reads can hit.
  CHECK_THROWS_WITH(
      run("duration = \"1s\"\ncache.nodes = 1\n"
          "workload = [{ rate = 9, keys = { hit_ratio = 0.9 }, mix = { read = 0.5, delete = 0.5 } }]"),
      says("scenario.toml:3"));
}

TEST_CASE("a read renews a TTL, and a workload that is only in the cache makes no query", "[theory]") {
  // Each key is read twice in a TTL. It hits 2 in 3 times if the TTL is fixed, and 1 - e^-2 if it is renewed.
  const std::string scenario = R"(
duration = "30s"
workload = [{ rate = 2000, keys = 1000, zipf = 0 }]
cache = { nodes = 1, ttl = "1s" }
)";
  CHECK(metric(run(scenario), "hit_ratio") == near(2.0 / 3, 0.01));
  CHECK(metric(run(scenario, {"cache.renew=true"}), "hit_ratio") == near(0.8647, 0.01));
  CHECK(metric(run(scenario, {"workload.1.mix={cache_only=1.0}"}), "db_queries") == 0);
}

// tests/data/forecast/README.md says what was recorded.
TEST_CASE("forecast: production's files foresee the real collapse after the loss of a hot node",
          "[release]") {
  ImportRequest request;
  for (const auto& file : std::filesystem::directory_iterator(project_file("tests/data/forecast"))) {
    if (file.path().filename() != "README.md" && file.path().filename() != "observed.csv")
      request.files.push_back(file.path());
  }
  std::ranges::sort(request.files);
  const std::string scenario = import_scenario(request);
  const Settings known{"duration=90s", "database.concurrency=9", "clients.timeout=500ms",
                       "clients.retry.attempts=2",
                       R"(event=[{at="30s",action="crash",nodes=["127.0.0.1:24041"]}])"};
  CHECK(metric(forecast_of(source_of(scenario, known), 16), "collapse_chance") > 0.5);
  // In the first 30 rows of observed.csv, 25,342 of 28,971 reads hit.
  CHECK(metric(run(scenario, {"duration=30s", "database.concurrency=9"}), "hit_ratio") == near(0.875, 0.02));
}

}  // namespace stampede
