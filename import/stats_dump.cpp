#include "import/stats_dump.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "base/table/numbers.hpp"
#include "workloads/trace/redis_commands.hpp"

namespace stampede {
namespace {

/// The named values of one dump.
class DumpFields {
 public:
  explicit DumpFields(Origin origin) : origin_(std::move(origin)) {}

  const Origin& origin() const { return origin_; }
  bool has(const std::string& name) const { return fields_.contains(name); }
  void add(const std::string& name, std::string text, std::size_t line) {
    fields_[name] = {std::move(text), line};
  }
  std::string text(const std::string& name) const { return has(name) ? fields_.at(name).text : ""; }

  /// A field that is missing counts as 0.
  double number(const std::string& name) const { return has(name) ? parsed(name, text(name)) : 0; }

  /// Reads one part of a field such as "keys=5,expires=2".
  double part(const std::string& name, const std::string& key) const {
    const std::string parts = "," + text(name);
    const std::size_t at = parts.find("," + key + "=");
    if (at == std::string::npos) return 0;
    const std::size_t begin = at + key.size() + 2;
    const std::string digits = parts.substr(begin, parts.find(',', begin) - begin);
    // Dragonfly gives -1 for a mean TTL that it does not know.
    return key == "avg_ttl" && digits == "-1" ? 0 : parsed(name, digits);
  }

  std::vector<std::string> names_from(const std::string& prefix) const {
    std::vector<std::string> names;
    for (auto field = fields_.lower_bound(prefix); field != fields_.end() && field->first.starts_with(prefix);
         ++field)
      names.push_back(field->first);
    return names;
  }

  void require(std::initializer_list<const char*> names, std::string_view command) const {
    for (const char* name : names) {
      if (!has(name))
        throw InputError(
            origin_,
            fmt::format("the dump that begins here has no {}; wanted the whole reply to {}", name, command));
    }
  }

 private:
  struct Value {
    std::string text;
    std::size_t line;
  };

  double parsed(const std::string& name, const std::string& digits) const {
    const double value = parse_exactly<double>(digits).value_or(-1);
    if (value == 0 || (value >= 1e-6 && value < 0x1p64)) return value;
    throw InputError({origin_.file, fields_.at(name).line},
                     fmt::format("{} holds {}; wanted a count", name, in_quotes(digits)));
  }

  Origin origin_;
  std::map<std::string, Value> fields_;
};

using NamedText = std::optional<std::pair<std::string, std::string>>;

/// A repeated name begins the next dump. Lines without a field, such as a pasted prompt, are skipped.
std::vector<DumpFields> split_dumps(const ImportFile& file,
                                    NamedText (*field_in)(const std::vector<std::string>&)) {
  std::vector<DumpFields> dumps;
  std::size_t line = 0;
  for (const std::vector<std::string>& words : words_by_line(file.text)) {
    ++line;
    const NamedText field = words.empty() ? std::nullopt : field_in(words);
    if (!field) continue;
    if (dumps.empty() || dumps.back().has(field->first)) dumps.emplace_back(file.at(line));
    dumps.back().add(field->first, field->second, line);
  }
  if (dumps.empty()) throw InputError(file.at(1), "the file has no statistics");
  return dumps;
}

NamedText redis_field(const std::vector<std::string>& words) {
  const std::string& word = words.front();
  const std::size_t colon = word.find(':');
  // A prompt ends in ">", and each loaded module has a line of the same name.
  if (colon == std::string::npos || word.ends_with('>') || word.starts_with('#') ||
      word.starts_with("module:") || word.find('@') < colon)
    return std::nullopt;
  return {{word.substr(0, colon),
           colon + 1 == word.size() && words.size() > 1 ? words[1] : word.substr(colon + 1)}};
}

NamedText memcached_field(const std::vector<std::string>& words) {
  if (words.front() != "STAT" || words.size() < 2) return std::nullopt;
  return {{words[1], words.size() > 2 ? words[2] : ""}};
}

/// memcached-tool prints "#HOST:PORT Field Value", and then a name and a value on each line.
NamedText memcached_tool_field(const std::vector<std::string>& words) {
  if (words.size() == 3 && words[0].starts_with('#') && words[1] == "Field")
    return {{"address", words[0].substr(1)}};
  return words.size() == 2 ? NamedText({words[0], words[1]}) : std::nullopt;
}

/// Returns the counter for the calls of a command, or null if the dump's own counters cover them.
double ServerCounters::*counter_for(std::string_view name, const RedisCommand& command) {
  constexpr std::array kChecks{"ttl", "pttl", "expiretime", "pexpiretime", "type"};
  if (name == "exists") return &ServerCounters::existence_checks;
  if (std::ranges::count(kChecks, name) > 0) return &ServerCounters::other_checks;
  if (name == "getex") return &ServerCounters::renewing_reads;
  if (command.is_migration || command.keys == RedisKeys::none || command.operation == Operation::read)
    return nullptr;
  if (command.operation == Operation::remove) return &ServerCounters::deletes;
  if (command.role == FillRole::possible_fill) return &ServerCounters::stores;
  return command.role == FillRole::possible_piece ? &ServerCounters::pieces : &ServerCounters::changes;
}

void count_redis_commands(const DumpFields& fields, StatsDump& dump) {
  const std::string prefix = "cmdstat_";
  const auto commands = redis_commands();
  dump.contents.counts_writes = !fields.names_from(prefix).empty();
  for (const std::string& name : fields.names_from(prefix)) {
    const auto command = commands.find(std::string_view(name).substr(prefix.size()));
    if (command == commands.end()) continue;
    if (const auto counter = counter_for(command->first, command->second))
      dump.totals.*counter += fields.part(name, "calls");
  }
}

/// Only the main thread runs commands.
double redis_cpu_seconds(const DumpFields& fields) {
  const std::string thread = fields.has("used_cpu_sys_main_thread") ? "_main_thread" : "";
  return fields.number("used_cpu_sys" + thread) + fields.number("used_cpu_user" + thread);
}

void count_redis_keys(const DumpFields& fields, ServerContents& contents) {
  double expiring = 0;
  double millis_left = 0;
  for (const std::string& name : fields.names_from("db")) {
    if (!parse_exactly<int>(name.substr(2))) continue;
    contents.items += fields.part(name, "keys");
    expiring += fields.part(name, "expires");
    millis_left += fields.part(name, "expires") * fields.part(name, "avg_ttl");
  }
  contents.has_expiring_items = expiring > 0;
  if (expiring > contents.items / 2) contents.mean_ttl_left = millis_left / expiring / 1000;
}

StatsDump redis_dump(const DumpFields& fields) {
  fields.require({"uptime_in_seconds", "keyspace_hits", "keyspace_misses"}, "INFO ALL");
  const double fixed_bytes = fields.number("used_memory_startup");
  StatsDump dump{.origin = fields.origin(),
                 .identity = "Redis " + fields.text("run_id"),
                 .uptime = fields.number("uptime_in_seconds"),
                 .totals = {.hits = fields.number("keyspace_hits"),
                            .misses = fields.number("keyspace_misses"),
                            .evictions = fields.number("evicted_keys"),
                            .expirations = fields.number("expired_keys"),
                            .cpu_seconds = redis_cpu_seconds(fields),
                            .commands = fields.number("total_commands_processed")},
                 .contents = {.bytes = std::max(0.0, fields.number("used_memory") - fixed_bytes),
                              .most_bytes = std::max(0.0, fields.number("maxmemory") - fixed_bytes),
                              .threads = std::clamp(fields.number("thread_count"), 1.0, 1024.0),
                              .replicas = fields.number("connected_slaves"),
                              .eviction_policy = fields.text("maxmemory_policy"),
                              .is_in_redis_cluster = fields.text("cluster_enabled") == "1"},
                 .is_of_replica = fields.text("role") == "slave" || fields.text("role") == "replica"};
  if (fields.has("server_time_usec")) dump.clock = fields.number("server_time_usec") / 1e6;
  dump.recent_commands = fields.number("instantaneous_ops_per_sec");
  if (fields.has("tcp_port")) dump.address = ":" + fields.text("tcp_port");
  count_redis_commands(fields, dump);
  count_redis_keys(fields, dump.contents);
  return dump;
}

StatsDump memcached_dump(const DumpFields& fields) {
  fields.require({"uptime", "get_hits", "get_misses", "curr_items"}, "stats");
  const auto sum = [&](std::initializer_list<const char*> names) {
    double total = 0;
    for (const char* name : names) total += fields.number(name);
    return total;
  };
  // In containers every server has the same pid, so the moment of its start tells them apart.
  const double started = fields.has("time") ? fields.number("time") - fields.number("uptime") : 0;
  return {.origin = fields.origin(),
          .identity = fmt::format("memcached {} {}", fields.text("pid"), started),
          .uptime = fields.number("uptime"),
          .totals = {.hits = fields.number("get_hits"),
                     .misses = fields.number("get_misses"),
                     .touch_hits = fields.number("touch_hits"),
                     .touch_misses = fields.number("touch_misses"),
                     .stores = fields.number("cmd_set"),
                     .deletes = sum({"delete_hits", "delete_misses"}),
                     .changes = sum({"incr_hits", "incr_misses", "decr_hits", "decr_misses"}),
                     .evictions = fields.number("evictions"),
                     .expirations = sum({"get_expired", "reclaimed", "crawler_reclaimed"}),
                     .cpu_seconds = sum({"rusage_user", "rusage_system"})},

          .address = fields.text("address"),
          .contents = {.items = fields.number("curr_items"),
                       .bytes = fields.number("bytes"),
                       .most_bytes = fields.number("limit_maxbytes"),
                       .threads = std::clamp(fields.number("threads"), 1.0, 1024.0),
                       .is_memcached = true},
          .may_share_identity = fields.text("pid") == "1" || fields.text("pid").empty()};
}

}  // namespace

std::vector<StatsDump> read_redis_info(const ImportFile& file) {
  std::vector<StatsDump> dumps;
  for (const DumpFields& fields : split_dumps(file, redis_field)) dumps.push_back(redis_dump(fields));
  return dumps;
}

std::vector<StatsDump> read_memcached_stats(const ImportFile& file) {
  std::vector<StatsDump> dumps;
  for (const DumpFields& fields : split_dumps(
           file, file.text.find("STAT") != std::string::npos ? memcached_field : memcached_tool_field))
    dumps.push_back(memcached_dump(fields));
  return dumps;
}

}  // namespace stampede
