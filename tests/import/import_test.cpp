// The samples are written for the tests, in the shapes that the real programs read and print.

#include "import/import.hpp"

#include <boost/algorithm/string/replace.hpp>
#include <fmt/core.h>
#include <toml++/toml.h>

#include "base/text_file.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"
#include "tests/support/scenarios.hpp"

namespace stampede {
namespace {

constexpr std::string_view kNutcracker = R"(sessions:
  listen: 127.0.0.1:22121
  hash: md5
  hash_tag: "{}"
  redis_auth: sesame
  servers:
   - 10.0.0.1:11211:1
   - 10.0.0.2:11212:2
   - 10.0.0.3:11211:3 thé"third
   - /run/cache.sock:4
)";

constexpr std::string_view kClusterNodes =
    R"(a1 10.0.0.2:7000@17000,two master - 0 5 2 connected 100-199 201-16383
b2 10.0.0.1:7000@17000 myself,master - 0 0 1 connected 0-99 200 [200->-a1]
c3 10.0.0.3:7000@17000 slave a1 0 5 2 connected
d4 10.0.0.4:7000@17000 master - 0 5 0 connected
e5 10.0.0.5:7000@17000 master,fail - 1 5 3 disconnected
vars currentEpoch 3 lastVoteEpoch 0
)";

constexpr std::string_view kNginx = R"(http {
  log_format odd '} upstream decoy { # ';
  upstream pages {  # not upstream other {
    hash ${host}$request_uri consistent;
    server 10.0.0.1:80 weight=2 max_fails=3;
    server "unix:/run/b.sock";
    server 10.0.0.3 down;
    keepalive 16;
  }
}
)";

std::string imported(std::string_view text, std::optional<std::string> pool = {},
                     std::optional<std::string> format = {}) {
  const Scratch scratch;
  return import_scenario({{scratch.write("cluster", text)}, std::move(format), std::move(pool)});
}

std::string edited(std::string_view text, std::string_view from, std::string_view to) {
  return boost::replace_all_copy(std::string(text), from, to);
}

void check_table(const char* name, const std::string& scenario, std::string_view expected) {
  const toml::table got = toml::parse(scenario);
  const toml::table wanted = toml::parse(expected);
  INFO(scenario);
  toml::table picked;
  for (const auto& [key, value] : wanted) picked.insert(key, got[name][key]);
  CHECK(picked == wanted);
}

void check_cache(const std::string& scenario, std::string_view expected) {
  check_table("cache", scenario, expected);
}

std::string mcrouter_sample() { return read_text_file(project_file("tests/data/import/mcrouter.json")); }

}  // namespace

TEST_CASE("a twemproxy pool is imported under the names that the proxy hashes") {
  const std::string scenario = imported(kNutcracker);
  check_cache(scenario, R"(
    partitioner = { kind = "twemproxy", hash = "md5", hash_tag = "{}" }
    nodes = [{ name = "10.0.0.1", weight = 1 }, { name = "10.0.0.2:11212", weight = 2 },
             { name = 'thé"third', weight = 3 }, { name = "/run/cache.sock:", weight = 4 }])");
  CHECK_THAT(scenario, says("EDIT") && says("rehash = false") && says("redis_auth") && !says("sesame"));
}

TEST_CASE("a CLUSTER NODES reply is imported as its masters with their slots") {
  const std::string scenario = imported(kClusterNodes);
  check_cache(scenario, R"(
    partitioner = "redis-cluster"
    nodes = [{ name = "10.0.0.1:7000", slots = "0-99,200", replicas = [] },
             { name = "10.0.0.2:7000", slots = "100-199,201-16383", replicas = [{ name = "10.0.0.3:7000" }] },
             { name = "10.0.0.4:7000", slots = "", replicas = [] }])");
  CHECK_THAT(scenario, says("not yet moved") && says("\"10.0.0.5:7000\" has failed"));
  CHECK(imported("10.0.0.1:7000> cluster nodes\n" + std::string(kClusterNodes)) == scenario);
}

TEST_CASE("an nginx upstream is imported, and a down server counts only in plain mode") {
  check_cache(imported(kNginx), R"(
    partitioner = { kind = "nginx", mode = "consistent" }
    nodes = [{ name = "10.0.0.1:80", weight = 2 }, { name = "unix:/run/b.sock", weight = 1, max_fails = 1, fail_timeout = "10s" }])");
  const toml::table plain = toml::parse(imported(edited(kNginx, " consistent", "")));
  CHECK(plain["cache"]["partitioner"]["mode"] == "plain");
  CHECK(plain["cache"]["nodes"][2]["name"] == "10.0.0.3");
  CHECK(plain["cache"]["nodes"][2]["down"] == true);
  CHECK_FALSE(plain.contains("event"));
}

TEST_CASE("twemproxy's timeout and ejection are carried over, and names of one server are pointed out") {
  const std::string scenario = imported(
      "p:\n  timeout: 400\n  auto_eject_hosts: true\n  server_retry_timeout: 2000\n  servers: [a:1:1 x, "
      "b:1:1 y, a:1:1 z]\n");
  check_table("clients", scenario, R"(cache_timeout = "400ms"
    ejection = { failures = 2, retry_after = "2s", counts = ["refusals", "timeouts"], pipelined = true, rehash = true, shared = true })");
  CHECK_THAT(scenario, says("3 names are only 2 servers") && says(R"(name = "z", weight = 1, zone = "a:1")"));
}

TEST_CASE("Redis Cluster's replicas and failover are carried over, and a node may have no address") {
  const std::string scenario = imported(
      "a1 :7000@17000 myself,master - 0 0 1 connected 0-99\n"
      "b2 :0@0 master,noaddr - 0 0 2 disconnected 100-16383\n"
      "c3 h:1@2 slave a1 0 0 1 connected\nd4 h:2@2,,availability-zone=z slave,nofailover b2 0 0 2 "
      "connected\n");
  check_cache(scenario, R"(nodes = [{ name = "a1", slots = "0-99", replicas = [{ name = "h:1" }] },
      { name = "b2", slots = "100-16383", replicas = [{ name = "h:2", zone = "z", failover = false }] }]
    replicas = { count = 1 }
    failover = { detection = "19s", promotion = "900ms", full_coverage = true, quorum = true })");
  CHECK_THAT(scenario, says(R"(# rebalance = "migrate")"));
}

TEST_CASE("nginx's last method counts, as do the failure settings in force where it passes requests on") {
  const std::string config = R"(http {
    server { proxy_next_upstream off; proxy_read_timeout 9s; }
    server { location / { proxy_pass http://u/x; } proxy_read_timeout 250ms; }
    upstream u { server c backup; least_conn; hash $uri consistent;
                 server a max_fails=3 fail_timeout=1m30s; server a weight=2 max_fails=3 fail_timeout=90; } })";
  check_cache(imported(config), R"(nodes = [{ name = "a", weight = 2 }])");
  check_table("clients", imported(config), R"(cache_timeout = "250ms"
    ejection = { failures = 3, retry_after = "90s", within = "90s", probe = true, rehash = true, shared = true })");
  const std::string never_fails = edited(config, "max_fails=3", "max_fails=0");
  CHECK_THAT(imported(never_fails), says(R"(failures = "never")") && !says("cache_tries"));
  CHECK_THAT(imported(edited(never_fails, "http {", "http { proxy_next_upstream off;")),
             says("cache_tries = 1"));
  CHECK_THROWS_WITH(imported(edited(config, "http {", "http { proxy_next_upstream error;")),
                    says("cluster:1") && says("only one of"));
}

TEST_CASE("mcrouter's pool is imported with its weights, salt, timeout and gutter") {
  check_cache(imported(mcrouter_sample()), R"(partitioner = { kind = "mcrouter", salt = "v2" }
    nodes = [{ name = "10.0.0.1:11211", weight = 1 }, { name = "10.0.0.2:11211", weight = 0.5 }, { name = "10.0.0.3:11211", weight = 0 }]
    gutter = { nodes = 2, ttl = "30s" })");
  check_table("clients", imported(mcrouter_sample()), R"(cache_timeout = "200ms")");
  const std::string two =
      R"({"pools": {"a": {"servers": ["x:1"]}, "b": {"servers": ["y:1", "y:1"], "weights": [1, 0.25]}},
    "routes": [{"route": {"type": "PrefixSelectorRoute", "policies": {"u": "PoolRoute|a"}, "wildcard": "PoolRoute|b"}}]})";
  CHECK_THROWS_WITH(imported(two), says("--pool"));
  CHECK_THAT(imported(two, "b"), says(R"(name = "y:1#2", weight = 0.25)"));
}

TEST_CASE("what mcrouter's import cannot reproduce is refused by line") {
  const auto [from, to, message] = GENERATE(table<std::string, std::string, std::string>({
      {"WeightedCh3", "Rendezvous", "cluster:9: the hash \"Rendezvous\""},
      {"0.5", "5", "cluster:9: a weight"},
      {R"("pool": "main")", R"("pool": "mian")", "cluster:8: there is no pool"},
      {R"("normal": "sharded")", R"x("normal": "@shard(main)")x", "cluster:15: macros"},
      {R"("normal": "sharded")", R"("normal": "LatestRoute|Pool|main")", "cluster:15: this route is inside"},
      {R"("pool": "main")", R"("pool": "main", "bucketize": true)", "cluster:8: \"bucketize\""},
      {"FailoverWithExptimeRoute", "WarmUpRoute", "cluster:14: the route \"WarmUpRoute\""},
      {R"(["sharded", "PoolRoute|gutter"])", R"(["PoolRoute|gutter"])", "a delete does not go"},
      {R"("type": "PoolRoute", "pool": "main")", R"("child": "sharded")", "loop"},
      {"200 }", "200", "is not JSON"},
  }));
  CHECK_THROWS_WITH(imported(edited(mcrouter_sample(), from, to)), says(message));
}

TEST_CASE("a server that nginx marks down gets no traffic, and causes no storm") {
  const RunResult result = run(imported("upstream u { hash $uri; server a; server b; server c down; }"),
                               {"duration=20s", "workload.1.rate=1000", "workload.1.keys=10_000",
                                "workload.1.zipf=0", "cache.capacity=1000"});
  CHECK(metric(result, "hit_ratio") == near(0.2, 0.015));
  CHECK(metric(result, "failed") == 0);
}

TEST_CASE("a dead server's keys move only if twemproxy ejects it") {
  const bool ejects = GENERATE(false, true);
  const RunResult result =
      run(imported(fmt::format(
              "p:\n  auto_eject_hosts: {}\n  distribution: modula\n  servers: [a:1:1, b:1:1]\n", ejects)),
          {"duration=10s", "warmup=5s", "workload.1.rate=1000", "workload.1.keys=200", "workload.1.zipf=0",
           "event=[{ at = '1s', action = 'crash', nodes = ['a:1'] }]"});
  CHECK(metric(result, "hit_ratio") == near(ejects ? 1 : 0.5, 0.05));
}

TEST_CASE("a script can append its own clients to an import that sets none of their keys") {
  CHECK_NOTHROW(load_scenario(source_of(imported(kNutcracker) + "[clients]\ntimeout = '250ms'\n")));
}

TEST_CASE("a byte order mark, CRLF, CR and empty lines change no import") {
  const std::string_view text = GENERATE(kNutcracker, kClusterNodes, kNginx);
  CHECK(imported("\xef\xbb\xbf" + edited(text, "\n", "\r\n\r\n")) == imported(text));
  CHECK(imported(edited(text, "\n", "\r")) == imported(text));
}

TEST_CASE("the marks around a single YAML document change no import") {
  CHECK(imported("# pools\n---\n" + std::string(kNutcracker) + "...\n---\n# no more\n") ==
        imported(kNutcracker));
}

TEST_CASE("one of several pools is imported by its name") {
  const std::string two = std::string(kNutcracker) + "other:\n  servers: [\"h:1:1\"]\n";
  CHECK_THROWS_WITH(imported(two), says("sessions, other") && says("--pool"));
  CHECK_THROWS_WITH(imported(two, "othre"), says("did you mean \"other\""));
  CHECK_THROWS_WITH(imported(kClusterNodes, "other"), says("--pool"));
  check_cache(imported(two, "other"), R"(nodes = [{ name = "h:1", weight = 1 }])");
  check_cache(imported(std::string(kNginx) + "upstream b { hash $uri; server h; }", "b"),
              R"(nodes = [{ name = "h", weight = 1 }])");
}

TEST_CASE("what an import cannot reproduce is refused by name and line") {
  struct Fault {
    std::string_view text;
    std::string from, to, place, cause;
  };
  for (const Fault& fault : std::vector<Fault>{
           {kNutcracker, "md5", "sha1", "cluster:3:", "hash \"sha1\""},
           {kNutcracker, "hash: md5", "timeout: 1s", "cluster:3:", "whole number"},
           {kNutcracker, "hash: md5", "distribution: random", "cluster:3:", "distribution \"random\""},
           {kNutcracker, "hash: md5", "hsah: md5", "cluster:3:", "did you mean \"hash\""},
           {kNutcracker, "redis_auth: sesame", "hash: md5", "cluster:5:", "twice"},
           {kNutcracker, "\"{}\"", "{}", "cluster:4:", "quotes"},
           {kNutcracker, "\"{}\"", "abc", "cluster:4:", "hash_tag"},
           {kNutcracker, "11212:2", "11212", "cluster:8:", "host:port:weight"},
           {kNutcracker, "11212:2", "11212:0", "cluster:8:", "weight"},
           {kNutcracker, "10.0.0.2:11212", "10.0.0.1:11211", "cluster:8:", "line 7"},
           {kNutcracker, "  hash_tag", " hash_tag", "cluster:4:", "YAML"},
           {kNutcracker, "- 10.0.0.2", "  10.0.0.2", "cluster:7:", "dash"},
           {kNutcracker, "sock:4\n", "sock:4\n---\nother:\n  servers: [h:1:1]\n",
            "cluster:12:", "second YAML"},
           {kNutcracker, "  hash: md5", "\thash: md5", "cluster:3:", "tab"},
           {kNutcracker, "hash: md5", "distribution: KETAMA", "cluster:3:", "lower case, as ketama"},
           {kClusterNodes, "100-199", "101-199", "cluster:", "slots 100-100"},
           {kClusterNodes, "100-199", "100-", "cluster:1:", "\"100-\""},
           {kClusterNodes, "a1 0 5 2 connected", "a1", "cluster:3:", "link state"},
           {kNginx, "keepalive 16", "least_conn", "cluster:8:", "least_conn"},
           {kNginx, "keepalive 16", "include more.conf", "cluster:8:", "include"},
           {kNginx, "keepalive 16", "keepalive 16 server h", "cluster:8:", "semicolon"},
           {kNginx, "max_fails=3;", "max_fails=3", "cluster:5:", "semicolon"},
           {kNginx, "consistent;", "consistent", "cluster:4:", "semicolon"},
           {kNginx, "# ';", "# '", "cluster:2:", "semicolon"},
           {kNginx, "down", "backup", "cluster:7:", "backup"},
           {kNginx, "max_fails=3", "route=a", "cluster:5:", "route=a"},
           {kNginx, "weight=2", "max_conns=9", "cluster:5:", "max_conns"},
           {kNginx, "hash $", "#", "cluster:3:", "round robin"},
           {kNginx, "  }\n}\n", "", "cluster:3:", "never closed"},
           {kNginx, "b.sock", "\xe9", "cluster:6:", "UTF-8"},
       }) {
    CHECK_THROWS_WITH(imported(edited(fault.text, fault.from, fault.to)),
                      says(fault.place) && says(fault.cause));
  }
}

TEST_CASE("a file of no known format is refused") {
  CHECK_THROWS_WITH(imported("duration = \"1s\"\n"), says("--format"));
  CHECK_THROWS_WITH(imported(kNginx, {}, "ngnix"), says("did you mean \"nginx\""));
  for (const auto* format : {"twemproxy", "redis-cluster", "nginx"})
    CHECK_THROWS_WITH(imported("", {}, format), says("no "));
}

TEST_CASE("mcrouter's failover pool keeps its route's salt, and a failover within one pool is carried over") {
  const std::string config = R"({"pools": {"a": {"servers": ["x:1"]}, "b": {"servers": ["y:1"]}},
    "route": {"type": "FailoverRoute", "children": ["PoolRoute|a", {"type": "PoolRoute", "pool": "b", "hash": {"salt": "s"}}]}})";
  CHECK_THAT(imported(config, "b"), says(R"(salt = "s")"));
  CHECK_THAT(imported(edited(config, R"("pool": "b")", R"("pool": "a")")),
             says(R"(failover_salt = "s")") && says("cache_tries = 2"));
}

TEST_CASE("mcrouter's replicated pools become copies") {
  const std::string config = R"({"pools": {"a": {"servers": ["x:1", "y:1"]}, "b": {"servers": ["z:1"]}},
    "route": {"type": "OperationSelectorRoute", "default_policy": {"type": "AllSyncRoute", "children": CHILDREN},
              "operation_policies": {"get": {"type": "MissFailoverRoute", "children": CHILDREN}}}})";
  const std::string pools = imported(edited(config, "CHILDREN", R"(["PoolRoute|a", "PoolRoute|b"])"));
  check_cache(pools, R"(partitioner = { kind = "mcrouter", zones_are_pools = true }
    nodes = [{ name = "x:1", weight = 1, zone = "a" }, { name = "y:1", weight = 1, zone = "a" }, { name = "z:1", weight = 1, zone = "b" }]
    copies = 2)");
  check_table("clients", pools, "miss_failover = true");
  const std::string servers = edited(edited(config, "CHILDREN", R"("Pool|a")"), "MissFailover", "Latest");
  check_cache(imported(servers), "copies = 'all'\nread_copy = 'client'");
  CHECK_THROWS_WITH(imported(edited(servers, "AllSync", "Random")),
                    says("cluster:3") && says("copies of all keys"));
}

TEST_CASE("an Envoy cluster is imported with its proxy's hash, and its ways to find a dead host") {
  const std::string config = R"(listeners: [{ settings: { op_timeout: 0.25s, enable_hashtagging: true } }]
clusters:
- { name: other, lb_policy: ROUND_ROBIN }
- name: cache
  lb_policy: RING_HASH
  ring_hash_lb_config: { minimum_ring_size: 2048 }
  common_lb_config: { healthy_panic_threshold: { value: 25 } }
  health_checks: [{ interval: 2s, unhealthy_threshold: 3 }]
  outlier_detection: { base_ejection_time: 10s, max_ejection_time: 25s }
  load_assignment:
    endpoints:
    - locality: { zone: a }
      lb_endpoints:
      - { endpoint: { address: { socket_address: { address: 10.0.0.1, port_value: 6379 } } }, load_balancing_weight: 2 }
)";
  check_cache(imported(config), R"(nodes = [{ name = "10.0.0.1:6379", weight = 2, zone = "a" }]
    partitioner = { kind = "envoy", policy = "ring_hash", minimum_ring_size = 2048, panic_threshold = 0.25, key_hash = "murmur_hash_2", hash_tag = "{}" }
    eject_after = "5s")");
  CHECK_THAT(imported(config), says(R"(["10s", "20s", "25s"])") && says(R"(cache_timeout = "250ms")"));
  CHECK(imported(edited(config, "lb_policy", "lbPolicy")) == imported(config));
  CHECK_NOTHROW(load_scenario(source_of(imported(config))));
  CHECK_THROWS_WITH(imported(config, "other"), says("cluster:3"));
  CHECK_THROWS_WITH(imported(edited(config, "10.0.0.1", "redis")), says("cluster:14") && says("resolves to"));
  CHECK_THROWS_WITH(imported(edited(config, "health_checks", "circuit_breakers")),
                    says("cluster:8") && says("circuit_breakers"));
}

}  // namespace stampede
