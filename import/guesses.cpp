#include "import/guesses.hpp"

#include "describe/stand_in_scenario.hpp"

namespace stampede {

void guess_traffic(std::span<const ImportedCapture> captures, std::span<const TopologyServer> servers,
                   ScenarioDraft& draft) {
  constexpr std::string_view kDumps = "two dumps of every node";
  constexpr const char* kNothingKnown = "nothing is known of it";
  draft.cache.set("capacity", "100_000", guess(R"(items on each node, or bytes as "4GiB")"));
  draft.add_range("cache.capacity", around("100_000", "1_000_000"), kDumps, kNothingKnown);
  if (!captures.empty()) {
    const CapturedTraffic traffic(captures, servers, false);
    add_stand_ins(traffic.description(), captures.front().file, traffic.rate(),
                  from_file(captures.front().file, "its rate, for all the servers"), draft);
    return draft.add_range("load", around("1.0", "1.5"), kDumps,
                           "hot keys make one node's rate a rough guide to the others'");
  }
  DraftTable& workload = draft.add_workload();
  workload.set("rate", "10_000", guess("requests a second"));
  workload.set("keys", "1_000_000", guess("how many keys there are"));
  workload.set("zipf", "0.99", guess("how skewed their popularity is"));
  workload.set("key_pattern", toml_string(kGuessedKeyPattern),
               guess("what your keys look like, since their text decides where they land"));
  draft.add_range("workload.1.rate", around("10_000", "100_000"), kDumps, kNothingKnown);
  draft.add_range("workload.1.keys", around("1_000_000", "10_000_000"), kDumps, kNothingKnown);
  draft.add_range("workload.1.zipf", evenly("0.7", "1.1"), "a capture of one node",
                  "the published exponents of caches");
}

/// A query of under a millisecond waits for no disk, so cores limit how many run at once, and not
/// connections.
void guess_database(std::optional<double> query_seconds, ScenarioDraft& draft) {
  constexpr std::string_view kCount =
      "the size of the database's pool or its cores, or a load test as database.throughput";
  draft.guess_database();
  if (query_seconds.value_or(kGuessedQuerySeconds) < 0.001) {
    draft.database.set("concurrency", "8", guess("its cores, since such short queries keep one busy"));
    draft.add_range("database.concurrency", around("8", "32"), kCount, "from 2 to 32 cores");
  } else {
    draft.add_range("database.concurrency", around("64", "256"), kCount, "from 16 to 256 connections");
  }
  if (!query_seconds)
    draft.add_range("database.service.mean", around(R"("5ms")", R"("25ms")"), "pg_stat_statements",
                    "from 1 ms to 25 ms");
}

}  // namespace stampede
