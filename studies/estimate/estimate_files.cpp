#include "studies/estimate/estimate_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <functional>

#include "models/fluid/fluid_recorder.hpp"
#include "results/files/csv.hpp"
#include "results/judgement/measures.hpp"

namespace stampede {
namespace {

/// The fluid model's own figures are not rounded.
Expected counts_of(const Recording& run, std::size_t window) {
  if (run.fluid) return run.fluid->windows[window];
  const Counts& n = run.windows[window].counts;
  return {{.requests = n(Count::requests),
           .reads = n.cache_reads(),
           .hits = n(Count::hits),
           .failed = n(Count::failed)},
          n(Count::db_queries),
          n(Count::retries)};
}

void write_estimated_series(const Estimate& estimate, std::ostream& out) {
  const Recording& run = estimate.run;
  const auto hit_ratio_of = [](const Expected& n) { return ratio(n.counts.hits, n.counts.reads); };
  CsvWriter csv(out);
  csv.row("time_s", "requests", "hit_ratio", "db_queries", "db_utilization", "cache_utilization",
          "control_hit_ratio", "control_db_queries", "failed", "retries");
  for (std::size_t i = 0; i < run.windows.size(); ++i) {
    const Expected own = counts_of(run, i);
    const PerTier<TierSample>& tiers = run.windows[i].tiers;
    csv.cells(run.start_of(i), own.counts.requests, hit_ratio_of(own), own.queries,
              tiers[Tier::database].utilization,
              estimate.model.cache ? std::optional(tiers[Tier::cache].utilization) : std::nullopt);
    estimate.control
        ? csv.cells(hit_ratio_of(counts_of(*estimate.control, i)), counts_of(*estimate.control, i).queries)
        : csv.cells("", "");
    csv.row(own.counts.failed, own.retries);
  }
}

std::vector<NodeLoad> node_loads(const Estimate& estimate) {
  const Recording& run = estimate.run;
  if (run.fluid) return run.fluid->nodes;
  PerTier<double> requests;
  for (NodeId id = 0; id < node_count(run.node_totals); ++id)
    requests[estimate.node(id).tier] += run.node_totals[id].offered;
  std::vector<NodeLoad> loads;
  for (NodeId id = 0; id < node_count(run.node_totals); ++id) {
    const NodeState& node = estimate.node(id);
    loads.push_back({node.name, node.tier, estimate.key_shares[id],
                     ratio(run.node_totals[id].offered, requests[node.tier]).value_or(0),
                     mean_utilization(run, id), run.node_totals[id].utilization_max});
  }
  return loads;
}

void write_miss_ratio_curve(const Estimate& estimate, std::ostream& out) {
  const auto& cache = estimate.model.cache;
  CsvWriter csv(out);
  csv.row(cache && cache->capacity && cache->capacity->is_bytes ? "capacity_bytes" : "capacity",
          "miss_ratio");
  for (const CurvePoint& point : estimate.miss_ratio_curve) csv.row(point.capacity, point.miss_ratio);
}

constexpr std::array kEstimateFiles{"estimate.csv", "estimate_timeseries.csv", "miss_ratio_curve.csv"};

}  // namespace

void print_estimate(const Estimate& estimate, std::ostream& out) {
  CsvWriter csv(out);
  csv.row("metric", "value");
  for (const Metric& metric : estimate.summary.metrics) {
    if (metric_spec(metric.name).is(kEstimated) ||
        std::ranges::count(estimate.expectations, metric.name, &Expectation::metric) > 0)
      csv.row(metric.name, metric.value);
  }
  for (std::size_t i = 0; i < estimate.analysis.impacts.size(); ++i) {
    const EventRecord& event = estimate.run.events[i];
    const Impact& impact = estimate.analysis.impacts[i];
    const auto row = [&](std::string_view name, const auto& value) {
      csv.row(fmt::format("event.{}.{}", event.name, name), value);
    };
    row("time_s", event.start);
    row("keys_moved", event.keys_moved);
    row("traffic_moved", event.traffic_moved);
    row("hit_ratio_before", impact.hit_ratio_before);
    row("hit_ratio_min", impact.hit_ratio_min);
    row("db_peak_per_s", impact.db_peak_per_s);
    row("db_peak_factor", impact.db_peak_factor);
    row("excess_db_queries", impact.excess_db_queries);
    row("recovery_s", impact.recovery);
    row("verdict", impact.verdict ? MetricValue(*impact.verdict) : MetricValue());
  }
  std::vector<NodeLoad> nodes = node_loads(estimate);
  std::ranges::stable_sort(nodes, {}, &NodeLoad::tier);
  for (const NodeLoad& node : nodes) {
    const auto row = [&](std::string_view name, double value) {
      csv.row(fmt::format("{}.{}.{}", name_of(node.tier), node.name, name), value);
    };
    row("key_share", node.key_share);
    row("request_share", node.request_share);
    row("utilization", node.utilization);
    row("utilization_max", node.utilization_max);
  }
}

void claim_estimate_files(const ResultFolder& folder) {
  for (const char* file : kEstimateFiles) folder.claim(file);
}

void write_estimate_files(const Estimate& estimate, ResultFolder& folder) {
  folder.write(kEstimateFiles[0], std::bind_front(print_estimate, std::cref(estimate)));
  folder.write(kEstimateFiles[1], std::bind_front(write_estimated_series, std::cref(estimate)));
  folder.write(kEstimateFiles[2], std::bind_front(write_miss_ratio_curve, std::cref(estimate)));
  folder.publish();
}

}  // namespace stampede
