#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "base/ascii.hpp"
#include "base/error.hpp"
#include "base/table/line_reader.hpp"
#include "workloads/trace/formats.hpp"
#include "workloads/trace/log_fields.hpp"
#include "workloads/trace/redis_arguments.hpp"

namespace stampede {
namespace {

/// Counts the commands that are not replayed for one reason, by their names.
class SkippedCommands {
 public:
  void add(const std::string& name, std::size_t line) {
    if (total_++ == 0) first_line_ = line;
    if (counts_.size() < kMostNames || counts_.contains(name)) ++counts_[name];
  }

  std::uint64_t total() const { return total_; }
  std::size_t first_line() const { return first_line_; }

  std::string list() const {
    std::vector<std::string> names;
    for (const auto& [name, count] : counts_) names.push_back(fmt::format("{} {}", count, in_quotes(name)));
    return fmt::format("{}", fmt::join(names, ", "));
  }

  void warn(std::string_view reason, std::vector<std::string>& warnings) const {
    if (total_ == 0) return;
    warnings.push_back(fmt::format("{} command{} left out, from line {} on ({}). {}", total_,
                                   total_ == 1 ? " was" : "s were", first_line_, list(), reason));
  }

 private:
  static constexpr std::size_t kMostNames = 8;

  std::map<std::string, std::uint64_t> counts_;
  std::uint64_t total_ = 0;
  std::size_t first_line_ = 0;
};

/// Reads what `redis-cli MONITOR` writes: `TIME [DATABASE CLIENT] "COMMAND" "ARGUMENT" ...`. Each key of a
/// command becomes one entry.
class RedisMonitorTrace final : public FormatReader {
 public:
  explicit RedisMonitorTrace(const TraceOptions& options) : lines_(options.file), options_(options) {}

  const TraceEntry* next() override {
    while (keys_.next >= keys_.end) {
      const auto line = lines_.next_filled();
      if (!line || lines_.line() % kLinesPerCheck == 0) refuse_many_unknown();
      if (!line) return nullptr;
      const std::string_view text = unpadded(*line);
      if (text.empty() || text == "OK") continue;
      read_line(text);
      if (entry_.record.operation == Operation::flush) return read_flush();
    }
    read_key(keys_.next);
    keys_.next += keys_.step;
    return &entry_;
  }

  double progress() const override { return lines_.progress(); }
  bool has_expire_commands() const override { return true; }

  std::vector<std::string> warnings() const override {
    std::vector<std::string> all;
    unknown_.warn("What such unknown commands do cannot be replayed.", all);
    rejected_.warn("Redis logs such malformed commands, and then rejects them.", all);
    return all;
  }

 private:
  static constexpr std::size_t kLinesPerCheck = 100'000;

  /// The server ran these commands, so a replay without them has less load.
  void refuse_many_unknown() const {
    constexpr std::uint64_t kLinesPerUnknown = 100;
    if (options_.skip_unknown || unknown_.total() * kLinesPerUnknown <= lines_.line()) return;
    throw InputError(
        {options_.file.string(), unknown_.first_line()},
        fmt::format("more than 1% of the commands are unknown ({}), so the replay would lack their "
                    "load; set `skip_unknown = true` (for `describe`, --skip-unknown) to leave them out",
                    unknown_.list()));
  }

  void read_line(std::string_view line) {
    const std::size_t open = line.find(" [");
    const std::size_t close = line.find("] \"", open);  // An IPv6 client has brackets of its own.
    if (close == std::string_view::npos || !split_words(line.substr(close + 1))) {
      lines_.fail(fmt::format(
          R"(found {}; wanted a whole line of MONITOR: TIME [DB CLIENT] "COMMAND" "ARGUMENT" ...)",
          in_quotes(line)));
    }
    entry_.line = lines_.line();
    const Time time = seconds_field(lines_, "time", line.substr(0, open));
    entry_.record = {.time = options_.paced ? Time{} : time};
    const std::string_view source = line.substr(open + 2);
    database_ = whole_field(lines_, "database", source.substr(0, source.find(' ')));
    arguments_ = {find_command(), words_};
    const auto keys = arguments_.keys();
    const bool is_accepted = keys && (options_.all_reads || read_operation(*keys, time));
    if (!is_accepted) rejected_.add(name_, lines_.line());
    keys_ = is_accepted && (options_.all_reads || !arguments_.command().is_migration) ? *keys : KeyPlaces{};
  }

  /// Returns false if the server rejects the command.
  bool read_operation(const KeyPlaces& keys, Time time) {
    const RedisCommand& command = arguments_.command();
    TraceRecord& record = entry_.record;
    const auto ttl = arguments_.ttl(keys, time);
    if (!ttl || !arguments_.is_well_formed(keys)) return false;
    record.operation = command.operation;
    entry_.role = command.role;
    entry_.set_ttl(*ttl);
    const bool is_touch = command.operation == Operation::touch;
    record.renews_ttl = *ttl > Duration{} &&
                        (is_touch ? !arguments_.keeps_earlier_ttl() : command.operation == Operation::read);
    if (*ttl == kExpiresAtOnce && !is_touch && !record.renews_ttl) entry_.make_deletion();
    return true;
  }

  /// Splits ` "a" "b"`, and undoes the escapes.
  bool split_words(std::string_view rest) {
    words_.clear();
    unescaped_.clear();
    unescaped_.reserve(rest.size());  // The words must never move.
    while (rest.starts_with(" \"")) {
      const std::size_t begin = unescaped_.size();
      for (rest.remove_prefix(2); !rest.starts_with('"');) {
        if (rest.size() < 2) return false;
        unescaped_ += take_character(rest);
      }
      rest.remove_prefix(1);
      words_.push_back(std::string_view(unescaped_).substr(begin));
    }
    return rest.empty();
  }

  char take_character(std::string_view& rest) const {
    const std::string_view start = rest;
    rest.remove_prefix(start[0] == '\\' ? 2 : 1);
    if (start[0] != '\\') return start[0];
    switch (start[1]) {
      case 'n': return '\n';
      case 'r': return '\r';
      case 't': return '\t';
      case 'a': return '\a';
      case 'b': return '\b';
      case 'x':
        rest.remove_prefix(std::min<std::size_t>(2, rest.size()));
        return hex_byte(lines_, start.substr(2));
      default: return start[1];
    }
  }

  RedisCommand find_command() {
    name_.clear();
    std::ranges::transform(words_[0], std::back_inserter(name_), ascii_lower);
    if (const auto known = commands_.find(name_); known != commands_.end()) return known->second;
    if (!options_.all_reads) unknown_.add(name_, lines_.line());
    return {.keys = options_.all_reads && words_.size() > 1 ? RedisKeys::first : RedisKeys::none};
  }

  void read_key(std::size_t place) {
    entry_.record.key = words_[place];
    if (database_ != 0) {
      key_.clear();
      fmt::format_to(std::back_inserter(key_), "[db {}] {}", database_, entry_.record.key);
      entry_.record.key = key_;
    }
    // Added elements give a value's size only if they turn out to be a fill.
    const bool tells_size = !options_.all_reads || arguments_.command().value != RedisValue::elements;
    entry_.record.size = tells_size ? arguments_.value_size(place) : 0;
  }

  const TraceEntry* read_flush() {
    key_ = name_ == "flushdb" ? fmt::format("[db {}] ", database_) : "";
    entry_.record.key = key_;
    return &entry_;
  }

  LineReader lines_;
  TraceOptions options_;
  std::unordered_map<std::string_view, RedisCommand> commands_ = redis_commands();
  SkippedCommands unknown_;
  SkippedCommands rejected_;

  // These describe the latest line.
  std::uint32_t database_ = 0;
  std::string unescaped_;
  std::vector<std::string_view> words_;
  std::string name_;
  RedisArguments arguments_;
  KeyPlaces keys_;
  std::string key_;
  TraceEntry entry_;
};

}  // namespace

std::unique_ptr<FormatReader> open_redis_monitor(const TraceOptions& options) {
  return std::make_unique<RedisMonitorTrace>(options);
}

}  // namespace stampede
