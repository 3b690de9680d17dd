#include "studies/fit/fit.hpp"

#include <cmath>

#include "base/text_file.hpp"
#include "studies/fit/fit_report.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"
#include "tests/support/program.hpp"
#include "tests/support/scenarios.hpp"

namespace stampede {
namespace {

constexpr std::string_view kFlushedCache = R"(
duration = "20s"
[[workload]]
rate = 1000
keys = 5000
zipf = 0.9
[cache]
nodes = 2
capacity = 800
[database]
service = "5ms"
[[event]]
at = "8s"
action = "flush"
)";

/// Returns what a dashboard would show of that scenario under another seed.
Observed dashboard_of(const std::vector<std::string_view>& names, Settings settings = {}) {
  settings.emplace_back("seed=777");
  const RunResult result = run(kFlushedCache, settings);
  Observed observed{.step = result.run.window};
  for (const std::string_view name : names) {
    ObservedSeries& series =
        observed.series.emplace_back(ObservedSeries{&row_named(series_kinds(), "series", name)});
    for (const Window& window : result.run.windows) series.values.push_back(series.kind->in(window));
  }
  return observed;
}

Fit fit_from(const Settings& start, const Observed& observed, std::vector<std::string> keys) {
  return fit(source_of(kFlushedCache, start), observed, {.free_keys = std::move(keys), .repeats = 8});
}

void check_recovered(const FittedKey& fitted, double truth, double tolerance) {
  const double error = fitted.uncertainty ? fitted.uncertainty->standard_error : NAN;
  CHECK(error < tolerance);
  CHECK(fitted.value == near(truth, std::min(tolerance, 4 * error)));
}

}  // namespace

TEST_CASE("fit: a moving average over several steps is found, or can be given", "[release]") {
  Observed observed = dashboard_of({"db_queries"});
  const std::vector<std::optional<double>> plain = observed.series[0].values;
  for (std::size_t i = 0; i < plain.size(); ++i) {
    const std::size_t count = std::min<std::size_t>(i + 1, 4);
    double sum = 0;
    for (std::size_t back = 0; back < count; ++back) sum += plain[i - back].value_or(0);
    observed.series[0].values[i] = sum / static_cast<double>(count);
  }
  const bool is_given = GENERATE(false, true);
  if (is_given) observed.range = std::chrono::seconds(4);
  const Fit found = fit_from({"workload.1.zipf=0.7"}, observed, {"workload.1.zipf"});
  CHECK(found.keys[0].value == near(0.9, 0.02));
  if (!is_given) CHECK_THAT(found.notes.at(0), says("moving averages over 4 s"));
}

TEST_CASE("fit: least squares finds the floor of Rosenbrock's valley") {
  const Numbers end = minimize({.residuals =
                                    [](const Numbers& x) {
                                      return Numbers{10 * (x[1] - x[0] * x[0]), 1 - x[0]};
                                    },
                                .start = {-1.2, 1},
                                .steps = {0.01, 0.01},
                                .reach = 10,
                                .precision = 1e-6,
                                .most_rounds = 100});
  CHECK(end[0] == near(1, 1e-5));
  CHECK(end[1] == near(1, 1e-5));
}

TEST_CASE("fit: it recovers an exponent and a capacity from a run of another seed", "[release]") {
  const Fit found = fit_from({"workload.1.zipf=1.2", "cache.capacity=300"}, dashboard_of({"hit_ratio"}),
                             {"workload.1.zipf", "cache.capacity"});
  check_recovered(found.keys[0], 0.9, 0.04);
  check_recovered(found.keys[1], 800, 150);
  CHECK(found.series[0].misfit < 1.6);
}

TEST_CASE("fit: it finds a small whole number from where that has no effect", "[release]") {
  const Fit found = fit_from({"database.concurrency=24"},
                             dashboard_of({"db_utilization", "latency_p99_ms"}, {"database.concurrency=3"}),
                             {"database.concurrency"});
  CHECK(found.keys[0].value == 3);
}

TEST_CASE("fit: it says when two keys have the same effect, or one has none", "[release]") {
  const Fit twins =
      fit_from({}, dashboard_of({"db_utilization"}), {"database.concurrency", "database.service"});
  CHECK_FALSE(twins.keys[0].uncertainty);
  CHECK_THAT(describe_fit(twins), says("cannot tell database.concurrency and database.service apart"));
  const Fit idle = fit_from({}, dashboard_of({"hit_ratio"}), {"cache.service"});
  CHECK_THAT(describe_fit(idle), says("cache.service has no effect"));
}

TEST_CASE("fit: keys that are only hard to tell apart get intervals that hold the truth", "[release]") {
  const Fit found =
      fit_from({"workload.1.rate=6000", "workload.1.zipf=1.0", "cache.capacity=500"},
               dashboard_of({"hit_ratio"}, {"workload.1.rate=6000"}), {"workload.1.zipf", "cache.capacity"});
  const auto holds = [](const FittedKey& fitted, double truth) {
    return fitted.uncertainty && fitted.uncertainty->low < truth && truth < fitted.uncertainty->high;
  };
  CHECK(holds(found.keys[0], 0.9));
  CHECK(holds(found.keys[1], 800));
  CHECK_THAT(describe_fit(found), says("can hardly tell workload.1.zipf and cache.capacity apart"));
}

TEST_CASE("fit: a latency is unexplained only if it is off by more than a millisecond") {
  const auto described = [](double fitted_ms) {
    const SeriesKind* const kind = &row_named(series_kinds(), "series", "latency_p50_ms");
    return describe_fit({.series = {{kind, {Time{}}, {0.4}, {fitted_ms}, 50}}});
  };
  CHECK_THAT(described(0.24), !says("does not explain"));
  CHECK_THAT(described(2), says("does not explain latency_p50_ms"));
}

TEST_CASE("fit: it recovers the exponent of a real cluster's traffic without its trace", "[release]") {
  const Fit found = fit_from(
      {"duration=60s", "start=cold", "workload.1.rate=2000", "workload.1.keys=20000", "workload.1.zipf=0.7",
       "cache={nodes=4,partitioner=\"libmemcached\"}", R"(event=[{at="30s",action="join",nodes=2}])"},
      read_observed({project_file("tests/data/fit/join-ketama.csv")}), {"workload.1.zipf"});
  CHECK(found.keys[0].value == near(1.0, 0.02));
}

TEST_CASE("fit: a key that cannot be fitted is refused by name") {
  const auto [path, message] = GENERATE(table<std::string, std::string>({
      {"cache.partitioner", "wanted a key that holds one number"},
      {"cache.ttl", "--set cache.ttl=VALUE"},
      {"cache.grace", "is 0"},
      {"seed", "cannot be fitted"},
  }));
  CHECK_THROWS_WITH(FreeKey(source_of(kFlushedCache), path), says(message));
}

TEST_CASE("fit: the command reads a run's own time series and writes a scenario that runs") {
  const Scratch scratch;
  scratch.write("s.toml", kFlushedCache);
  const Finished done = shell(scratch.path(), R"(
    "$STAMPEDE" run s.toml --seed 5 --set duration=10s --set workload.1.rate=300 --set window=2s --out real >/dev/null &&
    "$STAMPEDE" fit s.toml --set duration=10s --set workload.1.rate=150 --observed real/timeseries.csv \
      --free workload.1.rate --repeat 4 --out fitted && "$STAMPEDE" check fitted/scenario.toml >/dev/null)");
  REQUIRE(done.status == 0);
  CHECK_THAT(done.out, says("hit_ratio: o observed, + fitted"));
  CHECK(read_text_file(scratch.path() / "fitted/fit.csv").starts_with("key,value,"));
  const Scenario fitted = load_scenario(ScenarioSource::read(scratch.path() / "fitted/scenario.toml"));
  CHECK(fitted.model.workloads[0].rate.peak() == near(300, 25));
}

}  // namespace stampede
