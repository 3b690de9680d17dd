#include "studies/estimate/run_cost.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/memory.hpp"
#include "base/wording.hpp"
#include "models/analytic/popularity.hpp"
#include "models/fluid/fluid_run.hpp"
#include "models/warm_start/warm_start.hpp"
#include "results/judgement/ending.hpp"
#include "studies/run/fluid_model.hpp"

namespace stampede {
namespace {

constexpr double kLongRunSeconds = 600;

// These were measured on the machine of docs/performance.md. The times are only rough.
constexpr double kSecondsToStart = 0.05;
constexpr double kSecondsPerShortcutHit = 150e-9;
constexpr double kSecondsPerLookup = 400e-9;
constexpr double kSecondsPerQuery = 700e-9;
constexpr double kSecondsPerFirstUse = 900e-9;
constexpr double kSecondsPerWarmItem = 350e-9;
constexpr double kSecondsPerReplayedRequest = 150e-9;
constexpr double kSecondsPerNodeWindow = 1e-6;
constexpr double kBytesToStart = 14e6;
constexpr double kBytesPerSampledKey = 70;
constexpr double kBytesPerUsedItem = 56;
constexpr double kBytesPerSampledItem = 36;
constexpr double kBytesPerWrittenKey = 40;
constexpr double kBytesPerWaitingRequest = 100;
constexpr double kBytesPerLocalCache = 700;
constexpr double kBytesPerClientRecord = 80;
constexpr double kBytesPerNode = 2000;
constexpr double kBytesPerWindow = 1200;
constexpr double kBytesPerNodeWindow = 30;
constexpr double kBytesPerMovedItem = 60;

/// The quantities that a run's cost depends on.
struct RunWork {
  double requests = 0;
  double lookups = 0;
  double queries = 0;
  /// These count the items that requests add to the caches' lists, and the distinct keys that they write.
  double used_items = 0;
  double written_keys = 0;
  double most_waiting = 0;
  /// This counts the listed items that migrations move.
  double moved_items = 0;
};

/// Returns how many items so many caches can hold of the keys that are used. One with no capacity drops its
/// expired items each time that it has doubled.
double items_held(const Model& model, const Recording& run, const std::optional<Capacity>& capacity,
                  Duration ttl, double caches, double share_of_requests) {
  const double remembered =
      capacity ? 1 : std::min(1.0, 2 * seconds_or_eternity(ttl) / to_seconds(model.duration));
  double items = 0;
  double weight = 0;
  for (WorkloadId id = 0; id < count_of(model.workloads); ++id) {
    const WorkloadOptions& workload = model.workloads[id];
    const auto is_earlier_twin = [&](const WorkloadOptions& other) {
      return &other < &workload && have_same_keys(other, workload);
    };
    if (std::ranges::any_of(model.workloads, is_earlier_twin)) continue;
    double uses = 0;
    for (WorkloadId other = id; other < count_of(model.workloads); ++other) {
      if (have_same_keys(model.workloads[other], workload))
        uses += run.fluid->workloads[other].counts.requests * model.workloads[other].keys_per_read;
    }
    const double keys = distinct_keys(workload.rank_distribution(), uses * remembered * share_of_requests) /
                        share_of_requests;
    items += keys;
    weight += keys * item_weight(capacity, workload);
  }
  return capacity && weight > 0
             ? items * std::min(1.0, caches * static_cast<double>(capacity->amount) / weight)
             : items;
}

Duration longest_ttl(const Model& model) {
  Duration longest{};
  for (WorkloadId id = 0; id < count_of(model.workloads); ++id) longest = std::max(longest, model.ttl(id));
  return longest;
}

RunWork work_of(const Model& model, const Recording& run, const WarmStartWork& start) {
  RunWork work;
  for (WorkloadId id = 0; id < count_of(model.workloads); ++id) {
    const Expected& own = run.fluid->workloads[id];
    work.requests += own.counts.requests;
    work.lookups +=
        own.counts.requests + own.all_reads * (model.workloads[id].keys_per_read - 1) + own.retries;
    work.queries += own.queries;
    work.written_keys +=
        distinct_keys(model.workloads[id].rank_distribution(), own.counts.requests - own.all_reads);
  }
  if (const auto& cache = model.cache) {
    const auto nodes =
        static_cast<double>(std::ranges::count(run.fluid->nodes, Tier::cache, &NodeLoad::tier));
    work.used_items =
        cache->copies * items_held(model, run, cache->capacity, longest_ttl(model), nodes / cache->copies, 1);
    // With no list from the start, an item is listed by a hit or a fill. Otherwise only a fill adds one.
    if (start.untouched_items == 0)
      work.used_items = std::min(work.used_items, start.listed_items + cache->copies * work.queries);
  }
  if (const auto& local = model.clients.local_cache)
    work.used_items +=
        items_held(model, run, local->capacity, local->ttl, model.clients.count, 1.0 / model.clients.count);
  for (const TimeStep& step : run.steps) work.most_waiting = std::max(work.most_waiting, step.in_flight);
  for (const EventOptions& event : model.events) {
    if (event.tier != Tier::cache || !event.migrates()) continue;
    const double items = std::max(start.listed_items, work.used_items);
    const auto changed =
        static_cast<double>(std::max<std::size_t>(event.nodes.count.value_or(event.nodes.named.size()), 1));
    work.moved_items += items * changed / (changed + static_cast<double>(model.cache->members.size()));
  }
  return work;
}

double seconds_for(const Model& model, const RunWork& work, const WarmStartWork& start) {
  const double first_uses = std::min(start.untouched_items, work.used_items);
  return kSecondsToStart +
         work.lookups * (model.allows_shortcuts() ? kSecondsPerShortcutHit : kSecondsPerLookup) +
         work.queries * kSecondsPerQuery + first_uses * kSecondsPerFirstUse +
         (start.listed_items + start.sampled_items + work.moved_items) * kSecondsPerWarmItem +
         start.replayed_requests * kSecondsPerReplayedRequest;
}

/// The run may go on to its limit, and a warm start may then be watched for as long, to tell an overload from
/// a storm. In a collapse every request makes all its attempts, and none takes a shortcut.
double further_seconds_for(const Model& model, const Recording& run, const RunWork& work) {
  const double further =
      to_seconds(2 * run_on_limit(run.steps) - model.duration) / to_seconds(model.duration);
  const double attempts = model.users.retry.attempts * model.clients.retry.attempts;
  return further * attempts * (work.lookups * kSecondsPerLookup + work.queries * kSecondsPerQuery);
}

/// Returns the memory that clients and users take even while they are idle.
double client_bytes(const Model& model) {
  const ClientOptions& clients = model.clients;
  const auto caches_locally = [](const HotKeyOptions& hot) {
    return hot.remedy.effect == Effect::local_cache;
  };
  const auto caches = static_cast<double>(std::ranges::count_if(model.hot_keys, caches_locally) +
                                          (clients.local_cache ? 1 : 0));
  double records = clients.count * (clients.workers < kNoLimit ? 1.0 : 0.0);
  for (const WorkloadOptions& workload : model.workloads)
    records += workload.closed ? workload.closed->users : 0;
  return clients.count * caches * kBytesPerLocalCache + records * kBytesPerClientRecord;
}

/// A `Placement` lists the owners of the largest workload's keys. Under a costly partitioner it also has a
/// hash table for all other keys.
double placement_bytes(const Model& model) {
  constexpr double kMostListed = 1 << 24;
  constexpr double kMostHashed = 1 << 21;
  constexpr double kBytesPerHashedKey = 16;
  const auto largest =
      static_cast<double>(std::ranges::max(model.workloads, {}, &WorkloadOptions::keys).keys);
  const double listed = largest <= kMostListed ? largest : 0;
  double others = -listed;
  for (const WorkloadOptions& workload : model.workloads) others += static_cast<double>(workload.keys);
  const bool is_costly = model.cache && model.cache->partitioner.kind->costly;
  return listed * sizeof(NodeId) + (is_costly ? std::min(others, kMostHashed) * kBytesPerHashedKey : 0);
}

/// Returns the memory that a run and its control each need.
double bytes_for(const Model& model, const RunWork& work, const WarmStartWork& start, double nodes) {
  const double placements = nodes > 2 ? placement_bytes(model) : 0;
  return std::max(start.listed_items * kBytesPerListedItem, work.used_items * kBytesPerUsedItem) +
         start.sampled_items * kBytesPerSampledItem + work.written_keys * kBytesPerWrittenKey + placements +
         nodes * kBytesPerNode + client_bytes(model);
}

std::string rough_count(double count) {
  constexpr std::array kWords{"million", "billion", "trillion"};
  if (count < 1e6) return grouped(std::round(count));
  const int place = std::min(static_cast<int>(std::log10(count) / 3) - 2, 2);
  return fmt::format("{} {}", rounded(count / std::pow(1e3, place + 2)), kWords[place]);
}

/// A forecast is accurate to two digits at best.
double two_digits(double number) {
  const double unit = std::pow(10, std::floor(std::log10(number)) - 1);
  return std::round(number / unit) * unit;
}

std::string rough_bytes(double bytes) {
  return bytes < 1e9 ? fmt::format("{:g} MB", two_digits(bytes / 1e6))
                     : fmt::format("{:g} GB", two_digits(bytes / 1e9));
}

}  // namespace

RunCost forecast_cost(const Experiment& experiment, bool with_control) {
  const WarmStartWork start =
      blaming(experiment.scenario().origin, [&] { return warm_start_work(experiment.model()); });
  Model model = fluid_model_of(experiment);
  const double windows = to_seconds(model.duration) / to_seconds(experiment.model().window);
  model.warmup = Duration{};
  model.window = model.duration;
  const Recording run = flow_of({.model = model,
                                 .key_sample = experiment.key_sample(),
                                 .cluster_state = experiment.cluster_state(),
                                 .measures_key_movement = false});
  const RunWork work = work_of(model, run, start);

  // The control runs beside the run, so it adds memory and little time.
  const double runs = with_control && model.has_events() ? 2 : 1;
  const auto nodes = static_cast<double>(run.fluid->nodes.size());
  RunCost cost{.requests = work.requests,
               .seconds = seconds_for(model, work, start) + windows * nodes * kSecondsPerNodeWindow,
               .bytes = kBytesToStart +
                        static_cast<double>(experiment.key_sample().keys().size()) * kBytesPerSampledKey +
                        runs * (bytes_for(model, work, start, nodes) + windows * kBytesPerWindow) +
                        windows * nodes * kBytesPerNodeWindow + work.most_waiting * kBytesPerWaitingRequest +
                        work.moved_items * kBytesPerMovedItem,
               .further_seconds = model.has_trace() ? 0 : further_seconds_for(model, run, work),
               .cases = experiment.cases().size()};
  if (start.is_slowed_by_eviction) {
    cost.notes.push_back(fmt::format(
        "Only `lru` can start warm without listing every item. Under `{}` the start lists {} items and "
        "replays {} requests.",
        model.cache->eviction->name, rough_count(start.listed_items), rough_count(start.replayed_requests)));
  }
  return cost;
}

bool may_be_costly(const Model& model) {
  // No request is expected to take more than this, even in a collapse with retries.
  constexpr double kMostSecondsPerRequest = 1e-5;
  constexpr double kMostBytesPerRequest = 500;
  if (model.has_trace()) return false;
  double requests = 0;
  for (const WorkloadOptions& workload : model.workloads) {
    const double rate = workload.highest_rate(model.least_latency());
    requests += rate * workload.keys_per_read * to_seconds(model.duration);
  }
  const WarmStartWork start = warm_start_work(model);
  const auto nodes = static_cast<double>(model.tier(model.first_tier()).members.size());
  const double node_windows = nodes * to_seconds(model.duration) / to_seconds(model.window);
  return start.is_slowed_by_eviction ||
         (requests + start.listed_items + node_windows) * kMostSecondsPerRequest > kLongRunSeconds ||
         requests * kMostBytesPerRequest > static_cast<double>(memory_limit());
}

bool is_costly(const RunCost& cost) {
  return cost.seconds > kLongRunSeconds || cost.bytes > static_cast<double>(memory_limit()) ||
         !cost.notes.empty();
}

std::string rough_time(double seconds) {
  if (seconds < 1.5) return "a second";
  if (seconds < 100) return fmt::format("{:.0f} seconds", seconds);
  if (seconds < 100 * 60) return fmt::format("{:.0f} minutes", seconds / 60);
  return seconds < 48 * 3600 ? fmt::format("{:.0f} hours", seconds / 3600)
                             : grouped(std::round(seconds / 86'400)) + " days";
}

std::vector<std::string> describe_cost(const RunCost& cost) {
  std::vector<std::string> lines{fmt::format("The run has {}, and needs about {} and {} of memory.",
                                             counted(std::round(cost.requests), "request", "requests"),
                                             rough_time(cost.seconds), rough_bytes(cost.bytes))};
  const auto runs = static_cast<double>(std::max<std::size_t>(cost.cases, 1));
  if (cost.cases > 1) {
    lines.push_back(fmt::format("`each` makes {} such runs, which take about {} of one processor in all.",
                                cost.cases, rough_time(runs * cost.seconds)));
  }
  if (const std::string longest = rough_time(runs * (cost.seconds + cost.further_seconds));
      longest != rough_time(runs * cost.seconds))
    lines.push_back(fmt::format(
        "A run that ends impaired goes on until its verdict is clear. Then it may take up to {} in all.",
        longest));
  lines.insert(lines.end(), cost.notes.begin(), cost.notes.end());
  const auto limit = static_cast<double>(memory_limit());
  if (cost.bytes > limit)
    lines.push_back(
        fmt::format("Only {} of memory is available, so it will probably stop early.", rough_bytes(limit)));
  if (cost.seconds > kLongRunSeconds || cost.bytes > limit) lines.emplace_back(kEstimateAdvice);
  return lines;
}

}  // namespace stampede
