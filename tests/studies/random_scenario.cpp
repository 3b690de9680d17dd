#include "tests/studies/random_scenario.hpp"

#include <fmt/core.h>

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "models/rebalance/strategies.hpp"
#include "models/store/eviction/eviction.hpp"
#include "tests/support/draft.hpp"

namespace stampede {
namespace {

class ScenarioWriter : Draft {
 public:
  ScenarioWriter(std::uint64_t seed, const Scratch& folder) : Draft(seed), folder_(folder) {}

  std::string write() {
    add(fmt::format("seed = {}\nduration = '<3s|4s|4.3s>'\nwindow = '<1s|500ms|250ms>'", below(1000)));
    sometimes(5, "warmup = '1s'");
    sometimes(4, "start = 'cold'");
    workloads_ = 1 + below(3);
    for (std::size_t i = 1; i <= workloads_; ++i) workload(i);
    users();
    clients();
    if (has_cache_) cache();
    database();
    for (std::size_t i = 1, count = below(5); i <= count; ++i) event(i);
    for (std::size_t i = 1, count = one_in(2) ? 0 : 1 + below(2); i <= count; ++i) hot_key();
    add("[recovery]\nquiet = '1s'");
    return text();
  }

 private:
  void workload(std::size_t number) {
    add("[[workload]]");
    const bool uses_cache = has_cache_ && !one_in(14);
    one_in(5) ? trace(number) : generated(uses_cache);
    sometimes(3, "size = <'100B'|'20KiB'|{ kind = 'lognormal', p50 = '1KiB', p99 = '30KiB' }>");
    if (uses_cache) {
      sometimes(5, "cache = { <ttl = '300ms'|ttl = '300ms', renew = true|service = '2ms'|fill = false> }");
    } else if (has_cache_ || one_in(12)) {
      add("cache = false");
    }
    sometimes(6, "database = { <service = '4ms'|write_service = '1ms'|scatter = true> }");
    if (number > 1) sometimes(3, "from = '<1s|1.3s>'");
    sometimes(6, "until = '2.5s'");
  }

  void generated(bool uses_cache) {
    if (!sometimes(4, "arrivals = { kind = 'closed', users = <1|8>, think = <'10ms'|{ mean = '20ms' }> }")) {
      add("rate = <50|300|700|[['0s', 0], ['2s', 600]]|[['1s', 500], ['1s', 50], ['3s', 300]]>");
      sometimes(4, "arrivals = 'constant'");
    }
    if (sometimes(4, "keys = <['post:1']|['post:1', 'k:1', 'k:2']>")) {
      has_post_ = true;
    } else {
      add("keys = <1|20|300|1000>");
      sometimes(2, "key_pattern = '<k:$id|k:$id|{k}:$id>'");
      sometimes(3, "shuffle = false");
    }
    sometimes(2, "zipf = <0|0.5|1|2>");
    sometimes(6, "keys_per_read = 3");
    if (sometimes(5, "mix = <{ reserve = 1 }|{ read = 0.4, increment = 0.2, write = 0.1, reserve = 0.3 }>")) {
      sometimes(2, "stock = <0|150>");
    } else if (!uses_cache ||
               !sometimes(6, "mix = { cache_only = 0.4, <read = 0.6|read = 0.5, write = 0.1> }")) {
      sometimes(2, "mix = { read = 0.8, <write = 0.2|increment = 0.2|write = 0.1, delete = 0.1> }");
    }
  }

  void trace(std::size_t number) {
    std::string records = "time_s,key,op,size,ttl\n";
    for (std::size_t millis = 0; millis < 3000; millis += below(10)) {
      records += filled(
          fmt::format("{}.{:03},<k|k|post|a b>:{},<get|get|get|get|set|delete|incr>,<200|5000>,<0|0|1>\n",
                      millis / 1000, millis % 1000, 1 + below(1 + below(60))));
    }
    const std::string file = fmt::format("trace-{}.csv", number);
    folder_.write(file, records);
    const bool is_paced = sometimes(4, "rate = 200");
    add(fmt::format("trace = {{ file = '{}'<||, all_reads = true>{} }}", file,
                    is_paced ? "" : "<||, speed = 2>"));
  }

  void users() {
    sometimes(3,
              "[users]\n<timeout = '20ms'|timeout = '300ms'|>\n<|retry = { attempts = 3, backoff = "
              "'<0s|20ms>'<|, budget = 0.2> }>");
  }

  void pools() {
    if (sometimes(3, "workers = <1|2|16>")) sometimes(2, "queue_limit = <0|5>");
    sometimes(3, "work = <'1ms'|{ mean = '5ms' }>");
    sometimes(4, "connections = <1|3>");
    if (!has_cache_) return;
    if (has_second_node_) sometimes(2, "hedge_after = '<0s|500us|3ms>'");
    sometimes(6, "on_cache_error = 'fail'");
    sometimes(6, "delete_on_error = true");
    sometimes(
        3,
        "ejection = { failures = <1|3>, retry_after = '<50ms|1s>'<|, probe = true><|, rehash = "
        "false><|, shared = true><||, pipelined = true|, pause = '20ms'|, within = '1s'|, on_refusal = true>"
        "<||, counts = ['timeouts']|, max_share = 0.4|, jitter = [0.1, 0.5]> }");
    sometimes(6, "cache_tries = <1|2|'all'>");
    if (has_second_node_) sometimes(3, "miss_failover = true");
  }

  void clients() {
    clients_ = one_of(std::array<std::size_t, 3>{1, 3, 20});
    add(fmt::format("[clients]\ncount = {}", clients_));
    sometimes(3, "network = <'0s'|'1ms'|{ kind = 'uniform', min = '0s', max = '2ms' }>");
    has_timeout_ = sometimes(2, "timeout = '<2ms|10ms|50ms|300ms>'");
    if (has_timeout_) sometimes(3, "late_fill = true");
    has_cache_timeout_ = has_cache_ && sometimes(3, "cache_timeout = '<1ms|10ms|100ms>'");
    if (has_cache_) sometimes(3, "write_policy = 'update'");
    sometimes(3, "coalesce = true");
    sometimes(3, "view_delay = <'300ms'|{ kind = 'uniform', min = '0s', max = '1s' }>");
    sometimes(2, "retry = { attempts = <2|4>, backoff = '<0s|20ms>'<|, jitter = false><|, budget = 0.2> }");
    sometimes(5, "breaker = { queries = <2|10>, cooldown = '200ms' }");
    sometimes(6, "local_cache = { capacity = <5|'8KiB'>, ttl = '<100ms|never>' }");
    pools();
  }

  void partitioner(bool may_bound_load = true) {
    const PartitionerKind* kind = &one_of(partitioner_kinds());
    while (kind->bounds_load && !may_bound_load) kind = &one_of(partitioner_kinds());
    add(fmt::format("partitioner = '{}'", kind->name));
  }

  void cache() {
    add("[cache]\nnodes = <3|4|6>\nzones = ['a', 'b'<|, 'c'>]");
    partitioner(!has_second_node_);
    const bool reads_replicas =
        has_second_node_ &&
        !sometimes(2, "copies = <2|3|'all'><||\nread_copy = 'client'|\nread_copy = 'random'>");
    if (reads_replicas) add("replicas = { count = <1|2>, lag = '<0s|100ms>', reads = true }");
    if (reads_replicas || sometimes(3, "replicas = { lag = <'0s'|'100ms'|{ mean = '50ms' }> }"))
      sometimes(2,
                "failover = { detection = '<0s|300ms>', promotion = '<0s|200ms>'<|, full_coverage = true><|, "
                "quorum = true> }");
    sometimes(8, "max_item_size = '4KiB'");
    sometimes(15, "fill = false");
    sometimes(2, "service = <'0s'|'1ms'|{ mean = '3ms' }>");
    sometimes(3, "concurrency = 3");
    sometimes(4, "queue_limit = <0|3>");
    sometimes(5, "bandwidth = '<1MiB|20MiB>'");
    if (!one_in(4)) {
      is_in_bytes_ = one_in(4);
      add(fmt::format("capacity = {}\neviction = '{}'", is_in_bytes_ ? "'40KiB'" : "<1|12|60>",
                      one_of(eviction_kinds()).name));
    }
    if (sometimes(2, "ttl = '<50ms|1s|5s>'")) {
      sometimes(3, "ttl_jitter = <0.3|1>");
      sometimes(3, "grace = '<20ms|1s>'");
      sometimes(3, "early_refresh = <1|10>");
      sometimes(4, "renew = true");
    }
    sometimes(3, "leases = true");
    sometimes(4, "gutter = { nodes = <1|2>, ttl = '500ms' }");
  }

  void database() {
    add("[database]\nnodes = <1|3|3|4>\nzones = ['a', 'b']\nconcurrency = <1|4|64>");
    if (one_in(2)) partitioner();
    sometimes(2, "service = <'1ms'|'10ms'|{ kind = 'quantiles', min = '1ms', p50 = '3ms', max = '40ms' }>");
    sometimes(4, "queue_limit = <0|10>");
    sometimes(4, "queue = 'lifo'");
    sometimes(6, "bandwidth = '2MiB'");
    if (has_timeout_) sometimes(2, "cancel = true");
    sometimes(4, "row_lock = true");
    sometimes(6, "throughput = [[1, 300], [4, 900], [16, 400]]");
    sometimes(4, "write_service = '<200us|20ms>'");
    sometimes(5, "statement_timeout = '<3ms|30ms>'");
    if (sometimes(3,
                  "replicas = { count = <1|2>, lag = <'50ms'|{ mean = '20ms' }><|, apply = '<0s|1ms>'><||, "
                  "reads = false> }"))
      sometimes(2, "failover = { detection = '<0s|300ms>', promotion = '200ms' }");
  }

  void event(std::size_t number) {
    add("[[event]]");
    if (number == 1 || !sometimes(3, fmt::format("after = 'event-{}'\nwait = '<0s|200ms>'", number - 1)))
      add("at = '<0s|1s|1s|1.1s|1.5s|2s|2.9s>'");
    if (has_gates_) gates();
    if (one_in(7)) return change_of_clients();
    const auto action = static_cast<Action>(below(kActionNames.size()));
    if ((action == Action::flush || action == Action::rekey) && !has_cache_)
      return add("action = 'throttle'\nshare = 0.5");
    add(fmt::format("action = '{}'", name_of(action)));
    if (action == Action::rekey) return add("<|share = 0.5>\n<|workload = 'workload-1'>");
    if (action == Action::throttle)
      return add("share = <0|0.5|[0.1, 1]>\nduration = '<500ms|10s>'<|\nworkload = 'workload-1'>");
    if (action == Action::set) return has_cache_ && one_in(3) ? resize() : values();
    const bool in_cache = has_cache_ && (action == Action::flush || !sometimes(4, "tier = 'database'"));
    if (action != Action::repartition) targets(action, in_cache);
    details(action, in_cache);
    if (changes_membership(action)) rebalance(in_cache);
  }

  /// A gate may hold back what another event needs, so every event is allowed to wait. The signs of
  /// comparison are escaped, because a pattern has its own use for them.
  void gates() {
    add("postpone = true");
    sometimes(2, R"(when = { <requests = "\u003e 100"|failed_ratio = "\u003c 5%"|)"
                 R"(db_utilization = "\u003c 50%"> })");
    sometimes(3, R"(stop_when = { <failed_ratio = "\u003e 1%"|hit_ratio = "\u003c 50%"|)"
                 R"(latency_p99_ms = "\u003e 20"> })");
  }

  void change_of_clients() {
    add("tier = 'clients'");
    if (clients_ > 1 && sometimes(3, "action = 'leave'\nnodes = 1")) {
      --clients_;
      return;
    }
    add("<action = 'join'\nnodes = <1|3>|action = 'restart'\nnodes = <1|'all'>\ndowntime = "
        "'<0s|100ms|700ms>'>");
    sometimes(2, "batch = <1|8>\nevery = '<0s|100ms|500ms>'");
  }

  void resize() {
    add(fmt::format("values = {{ 'cache.capacity' = {} }}<|\nduration = '700ms'>",
                    is_in_bytes_ ? "'<10|200>KiB'" : "<1|5|200>"));
  }

  void values() {
    const std::string in_cache =
        has_cache_
            ? "|'cache.ttl' = '100ms'|cache.leases = <true|false>|'cache.fill' = false|'cache.concurrency' = "
              "<1|2>|'clients.cache_timeout' = '2ms'|'workload.1.database.scatter' = true"
            : "";
    add("values = { <'clients.workers' = <1|50>|'clients.connections' = <1|8>|'clients.timeout' = "
        "'<5ms|1s>'|'clients.coalesce' = <true|false>|'clients.retry' = { attempts = 2 }|'users.timeout' = "
        "'10ms'|'database.concurrency' = <1|2|100>|'database.service' = '3ms'" +
        in_cache + "> }<|\nduration = '700ms'>");
  }

  void targets(Action action, bool in_cache) {
    if (action == Action::join) {
      add("nodes = <1|2|3>");
    } else {
      add(fmt::format("<nodes = 1|nodes = 1|nodes = 2|zone = 'b'|nodes = ['{}-1']{}>",
                      in_cache ? "cache" : "db", action == Action::leave ? "" : "|nodes = 'all'"));
    }
    sometimes(3, "batch = 1\nevery = '<0s|100ms|500ms>'");
  }

  void details(Action action, bool in_cache) {
    if (action == Action::crash || action == Action::restart) {
      if (has_timeout_ || (in_cache && has_cache_timeout_)) sometimes(2, "mode = 'hang'");
      if (in_cache) sometimes(2, "eject_after = '<0s|200ms|never>'");
    }
    if (action == Action::restart) add("downtime = '<0s|100ms|700ms>'");
    if (action == Action::restart && in_cache) sometimes(2, "keep_data = true");
    if (action == Action::replace) sometimes(2, "keep_position = false");
    if (action == Action::reweight) add("weight = <1|2|3>");
    if (action == Action::repartition) partitioner(!has_second_node_);
    if (action == Action::flush) sometimes(2, "share = 0.5");
    if (action == Action::fail) add("share = <0.3|1><|\nduration = '600ms'>");
    if (action == Action::slow) add("factor = <0.5|3|20><|\nduration = '600ms'>");
  }

  void rebalance(bool in_cache) {
    const std::string_view kind = in_cache ? one_of(rebalance_kinds()).name : "migrate";
    const std::string_view options =
        kind == "migrate" ? ", rate = <30|300|5000>" : ", duration = '<300ms|1s|9s>'";
    add(fmt::format("rebalance = {{ kind = '{}'{} }}", kind, kind == "cold" ? "" : options));
  }

  void hot_key() {
    add(fmt::format("[[hot_key]]\n<{}workload = 'workload-{}'|detect = {{ every = '500ms' }}>",
                    has_post_ ? "keys = ['post:1']|" : "", 1 + below(workloads_)));
    sometimes(3, "from = '1.5s'");
    const RemedyKind* kind = &one_of(remedy_kinds(Tier::cache));
    while (!has_cache_ && kind->build(Options(kind->options)).needs_cache)
      kind = &one_of(remedy_kinds(Tier::database));
    std::string remedy = fmt::format("remedy = {{ kind = '{}'", kind->name);
    for (const OptionSpec& option : kind->options) {
      if (option.type == OptionSpec::Type::count) remedy += fmt::format(", {} = <1|2|5>", option.name);
      if (option.type == OptionSpec::Type::time) remedy += fmt::format(", {} = '<100ms|1s>'", option.name);
      if (!option.choices.empty() && (has_cache_ || option.name != "tier"))
        remedy += fmt::format(", {} = '{}'", option.name, one_of(option.choices));
    }
    add(remedy + " }");
  }

  const Scratch& folder_;
  bool has_cache_ = !one_in(8);
  /// A key has a second copy, or a replica that serves reads.
  bool has_second_node_ = has_cache_ && one_in(4);
  bool has_gates_ = one_in(4);
  bool has_post_ = false;
  bool has_timeout_ = false;
  bool has_cache_timeout_ = false;
  /// The cache's capacity is a size, and not a count of items.
  bool is_in_bytes_ = false;
  std::size_t workloads_ = 0;
  /// There are never fewer clients than this, in whatever order the events so far happen.
  std::size_t clients_ = 0;
};

}  // namespace

ScenarioSource random_scenario(std::uint64_t seed, const Scratch& folder) {
  return {folder.path() / "random.toml", ScenarioWriter(seed, folder).write()};
}

}  // namespace stampede
