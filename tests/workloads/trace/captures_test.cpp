// What the commands in a capture mean. The expectations come from Redis 8.8, Valkey 9.1 and memcached 1.6.

#include <set>
#include <string>

#include "base/table/table_reader.hpp"
#include "studies/run/experiment.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/scenarios.hpp"
#include "tests/workloads/trace/replay.hpp"
#include "workloads/item_memory.hpp"
#include "workloads/trace/redis_commands.hpp"

namespace stampede {
namespace {

/// Writes MONITOR's lines for commands such as "GET a", which come a millisecond apart from Unix time 100.
std::string monitor_log(const std::vector<std::string>& commands, int millis_apart = 1) {
  std::string log = "OK\n";
  int millis = 100'000;
  for (const std::string& command : commands) {
    millis += millis_apart;
    log += fmt::format("{}.{:03}000 [0 127.0.0.1:5000] \"", millis / 1000, millis % 1000);
    for (const char c : command) log += c == ' ' ? "\" \"" : std::string(1, c);
    log += "\"\n";
  }
  return log;
}

Records monitored(const std::vector<std::string>& commands, bool drop_fills = false) {
  return replayed_text(monitor_log(commands), {.format = "redis-monitor", .drop_fills = drop_fills});
}

std::string trace_warnings(const std::string& content, TraceOptions options) {
  const Scratch scratch;
  options.file = scratch.write("trace", content);
  const auto reader = open_trace(options);
  while (reader->next() != nullptr) {
  }
  std::string all;
  for (const std::string& warning : reader->warnings()) all += warning + "\n";
  return all;
}

RunResult run_capture(const std::string& log, const Settings& settings = {}) {
  const Scratch scratch;
  return run(fmt::format(R"(workload = [{{ trace = {{ file = "{}", format = "redis-monitor" }} }}]
                            cache.nodes = 1
                            database.service = "1ms")",
                         scratch.write("monitor.log", log).string()),
             settings);
}

TEST_CASE("every command that the servers list is known, and none of their reads is taken for a write") {
  const auto commands = redis_commands();
  TableReader listed(project_file("tests/data/traces/redis_commands.csv"), {"name"});
  int count = 0;
  for (; listed.next_row(); ++count) {
    const std::string_view name = listed.text({0});
    CAPTURE(name);
    REQUIRE(commands.contains(name));
    const RedisCommand& command = commands.at(name);
    const bool is_write = command.operation != Operation::read && command.operation != Operation::touch;
    if (listed.text({1}) == "read") CHECK_FALSE(is_write);
    if (command.keys == RedisKeys::first) CHECK(listed.text({2}) == "1");
  }
  CHECK(count == 298);
}

TEST_CASE("a command that only changes a TTL is a touch") {
  CHECK(monitored({"EXPIRE a 60", "PEXPIRE b 250", "EXPIREAT c 160", "PEXPIREAT d 100504", "PERSIST e",
                   "TOUCH f g", "HEXPIRE h 5 FIELDS 1 x", "EXPIRE i 60 NX", "EXPIRE j -1", "EXPIREAT k 5"}) ==
        Records{"1 touch a 60s", "2 touch b 0.25s", "3 touch c 59.997s", "4 touch d 0.5s",
                "5 touch e 315360000s", "6 touch f", "6 touch g", "7 touch h", "8 touch i",
                "9 touch j 1e-09s", "10 touch k 1e-09s"});
}

TEST_CASE("GETEX reads and renews, and an EXPIRE gives its TTL to the command just before it") {
  CHECK(monitored({"GETEX a EX 60", "GETEX b", "GET c", "EXPIRE c 30", "INCR d", "EXPIRE d 10 NX"}) ==
        Records{"1 read a 60s renews", "2 read b", "3 read c 30s", "4 touch c 30s", "5 increment d 10s"});
  CHECK(monitored({"SET a v EX 3600", "EXPIRE a 1 NX"}) == Records{"1 write a 1B 3600s"});
}

TEST_CASE("the newer commands have their keys, sizes and TTLs") {
  CHECK(monitored({"MSETEX 2 a 1 b 22 EX 60", "DELEX c IFEQ v", "INCREX n EX 30", "SET d v IFEQ ex PX 500",
                   "SET e v EXAT 5"}) == Records{"1 write a 1B 60s", "1 write b 2B 60s", "2 delete c",
                                                 "3 increment n 30s", "4 write d 1B 0.5s", "5 delete e 1B"});
}

TEST_CASE("the commands that fill a hash, list or set are one fill between them") {
  const Records filled{"1 read a 4B 300s"};
  CHECK(monitored({"HGETALL a", "HSET a f 1", "HSET a g 2", "EXPIRE a 300"}, true) == filled);
  CHECK(monitored({"LRANGE a 0 -1", "MULTI", "DEL a", "RPUSH a 12 34", "EXPIRE a 300", "EXEC"}, true) ==
        filled);
  CHECK(monitored({"SMEMBERS a", "SADD a 1234", "PEXPIRE a 300000"}, true) == filled);
  CHECK(monitored({"ZRANGE a 0 -1", "ZADD a 1 x 2 y", "EXPIRE a 300"}, true) == filled);
  CHECK(monitored({"SADD a 1", "GET b", "DEL b"}, true) == Records{"1 write a", "2 read b", "3 delete b"});
  CHECK(replayed_text(monitor_log({"HGETALL a", "HSET a f 1", "HSET a g 2"}, 501),
                      {.format = "redis-monitor", .drop_fills = true}) ==
        Records{"501 read a 2B", "1503 write a"});
}

TEST_CASE("malformed, unknown and migrating commands make no request, and the first two are counted") {
  const std::vector<std::string> commands{"SETEX k 60.0 v", "SET k v EX 0",         "SET k v EX",
                                          "MSET a 1 b",     "EXPIRE k x",           "ZUNION 3 a b",
                                          "BF.ADD f x",     "RESTORE-ASKING k 0 x", "GET k"};
  const TraceOptions skipping{.format = "redis-monitor", .skip_unknown = true};
  CHECK(replayed_text(monitor_log(commands), skipping) == Records{"9 read k"});
  CHECK_THAT(trace_warnings(monitor_log(commands), skipping),
             says("1 command was left out, from line 8 on (1 \"bf.add\")") &&
                 says("6 commands were left out, from line 2") && says("2 \"set\""));
}

TEST_CASE("a capture is refused if more than 1% of it is unknown commands") {
  std::vector<std::string> commands(200, "GET a");
  commands[4] = commands[50] = "BF.ADD f x";
  CHECK(monitored(commands).size() == 198);
  commands[90] = "BF.ADD f x";
  CHECK_THROWS_WITH(monitored(commands), says("trace:6") && says("3 \"bf.add\"") && says("skip_unknown"));
}

TEST_CASE("a deadline gives its TTL under a rate too") {
  CHECK(replayed_text(monitor_log({"SET a v EXAT 161"}, 1000), {.format = "redis-monitor", .paced = true}) ==
        Records{"0 write a 1B 60s"});
}

TEST_CASE("all_reads still makes one read of each key of each command") {
  CHECK(replayed_text(
            monitor_log({"EXPIRE a 5", "SETEX b 60.0 v", "BF.ADD c x", "GETEX d EX 5", "RPUSH e 12", "PING"}),
            {.format = "redis-monitor", .all_reads = true}) ==
        Records{"1 read a", "2 read b 1B", "3 read c", "4 read d", "5 read e"});
}

TEST_CASE("memcached's delete and its own lookup are one delete, as is a store that has already expired") {
  const std::string log = R"(OK
ts=1.1000 gid=4 type=item_get key=a status=found clsid=1 cfd=29 size=1
ts=1.2000 gid=5 type=item_get key=a status=found clsid=1 cfd=29 size=1
ts=1.2500 gid=6 type=item_get key=c status=found clsid=1 cfd=30 size=1
ts=1.3000 gid=7 type=deleted key=a cmd=delete clsid=1 size=1
ts=1.4000 gid=8 type=slab_move src=1 dst=2
ts=1.5000 gid=25 type=item_get key=b status=not_found clsid=0 cfd=29 size=0
ts=1.6000 gid=26 type=item_store key=b status=stored cmd=set ttl=4294967223 clsid=1 cfd=29 size=1
)";
  CHECK(replayed_text(log, {.format = "memcached-watch"}) ==
        Records{"1 read a 1B", "2.5 read c 1B", "3 delete a 1B", "6 delete b 1B"});
}

TEST_CASE("a table may have touches and reads that renew, and Meta's TTL may be empty") {
  CHECK(replayed_text("time_s,key,op,ttl\n0,a,touch,5\n1,a,gat,7\n") ==
        Records{"0 touch a 5s", "1000 read a 7s renews"});
  CHECK(replayed_text("op_time,key,op,size,ttl\n5,7,GET,62,\n", {.format = "meta-kv"}) ==
        Records{"0 read 7 62B"});
}

TEST_CASE("fills are dropped by default, and independent writes to popular keys are not") {
  std::string with_fills = "time_s,key,op\n";
  std::string with_writes = with_fills;
  Random random(5);
  for (int i = 0; i < 3000; ++i) {
    with_writes +=
        fmt::format("{},{},{}\n", i / 1000.0, random.below(50), random.below(10) == 0 ? "set" : "get");
    with_fills += fmt::format("{0},{1},get\n{0},{1},set\n", i / 1000.0, i);
  }
  CHECK(replayed_text(with_fills).size() == 3000);
  CHECK(replayed_text(with_fills, {.drop_fills = false}).size() == 6000);
  CHECK(replayed_text(with_writes).size() == 3000);
}

TEST_CASE("a short capture has fills unless its stores come before their reads") {
  const TraceOptions monitor{.format = "redis-monitor"};
  CHECK(replayed_text(monitor_log({"GET a", "SET a v"}), monitor) == Records{"1 read a 1B"});
  CHECK(replayed_text(monitor_log({"SET b v", "GET b", "GET a", "SET a v"}), monitor).size() == 4);
}

TEST_CASE("a captured store stores, unless the scenario sets a write policy") {
  const std::string log = monitor_log({"SET a v", "GET a", "DEL a", "GET a"}, 100);
  CHECK(metric(run_capture(log), "misses") == 1);
  CHECK(metric(run_capture(log, {"clients.write_policy=delete"}), "misses") == 2);
}

TEST_CASE("a flush in a capture erases the keys of its database, or of them all") {
  const auto [flush, misses] =
      GENERATE(std::pair("0 c] \"PING", 3), std::pair("1 c] \"FLUSHDB", 4), std::pair("0 c] \"FLUSHDB", 5),
               std::pair("2 c] \"FLUSHDB", 3), std::pair("2 c] \"flushall\" \"ASYNC", 6));
  const auto reads = [](int second) {
    return fmt::format("{0}.1 [0 c] \"MGET\" \"a\" \"b\"\n{0}.2 [1 c] \"GET\" \"a\"\n", second);
  };
  const RunResult result =
      run_capture(reads(1) + fmt::format("2.5 [{}\"\n", flush) + reads(3) + reads(4), {"cache.nodes=3"});
  CHECK(metric(result, "requests") == 9);
  CHECK(metric(result, "misses") == misses);
}

TEST_CASE("a flush in one of two captures leaves the keys of the other") {
  const Scratch scratch;
  const RunResult result =
      run(fmt::format(R"(start = "cold"
                         cache.nodes = 1
                         workload = [{{ name = "a", trace = {{ file = "{}", format = "redis-monitor" }} }},
                                     {{ name = "b", trace = {{ file = "{}", format = "redis-monitor" }} }}])",
                      scratch.write("a", monitor_log({"GET a", "FLUSHALL", "GET a"}, 200)).string(),
                      scratch.write("b", monitor_log({"GET b", "PING", "GET b"}, 200)).string()));
  CHECK(metric(result, "misses") == 3);
}

TEST_CASE("memcached's flush_all shows once, in the first lookup of an item that it has flushed") {
  const std::string log = R"(ts=1.1000 gid=1 type=item_get key=old status=flushed clsid=0 cfd=9 size=0
ts=1.2000 gid=2 type=item_get key=a status=found clsid=1 cfd=9 size=0
ts=1.3000 gid=3 type=item_get key=b status=found clsid=1 cfd=9 size=0
ts=1.4000 gid=4 type=item_get key=a status=flushed clsid=0 cfd=9 size=0
ts=1.5000 gid=5 type=item_get key=b status=flushed clsid=0 cfd=9 size=0
)";
  CHECK(replayed_text(log, {.format = "memcached-watch"}) ==
        Records{"1 read old", "2 read a", "3 read b", "4 flush ", "4 read a", "5 read b"});
}

TEST_CASE("the estimate of a capture drops its fills and replays its flush") {
  // Each of 20 keys misses once after each flush.
  std::vector<std::string> commands;
  Random random(5);
  for (int half = 0; half < 2; ++half) {
    commands.emplace_back("FLUSHALL");
    std::set<std::uint64_t> cached;
    for (int i = 0; i < 1000; ++i) {
      const std::uint64_t key = random.below(20);
      commands.push_back(fmt::format("GET k{}", key));
      if (cached.insert(key).second) commands.push_back(fmt::format("SET k{} v", key));
    }
  }
  const Scratch scratch;
  const Experiment experiment(load_scenario(source_of(fmt::format(
      R"(start = "cold"
         cache.nodes = 1
         workload = [{{ trace = {{ file = "{}", format = "redis-monitor" }} }}])",
      scratch.write("monitor.log", monitor_log(commands, 10)).string()))));
  CHECK(experiment.flow({}).summary.number("db_queries").value_or(0) == Approx(40).epsilon(0.25));
}

TEST_CASE("load makes a trace's records come sooner, and leaves their TTLs") {
  // Twenty reads come 0.3 s apart. An item of 2 s lasts for seven of them, or for fourteen at twice the load.
  std::vector<std::string> commands{"GET a", "SETEX a 2 12345"};
  commands.resize(21, "GET a");
  const std::string log = monitor_log(commands, 300);
  CHECK(metric(run_capture(log), "misses") == 3);
  CHECK(metric(run_capture(log, {"load=2"}), "misses") == 2);
}

TEST_CASE("a dropped fill's size and TTL hold for the key's later fills") {
  std::vector<std::string> commands{"GET a", "SETEX a 2 12345"};
  commands.resize(40, "GET a");
  // Reads come every 0.3 s for 12 s, so the item lasts for seven of them: the misses are at 0.3 s, 2.4 s
  // and so on.
  const std::string log = monitor_log(commands, 300);
  CHECK(metric(run_capture(log), "misses") == 6);
  CHECK(metric(run_capture(log, {"cache.capacity=5B"}), "misses") == 6);
}

TEST_CASE("a TTL that is renewed keeps an item alive, and is no request of the database") {
  const std::vector<std::string> renewal =
      GENERATE(std::vector<std::string>{"GETEX a EX 2"}, std::vector<std::string>{"GET a", "EXPIRE a 2"});
  std::vector<std::string> commands{"GET a", "SETEX a 2 12345"};
  for (int i = 0; i < 20; ++i) commands.insert(commands.end(), renewal.begin(), renewal.end());
  const RunResult result = run_capture(monitor_log(commands, 300));
  CHECK(metric(result, "requests") == 21);
  CHECK(metric(result, "db_queries") == 1);
}

TEST_CASE("an EXPIRE of 0 ends an item's life, and a run counts the commands that it does not know") {
  const RunResult result =
      run_capture(monitor_log({"GET a", "GET a", "EXPIRE a 0", "BF.ADD f x", "GET a", "GET a"}, 300),
                  {"workload.1.trace.skip_unknown=true"});
  CHECK(metric(result, "db_queries") == 2);
  CHECK_THAT(result.warnings.back(), says("monitor.log") && says("1 \"bf.add\""));
}

TEST_CASE("the memory of items forgets those that have not been asked for in two generations") {
  ItemMemory memory(2);
  const auto size_of = [&](std::uint64_t key, std::uint32_t filled = 0) {
    Arrival read{.key = Key(key), .size = filled};
    memory.apply(read, filled > 0);
    return read.size;
  };
  for (std::uint32_t key = 1; key <= 4; ++key) size_of(key, 10 * key);
  CHECK(size_of(1) == 10);
  CHECK(size_of(2) == 0);
  CHECK(size_of(4) == 40);
}

}  // namespace
}  // namespace stampede
