#include "studies/compare/study.hpp"

#include <atomic>
#include <thread>

#include "base/text_file.hpp"
#include "base/version.hpp"
#include "results/comparison/ranking.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"
#include "tests/support/program.hpp"
#include "tests/support/scenarios.hpp"

namespace stampede {
namespace {

constexpr std::string_view kSmallJoin = R"(
duration = "8s"
workload = [{ rate = 500, keys = 500 }]
cache = { nodes = 4, capacity = 80 }
event = [{ at = "1s", action = "join", nodes = 2 }]
)";

StudyOptions small_study(const Settings& settings = {}) {
  return {{source_of(kSmallJoin, settings)}, {parse_variation("cache.partitioner=modulo,jump")}, 3, 1};
}

Finished compare_in(const Scratch& scratch, const std::string& flags) {
  scratch.write("join.toml", kSmallJoin);
  return shell(scratch.path(), "\"$STAMPEDE\" compare join.toml --repeat 3 " + flags);
}

TEST_CASE("the values to vary split only at commas outside brackets and quotes") {
  using Values = std::vector<std::string>;
  CHECK(parse_variation("k=a, b ,c").values == Values{"a", "b", "c"});
  CHECK(parse_variation(R"(k={ a = "}", b = [1, 2] },[3,4])").values ==
        Values{R"({ a = "}", b = [1, 2] })", "[3,4]"});
  CHECK(parse_variation(R"(k="a\",b",'c,d',it's,e)").values == Values{R"("a\",b")", "'c,d'", "it's", "e"});
  CHECK_THROWS_WITH(parse_variation("k=a,"), says("empty"));
  CHECK_THROWS_WITH(parse_variation("k=a,a"), says("twice"));
  CHECK_THROWS_WITH(parse_variation("k={a,b"), says("bracket"));
}

TEST_CASE("a varied policy keeps an option that is set for it") {
  const ScenarioSource source = source_of(kSmallJoin, {"cache.partitioner.hash=md5"});
  CHECK_THAT(load_scenario(with_setting(source, {"cache.partitioner", "jump"})).resolved,
             says(R"(kind = "jump", hash = "md5")"));
  CHECK_THROWS_WITH(with_setting(source, {"cache.partitioner.hash", "crc32"}), says("names this key too"));
}

TEST_CASE("a compared run is exactly the run that its seed gives alone") {
  const Scratch scratch;
  const Comparison comparison = compare(small_study({"seed=7"}), scratch.path());
  const RunResult alone = run(kSmallJoin, {"cache.partitioner=jump", "seed=9"});
  for (const Metric& metric : alone.summary.metrics)
    CHECK(comparison.options[1].runs[2][metric.name] == metric.value);
  CHECK(comparison.options[0].sample("requests") == comparison.options[1].sample("requests"));
  CHECK(comparison.options[0].series.size() == 8);
}

TEST_CASE("excess queries rank options only where they differ over like controls") {
  const Scratch scratch;
  const auto ranked_by = [&](std::string_view variation) {
    return default_ranking_metric(
        compare({{source_of(kSmallJoin)}, {parse_variation(variation)}, 1}, scratch.path()));
  };
  CHECK(ranked_by("cache.partitioner=modulo,jump") == "excess_db_queries");
  CHECK(ranked_by("cache.capacity=5,80") == "latency_p99_ms");
  CHECK(ranked_by("event.1.name=a,b") == "latency_p99_ms");
}

TEST_CASE("scenarios with seeds of their own are still paired") {
  const Scratch scratch;
  StudyOptions options{{source_of(kSmallJoin), source_of(kSmallJoin, {"seed=50"})}, {}, 2};
  options.scenarios[1].file.replace_filename("other.toml");
  const Comparison comparison = compare(options, scratch.path());
  CHECK(comparison.options[0].sample("requests") == comparison.options[1].sample("requests"));
  CHECK_THAT(comparison.warnings.at(0), says("first scenario's seeds"));
}

TEST_CASE("a study that is stopped keeps the runs that it finished") {
  const Scratch scratch;
  const SavedRuns saved(scratch.path());
  const Study study(small_study());
  const Progress stop_in_the_fourth = [](double done) {
    if (done > 0.51) throw std::runtime_error("stop");
  };
  CHECK_THROWS_WITH(study.run(study.runs_left(saved), saved, stop_in_the_fourth), "stop");
  CHECK(study.runs_left(saved).size() <= 3);
  CHECK(study.runs_left(saved).back() == 5);
}

TEST_CASE("a saved run is reused only while it is whole and its scenario is the same") {
  const Scratch scratch;
  const SavedRuns saved(scratch.path());
  compare(small_study(), scratch.path());
  CHECK(Study(small_study()).runs_left(saved).empty());
  CHECK(Study(small_study({"seed=2"})).runs_left(saved).size() == 2);
  CHECK(Study(small_study({"cache.capacity=81"})).runs_left(saved).size() == 6);

  const auto file = std::filesystem::directory_iterator(scratch.path() / "saved-runs")->path();
  resize_file(file, file_size(file) - 3);
  CHECK(Study(small_study()).runs_left(saved).size() == 1);
}

TEST_CASE("a fingerprint follows the version, and a trace's content whatever its size and date") {
  const Scratch scratch;
  const auto trace = scratch.write("trace.csv", "time_s,key\n0,a\n1,a\n");
  const auto written = last_write_time(trace);
  Scenario scenario =
      load_scenario({scratch.path() / "replay.toml", R"(workload = [{ trace = "trace.csv" }])"});
  Fingerprints earlier;
  const std::string before = earlier.of(scenario);
  CHECK(Fingerprints().of(scenario) == before);

  scratch.write("trace.csv", "time_s,key\n0,a\n1,b\n");
  last_write_time(trace, written);
  const std::string after = Fingerprints().of(scenario);
  CHECK(after != before);
  scenario.resolved.replace(scenario.resolved.find(version()), version().size(), "0.0.0");
  CHECK(Fingerprints().of(scenario) != after);

  scratch.write("trace.csv", "time_s,key\n0,a\n");
  CHECK_THROWS_WITH(earlier.check_traces_unchanged(), says("changed"));
}

TEST_CASE("two jobs work at once, and the earlier task's error is the one passed on") {
  std::atomic<bool> second_has_failed = false;
  const auto task = [&](std::size_t index, const Progress& /*report*/) {
    if (index == 1) second_has_failed = true;
    while (!second_has_failed) std::this_thread::yield();
    throw std::runtime_error(std::to_string(index));
  };
  CHECK_THROWS_WITH(parallel_for(10, 2, {}, task), "0");
}

TEST_CASE("any jobs and any split give the same tables") {
  const Scratch scratch;
  const std::string vary = "--vary cache.partitioner=modulo,jump ";
  REQUIRE(compare_in(scratch, vary + "--jobs 1 --out one").status == 0);
  REQUIRE(compare_in(scratch, vary + "--jobs 4 --out four").status == 0);
  for (const char* part : {"3/4", "1/4", "4/4"})
    REQUIRE(compare_in(scratch, vary + "--out parts --part " + part).status == 0);
  CHECK_FALSE(exists(scratch.path() / "parts/runs.csv"));
  CHECK_THAT(compare_in(scratch, vary + "--out parts").out, says("Reused 4 of 6 runs"));
  for (const char* table :
       {"runs.csv", "comparison.csv", "series.csv", "findings.csv", "comparison.md", "report.html"}) {
    const std::string plain = read_text_file(scratch.path() / "one" / table);
    CHECK(read_text_file(scratch.path() / "four" / table) == plain);
    CHECK(read_text_file(scratch.path() / "parts" / table) == plain);
  }
}

TEST_CASE("a fault in any combination or flag is found before the first run") {
  const auto [flags, message] = GENERATE(table<std::string, std::string>({
      {"--vary cache.partitioner=modulo,jmup", "jump"},
      {"--set event.1.action=leave --vary event.1.nodes=1,nobody", "nobody"},
      {"--vary seed=1,2", "--repeat"},
      {"--rank-by hit_raito", "hit_ratio"},
      {"--part 3/2", "I/N"},
      {"--on slurm --part 1/2", "drop --part"},
  }));
  const Scratch scratch;
  const Finished finished = compare_in(scratch, flags);
  CHECK(finished.status == 2);
  CHECK_THAT(finished.err, says(message));
  CHECK_FALSE(exists(scratch.path() / "out"));
}

TEST_CASE("compare exits with 3 only if no option meets the expectations") {
  const Scratch scratch;
  const std::string expect = "--set 'expect.requests=< 5000' ";
  CHECK(compare_in(scratch, expect + "--vary workload.1.rate=500,1000").status == 0);
  CHECK(compare_in(scratch, expect + "--vary workload.1.rate=1000 --out missed").status == 3);
  CHECK(exists(scratch.path() / "missed/comparison.csv"));
}

TEST_CASE("the batch scripts keep the user's text as text, and give the tables of a plain run") {
  const Scratch scratch;
  const auto sbatch = scratch.write("sbatch", "#!/bin/sh\necho \"$*\" >>calls\necho '41;cluster'\n");
  permissions(sbatch, std::filesystem::perms::owner_all);
  const std::string flags = "--vary " + shell_word("event.1.name=it's $(echo a) `echo b`,two\nlines");
  REQUIRE(compare_in(scratch, flags + " --out plain").status == 0);
  const Finished finished =
      shell(scratch.path(), R"(PATH="$PWD:$PATH" "$STAMPEDE" compare join.toml --repeat 3 )" + flags +
                                " --on slurm --tasks 2 --out queued");
  CHECK_THAT(finished.out, says("6 runs as job array 41"));
  CHECK_THAT(read_text_file(scratch.path() / "queued/calls"), says("--array=1-2 ") && says("afterok:41 "));

  const Finished jobs =
      shell(scratch.path() / "queued",
            "for i in 1 2; do SLURM_ARRAY_TASK_ID=$i sh slurm-part.sh; done; sh slurm-gather.sh");
  CHECK_THAT(jobs.out, says("Reused 6 of 6 runs"));
  CHECK(read_text_file(scratch.path() / "queued/runs.csv") ==
        read_text_file(scratch.path() / "plain/runs.csv"));
}

TEST_CASE("a warning names the options that it concerns") {
  const Scratch scratch;
  const std::string ramp = "--set event.1.rebalance=ramp --vary event.1.rebalance.duration=";
  CHECK_THAT(compare_in(scratch, ramp + "2s,20s").err,
             says("warning: With event.1.rebalance.duration=20s: The run ended before"));
  CHECK(read_text_file(scratch.path() / "out/join-compare/events.csv") ==
        "scenario,event.1.rebalance.duration,time_s,end_s,name,action\n"
        "join,2s,1,3,event-1,join\n"
        "join,20s,1,,event-1,join\n");
  CHECK_THAT(compare_in(scratch, ramp + "20s,30s").err, says("warning: With every option: The run ended"));
}

TEST_CASE("however little memory there is, compare finishes or says that it has run out", "[release]") {
  const Scratch scratch;
  scratch.write("join.toml", kSmallJoin);
  const auto confined = [&](int kibibytes, const std::string& words) {
    return shell(scratch.path(),
                 "rm -rf out; ulimit -v " + std::to_string(kibibytes) + "; \"$STAMPEDE\" " + words);
  };
  for (int kibibytes = 14'000; kibibytes <= 32'000; kibibytes += 100) {
    if (confined(kibibytes, "--version").status != 0) continue;  // too little to load the program
    const Finished finished =
        confined(kibibytes, "compare join.toml --vary cache.nodes=3,4,5 --repeat 1 --jobs 3");
    CAPTURE(kibibytes, finished.status, finished.err);
    CHECK(
        (finished.status == 0 || (finished.status == 1 && finished.err.find("memory") != std::string::npos)));
  }
}

}  // namespace
}  // namespace stampede
