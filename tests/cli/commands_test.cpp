#include <map>

#include "base/text_file.hpp"
#include "tests/cli/workplace.hpp"
#include "tests/support/catch.hpp"

namespace stampede {

TEST_CASE("run prints to standard output alone, and writes under out/") {
  const Workplace here;
  const Finished finished = here.stampede({"run", "join.toml", "--set", "duration=30s"});
  CHECK(finished.status == 0);
  CHECK_THAT(finished.out, says("out/join"));
  CHECK(finished.err.empty());
  CHECK_THAT(read_text_file(here.path() / "out/join/summary.csv"), says("\nrequests,3000\n"));
}

TEST_CASE("a missed expectation exits with 3, and the results are still written") {
  const Workplace here;
  CHECK(here.stampede({"run", "join.toml", "--set", "expect.requests=>= 400"}).status == 0);
  CHECK(here.stampede({"run", "join.toml", "--set", "expect.requests=> 400", "--out", "missed"}).status == 3);
  CHECK(here.has("missed/summary.csv"));
}

TEST_CASE("bad input exits with 2, names its cause on standard error and writes nothing") {
  const Workplace here;
  here.write("typo.toml", "duration = \"1s\"\n[[workload]]\nrate = 1\nkeys = 1\nzipff = 1\n");
  const std::map<std::vector<std::string>, std::string> faults{
      {{}, "usage: stampede COMMAND"},
      {{"rum"}, R"(did you mean "run")"},
      {{"--verison"}, R"(did you mean "--version")"},
      {{"--version", "run"}, "one word too many"},
      {{"help", "rum"}, R"(did you mean "run")"},
      {{"run"}, "SCENARIO is missing"},
      {{"run", "join.toml", "other.toml"}, "one word too many"},
      {{"run", "absent.toml"}, "absent.toml: cannot read"},
      {{"run", "typo.toml"}, "typo.toml:5"},
      {{"run", "join.toml", "--no-contro"}, R"(did you mean "--no-control")"},
      {{"run", "join.toml", "--out"}, "--out"},
      {{"run", "join.toml", "--out", "--no-control"}, "--out needs a value"},
      {{"run", "join.toml", "--out", "a", "--out", "b"}, "given twice"},
      {{"run", "join.toml", "--seed=-1"}, "--seed"},
      {{"run", "join.toml", "--set", "duration"}, "KEY=VALUE"},
      {{"check", "typo.toml"}, R"(did you mean "zipf")"},
      {{"place", "join.toml"}, "--keys is missing"},
      {{"place", "join.toml", "--keys", "join.toml", "--at", "3"}, "unit"},
      {{"import", "join.toml"}, "--format"},
      {{"examples", "join-modulu"}, R"(did you mean "join-modulo")"},
  };
  for (const auto& [words, cause] : faults) {
    const Finished finished = here.stampede(words);
    CHECK_THAT(finished.err, says(cause));
    CHECK(finished.status == 2);
    CHECK(finished.out.empty());
  }
  CHECK_FALSE(here.has("out"));
}

TEST_CASE("check prints a scenario with its defaults, which gives the same results") {
  const Workplace here;
  const Finished checked = here.stampede({"check", "join.toml"});
  CHECK(checked.status == 0);
  CHECK_THAT(checked.out, says("zipf = 0.99  # default"));
  CHECK_FALSE(here.has("out"));
  here.write("full.toml", checked.out);
  CHECK(here.sh(R"("$STAMPEDE" run join.toml && "$STAMPEDE" run full.toml &&
                   cmp out/join/timeseries.csv out/full/timeseries.csv)")
            .status == 0);
}

TEST_CASE("check counts the cases of `each`, running on, and the clients' own caches") {
  const Workplace here;
  here.write("each.toml", R"(duration = "20s"
    workload = [{ rate = 20_000, keys = 100 }]
    clients = { count = 200_000, local_cache = { capacity = 10 } }
    cache = { nodes = 40, capacity = 50 }
    event = [{ at = "5s", action = "flush", each = "node" }])");
  const std::string notes = here.stampede({"check", "each.toml"}).err;
  CHECK_THAT(notes, says("40 such runs") && says("may take up to"));
  // One run with so many local caches was measured at over 150 MB.
  const std::size_t unit = notes.find(" MB of memory");
  REQUIRE(unit != std::string::npos);
  CHECK(std::stoi(notes.substr(notes.rfind(' ', unit - 1))) >= 150);
}

TEST_CASE("place prints each key as it was given, under the membership of the time") {
  // The CRC-32 of "123456789" is the standard check value 0xcbf43926, which leaves 0 by 2 and 2 by 3.
  const Workplace here;
  here.write("keys.txt", "123456789\n=a,b\n");
  const auto placed_at = [&](const std::string& time) {
    return here
        .stampede({"place", "join.toml", "--keys", "keys.txt", "--at", time, "--set",
                   "cache.partitioner={ kind = 'modulo', hash = 'crc32' }"})
        .out;
  };
  CHECK(placed_at("1s").starts_with("key,node\n123456789,cache-1\n\"=a,b\",cache-"));
  CHECK(placed_at("2s").starts_with("key,node\n123456789,cache-3\n"));
  CHECK(here.sh(R"(echo ' 123456789 ' | "$STAMPEDE" place join.toml --keys - --at 2s \
                   --set "cache.partitioner={ kind = 'modulo', hash = 'crc32' }")")
            .out == "key,node\n123456789,cache-3\n");
}

TEST_CASE("each kind of imported file runs") {
  const Workplace here;
  for (const char* sample : {"nutcracker.yml", "cluster-nodes.txt", "nginx.conf"}) {
    INFO(sample);
    const Finished imported =
        here.stampede({"import", project_file("tests/data/compatibility/imports") / sample});
    REQUIRE(imported.status == 0);
    here.write("imported.toml", imported.out);
    CHECK(here.stampede({"run", "imported.toml", "--set", "duration=10ms", "--set", "start=cold"}).status ==
          0);
    CHECK_THAT(read_text_file(here.path() / "out/imported/nodes.csv"), says("10.0.0.2"));
  }
}

TEST_CASE("examples lists every bundled scenario with its first line, and prints it whole") {
  const Workplace here;
  const std::string list = here.stampede({"examples"}).out;
  REQUIRE_THAT(list, says("join-modulo"));
  for (const auto& entry : std::filesystem::directory_iterator(project_file("examples"))) {
    if (entry.path().extension() != ".toml") continue;
    const std::string text = read_text_file(entry);
    REQUIRE(text.starts_with("# "));
    CHECK_THAT(list, says(text.substr(2, text.find('\n') - 1)));
    CHECK(here.stampede({"examples", entry.path().stem()}).out == text);
  }
  CHECK(here.stampede({"examples", "join-modulo.toml"}).status == 0);
}

TEST_CASE("describe reads the whole of a pipe, and a scenario refuses one by name") {
  const Workplace here;
  CHECK_THAT(here.sh(R"(seq 30000 | "$STAMPEDE" describe - --format keys)").out, says("\nrequests,30000\n"));
  CHECK_THAT(here.sh(R"((echo key; seq 30000) | "$STAMPEDE" describe /dev/stdin)").out,
             says("\nrequests,30000\n"));
  here.write("piped.toml", "[[workload]]\ntrace = '/dev/stdin'\n");
  CHECK_THAT(here.sh(R"(echo key | "$STAMPEDE" run piped.toml)").err,
             says("piped.toml:2") && says("is a pipe"));
}

}  // namespace stampede
