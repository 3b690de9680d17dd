#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <memory>
#include <string>
#include <vector>

#include "base/table/ascii.hpp"
#include "base/table/line_reader.hpp"
#include "base/table/numbers.hpp"
#include "workloads/trace/formats.hpp"
#include "workloads/trace/log_fields.hpp"
#include "workloads/trace/redis_commands.hpp"

namespace stampede {
namespace {

/// Places among a command's words, of which its name is number 0.
struct KeyPlaces {
  std::size_t next = 0;
  std::size_t end = 0;
  std::size_t step = 1;
};

/// What `redis-cli MONITOR` writes: `TIME [DATABASE CLIENT] "COMMAND" "ARGUMENT" ...`. Each key is an entry.
class RedisMonitorTrace final : public FormatReader {
 public:
  explicit RedisMonitorTrace(const TraceOptions& options)
      : lines_(options.file), all_reads_(options.all_reads), paced_(options.paced) {}

  const TraceEntry* next() override {
    while (keys_.next >= keys_.end) {
      const auto line = lines_.next_filled();
      if (!line) return nullptr;
      if (const std::string_view text = unpadded(*line); !text.empty() && text != "OK") read_line(text);
    }
    read_key(keys_.next);
    keys_.next += keys_.step;
    return &entry_;
  }

  double progress() const override { return lines_.progress(); }

 private:
  void read_line(std::string_view line) {
    const std::size_t open = line.find(" [");
    const std::size_t close = line.find("] \"", open);  // An IPv6 client has brackets of its own.
    if (close == std::string_view::npos || !split_words(line.substr(close + 1))) {
      lines_.fail(fmt::format(
          R"(found {}; wanted a whole line of MONITOR: TIME [DB CLIENT] "COMMAND" "ARGUMENT" ...)",
          in_quotes(line)));
    }
    entry_.line = lines_.line();
    if (!paced_) entry_.record.time = seconds_field(lines_, "time", line.substr(0, open));
    const std::string_view source = line.substr(open + 2);
    database_ = whole_field(lines_, "database", source.substr(0, source.find(' ')));
    command_ = find_command();
    keys_ = find_keys();
    if (all_reads_) return;
    entry_.record.operation = command_.operation;
    entry_.role = command_.role;
  }

  /// Splits ` "a" "b"`, and undoes the escapes.
  bool split_words(std::string_view rest) {
    words_.clear();
    unescaped_.clear();
    unescaped_.reserve(rest.size());  // So that the words never move.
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
    if (all_reads_) return {.keys = words_.size() > 1 ? RedisKeys::first : RedisKeys::none};
    lines_.fail(fmt::format(
        "unknown Redis command {}; delete its lines, or set all_reads = true to read its first argument",
        in_quotes(words_[0])));
  }

  KeyPlaces find_keys() const {
    const std::size_t size = words_.size();
    const auto counted = [&](std::size_t at) {
      return KeyPlaces{at + 1, at + 1 + whole_field(lines_, "number of keys", word(at))};
    };
    switch (command_.keys) {
      case RedisKeys::none: break;
      case RedisKeys::first: return {1, 2};
      case RedisKeys::second: return {2, 3};
      case RedisKeys::first_two: return {1, 3};
      case RedisKeys::all: return {1, size};
      case RedisKeys::all_but_last: return {1, size - 1};
      case RedisKeys::pairs: return {1, size, 2};
      case RedisKeys::counted: return counted(1);
      case RedisKeys::counted_second: return counted(2);
      case RedisKeys::streams: {
        const std::size_t first = std::min(find_option("streams", 1) + 1, size);
        return {first, first + (size - first) / 2};
      }
    }
    return {};
  }

  void read_key(std::size_t place) {
    entry_.record.key = word(place);
    if (database_ != 0) {
      key_.clear();
      fmt::format_to(std::back_inserter(key_), "[db {}] {}", database_, entry_.record.key);
      entry_.record.key = key_;
    }
    entry_.record.size = static_cast<std::uint32_t>(value_after(place).size());
    if (!all_reads_) entry_.set_ttl(ttl_after(place));
  }

  std::string_view value_after(std::size_t key) const {
    switch (command_.payload) {
      case RedisPayload::value:
      case RedisPayload::value_and_options: return word(key + 1);
      case RedisPayload::seconds_and_value:
      case RedisPayload::millis_and_value: return word(key + 2);
      default: return {};
    }
  }

  Duration ttl_after(std::size_t key) const {
    switch (command_.payload) {
      case RedisPayload::seconds:
      case RedisPayload::seconds_and_value: return ttl_at(key + 1, kSeconds);
      case RedisPayload::millis:
      case RedisPayload::millis_and_value: return ttl_at(key + 1, kMillis);
      case RedisPayload::value_and_options: return ttl_among_options(key + 2);
      default: return {};
    }
  }

  Duration ttl_among_options(std::size_t first) const {
    // A paced trace's times are not read, so a deadline cannot be made into a TTL.
    const Time now = paced_ ? kLatestTimestamp : entry_.record.time;
    for (std::size_t at = first; at < words_.size(); ++at) {
      if (equal_in_any_case(words_[at], "ex")) return ttl_at(at + 1, kSeconds);
      if (equal_in_any_case(words_[at], "px")) return ttl_at(at + 1, kMillis);
      if (equal_in_any_case(words_[at], "exat")) return ttl_at(at + 1, kSeconds, now);
      if (equal_in_any_case(words_[at], "pxat")) return ttl_at(at + 1, kMillis, now);
    }
    return {};
  }

  /// Redis takes any 64-bit count, so one beyond our range is long or past, not wrong.
  Duration ttl_at(std::size_t place, Duration unit, Time since = {}) const {
    const auto count = parse_exactly<std::int64_t>(word(place));
    if (!count) lines_.fail(fmt::format("the TTL is {}; wanted a whole number", in_quotes(word(place))));
    return std::max(Duration{}, std::clamp<std::int64_t>(*count, 0, kLatestTimestamp / unit) * unit - since);
  }

  std::size_t find_option(std::string_view name, std::size_t first) const {
    while (first < words_.size() && !equal_in_any_case(words_[first], name)) ++first;
    return first;
  }

  std::string_view word(std::size_t place) const {
    if (place >= words_.size()) lines_.fail(fmt::format("{} has too few arguments", in_quotes(words_[0])));
    return words_[place];
  }

  static constexpr Duration kSeconds = std::chrono::seconds{1};
  static constexpr Duration kMillis = std::chrono::milliseconds{1};

  LineReader lines_;
  bool all_reads_;
  bool paced_;
  std::unordered_map<std::string_view, RedisCommand> commands_ = redis_commands();

  // The latest line.
  std::uint32_t database_ = 0;
  std::string unescaped_;
  std::vector<std::string_view> words_;
  std::string name_;
  RedisCommand command_;
  KeyPlaces keys_;
  std::string key_;
  TraceEntry entry_;
};

}  // namespace

std::unique_ptr<FormatReader> open_redis_monitor(const TraceOptions& options) {
  return std::make_unique<RedisMonitorTrace>(options);
}

}  // namespace stampede
