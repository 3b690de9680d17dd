#include "scenario/migration.hpp"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "base/ascii.hpp"
#include "scenario/programs/program.hpp"
#include "scenario/sections.hpp"
#include "scenario/slips.hpp"
#include "workloads/dashboard/rate_curve.hpp"

namespace stampede {
namespace {

/// Returns the tables of a list, or a single table as a list of one.
std::vector<toml::table*> entries_of(toml::table& document, std::string_view key) {
  if (auto* one = document.get_as<toml::table>(key)) return {one};
  std::vector<toml::table*> entries;
  if (auto* list = document.get_as<toml::array>(key)) {
    for (toml::node& entry : *list) entries.push_back(entry.as_table());
  }
  std::erase(entries, nullptr);
  return entries;
}

Duration time_in(const toml::table& table, std::string_view key) {
  return parse_duration(table[key].value_or("")).value_or(Duration{});
}

/// A name in square brackets is never taken for a slip.
void list_bare_names(toml::table& table) {
  for (const std::string_view key : {"nodes", "zones"}) {
    const auto name = table[key].value_exact<std::string>();
    if (name && *name != "all") table.insert_or_assign(key, toml::array{*name});
  }
}

/// The quantiles `min` and `max` alone were a uniform distribution.
void rename_bare_ranges(toml::node& node) {
  if (toml::array* list = node.as_array()) std::ranges::for_each(*list, rename_bare_ranges);
  toml::table* table = node.as_table();
  if (table == nullptr) return;
  for (auto&& [key, value] : *table) rename_bare_ranges(value);
  if (equal_in_any_case((*table)["kind"].value_or(""), "quantiles") && table->size() == 3 &&
      table->contains("min") && table->contains("max"))
    table->insert_or_assign("kind", "uniform");
}

/// The summary began at the next whole window. And an event could happen while a cold cache warmed up, which
/// is now a time without queues.
void move_warmup_off_events(toml::table& document) {
  Model timing{.window = time_in(document, "window"), .warmup = time_in(document, "warmup")};
  if (timing.window == Duration{}) return;
  const auto move_to = [&](Time time) {
    document.insert_or_assign("warmup", format_duration(timing.warmup = time));
  };
  for (const auto& [list, start] : {std::pair("event", "at"), std::pair("workload", "from")}) {
    for (const toml::table* entry : entries_of(document, list)) {
      if (is_lost_to_warmup(timing, time_in(*entry, start))) move_to(timing.counted_from());
    }
  }
  const auto is_trace = [](const toml::table* workload) { return workload->contains("trace"); };
  const bool starts_cold = equal_in_any_case(document["start"].value_or(""), "cold") ||
                           std::ranges::any_of(entries_of(document, "workload"), is_trace);
  if (!starts_cold || !document.contains("cache")) return;
  for (const toml::table* event : entries_of(document, "event")) {
    const Time at = time_in(*event, "at");
    if (at > Time{} && at < timing.warmup) move_to(at - at % timing.window);
  }
}

/// An event that a migration of keys had made impossible waited until it was possible.
void let_events_wait(toml::table& document) {
  const auto migrates = [](const toml::table* event) {
    return equal_in_any_case((*event)["rebalance"]["kind"].value_or(""), "migrate");
  };
  const std::vector<toml::table*> events = entries_of(document, "event");
  if (std::ranges::none_of(events, migrates)) return;
  for (toml::table* event : events) event->insert("postpone", true);
}

/// A partitioner only placed keys, replicas took over only under `failover`, and Envoy never panicked.
void keep_behaviour(toml::table& table, bool is_cache) {
  if (table.contains("replicas")) table.insert("failover", false);
  const std::string kind =
      table["partitioner"]["kind"].value_or(table["partitioner"].value_or(std::string()));
  const auto is_named = [&](const Program& program) { return equal_in_any_case(program.name, kind); };
  if (is_cache && std::ranges::any_of(programs(), is_named)) table.insert("program", "none");
  if (auto* options = table.get_as<toml::table>("partitioner");
      options != nullptr && equal_in_any_case(kind, "envoy"))
    options->insert("panic_threshold", 0.0);
}

/// `load` left a trace as it was, and unknown commands of Redis were skipped.
void keep_replay(toml::table& workload, double load) {
  auto* trace = workload.get_as<toml::table>("trace");
  if (trace == nullptr) return;
  if (equal_in_any_case((*trace)["format"].value_or(""), "redis-monitor"))
    trace->insert("skip_unknown", true);
  for (const auto& [table, key] : {std::pair(trace, "speed"), std::pair(&workload, "rate")}) {
    if (const auto pace = (*table)[key].value<double>(); pace && load > 0 && load != 1)
      table->insert_or_assign(key, *pace / load);
  }
}

/// A file of rates with ambiguous numbers gives way to the points that were read from it.
void spell_out_guessed_rate(toml::table& workload, const std::filesystem::path& folder) {
  const auto file = workload["rate"]["file"].value<std::string>();
  if (!file || !is_regular_file(folder / *file)) return;
  const auto column = workload["rate"]["column"].value<std::string>();
  try {
    read_rate_curve(folder / *file, column);
  } catch (const InputError&) {
    const RateCurve guessed = read_rate_curve(folder / *file, column, NumberStyle::Wanted::likeliest);
    toml::array points;
    for (const auto& [at, per_second] : guessed.schedule.points)
      points.push_back(toml::array{format_duration(at), per_second});
    workload.insert_or_assign("rate", std::move(points));
  }
}

/// A remedy did nothing for a key that no workload asks for.
void drop_unasked_hot_keys(toml::table& document, const Model& traffic) {
  auto* remedies = document.get_as<toml::array>("hot_key");
  if (remedies == nullptr) return;
  const auto is_unasked = [&](const toml::node& key) {
    return key.is_string() && !unasked_keys(traffic, {key.as_string()->get()}).empty();
  };
  for (auto remedy = remedies->begin(); remedy != remedies->end();) {
    toml::node* keys = toml::node_view(*remedy)["keys"].node();
    toml::array* list = keys != nullptr ? keys->as_array() : nullptr;
    for (std::size_t i = list != nullptr ? list->size() : 0; i-- > 0;) {
      if (is_unasked((*list)[i])) list->erase(list->begin() + static_cast<std::ptrdiff_t>(i));
    }
    const bool is_idle = list != nullptr ? list->empty() : keys != nullptr && is_unasked(*keys);
    remedy = is_idle ? remedies->erase(remedy) : remedy + 1;
  }
}

void migrate_traffic(toml::table& document, const std::filesystem::path& file) try {
  for (toml::table* workload : entries_of(document, "workload"))
    spell_out_guessed_rate(*workload, file.parent_path());
  ResolvedValue workloads{.node = document.get("workload")};
  if (workloads.node == nullptr) return;
  Scenario traffic;
  read_workloads(Field(workloads, "workload", {file.string()}), file.parent_path(), true, traffic);
  if (has_nothing_to_warm_with(traffic.model)) document.insert_or_assign("start", "cold");
  drop_unasked_hot_keys(document, traffic.model);
} catch (const InputError&) {
  // A `--set` may yet mend the fault, such as a trace that has moved. If not, the reader reports it.
  return;
}

}  // namespace

void migrate(toml::table& document, const std::filesystem::path& file) {
  const std::string written_by = document["version"].value_or("");
  if (!written_by.starts_with("1.0.") && !written_by.starts_with("1.1.")) return;
  for (const std::string_view key : {"cache", "database", "event"}) {
    for (toml::table* table : entries_of(document, key)) {
      list_bare_names(*table);
      keep_behaviour(*table, key == "cache");
    }
  }
  rename_bare_ranges(document);
  let_events_wait(document);
  for (toml::table* workload : entries_of(document, "workload"))
    keep_replay(*workload, document["load"].value_or(1.0));
  migrate_traffic(document, file);
  move_warmup_off_events(document);
}

}  // namespace stampede
