#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "scenario/document.hpp"
#include "scenario/keys.hpp"
#include "scenario/sections.hpp"
#include "workloads/dashboard/rate_curve.hpp"
#include "workloads/keys/key_names.hpp"
#include "workloads/trace/formats.hpp"

namespace stampede {
namespace {

constexpr std::size_t kMostWorkloads = 1000;
constexpr std::size_t kMostKeyClasses = 1000;
constexpr std::int64_t kMostKeys = 1'000'000'000'000;
constexpr double kHighestRate = 1e9;

/// The context that the readers of a workload need from the scenario around it.
struct WorkloadContext {
  /// Paths are relative to this folder.
  std::filesystem::path folder;
  std::vector<std::string>& warnings;
  std::vector<std::filesystem::path>& files;
};

void check_input_file(const Field& field, const std::filesystem::path& file) {
  std::error_code ignored;
  if (is_regular_file(file, ignored)) return;
  if (is_other(file, ignored)) {
    field.fail(fmt::format(
        "{} is a pipe or a device, and a scenario reads its files more than once; save it as a file",
        file.string()));
  }
  if (field.text().find_first_of("\\\b\t\n\f\r") != std::string::npos)
    field.want("a file that exists; write its path with forward slashes");
  field.fail(fmt::format("there is no file {}; a path is relative to the scenario", file.string()));
}

Schedule read_rate_file(const Section& table, const WorkloadContext& context) {
  const Field field = table["file"];
  const std::filesystem::path file = context.folder / field.text();
  check_input_file(field, file);
  field.restate(to_toml(canonical(file).string()));
  context.files.push_back(file);
  const auto column = table.find("column");
  RateCurve curve = read_rate_curve(file, column ? std::optional(column->text()) : std::nullopt);
  if (curve.schedule.peak() > kHighestRate)
    field.fail("a rate in the file exceeds the limit of 10^9 a second");
  context.warnings.insert(context.warnings.end(), curve.notes.begin(), curve.notes.end());
  return std::move(curve.schedule);
}

Schedule read_rate(const Field& field, const WorkloadContext& context) {
  if (field.is_table()) return read_rate_file(field.table("rate"), context);
  if (!field.is_list()) return {{{Time{}, field.number(0, kHighestRate)}}};
  Schedule schedule;
  for (const Field& point : field.items()) {
    const std::vector<Field> pair = point.items();
    if (pair.size() != 2) point.want(R"(a time and a rate, as ["30s", 5000])");
    if (!schedule.points.empty() && pair[0].time() < schedule.points.back().at)
      pair[0].want("no earlier than the point before it");
    schedule.points.push_back({pair[0].time(), pair[1].number(0, kHighestRate)});
  }
  if (schedule.points.empty()) field.want("a rate, or at least one point");
  return schedule;
}

void read_pace(const Section& table, const WorkloadContext& context, WorkloadOptions& workload) {
  constexpr std::array<std::string_view, 3> kArrivals{"poisson", "constant", "closed"};
  const Field field = table["arrivals"];
  const std::string_view kind = kArrivals[read_kind(field, "kind of arrivals", kArrivals, "")];
  workload.is_poisson = kind == "poisson";
  if (kind != "closed") {
    if (field.is_table()) field.table("arrivals").finish(fmt::format("{} arrivals", kind));
    workload.rate = read_rate(table["rate"], context);
    return;
  }
  if (table.has("trace"))
    field.fail("a trace cannot be replayed in a closed loop; give it a `rate`, or let it keep its own times");
  if (const auto rate = table.find("rate"))
    rate->fail("a closed loop has no rate, as its users set the pace; take it out");
  const Section loop = field.table_or("kind", keys_of("arrivals"));
  loop["kind"].text();
  workload.closed = {static_cast<std::uint32_t>(loop["users"].count(1, 10'000'000)),
                     read_delay(loop["think"])};
}

/// Shares may be rounded, so that three times 0.33 is accepted.
void check_total_share(const Field& field, double total) {
  constexpr double kRounding = 0.011;
  if (std::abs(total - 1) > kRounding)
    field.fail(fmt::format("the shares add up to {:g}; they must add up to 1", total));
}

void read_popularity(const Field& field, WorkloadOptions& workload) {
  const std::vector<Field> items = field.items();
  if (!field.is_list() || items.empty() || items.size() > kMostKeyClasses)
    field.want(fmt::format("from 1 to {} classes of keys, as [[100, 0.6], [50_000, 0.4]]", kMostKeyClasses));
  workload.keys = 0;
  double total = 0;
  for (const Field& item : items) {
    const std::vector<Field> pair = item.items();
    if (pair.size() != 2) item.want("a count of keys and their share of the requests, as [100, 0.6]");
    const KeyClass added{static_cast<std::uint64_t>(pair[0].count(1, kMostKeys)), pair[1].number(0, 1)};
    workload.popularity.push_back(added);
    workload.keys += added.keys;
    total += added.share;
  }
  if (workload.keys > kMostKeys) field.want(fmt::format("at most {} keys in all", kMostKeys));
  check_total_share(field, total);
  if (workload.literal_keys.empty()) return;
  if (workload.keys != workload.literal_keys.size() ||
      !std::ranges::is_sorted(workload.popularity, std::greater<>(), &KeyClass::share_of_one))
    field.want("classes that cover the listed keys in their order, with the most popular first");
}

void read_key_pattern(const Section& table, WorkloadOptions& workload) {
  const Field pattern =
      table.get("key_pattern", to_toml(fmt::format("{}:{}", workload.name, kIdPlaceholder)));
  workload.key_pattern = pattern.text();
  const std::size_t at = workload.key_pattern.find(kIdPlaceholder);
  if (at == std::string::npos || at != workload.key_pattern.rfind(kIdPlaceholder))
    pattern.want(R"($id exactly once, as in "user:$id")");
  kWorkloadKeys.read(table, "shuffle", workload);
}

void read_key_count_or_list(const Field& keys, WorkloadOptions& workload) {
  if (keys.is_text()) keys.want("a count without quotes, or a list of keys in square brackets");
  if (keys.is_table()) {
    const Field wanted = keys.table("keys")["hit_ratio"];
    workload.hit_ratio = wanted.number(0, 1);
    return;
  }
  if (keys.is_list()) {
    workload.literal_keys = read_names(keys);
    workload.shuffle = false;
  }
  workload.keys = keys.is_list() ? workload.literal_keys.size() : keys.count(1, kMostKeys);
}

void read_keys(const Section& table, WorkloadOptions& workload) {
  if (table.has("keys") || !table.has("popularity")) read_key_count_or_list(table["keys"], workload);
  const auto popularity = table.find("popularity");
  if (popularity &&
      ((table.has("keys") && workload.literal_keys.empty()) || table.has("zipf") || table.has("zipf_offset")))
    popularity->fail("it takes the place of `keys` and `zipf`; take those out");
  if (popularity) read_popularity(*popularity, workload);
  if (workload.literal_keys.empty()) read_key_pattern(table, workload);
  if (!popularity) kWorkloadKeys.read(table, "zipf", workload);
  kWorkloadKeys.read(table, "zipf_offset", workload);
  kWorkloadKeys.read(table, "keys_per_read", workload);
}

void read_mix(const Field& field, WorkloadOptions& workload) {
  const Section table = field.table("mix");
  for (std::size_t i = 0; i < kOperationNames.size(); ++i) {
    const auto share = table.find(kOperationNames[i]);
    workload.mix[i] = share ? share->number(0, 1) : 0;
  }
  const double total = std::reduce(workload.mix.begin(), workload.mix.end());
  check_total_share(field, total);
  for (double& share : workload.mix) share /= total;
}

void read_trace(const Section& table, const WorkloadContext& context, WorkloadOptions& workload) {
  const Section source = table["trace"].table_or("file", keys_of("trace"));
  const Field file = source["file"];
  const std::vector<std::string_view> formats = trace_format_names();
  TraceOptions trace{.file = context.folder / file.text(),
                     .format = std::string(formats[source["format"].choice("format", formats)])};
  check_input_file(file, trace.file);
  file.restate(to_toml(canonical(trace.file).string()));
  kTraceKeys.read(source.whole(), trace);
  trace.paced = table.has("rate") || table.has("arrivals");
  if (trace.paced) {
    read_pace(table, context, workload);
  } else {
    workload.speed = source["speed"].number(1e-6, 1e9);
    if (const auto reorder = source.find("reorder")) trace.reorder = reorder->time();
  }
  source.finish("a trace that `rate` paces");
  try {
    trace.drop_fills = open_trace(trace)->drops_fills();
  } catch (const InputError& error) {
    source.whole().fail(error.what());
  }
  source.get("drop_fills", trace.drop_fills == true ? "true" : "false").flag();
  workload.stores_writes = format_of(trace).origin != TraceOrigin::unknown && !trace.all_reads;
  workload.trace = trace;
}

WorkloadCache read_own_cache(const Field& field, bool has_cache) {
  if (!field.is_table()) return {.is_used = field.flag()};
  if (!has_cache) field.fail("there is no [cache] for it to apply to; add one, or take this out");
  WorkloadCache own;
  kWorkloadCacheKeys.read(field, own);
  return own;
}

WorkloadOptions read_workload(const Section& table, const WorkloadContext& context, Duration duration,
                              bool has_cache, std::set<std::string>& names) {
  WorkloadOptions workload{.name = read_entry_name(table, "workload", names)};
  if (table.has("trace")) {
    read_trace(table, context, workload);
  } else {
    read_pace(table, context, workload);
    read_keys(table, workload);
    read_mix(table["mix"], workload);
  }
  for (const std::string_view key : {"size", "stock", "database", "from", "until"})
    kWorkloadKeys.read(table, key, workload);
  if (workload.stock && workload.share_of(Operation::reserve) == 0)
    table["stock"].fail("no request reserves any of it; give `mix` a share of `reserve`");
  if (const auto cache = table.find("cache")) workload.cache = read_own_cache(*cache, has_cache);
  if (workload.share_of(Operation::cache_only) > 0 && !(has_cache && workload.cache.is_used))
    table["mix"].fail("`cache_only` needs a cache; add one, or take that share out");
  if (workload.until <= read_moment(table["from"], duration)) table["until"].want("a time after `from`");
  table.finish(workload.trace ? "a trace" : "a list of keys");
  return workload;
}

}  // namespace

void read_workloads(const Field& list, const std::filesystem::path& folder, bool has_cache,
                    Scenario& scenario) {
  Model& model = scenario.model;
  const std::vector<Field> entries = list.items();
  if (entries.empty() || entries.size() > kMostWorkloads)
    list.fail(fmt::format("wanted from 1 to {} workloads", kMostWorkloads));
  std::set<std::string> names;
  for (const Field& entry : entries)
    model.workloads.push_back(read_workload(entry.table("workload"),
                                            {folder, scenario.warnings, scenario.files}, model.duration,
                                            has_cache, names));
  const auto is_silent = [](const WorkloadOptions& w) {
    return !w.rate.points.empty() && w.rate.peak() == 0;
  };
  if (std::ranges::all_of(model.workloads, is_silent))
    entries.front().fail("every rate is 0, so there is nothing to simulate");
}

}  // namespace stampede
