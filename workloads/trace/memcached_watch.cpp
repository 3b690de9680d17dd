#include <fmt/core.h>
#include <xxhash.h>

#include <algorithm>
#include <memory>
#include <string>
#include <unordered_map>

#include "base/ascii.hpp"
#include "base/key_index.hpp"
#include "base/table/line_reader.hpp"
#include "workloads/trace/entry_queue.hpp"
#include "workloads/trace/formats.hpp"
#include "workloads/trace/log_fields.hpp"
#include "workloads/trace/verbs.hpp"

namespace stampede {
namespace {

/// The `name=value` pairs of a line that replay needs. Older servers leave out those that have a default.
struct WatchLine {
  explicit WatchLine(std::string_view rest) {
    while (!rest.empty()) {
      const std::string_view pair = rest.substr(0, rest.find(' '));
      rest.remove_prefix(std::min(pair.size() + 1, rest.size()));
      const std::string_view name = pair.substr(0, pair.find('='));
      const std::string_view value = pair.substr(std::min(name.size() + 1, pair.size()));
      last = name;
      if (name == "ts") ts = value;
      if (name == "type") type = value;
      if (name == "key") key = value;
      if (name == "status") status = value;
      if (name == "cmd") cmd = value;
      if (name == "ttl") ttl = value;
      if (name == "clsid") clsid = value;
      if (name == "cfd") cfd = value;
      if (name == "size") size = value;
    }
  }

  std::string_view ts, type, key, status, cmd, clsid;
  /// This is the name of the last pair.
  std::string_view last;
  std::string_view ttl = "0", cfd = "0", size = "0";
};

/// Reads what memcached sends after `watch fetchers mutations deletions`.
///
/// A store or a delete looks its key up first, and that lookup is logged just as a client's read is. Lines of
/// other threads may come between the two, so a lookup waits here to see what its connection does next.
class MemcachedWatchTrace final : public FormatReader {
 public:
  explicit MemcachedWatchTrace(const TraceOptions& options)
      : lines_(options.file), all_reads_(options.all_reads), paced_(options.paced) {}

  const TraceEntry* next() override {
    while (waiting_.size() < kLinesAhead) {
      const auto line = lines_.next_filled();
      if (!line) break;
      read_line(unpadded(*line));
    }
    return waiting_.pop();
  }

  double progress() const override { return lines_.progress(); }

 private:
  /// Threads' lines come in batches, so a store may be many lines after its lookup.
  static constexpr std::size_t kLinesAhead = 50'000;
  static constexpr std::uint32_t kPastDefaultItemSize = (1 << 20) + 1;

  void read_line(std::string_view line) {
    if (line.empty() || line == "OK") return;
    if (line.starts_with("skipped=")) {
      lines_.fail(fmt::format(
          "memcached left lines out here ({}); capture again, or delete this line to accept the gap",
          in_quotes(line)));
    }
    const WatchLine fields(line);
    const bool is_request =
        fields.type == "item_get" || fields.type == "item_store" || fields.type == "deleted";
    // Other streams report evictions, connections and housekeeping. A truncated line has no field
    // after its type.
    if (!is_request && !fields.ts.empty() && !fields.type.empty() && fields.last != "type") return;
    if (!is_request || fields.key.empty() || fields.clsid.empty()) {
      lines_.fail(
          fmt::format("found {}; wanted a whole line of memcached's `watch fetchers mutations deletions`",
                      in_quotes(line)));
    }

    TraceEntry entry{.line = lines_.line()};
    if (!paced_) entry.record.time = read_time(fields.ts);
    entry.record.key = decode_key(fields.key);
    entry.record.size = whole_field(lines_, "size", fields.size);
    if (!all_reads_ && fields.type == "deleted") {
      entry.record.operation = Operation::remove;
      cancel_lookup_of_delete(entry.record.key);
    } else if (!all_reads_ && fields.status == "too_large") {
      // memcached 1.6.18 logs neither the size nor the connection of such a store.
      read_operation(fields, entry);
      entry.record.size = std::max(entry.record.size, kPastDefaultItemSize);
    } else if (!all_reads_) {
      read_operation(fields, entry);
      infer_flush(fields.status, entry);
      cancel_own_lookup(whole_field(lines_, "cfd", fields.cfd), entry);
    }
    waiting_.push(entry);
  }

  /// The microseconds are an integer with no zeros in front: "12.917" is 917 microseconds past the second.
  Time read_time(std::string_view ts) const {
    const std::size_t dot = ts.find('.');
    if (dot == std::string_view::npos || ts.size() - dot > 7) {
      lines_.fail(fmt::format("the ts is {}; wanted SECONDS.MICROSECONDS", in_quotes(ts)));
    }
    return std::chrono::seconds{whole_field(lines_, "second of ts", ts.substr(0, dot))} +
           std::chrono::microseconds{whole_field(lines_, "microsecond of ts", ts.substr(dot + 1))};
  }

  std::string_view decode_key(std::string_view encoded) {
    key_.clear();
    for (std::size_t at = 0; at < encoded.size(); at += encoded[at] == '%' ? 3 : 1) {
      key_ += encoded[at] == '%' ? hex_byte(lines_, encoded.substr(at + 1)) : encoded[at];
    }
    return key_;
  }

  void read_operation(const WatchLine& fields, TraceEntry& entry) const {
    if (fields.type == "item_get") {
      entry.role = fields.status == "found" ? FillRole::none : FillRole::miss;
    } else {
      const TraceVerb* verb = find_verb(fields.cmd);
      entry.record.operation = Operation::write;
      entry.role = verb == nullptr ? FillRole::none : verb->role;
      // An expiry in the past is logged as a negative 32-bit number, which is printed without its sign.
      constexpr Duration kLeastNegative = std::chrono::seconds{std::int64_t{1} << 31};
      const Duration ttl = seconds_field(lines_, "ttl", fields.ttl);
      ttl >= kLeastNegative ? entry.make_deletion() : entry.set_ttl(ttl);
    }
  }

  /// The log has no line for `flush_all`. It shows when a lookup finds an item flushed that was alive since
  /// the flush before. The keys that are asked for most show it first, so not all need to be remembered.
  void infer_flush(std::string_view status, const TraceEntry& entry) {
    constexpr std::size_t kMostKeys = 1'000'000;
    const std::uint64_t key = XXH3_64bits(entry.record.key.data(), entry.record.key.size());
    if (status == "flushed" && alive_.contains(key)) {
      flushed_at_ = entry.record.time;
      alive_ = {};
      waiting_.push({.record = {.time = flushed_at_, .operation = Operation::flush}, .line = entry.line});
    } else if ((status == "found" || status == "stored") && entry.record.time >= flushed_at_) {
      if (alive_.size() < kMostKeys) alive_[key] = true;
    }
  }

  /// A delete's line names no connection, but its thread has logged the lookup just before it.
  void cancel_lookup_of_delete(std::string_view key) {
    constexpr std::uint64_t kMostLinesBetween = 2000;
    const std::uint64_t newest = waiting_.back_position();
    for (std::uint64_t at = newest; waiting_.holds(at) && newest - at < kMostLinesBetween; --at) {
      TraceEntry& earlier = waiting_.at(at);
      if (earlier.record.key != key || earlier.count == 0) continue;
      if (earlier.record.operation == Operation::read && earlier.role == FillRole::none) earlier.count = 0;
      return;
    }
  }

  /// `entry` is about to be pushed.
  void cancel_own_lookup(std::uint32_t connection, const TraceEntry& entry) {
    std::uint64_t& lookup = latest_lookups_[connection];
    const bool is_lookup = entry.record.operation == Operation::read;
    if (!is_lookup && waiting_.holds(lookup) && waiting_.at(lookup).record.key == entry.record.key) {
      waiting_.at(lookup).count = 0;
    }
    lookup = is_lookup ? waiting_.back_position() + 1 : 0;
  }

  LineReader lines_;
  bool all_reads_;
  bool paced_;
  std::string key_;
  EntryQueue waiting_;
  /// For each connection, this holds the position of its latest line if that is a lookup.
  std::unordered_map<std::uint32_t, std::uint64_t> latest_lookups_;
  KeyMap<bool> alive_;
  Time flushed_at_{};
};

}  // namespace

std::unique_ptr<FormatReader> open_memcached_watch(const TraceOptions& options) {
  return std::make_unique<MemcachedWatchTrace>(options);
}

}  // namespace stampede
