#include <fmt/format.h>

#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"
#include "tests/support/scenarios.hpp"

namespace stampede {
namespace {

using namespace std::chrono_literals;

/// Seven lines, so that what is added to it begins on line 8, in [cache].
constexpr std::string_view kSevenLines = R"(duration = "60s"
[[workload]]
name = "browse"
rate = 1000
keys = 1000
[cache]
nodes = 2
)";

Model model_with(const Settings& settings, std::string_view more = "") {
  return load_scenario(source_of(std::string(kSevenLines).append(more), settings)).model;
}

std::string refusal_of(std::string_view toml, const Settings& settings = {}) {
  try {
    const Experiment experiment(load_scenario(source_of(toml, settings)));
  } catch (const InputError& error) {
    return error.what();
  }
  return "it was not refused";
}

struct Slip {
  std::string text;
  int line;
  std::string fix;
};

void check_slips(const std::string& heading, const std::vector<Slip>& slips) {
  for (const auto& [text, line, fix] : slips) {
    INFO(text);
    CHECK_THAT(refusal_of(std::string(kSevenLines).append(heading).append(text)),
               says("scenario.toml:" + std::to_string(line) + ":") && says(fix));
  }
}

TEST_CASE("What a scenario leaves out takes its documented default") {
  const Model model = model_with({});
  const CacheOptions cache = model.cache.value_or(CacheOptions{});
  CHECK((model.window == 1s && model.warmup == 0s && model.seed == 1 && model.starts_warm));
  CHECK((model.workloads[0].zipf == 0.99 && model.workloads[0].key_pattern == "browse:$id"));
  CHECK((model.clients.count == 100 && model.clients.network.mean() == 100us &&
         model.clients.timeout == kNever));
  CHECK((cache.partitioner.kind->name == "ring" && cache.partitioner.options.count("vnodes") == 160));
  CHECK((cache.service.mean() == 10us && cache.station.concurrency == 1 && !cache.capacity));
  CHECK((model.database.station.concurrency == 64 && model.database.service.mean() == 5ms));
}

TEST_CASE("A wrong key or value is refused with its line and the fix") {
  check_slips("", {{"capcity = 100", 8, R"(did you mean "capacity")"},
                   {"timeout = '1s'", 8, "it goes in [clients]"},
                   {"ttl = 30", 8, R"("30s")"},
                   {"ttl = 30s", 8, "in quotes"},
                   {"ttl = '-1s'", 8, "wanted a time"},
                   {"bandwidth = 100", 8, "with its unit"},
                   {"concurrency = 1.5", 8, "whole number"},
                   {"ttl = '1s'\nttl_jitter = nan", 9, "from 0 to 1"},
                   {"partitioner = 'rign'", 8, R"(did you mean "ring")"},
                   {"partitioner = { kind = 'modulo', vnodes = 4 }", 8, "vnodes"},
                   {"service = { kind = 'lognormal', p50 = '2ms', p99 = '1ms' }", 8, "no less than"},
                   {"copies = 3", 8, "from 1 to 2"},
                   {"[expect]\nhit_rate = '> 0.9'", 9, R"(did you mean "hit_ratio")"},
                   {"[expect]\nhit_ratio = '0.9'", 9, "a comparison"},
                   {"[expect]\nhit_ratio = '> 90'", 9, "write 0.9 or 90%"},
                   {"[expect]\ndb_utilization_max = '< 150%'", 9, "cannot pass 1"},
                   {"[[workload]]\nrate = 1\nkeys = 1\nmix = { read = 0.5 }", 11, "add up to 1"},
                   {"[[workload]]\ntrace = 'absent.csv'", 9, "relative to the scenario"}});
}

TEST_CASE("A size in bits is refused, with the same amount in bytes") {
  check_slips("", {{"bandwidth = '10Gb'", 8, R"(bits are "1.25GB")"},
                   {"bandwidth = '100 Mbps'", 8, R"(bits are "12.5 MB")"},
                   {"capacity = 'big'", 8, "a size with its unit"}});
}

TEST_CASE("Quotes and backslashes that TOML reads otherwise are named as the cause") {
  check_slips("", {{"ttl = “10m”", 8, "curly quotes"},
                   {"capacity = '300'", 8, "300 without quotes"},
                   {"concurrency = '4'", 8, "without quotes"},
                   {"leases = 'true'", 8, "without quotes"},
                   {"ttl = '30'", 8, R"(such as "30s")"},
                   {"[database]\nnodes = '4'", 9, "without quotes"}});
  check_slips("[[workload]]\n", {{R"(trace = "C:\Users\me\a.csv")", 9, "forward slashes"},
                                 {R"(trace = "traces\new.csv")", 9, "forward slashes"}});
}

TEST_CASE("An option that could have no effect is refused, not ignored") {
  check_slips("", {{"eviction = 'sieve'", 8, "set `capacity`"},
                   {"grace = '1s'", 8, "set `ttl`"},
                   {"[clients]\nlate_fill = true", 9, "set `timeout`"},
                   {"[database]\ncancel = true", 9, "set `clients.timeout`"},
                   {"partitioner = 'bounded-load'\ncopies = 2", 9, "do not work together"},
                   {"[[workload]]\nrate = 1\nkeys = 1\nstock = 5", 11, "reserve"},
                   {"[[hot_key]]\nkeys = ['browse:1']\nremedy = 'salt'\n[[hot_key]]\nkeys = "
                    "['browse:1']\nremedy = 'chunk'",
                    13, "salt and chunk"}});
}

TEST_CASE("An event that cannot happen is refused before the run") {
  check_slips(
      "[[event]]\n",
      {{"at = '60s'\naction = 'flush'", 9, "before the run ends"},
       {"action = 'flush'", 8, "`at` or `after`"},
       {"name = 'a'\nafter = 'a'\naction = 'flush'", 10, "wait for each other"},
       {"at = '1s'\naction = 'crash'\nnodes = ['cache2']", 11, R"(did you mean "cache-2")"},
       {"at = '1s'\naction = 'crash'\nnodes = ['db-1']", 11, R"(tier = "database")"},
       {"at = '1s'\naction = 'leave'\nnodes = 2", 11, "the last cache node"},
       {"at = '1s'\naction = 'flush'\nfactor = 2", 11, "does not apply"},
       {"at = '1s'\naction = 'crash'\nnodes = 1\nmode = 'hang'", 12, "cache_timeout"},
       {"at = '1s'\naction = 'join'\nnodes = 1\ntier = 'database'\nrebalance = 'cold'", 13, "migrate"}});
}

TEST_CASE("Sizes past the limits are refused at once") {
  CHECK_THAT(refusal_of(kSevenLines, {"cache.nodes=1_000_000_000"}), says("10,000"));
  CHECK_THAT(refusal_of(kSevenLines, {"window=1us"}), says("widen `window`"));
  std::string deep;
  for (int i = 0; i < 40'000; ++i) deep += "a.";
  CHECK_THAT(refusal_of(deep + "a = 1"), says("nested deeper"));
  CHECK_THAT(refusal_of("a = " + std::string(40'000, '[')), says("nested"));
}

TEST_CASE("A scenario saved with a byte order mark and CRLF reads the same") {
  std::string saved = "\xef\xbb\xbf";
  for (const char c : kSevenLines) saved += c == '\n' ? "\r\n" : std::string(1, c);
  CHECK(load_scenario(source_of(saved)).resolved == load_scenario(source_of(kSevenLines)).resolved);
}

TEST_CASE("A setting reaches an entry by name or position, and takes TOML or a bare word") {
  const Model model = model_with({"workload.browse.rate=5_000", "workload.1.key_pattern=user:$id",
                                  "cache.ttl=2m", "cache.nodes=['a', 'b', 'c']", "event.1.at=3s"},
                                 "[[event]]\nat = '1s'\naction = 'flush'");
  CHECK(model.workloads[0].rate.peak() == 5000);
  CHECK(model.workloads[0].key_pattern == "user:$id");
  CHECK((model.cache.value_or(CacheOptions{}).lifetime.ttl == 120s));
  CHECK(model.tier(Tier::cache).members.at(2).name == "c");
  CHECK((model.events.at(0).at == 3s));
}

TEST_CASE("A setting gives an option to a policy that was named, or left at its default") {
  const auto partitioner = [](std::string_view more) {
    return model_with({"cache.partitioner.vnodes=40"}, more).tier(Tier::cache).partitioner;
  };
  CHECK(partitioner("").options.count("vnodes") == 40);
  CHECK(partitioner("partitioner = 'bounded-load'").options.count("vnodes") == 40);
  CHECK(partitioner("partitioner = 'bounded-load'").kind->name == "bounded-load");
}

TEST_CASE("The last setting of a key holds, and `unset` takes a key out") {
  CHECK(model_with({"seed=2", "seed=3"}).seed == 3);
  CHECK_FALSE(model_with({"cache=unset"}).cache.has_value());
}

TEST_CASE("`unset` takes an entry out of a list, by its name or by its position") {
  const std::string events =
      "event=[{ name = 'v1.2', at = '1s', action = 'flush' }, { name = 'v1', at = '2s', action = 'flush' }]";
  const Model model = model_with({events, GENERATE("event.v1.2=unset", "event.1=unset")});
  REQUIRE(model.events.size() == 1);
  CHECK(model.events.front().name == "v1");
  CHECK_THAT(refusal_of(kSevenLines, {events, "event.v1=3"}), says("as event.v1.KEY"));
}

TEST_CASE("A wrong setting is blamed on its flag, not on the file") {
  CHECK_THAT(refusal_of(kSevenLines, {"cache.ttl=30"}),
             says("--set cache.ttl=30: ") && !says("scenario.toml"));
  CHECK_THAT(refusal_of(kSevenLines, {"cache.node=3"}), says("--set") && says(R"(did you mean "nodes")"));
  CHECK_THAT(refusal_of(kSevenLines, {"workload.browze.rate=1"}), says(R"(did you mean "browse")"));
  CHECK_THAT(refusal_of(kSevenLines, {"event.1.at=1s"}), says("there is no event 1"));
  CHECK_THAT(refusal_of(kSevenLines, {"cache.tll=unset"}), says(R"(did you mean "ttl")"));
  CHECK_THAT(refusal_of(kSevenLines, {"cache.nodes"}), says("KEY=VALUE"));
}

TEST_CASE("The resolved scenario keeps a user's text as text") {
  const std::string resolved =
      load_scenario(source_of(kSevenLines, {R"(workload.1.name="a\"\n[b] \\ # c")"})).resolved;
  CHECK(load_scenario(source_of(resolved)).model.workloads.at(0).name == "a\"\n[b] \\ # c");
}

TEST_CASE("unsetting a key of an absent table does not switch that table's feature on") {
  CHECK(model_with({"clients.retry.budget=unset"}).clients.retry.attempts == 1);
  CHECK_FALSE(model_with({"clients.ejection.probe=unset"}).clients.ejection.has_value());
  CHECK_THAT(refusal_of(kSevenLines, {"clients.rety.budget=unset"}), says(R"(did you mean "retry")"));
  CHECK_THAT(refusal_of(kSevenLines, {"clients.retry.budgt=unset"}), says(R"(did you mean "budget")"));
  CHECK(model_with({"choice.t=off"}, "ttl = '5s'\n[choice.t]\noff = { cache.ttl = 'unset' }").ttl(0) ==
        kNever);
}

TEST_CASE("a setting may name a workload or an event that is a single table") {
  constexpr std::string_view kSingle = "duration = '1s'\n[workload]\nname = 'w'\nrate = 1\nkeys = 1";
  for (const char* setting : {"workload.w.keys=5", "workload.1.keys=5", "workload.keys=5"})
    CHECK(load_scenario(source_of(kSingle, {setting})).model.workloads.at(0).keys == 5);
  CHECK(model_with({"event.grow=unset"}, "[event]\nname = 'grow'").events.empty());
}

TEST_CASE("a name that is probably a count or a list is refused, unless it is in square brackets") {
  const std::string name = GENERATE("'1O'", "'l0'", "'4..8'", "'+2'", "'3 nodes'", "'ten'", "'a,b'");
  const std::string join = "[[event]]\nat = '1s'\naction = 'join'\nnodes = ";
  check_slips(join, {{name, 11, "if that is one"}});
  CHECK_THAT(refusal_of(kSevenLines, {"database.nodes=" + name}), says("if that is one"));
  CHECK(model_with({"cache.nodes=[" + name + "]"}).cache.value().members.size() == 1);
}

TEST_CASE("input that could run, but not as it was meant, is refused with its line") {
  check_slips("", {{"zones = 'a,b'", 8, "a list"},
                   {"zones = '3'", 8, "names"},
                   {"service = { kind = 'quantiles', min = '1ms', max = '5s' }", 8, "uniform"},
                   {"[[hot_key]]\nremedy = 'salt'\nkeys = ['browse:1', 'browse:1001']", 10, "browse:1001"}});
  for (const char* quiet : {"workload.1.from=1s", "workload.1.rate=[['0s', 0], ['1s', 9]]"}) {
    CHECK_THAT(refusal_of(kSevenLines, {quiet}), says("scenario.toml:2:") && says("start = \"cold\""));
    CHECK_FALSE(model_with({quiet, "start=cold"}).starts_warm);
  }
  const std::string flush = std::string(kSevenLines) + "[[event]]\nat = '7s'\naction = 'flush'";
  CHECK_THAT(refusal_of(flush, {"warmup=5s", "window=30s"}), says("multiple of `window`"));
  CHECK(refusal_of(flush, {"warmup=5s", "window=7s"}) == "it was not refused");
}

TEST_CASE("a hot key is looked for in a trace too") {
  const Scratch scratch;
  const std::string replay = "[[workload]]\ntrace = '" +
                             scratch.write("t.csv", "time,key\n0,a\n1,b\n").string() +
                             "'\n[[hot_key]]\nremedy = 'salt'\nkeys = ";
  CHECK(refusal_of(replay + "['b']") == "it was not refused");
  CHECK_THAT(refusal_of(replay + "['c']"), says("no workload asks"));
}

}  // namespace
}  // namespace stampede
