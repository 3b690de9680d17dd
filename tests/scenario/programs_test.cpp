#include <fmt/format.h>

#include "scenario/programs/program.hpp"
#include "tests/models/measures.hpp"

namespace stampede {

namespace {

/// Every read is a hit, and each key is read once a second.
constexpr std::string_view kFourNodes = R"(
  duration = "30s"
  workload = [{ rate = 1000, keys = 1000, zipf = 0, key_pattern = "user:$id:profile" }]
  clients = { count = 1 }
  cache = { nodes = ["a:1", "b:1", "c:1", "d:1"] }
  database = { concurrency = 1000 }
  event = [{ at = "1s", action = "crash", nodes = 1 }]
)";

RunResult run_under(const std::string& partitioner, Settings settings = {}) {
  settings.insert(settings.begin(), "cache.partitioner=" + partitioner);
  return run(kFourNodes, settings);
}

double first_ejection_of(const RunResult& result) { return to_seconds(result.run.ejections.at(0).start); }

TEST_CASE("Every preset of a program is a key of the scenario, and is spelled out in the resolved one") {
  for (const Program& program : programs()) {
    const Settings named{fmt::format("cache.partitioner={}", program.name), "event.1.action=leave"};
    for (const Preset& preset : program.presets) {
      CAPTURE(program.name, preset.key);
      Settings implied = named;
      if (preset.key.starts_with("clients.ejection.")) implied.emplace_back("clients.ejection={}");
      if (preset.key == "cache.eject_after" || preset.value == "{}") continue;
      const std::string resolved = load_scenario(source_of(kFourNodes, implied)).resolved;
      const std::string_view key = preset.key.substr(preset.key.rfind('.') + 1);
      CHECK_THAT(resolved, says(fmt::format("{} = ", key)));
      if (!preset.value.starts_with('[')) CHECK_THAT(resolved, says(std::string(preset.value)));
      CHECK(load_scenario(source_of(resolved)).model.cache.value().members.size() == 4);
    }
  }
}

TEST_CASE("A dead server's keys are cached again only under a program that rehashes them", "[release]") {
  const auto [name, rehashes] = GENERATE(table<std::string, bool>({{"twemproxy", false},
                                                                   {"mcrouter", false},
                                                                   {"libmemcached", false},
                                                                   {"spymemcached", true},
                                                                   {"pymemcache", true},
                                                                   {"nginx", true},
                                                                   {"envoy", true}}));
  CAPTURE(name);
  CHECK(hit_ratio_in(run_under(name), 20, 30) == (rehashes ? near(1, 0.001) : near(0.75, 0.08)));
}

TEST_CASE("A key that the scenario sets wins over its program") {
  CHECK(hit_ratio_in(run_under("twemproxy", {"event.1.eject_after=0s"}), 20, 30) == 1);
  CHECK(hit_ratio_in(run_under("twemproxy", {"cache.program=none"}), 20, 30) == 1);
  CHECK(hit_ratio_in(run_under("pymemcache", {"clients.ejection=false"}), 20, 30) < 0.85);
  CHECK(hit_ratio_in(run_under("ring", {"cache.program=mcrouter"}), 20, 30) < 0.85);
  CHECK_THROWS_WITH(run_under("ring", {"cache.program=mcruoter"}), says("did you mean \"mcrouter\""));
}

TEST_CASE("Each program ejects when the real one does", "[release]") {
  // The real pymemcache rehashed after 2.06 s. With these settings, nutcracker gave errors for 4.58 s.
  CHECK(first_ejection_of(run_under("pymemcache")) == near(1 + 2.06, 0.1));
  const Settings hung{"event.1.mode=hang", "clients.cache_timeout=400ms", "clients.ejection.failures=10",
                      "workload.1.rate=200"};
  CHECK(first_ejection_of(run_under("twemproxy", hung)) == near(1 + 4.58, 0.5));
  // mcrouter waits its own second for each of three calls, though the application gives up sooner.
  CHECK(first_ejection_of(run_under("mcrouter", {"event.1.mode=hang", "clients.timeout=100ms"})) ==
        near(2, 0.05));
  CHECK(metric(run_under("libmemcached", {"event.1.mode=hang"}), "ejections") == 0);
}

TEST_CASE("An error reply ejects a server under nginx, and not under twemproxy or mcrouter") {
  const Settings flaky{"event.1.action=fail", "event.1.share=0.1", "clients.ejection.failures=8"};
  // Eight errors in a row would take 10^8 calls, but nginx does not need them in a row.
  CHECK(first_ejection_of(run_under("nginx", flaky)) == near(1 + 8 / (0.1 * 250), 0.3));
  for (const char* name : {"twemproxy", "mcrouter"})
    CHECK(metric(run_under(name, {"event.1.action=fail", "clients.ejection={}"}), "ejections") == 0);
}

TEST_CASE("A server of nginx may have its own max_fails and fail_timeout") {
  const auto with = [](const std::string& own) {
    return run_under("nginx", {"cache.nodes=['a', { name = 'b', " + own + " }]", "event.1.action=restart",
                               "event.1.downtime=1s"});
  };
  CHECK(metric(with("max_fails = 0"), "ejections") == 0);
  CHECK(to_seconds(with("fail_timeout = '3s'").run.ejections.at(0).end.value()) == near(4, 0.05));
}

TEST_CASE("mcrouter's probes back off") {
  const RunResult result =
      run_under("mcrouter", {"duration=80s", "workload.1.rate=100", "clients.ejection.jitter=[0, 0]",
                             "event.1.action=restart", "event.1.downtime=30s"});
  CHECK(to_seconds(result.run.ejections.at(0).end.value()) - first_ejection_of(result) ==
        near(10 + 15 + 22.5, 0.01));
}

TEST_CASE("A failover within a pool reaches another server for three keys in four") {
  const RunResult result = run_under("{ kind = 'mcrouter', failover_salt = 'x' }", {"clients.cache_tries=2"});
  CHECK(hit_ratio_in(result, 20, 30) == near(1 - 1.0 / 16, 0.02));
}

TEST_CASE("A miss asks the other pool, and reads can be spread over full copies") {
  const Settings pools{"cache.zones=['x', 'y']", "cache.copies=2",
                       "event=[{ at = '1s', action = 'flush', zone = 'x' }]"};
  const std::string partitioner = "{ kind = 'mcrouter', zones_are_pools = true }";
  CHECK(metric(run_under(partitioner, pools), "misses") == within(0.02, 1000));
  CHECK(metric(run_under(partitioner, {pools[0], pools[1], pools[2], "clients.miss_failover=true"}),
               "misses") == 0);

  const RunResult sticky =
      run_under("mcrouter", {"cache.copies=all", "cache.read_copy=client", "event=unset"});
  CHECK((sample_of(sticky, "a:1", 5).requests > 800 && sample_of(sticky, "b:1", 5).requests == 0));
  const RunResult spread = run_under(
      "mcrouter", {"cache.copies=all", "cache.read_copy=random", "event=unset", "workload.1.keys=1"});
  CHECK(sample_of(spread, "b:1", 5).requests == near(250, 60));
}

TEST_CASE("nginx sends a request to the next server even if it ejects none") {
  const RunResult result = run_under("nginx", {"clients.ejection=false", "clients.on_cache_error=fail"});
  CHECK((metric(result, "failed") == 0 && hit_ratio_in(result, 20, 30) == 1));
}

TEST_CASE("Envoy uses dead hosts too once under half are up, and ejects at most a tenth") {
  CHECK(hit_ratio_in(run_under("envoy", {"event.1.nodes=2"}), 20, 30) == 1);
  CHECK(hit_ratio_in(run_under("envoy", {"event.1.nodes=3"}), 20, 30) == near(0.25, 0.06));
  CHECK(metric(run_under("envoy", {"clients.ejection={}"}), "ejections") == 0);
  CHECK(metric(run_under("envoy", {"clients.ejection={ max_share = 0.25 }", "event.1.nodes=2"}),
               "ejections") == 1);
}

TEST_CASE("Redis Cluster promotes a replica only if it may take over and most masters are up") {
  const auto after = [](const std::string& replicas, int dead) {
    const RunResult result = run_under(
        "redis-cluster",
        {"cache.nodes=['a', 'b', { name = 'c', replicas = 1 }, { name = 'd', replicas = " + replicas + " }]",
         fmt::format("event.1.nodes={}", dead)});
    return std::pair(metric(result, "failovers"), hit_ratio_in(result, 25, 30));
  };
  CHECK(after("1", 1) == std::pair(1.0, 1.0));
  CHECK(after("0", 1) == std::pair(0.0, 0.0));
  CHECK(after("[{ failover = false }]", 1) == std::pair(0.0, 0.0));
  CHECK(after("1", 2) == std::pair(0.0, 0.0));
}

TEST_CASE("Redis Cluster's keys move with their slots") {
  CHECK(metric(run_under("redis-cluster", {"event.1.action=join"}), "misses") == 0);
}

TEST_CASE("A full node that evicts nothing refuses new keys") {
  const RunResult result =
      run_under("ring", {"event=unset", "cache.capacity=100", "cache.eviction=none",
                         "workload=[{ rate = 1000, keys = 1000, zipf = 0, until = '10s' }, { rate = 1000, "
                         "keys = 10, key_pattern = 'new:$id', from = '10s' }]"});
  CHECK(hit_ratio_in(result, 0, 10) == near(0.4, 0.02));
  CHECK(hit_ratio_in(result, 11, 30) == 0);
}

TEST_CASE("LFU hits as often as Redis's does") {
  // Redis 7.0.15 under allkeys-lfu held 5,386 items, and hit 53.7% in the second half of 400,000 reads.
  const RunResult result =
      run_under("ring", {"event=unset", "duration=20s", "start=cold", "cache.nodes=1", "cache.capacity=5386",
                         "cache.eviction=lfu", "workload=[{ rate = 20_000, keys = 50_000, zipf = 0.8 }]"});
  CHECK(hit_ratio_in(result, 10, 20) == near(0.537, 0.01));
}

TEST_CASE("memcached stores no value over 1 MiB, in a warm start either") {
  const Settings large{"event=unset", "workload.1.size={ kind = 'uniform', min = '0B', max = '4MiB' }",
                       "duration=3s", GENERATE("workload.1.keys=4000", "workload.1.keys=2_000_000")};
  CHECK(metric(run_under("libmemcached", large), "hit_ratio") == near(0.25, 0.04));
  CHECK(metric(run_under("ring", large), "hit_ratio") == 1);
}

TEST_CASE("Replicas and a gutter are used under any partitioner") {
  const std::string name = GENERATE("ring", "pymemcache", "nginx", "envoy");
  CAPTURE(name);
  CHECK(metric(run_under(name, {"cache.replicas={}"}), "failovers") == 1);
  CHECK(sample_of(run_under(name, {"cache.gutter={}"}), "gutter-1", 20).requests == near(250, 90));
}

TEST_CASE("A replica is in another zone, however the zones are written") {
  const std::string zones = GENERATE("cache.zones=['x', 'y']",
                                     "cache.nodes=[{ name = 'a', zone = 'x' }, { name = 'b', zone = 'y' }]");
  const RunResult result =
      run_under("ring", {zones, "cache.replicas={ count = 2 }", "event=unset", "duration=1s"});
  for (const NodeState& node : result.run.final_state.nodes) {
    if (node.role == Role::replica) CHECK(node.zone != result.node(node.primary).zone);
  }
}

TEST_CASE("A failover loses the increments that were within the replica's lag") {
  const RunResult result = run_under(
      "ring", {"workload=[{ rate = 1000, arrivals = 'constant', keys = ['n'], mix = { increment = 1 } }]",
               "cache.nodes=1", "cache.replicas={ lag = '500ms' }",
               "hot_key=[{ keys = ['n'], remedy = { kind = 'write-behind', copies = 1, every = '10s' } }]"});
  CHECK(metric(result, "lost_increments") == near(500, 2));
}

TEST_CASE("A scenario that release 1.1 stored keeps the behaviour that it had") {
  const Model model = load_scenario(source_of(R"(version = "1.1.0"
    duration = "1s"
    workload = [{ rate = 1, keys = 1 }]
    cache = { nodes = 2, partitioner = { kind = "mcrouter" }, replicas = { count = 1 } })"))
                          .model;
  CHECK((!model.clients.ejection && !model.cache.value().failover && model.clients.cache_timeout == kNever));
}

}  // namespace

}  // namespace stampede
