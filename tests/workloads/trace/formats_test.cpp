#include <string>

#include "tests/support/catch.hpp"
#include "tests/workloads/trace/replay.hpp"

namespace stampede {
namespace {

Records replayed_sample(const std::string& name, TraceOptions options) {
  options.file = project_file("tests/data/traces/" + name);
  return replayed(options);
}

Records redis_records(const std::string& words) {
  return replayed_text("100.000000 [0 lua] " + words, {.format = "redis-monitor"});
}

std::string oracle_record(std::uint32_t time, std::uint64_t key, std::uint32_t size) {
  std::string bytes;
  const auto append = [&](std::uint64_t value, int count) {
    for (int i = 0; i < count; ++i) bytes += static_cast<char>(value >> (8 * i));
  };
  append(time, 4);
  append(key, 8);
  append(size, 4);
  append(~std::uint64_t{0}, 8);
  return bytes;
}

TEST_CASE("every trace format refuses a file that is empty, missing or of another kind") {
  for (const std::string_view name : trace_format_names()) {
    CAPTURE(name);
    const TraceOptions options{.file = "no-such-trace", .format = std::string(name), .paced = true};
    CHECK_THROWS_WITH(open_trace(options), says("no-such-trace"));
    CHECK_THROWS_WITH(replayed_text("", options), says("trace:1") && says("empty"));
    CHECK_THROWS_WITH(replayed_text(std::string("\0\1\2", 3), options), says("trace:1"));
  }
  CHECK_THROWS_WITH(replayed_text("", {.format = "twiter"}), says("did you mean \"twitter\""));
}

TEST_CASE("a CSV trace honours operations, sizes and TTLs") {
  const std::string content =
      "key,time_s,op,size,ttl\na,0.5,GET,,\nb,1,write,100,1.5\nb,2,Delete,,\nc,3,incr,8,\n";
  CHECK(replayed_text(content) ==
        Records{"500 read a", "1000 write b 100B 1.5s", "2000 delete b", "3000 increment c 8B"});
  CHECK_THROWS_WITH(replayed_text(content + "c,4,gte,,\n"),
                    says("trace:6") && says("gte") && says("all_reads"));
  CHECK_THROWS_WITH(replayed_text(content + "c,,get,,\n"), says("trace:6") && says("time_s"));
  CHECK_THROWS_WITH(replayed_text(content + ",4,get,,\n"), says("trace:6") && says("key"));
  CHECK_THROWS_WITH(replayed_text("time_s,key\n"), says("empty"));
}

TEST_CASE("a CSV trace's columns go by their ordinary names, with their units") {
  const char* content = GENERATE("Time (s),Key,Operation,Size (bytes),TTL (s)\n0.5,a,set,2000,120\n",
                                 "timestamp_ms,key,cmd,key_size,value_size,ttl_s\n500,a,set,1,2000,120\n",
                                 "@timestamp,key,opType,valueSizeKB,TTL in minutes\n0.5,a,set,2,2\n",
                                 "time,key,command,value_bytes,time_to_live\n0.5,a,set,2KB,2m\n",
                                 "time_s,time,key,op,method,size,bytes,ttl\n0.5,9,a,set,POST,2000,9,120\n");
  CAPTURE(content);
  CHECK(replayed_text(content) == Records{"500 write a 2000B 120s"});
}

TEST_CASE("two columns that may hold the same thing are refused, until one is named") {
  const std::string content = "time_s,key,command,method\n0,a,set,get\n";
  CHECK_THROWS_WITH(replayed_text(content), says("trace:1") && says("\"method\"") && says("columns.op"));
  CHECK(replayed_text(content, {.columns = {.op = "command"}}) == Records{"0 write a"});
  CHECK(replayed_text(content, {.all_reads = true}) == Records{"0 read a"});
}

TEST_CASE("a heading that holds a column's name is not taken for the header") {
  const std::string heading = GENERATE("Key\n", "Key\nMarch export\n\n", "Sorted by, key\n", "key,\r\n,\r\n",
                                       "Export, key, March\n", "Group by;key\n");
  CAPTURE(heading);
  CHECK(replayed_text(heading + "op,key\nset,a\n", {.paced = true}) == Records{"0 write a"});
}

TEST_CASE("a key named \"key\" is not taken for the header") {
  CHECK(replayed_text("key,op\nkey,set\n", {.paced = true}) == Records{"0 write key"});
  CHECK(replayed_text("key\na\nkey\n", {.paced = true}) == Records{"0 read a", "0 read key"});
}

TEST_CASE("a size or a TTL of -1 is none") {
  CHECK(replayed_text("time_s,key,size,ttl\n0,a,-1,-1\n1,b,NULL,none\n") ==
        Records{"0 read a", "1000 read b"});
  CHECK_THROWS_WITH(replayed_text("time_s,key,ttl\n0,a,-30\n"), says("trace:2") && says("length of time"));
}

TEST_CASE("a CSV trace's columns may be named, and then they must exist") {
  const std::string content = "at,block,op,size,ttl\n5.25,9,2a,512,never\n";
  CHECK(replayed_text(content, {.columns = {.time = "at", .key = "block"}, .all_reads = true}) ==
        Records{"250 read 9 512B"});
  CHECK_THROWS_WITH(replayed_text(content, {.columns = {.time = "at", .key = "block", .size = "sise"}}),
                    says("trace:1") && says("did you mean \"size\""));
  CHECK_THROWS_WITH(replayed_text(content, {.columns = {.key = "block"}}),
                    says("columns.time") && says("rate"));
}

TEST_CASE("a trace of keys has no header to lose") {
  CHECK(replayed_text("0\nkey \n\na,b", {.format = "keys", .paced = true}) ==
        Records{"0 read 0", "0 read key", "0 read a,b"});
}

TEST_CASE("a Twitter trace keeps its first row, and the commas and quotes in its keys") {
  CHECK(replayed_sample("twitter.csv", {.format = "twitter", .drop_fills = false}) ==
        Records{"0 read ns:a", "500 write ns:a 120B 3600s", "1000 read \"b,,c 30B",
                "1500 write \"b,,c 31B 60s", "2000 increment n 2B", "2500 delete ns:a"});
  CHECK(replayed_text("Cluster 52, March\ntimestamp;key\n\"0\";\"a\";1;5;1;\"get\";0;;\n",
                      {.format = "twitter"}) == Records{"0 read a 5B"});
  CHECK_THROWS_WITH(replayed_text("0,a,1,5,1,get,0\n0,b,1,5", {.format = "twitter"}), says("trace:2"));
}

TEST_CASE("a Meta row counts op_count times, and once as a read under all_reads") {
  CHECK(replayed_sample("meta_kv.csv", {.format = "meta-kv", .drop_fills = false}) ==
        Records{"0 read aa01 50B", "250 read aa01 50B", "500 read aa01 50B", "750 delete bb02",
                "1000 write cc03 70B 900s", "1500 read cc03"});
  CHECK(replayed_sample("meta_kv.csv", {.format = "meta-kv", .all_reads = true, .paced = true}) ==
        Records{"0 read aa01 50B", "0 read bb02", "0 read cc03 70B", "0 read cc03"});
}

TEST_CASE("a Meta row with a huge count takes no memory") {
  const Scratch scratch;
  const auto file = scratch.write("kv.csv", "op_time,key,op,size,op_count\n1,a,GET,1,1000000000\n");
  const auto reader = open_trace({.file = file, .format = "meta-kv"});
  for (int nanos = 0; nanos < 3; ++nanos) CHECK(reader->next()->time == Duration{nanos});
}

TEST_CASE("an oracle-general trace is packed little-endian records") {
  const std::string content =
      oracle_record(70'000, 0, 512) + oracle_record(70'002, 0xfffffffffffffffe, 65'537);
  CHECK(replayed_text(content, {.format = "oracle-general"}) ==
        Records{"0 read 0 512B", "2000 read 18446744073709551614 65537B"});
  CHECK_THROWS_WITH(replayed_text(content + "ten bytes.", {.format = "oracle-general"}),
                    says("trace:3") && says("truncated"));
}

TEST_CASE("an oracle-general record of size 0 is left out, as libCacheSim does, except under all_reads") {
  const std::string content = oracle_record(5, 1, 0) + oracle_record(6, 2, 100);
  CHECK(replayed_text(content, {.format = "oracle-general"}) == Records{"0 read 2 100B"});
  CHECK(replayed_text(content, {.format = "oracle-general", .all_reads = true}).size() == 2);
}

TEST_CASE("MONITOR gives a record for each key of each command") {
  CHECK(replayed_sample("redis_monitor.log", {.format = "redis-monitor", .drop_fills = false}) ==
        Records{"250 read a] \"b\\", "251 write a] \"b\\ 4B 1.5s", "252 read x", "252 read café",
                "255 increment n", "256 write p 1B", "256 write q 2B", "258 write [db 1] x 3B 300s",
                "1000 delete p", "1000 delete q"});
}

TEST_CASE("Redis commands have their keys in different places") {
  CHECK(redis_records(R"("BLPOP" "a" "b" "5")") == Records{"0 write a", "500 write b"});
  CHECK(redis_records(R"("ZUNION" "2" "a" "b" "WITHSCORES")") == Records{"0 read a", "500 read b"});
  CHECK(redis_records(R"("XREAD" "COUNT" "2" "STREAMS" "a" "b" "0" "0")") ==
        Records{"0 read a", "500 read b"});
  CHECK(redis_records(R"("SET" "a" "ex" "EXAT" "160")") == Records{"0 write a 2B 60s"});
  CHECK(redis_records(R"("PEXPIRE" "a" "250")") == Records{"0 touch a 0.25s"});
  CHECK(redis_records(R"("HGETALL" "")") == Records{"0 read "});
}

TEST_CASE("a line of MONITOR that is cut is refused, and so is a file with no command that makes a request") {
  for (const char* words : {R"("GET" "a)", R"("GET" "a\")", R"("GET" "\xZ")", ""})
    CHECK_THROWS_WITH(redis_records(words), says("trace:1"));
  CHECK_THROWS_WITH(redis_records(R"("BF.ADD" "a")"), says("bf.add") && says("skip_unknown"));
}

TEST_CASE("in memcached's watch a store and its own lookup are one write, whatever comes between") {
  CHECK(replayed_sample("memcached_watch.log", {.format = "memcached-watch", .drop_fills = false}) ==
        Records{"0.917 read user:1", "2 read b 9B", "4 read user:1", "5 write user:1 5B 60s",
                "101 write b 8B"});
  CHECK(replayed_sample("memcached_watch.log", {.format = "memcached-watch", .all_reads = true}).size() == 7);
}

TEST_CASE("a watch log with lines lost or cut is refused") {
  const TraceOptions watch{.format = "memcached-watch"};
  CHECK_THROWS_WITH(replayed_text("OK\r\nskipped=12\n", watch), says("trace:2") && says("left lines out"));
  CHECK_THROWS_WITH(replayed_text("OK\r\nts=1.5 gid=1 type=item_get key=us", watch), says("trace:2"));
}

TEST_CASE("the writes that follow known misses are dropped, and the miss takes their size and TTL") {
  CHECK(replayed_sample("twitter.csv", {.format = "twitter"}) ==
        Records{"0 read ns:a 120B 3600s", "1000 read \"b,,c 30B", "1500 write \"b,,c 31B 60s",
                "2000 increment n 2B", "2500 delete ns:a"});
  CHECK(replayed_sample("memcached_watch.log", {.format = "memcached-watch"}) ==
        Records{"0.917 read user:1", "2 read b 9B", "4 read user:1 5B 60s", "101 write b 8B"});
  CHECK(replayed_sample("meta_kv.csv", {.format = "meta-kv"}) ==
        Records{"0 read aa01 50B", "250 read aa01 50B", "500 read aa01 50B", "750 delete bb02",
                "1500 read cc03 70B 900s"});
}

TEST_CASE("among semicolons, a dot in a size or a TTL marks thousands until a number has a decimal point") {
  CHECK(replayed_text("time;key;op;size;ttl\n0;a;set;1.024;3.600\n") == Records{"0 write a 1024B 3600s"});
  CHECK(replayed_text("time;key;op;ttl\n0.25;a;set;3.600\n") == Records{"250 write a 3.6s"});
  CHECK_THROWS_WITH(replayed_text("time;key;op;size\n0;a;set;1.250KB\n"), says("fraction or thousands"));
  CHECK(replayed_text("time;key;op;size\n0;a;set;1.250KB\n0.5;b;get;1\n").at(0) == "0 write a 1250B");
}

TEST_CASE("a time of day takes its date from the column beside it") {
  CHECK(replayed_text("Date,Time,Key\n2026-03-01,09:00:00,a\n,09:00:01,b\n2026-03-03,09:00:02,c\n") ==
        Records{"0 read a", "1000 read b", "172802000 read c"});
  CHECK(replayed_text("Date,Time,Key\n01/02/26,00:00:00,a\n01/02/26,23:30:00,b\n") ==
        Records{"0 read a", "84600000 read b"});
  for (const char* rows : {"2026-03-01T23:59:59Z,23:59:59,a\n2026-03-02T00:00:00Z,00:00:00,b\n",
                           "2026-03-01,23:59:59,a\n2026-03-02,00:00:00,b\n"})
    CHECK(replayed_text(std::string("Date,Time,Key\n") + rows) == Records{"0 read a", "1000 read b"});
  CHECK(replayed_text("time,key,date\n10:00:00,a,2026-06-01\n10:00:01,b,2026-07-15\n") ==
        Records{"0 read a", "1000 read b"});
  CHECK_THROWS_WITH(replayed_text("Date,Time,Key\n3/1/2026,23:59:59,a\n3/2/2026,00:00:00,b\n"),
                    says("ambiguous"));
  CHECK_THROWS_WITH(replayed_text("Date,Time,Key\nMon,09:00:00,a\nWed,09:00:01,b\n"),
                    says("trace:3") && says("YYYY-MM-DD"));
}

TEST_CASE("in a table, an expire gives its TTL to the write just before it") {
  CHECK(replayed_text("time,key,op,ttl\n0.1,k,set,\n0.101,k,expire,60\n") == Records{"100 write k 60s"});
}

}  // namespace
}  // namespace stampede
