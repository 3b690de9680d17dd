#include "scenario/scenario.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <sstream>
#include <utility>

#include "base/printable.hpp"
#include "base/table/numbers.hpp"
#include "base/version.hpp"
#include "scenario/document.hpp"
#include "scenario/features.hpp"
#include "scenario/key_counts.hpp"
#include "scenario/keys.hpp"
#include "scenario/paths.hpp"
#include "scenario/presets.hpp"
#include "scenario/sections.hpp"
#include "scenario/slips.hpp"

namespace stampede {
namespace {

/// These limit the rows of `nodes.csv` and of `workload_timeseries.csv`.
constexpr double kMostNodeRows = 2e8;
constexpr double kMostWorkloadRows = 5e6;

/// An older document has been migrated by now, and an unknown key is refused, so any version will do.
void read_version(const Section& top) {
  const Field field = top.get("version", to_toml(version()));
  field.text();
  field.restate(to_toml(version()));
}

void read_timing(const Section& top, Scenario& scenario) {
  Model& model = scenario.model;
  kTopKeys.read(top.whole(), model);
  const Field warmup = top["warmup"];
  read_moment(warmup, model.duration);
  if (model.counted_from() >= model.duration)
    warmup.fail("no whole window is left after it; shorten it, or narrow `window`");
  if (model.counted_from() != model.warmup) {
    scenario.warnings.push_back(
        fmt::format("The warm-up was rounded up to {}, a whole number of windows. The verdict covers the "
                    "time from {}, but the other figures do not.",
                    format_duration(model.counted_from()), format_duration(model.warmup)));
  }
}

void read_starting_state(const Section& top, Scenario& scenario) {
  constexpr std::array<std::string_view, 2> kStarts{"warm", "cold"};
  Model& model = scenario.model;
  const bool only_traces =
      std::ranges::all_of(model.workloads, [](const WorkloadOptions& w) { return w.trace.has_value(); });
  if (model.duration == kNever && !only_traces)
    top.whole().fail(R"(`duration` is missing; put it at the top, as duration = "60s")");
  const Field start = top.get("start", model.has_trace() ? R"("cold")" : R"("warm")");
  model.starts_warm = start.choice("start", kStarts) == 0;
  if (model.has_trace() && start.is_default() && !top.has("warmup"))
    scenario.unchosen_cold_start = top["workload"].origin();
  if (!model.starts_warm || !model.has_trace()) return;
  if (only_traces)
    start.fail(
        "a trace has no steady state to start from; let its first part warm the cache, and set `warmup` to "
        "leave that out");
  if (!top.has("warmup"))
    start.fail(
        "a warm start holds none of a trace's keys; set `warmup` to the time in which the trace fills the "
        "cache");
}

void check_warm_start(const Section& top, const Model& model) {
  if (!model.starts_warm || (!model.cache && !model.clients.local_cache) || !has_nothing_to_warm_with(model))
    return;
  const Field culprit = top["start"].is_default() ? top["workload"] : top["start"];
  culprit.fail(
      "a warm start is the steady state of the traffic at 0 s, and the cache has none then; give a workload "
      "a "
      "rate at 0 s, or put start = \"cold\" at the top to begin with an empty cache");
}

/// The summary counts whole windows, so it would miss the start of such an event, and [expect] could pass.
void check_warmup(const Section& top, const Model& model) {
  const auto check = [&](const std::string& name, Time start) {
    if (!is_lost_to_warmup(model, start)) return;
    top["warmup"].fail(
        fmt::format("the summary would begin with the next whole window, at {}, and miss the start of {}; "
                    "make `warmup` a "
                    "multiple of `window`",
                    format_duration(model.counted_from()), in_quotes(name)));
  };
  for (const EventOptions& event : model.events) {
    if (!event.after) check(event.name, event.at);
  }
  for (const WorkloadOptions& workload : model.workloads) check(workload.name, workload.from);
}

void check_rows(const Section& top, const Model& model) {
  if (model.duration == kNever) return;
  const double windows = std::ceil(to_seconds(model.duration) / to_seconds(model.window));
  const auto nodes =
      static_cast<double>((model.cache ? model.cache->members.size() + model.cache->all_replicas() : 0) +
                          model.database.members.size() + model.database.all_replicas());
  const double most = std::min({static_cast<double>(kMostWindows), kMostNodeRows / nodes,
                                kMostWorkloadRows / static_cast<double>(model.workloads.size())});
  if (windows <= most) return;
  top[top.has("window") ? "window" : "duration"].fail(
      fmt::format("the run has {:.0f} windows, and the limit for this many nodes and workloads is {:.0f}; "
                  "widen `window` or shorten `duration`",
                  windows, std::floor(most)));
}

void read_load(const Field& field, Scenario& scenario) {
  constexpr double kHighestRate = 1e9;
  constexpr double kMostUsers = 1e7;
  scenario.load = field.number(0, 1e9);
  if (scenario.load == 0) field.want("more than 0");
  for (WorkloadOptions& workload : scenario.model.workloads) {
    // A trace that keeps its own times has no rate, and is replayed faster.
    if (workload.trace && !workload.trace->paced) workload.speed *= scenario.load;
    for (Schedule::Point& point : workload.rate.points) point.per_second *= scenario.load;
    const double users =
        workload.closed ? std::max(1.0, std::round(workload.closed->users * scenario.load)) : 0;
    if (workload.rate.peak() > kHighestRate || users > kMostUsers)
      field.fail(fmt::format("it takes {} past the limit of 10^9 requests a second or 10^7 users",
                             in_quotes(workload.name)));
    if (workload.closed) workload.closed->users = static_cast<std::uint32_t>(users);
  }
}

void warn_of_perfect_cache(Scenario& scenario) {
  const Model& model = scenario.model;
  const auto can_miss = [](const Model& m) {
    return m.cache && (m.cache->lifetime.ttl < kNever || !m.cache->fill ||
                       std::ranges::any_of(m.workloads, [](const WorkloadOptions& w) {
                         return !w.cache.is_used || w.cache.ttl || w.cache.fill;
                       }));
  };
  if (!model.cache || model.cache->capacity || model.ever(can_miss) || !model.starts_warm ||
      model.has_writes())
    return;
  scenario.warnings.push_back(
      fmt::format("With no capacity, TTL or writes, the warm cache holds every key, so nothing can miss{}. "
                  "Set `cache.capacity` or `cache.ttl`.",
                  model.has_events() ? " but for the events" : ""));
}

/// Reads what is simulated, but for the events. The traffic is as written, with no `load` or solved keys.
void read_as_stated(const Section& top, const ScenarioSource& source, Scenario& scenario) {
  Model& model = scenario.model;
  read_version(top);
  if (const auto description = top.find("description")) scenario.labels.description = description->text();
  if (const auto currency = top.find("currency")) scenario.labels.currency = currency->text();
  read_timing(top, scenario);
  if (!top.has("workload")) top.whole().fail("there is no [[workload]]; a scenario needs at least one");
  read_workloads(top["workload"], source.file.parent_path(), top.has("cache"), scenario);
  top["load"];
  read_starting_state(top, scenario);
  if (const auto cache = top.find("cache")) read_cache(*cache, source.partitioners, model);
  read_clients(top["clients"], model);
  if (const auto users = top.find("users")) read_users(*users, model);
  read_database(top["database"], source.partitioners, model);
  check_rows(top, model);
}

using ScenarioReader = void (*)(const Section&, const ScenarioSource&, Scenario&);

Scenario read_with(ScenarioReader read, const ScenarioSource& source) {
  const toml::table document = parse_document(source);
  const std::vector<Preset> presets = presets_for(document);
  ResolvedValue resolved{.node = &document};
  Scenario scenario{.origin = {source.file.string()}};
  read(Field(resolved, "", scenario.origin, presets).table("scenario"), source, scenario);
  scenario.model.features = features_in(resolved);
  scenario.resolved = resolved_text(resolved);
  return scenario;
}

/// Keeps the overrides that state the workload's law, and those without which the file may not be whole.
Model stated_model(ScenarioSource source, const toml::table& document, WorkloadId workload) {
  const std::string own = fmt::format("workload.{}.", workload + 1);
  const std::vector<Setting> settings = std::exchange(source.settings, {});
  const bool has_duration = parse_document(source).contains("duration");
  std::ranges::copy_if(settings, std::back_inserter(source.settings), [&](const Setting& setting) {
    const std::string path = numbered_path(document, setting.key);
    if (path == "duration" || path == "window" || path == "warmup") return !has_duration;
    return path == "workload" || path.starts_with(own + "zipf") || is_within(path, own + "keys");
  });
  return read_with(read_as_stated, source).model;
}

void read_cluster_and_traffic(const Section& top, const ScenarioSource& source, Scenario& scenario) {
  read_as_stated(top, source, scenario);
  const toml::table& document = *top.whole().node().as_table();
  solve_key_counts(
      top["workload"], [&](WorkloadId id) { return stated_model(source, document, id); }, scenario.model);
  read_load(top["load"], scenario);
}

ScenarioSource with_settings(ScenarioSource source, const std::vector<Setting>& settings) {
  source.settings.insert(source.settings.end(), settings.begin(), settings.end());
  return source;
}

/// What a `set` event switches on is a feature of the scenario too.
void add_features_of_events(Model& model) {
  for (const EventOptions& event : model.events) {
    if (!event.settings) continue;
    for (const Feature& feature : event.settings->changed.features) {
      if (std::ranges::count(model.features, feature.name, &Feature::name) == 0)
        model.features.push_back(feature);
    }
  }
}

/// A value that was corrected in the file, but whose range was left, would be ignored by every draw.
void warn_of_stray_value(const toml::table& document, const UncertainKey& range, Scenario& scenario) {
  toml::node_view<const toml::node> node(&document);
  std::istringstream parts(numbered_path(document, range.key));
  for (std::string part; std::getline(parts, part, '.');) {
    const auto place = parse_exactly<std::size_t>(part);
    if (!place || node.is_array()) node = place ? node[*place - 1] : node[part];
  }
  const auto time = parse_duration(node.value_or(std::string()));
  const std::optional<double> value = time ? to_seconds(*time) : node.value<double>();
  const double margin = (range.at(0.5) - range.at(0)) / 100 + (range.at(0.6) - range.at(0.5)) / 100;
  if (!value || (*value >= range.at(0) - margin && *value <= range.at(1) + margin)) return;
  scenario.warnings.push_back(
      fmt::format("{} lies outside its range in [uncertain], so no draw has that value. If it is known, "
                  "delete the range.",
                  printable(range.key)));
}

void read_whole(const Section& top, const ScenarioSource& source, Scenario& scenario) {
  Model& model = scenario.model;
  read_cluster_and_traffic(top, source, scenario);
  const ModelReader changed = [&](const std::vector<Setting>& settings) {
    return read_with(read_cluster_and_traffic, with_settings(source, settings)).model;
  };
  if (const auto events = top.find("event")) read_events(*events, source.partitioners, changed, scenario);
  if (const auto hot_keys = top.find("hot_key")) read_hot_keys(*hot_keys, model);
  kRecoveryKeys.read(top["recovery"], scenario.tolerances);
  if (const auto expect = top.find("expect")) scenario.expectations = read_expectations(*expect, model);
  if (const auto ranges = top.find("uncertain")) scenario.uncertain = read_uncertain(*ranges);
  for (const UncertainKey& range : scenario.uncertain)
    warn_of_stray_value(*top.whole().node().as_table(), range, scenario);
  check_warm_start(top, model);
  check_warmup(top, model);
  warn_of_perfect_cache(scenario);
}

/// Returns why the scenario refuses this value of the key, or nothing if it does not.
std::optional<std::string> refusal_of(const ScenarioSource& source, const UncertainKey& range,
                                      double value) try {
  read_with(read_whole, with_settings(source, {{range.key, range.text_of(value)}}));
  return std::nullopt;
} catch (const InputError& error) {
  return std::string(error.fault());
}

/// Only the key's own reader knows whether it takes fractions.
void check_range(const ScenarioSource& source, UncertainKey& range) {
  range.is_whole = range.is_whole && refusal_of(source, range, range.at(0) + 0.5);
  for (const double end : {range.at(0), range.at(1)}) {
    if (const auto refusal = refusal_of(source, range, end))
      throw InputError(range.origin, fmt::format("the range of {} reaches {}, which is refused: {}",
                                                 in_quotes(range.key), range.text_of(end), *refusal));
  }
}

}  // namespace

Scenario load_scenario(const ScenarioSource& source) {
  Scenario scenario = read_with(read_whole, source);
  for (UncertainKey& range : scenario.uncertain) check_range(source, range);
  add_features_of_events(scenario.model);
  scenario.files.insert(scenario.files.begin(), source.file);
  for (const WorkloadOptions& workload : scenario.model.workloads) {
    if (workload.trace) scenario.files.push_back(workload.trace->file);
  }
  return scenario;
}

ScenarioSource draw_of(ScenarioSource source, std::span<const UncertainKey> uncertain, std::uint64_t seed) {
  source.settings.push_back({"seed", std::to_string(seed), "--seed"});
  for (const UncertainKey& range : uncertain)
    source.settings.push_back({range.key, range.text_of(range.drawn(seed)), "--draws, which sets"});
  return source;
}

}  // namespace stampede
