// The samples are written for the tests, in the shapes that the real programs read and print.

#include "experiments/import/import.hpp"

#include <boost/algorithm/string/replace.hpp>
#include <toml++/toml.h>

#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"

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
  return import_scenario({scratch.write("cluster", text), std::move(format), std::move(pool)});
}

std::string edited(std::string_view text, std::string_view from, std::string_view to) {
  return boost::replace_all_copy(std::string(text), from, to);
}

void check_cache(const std::string& scenario, std::string_view expected) {
  const toml::table got = toml::parse(scenario);
  const toml::table wanted = toml::parse(expected);
  INFO(scenario);
  toml::table picked;
  for (const auto& [key, value] : wanted) picked.insert(key, got["cache"][key]);
  CHECK(picked == wanted);
}

}  // namespace

TEST_CASE("a twemproxy pool is imported under the names that the proxy hashes") {
  const std::string scenario = imported(kNutcracker);
  check_cache(scenario, R"(
    partitioner = { kind = "twemproxy", hash = "md5", hash_tag = "{}" }
    nodes = [{ name = "10.0.0.1", weight = 1 }, { name = "10.0.0.2:11212", weight = 2 },
             { name = 'thé"third', weight = 3 }, { name = "/run/cache.sock:", weight = 4 }])");
  CHECK_THAT(scenario,
             says("EDIT") && says("eject_after = \"never\"") && says("redis_auth") && !says("sesame"));
}

TEST_CASE("a CLUSTER NODES reply is imported as its masters with their slots") {
  const std::string scenario = imported(kClusterNodes);
  check_cache(scenario, R"(
    partitioner = "redis-cluster"
    nodes = [{ name = "10.0.0.1:7000", slots = "0-99,200" }, { name = "10.0.0.2:7000", slots = "100-199,201-16383" },
             { name = "10.0.0.4:7000", slots = "" }])");
  CHECK_THAT(scenario, says("not yet moved") && says("\"10.0.0.5:7000\" has failed"));
  CHECK(imported("10.0.0.1:7000> cluster nodes\n" + std::string(kClusterNodes)) == scenario);
}

TEST_CASE("an nginx upstream is imported, and a down server counts only in plain mode") {
  check_cache(imported(kNginx), R"(
    partitioner = { kind = "nginx", mode = "consistent" }
    nodes = [{ name = "10.0.0.1:80", weight = 2 }, { name = "unix:/run/b.sock", weight = 1 }])");
  const toml::table plain = toml::parse(imported(edited(kNginx, " consistent", "")));
  CHECK(plain["cache"]["partitioner"]["mode"] == "plain");
  CHECK(plain["cache"]["nodes"][2]["name"] == "10.0.0.3");
  CHECK(plain["event"][0]["nodes"][0] == "10.0.0.3");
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
           {kNutcracker, "md5", "hsieh", "cluster:3:", "hash \"hsieh\""},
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
           {kNginx, "max_fails=3", "max_conns=3", "cluster:5:", "max_conns"},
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

}  // namespace stampede
