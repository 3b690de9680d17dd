#include "scenario/features.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <string>

#include "base/ascii.hpp"
#include "scenario/document.hpp"

// Every key that a scenario sets is a feature, and so is every action, partitioner and rebalancing strategy
// that it names. A feature that has no row here turns the shortcuts off, and `estimate` names it as left out.
// So one that is added with no thought for either is slow, but never wrong.

namespace stampede {

namespace {

enum OptIn : std::uint8_t { kNeither = 0, kShortcuts = 1, kEstimate = 2, kBoth = kShortcuts | kEstimate };

/// A row also covers the keys and the kinds below its name, unless they have a row of their own.
struct FeatureRow {
  std::string_view name;
  OptIn opt_in;
};

// clang-format off
constexpr auto kFeatureRows = std::to_array<FeatureRow>({
    {"version", kBoth}, {"duration", kBoth}, {"window", kBoth}, {"warmup", kBoth}, {"seed", kBoth},
    {"start", kBoth}, {"load", kBoth}, {"recovery", kBoth}, {"expect", kBoth},

    {"workload.name", kBoth}, {"workload.rate", kBoth}, {"workload.arrivals", kBoth}, {"workload.keys", kBoth},
    {"workload.zipf", kBoth}, {"workload.popularity", kBoth}, {"workload.key_pattern", kBoth},
    {"workload.shuffle", kBoth}, {"workload.size", kBoth}, {"workload.keys_per_read", kBoth},
    {"workload.mix", kBoth}, {"workload.trace", kBoth}, {"workload.from", kBoth}, {"workload.until", kBoth},
    {"workload.stock", kShortcuts}, {"workload.cache", kBoth}, {"workload.database", kBoth},

    {"users", kBoth},

    {"clients.count", kBoth}, {"clients.network", kBoth}, {"clients.write_policy", kBoth},
    {"clients.coalesce", kBoth}, {"clients.timeout", kBoth}, {"clients.cache_timeout", kBoth},
    {"clients.late_fill", kBoth}, {"clients.view_delay", kShortcuts}, {"clients.retry", kBoth},
    {"clients.breaker", kShortcuts}, {"clients.local_cache", kShortcuts}, {"clients.workers", kBoth},
    {"clients.queue_limit", kBoth}, {"clients.work", kBoth}, {"clients.connections", kBoth},
    {"clients.on_cache_error", kBoth}, {"clients.delete_on_error", kShortcuts}, {"clients.ejection", kShortcuts},

    {"cache.nodes", kBoth}, {"cache.zones", kBoth}, {"cache.partitioner", kBoth},
    {"cache.partitioner.bounded-load", kNeither}, {"cache.concurrency", kBoth}, {"cache.service", kBoth},
    {"cache.capacity", kBoth}, {"cache.eviction", kBoth}, {"cache.ttl", kBoth}, {"cache.ttl_jitter", kBoth},
    {"cache.leases", kBoth}, {"cache.price", kBoth}, {"cache.grace", kShortcuts}, {"cache.gutter", kBoth},
    {"cache.queue_limit", kBoth}, {"cache.fill", kBoth}, {"cache.failover", kBoth},
    {"cache.replicas", kBoth}, {"cache.replicas.reads", kNeither}, {"cache.copies", kEstimate},

    {"database", kShortcuts}, {"database.nodes", kBoth}, {"database.zones", kBoth},
    {"database.partitioner", kBoth}, {"database.concurrency", kBoth}, {"database.service", kBoth},
    {"database.queue", kBoth}, {"database.price", kBoth}, {"database.queue_limit", kBoth},
    {"database.cancel", kBoth}, {"database.throughput", kBoth}, {"database.replicas", kBoth},
    {"database.failover", kBoth}, {"database.write_service", kBoth}, {"database.statement_timeout", kBoth},

    {"event.name", kBoth}, {"event.at", kBoth}, {"event.after", kBoth}, {"event.wait", kBoth},
    {"event.tier", kBoth}, {"event.nodes", kBoth}, {"event.zone", kBoth}, {"event.each", kBoth},
    {"event.batch", kBoth}, {"event.every", kBoth}, {"event.eject_after", kBoth}, {"event.downtime", kBoth},
    {"event.keep_data", kBoth}, {"event.with", kBoth}, {"event.keep_position", kBoth}, {"event.weight", kBoth},
    {"event.factor", kBoth}, {"event.share", kBoth}, {"event.duration", kBoth}, {"event.rebalance", kBoth},
    {"event.mode", kBoth}, {"event.partitioner", kBoth}, {"event.partitioner.bounded-load", kNeither},
    {"event.action.join", kBoth}, {"event.action.leave", kBoth}, {"event.action.replace", kBoth},
    {"event.action.reweight", kBoth}, {"event.action.repartition", kBoth}, {"event.action.crash", kBoth},
    {"event.action.restart", kBoth}, {"event.action.flush", kBoth}, {"event.action.slow", kBoth},
    {"event.action.throttle", kBoth}, {"event.action.set", kBoth}, {"event.action.fail", kBoth},
    {"event.workload", kBoth}, {"event.values", kBoth}, {"event.postpone", kBoth},

    {"hot_key", kShortcuts},
});
// clang-format on

bool covers(std::string_view row, std::string_view name) {
  return name.starts_with(row) && (name.size() == row.size() || name[row.size()] == '.');
}

/// Returns the value as TOML, with one spelling each for "0s" and "never".
std::string plain_text_of(const toml::node& value) {
  const std::string text = value.value_or(std::string());
  if (equal_in_any_case(text, "never")) return R"("never")";
  return parse_duration(text) == Duration{} ? R"("0s")" : to_toml(value);
}

/// Returns whether the value leaves its feature off, as `false`, 0 and "never" do.
bool is_off(const toml::node& value) {
  const std::string text = plain_text_of(value);
  return text == "false" || text == "0.0" || text == R"("0s")" || text == R"("never")";
}

bool is_at_default(std::string_view table, const ResolvedValue& key) {
  if (key.is_default) return true;
  const std::vector<KeySpec> specs = keys_of(table);
  const auto spec = std::ranges::find(specs, key.key, &KeySpec::name);
  const std::string_view fallback = spec != specs.end() ? spec->fallback : "";
  const std::string text = plain_text_of(*key.node);
  const bool is_never = text == R"("never")" && fallback.empty();
  return text == fallback || text + ".0" == fallback || is_never;
}

/// Returns the kind that a policy or an action names, in lower case. It is empty for any other value.
std::string kind_of(const ResolvedValue& key) {
  if (key.key != "action" && key.key != "partitioner" && key.key != "rebalance") return "";
  const toml::table* table = key.node->as_table();
  std::string kind = table != nullptr ? (*table)["kind"].value_or("") : key.node->value_or("");
  std::ranges::transform(kind, kind.begin(), [](unsigned char c) { return std::tolower(c); });
  return kind;
}

class FeatureList {
 public:
  void add_table(const std::string& name, const ResolvedValue& table) {
    for (const ResolvedValue& key : table.parts) {
      if (is_at_default(name, key)) continue;
      const std::string path = fmt::format("{}.{}", name, key.key);
      const std::string kind = kind_of(key);
      add(kind.empty() ? path : fmt::format("{}.{}", path, kind));
      for (const ResolvedValue& part : key.parts) {
        if (!part.is_default && !is_off(*part.node) && has_row(path + "." + part.key))
          add(path + "." + part.key);
      }
    }
  }

  void add(const std::string& name) {
    FeatureRow found{"", kNeither};
    for (const FeatureRow& row : kFeatureRows) {
      if (covers(row.name, name) && row.name.size() > found.name.size()) found = row;
    }
    if (std::ranges::count(features_, name, &Feature::name) == 0)
      features_.push_back({name, (found.opt_in & kShortcuts) != 0, (found.opt_in & kEstimate) != 0});
  }

  std::vector<Feature> take() { return std::move(features_); }

 private:
  static bool has_row(std::string_view name) {
    return std::ranges::count(kFeatureRows, name, &FeatureRow::name) > 0;
  }

  std::vector<Feature> features_;
};

}  // namespace

std::vector<Feature> features_in(const ResolvedValue& scenario) {
  FeatureList list;
  for (const ResolvedValue& part : scenario.parts) {
    if (part.key == "hot_key" || part.key == "recovery" || part.key == "expect" || part.node->is_value()) {
      list.add(part.key);
    } else if (part.node->is_table()) {
      list.add_table(part.key, part);
    } else {
      for (const ResolvedValue& entry : part.parts) list.add_table(part.key, entry);
    }
  }
  return list.take();
}

}  // namespace stampede
