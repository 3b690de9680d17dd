#include "results/summary/summary.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "models/fluid/fluid_recorder.hpp"
#include "results/files/table.hpp"

namespace stampede {
namespace {

/// The inputs from which the metrics are computed, over the windows after the warm-up.
struct Facts {
  const Model& model;
  const Recording& run;
  const Recording* control;
  const Analysis& analysis;
  const Counts& counts = run.total.counts;

  template <class Holds>
  double seconds_where(Holds holds) const {
    Duration total{};
    for (std::size_t i = measured(run).first; i < run.windows.size(); ++i)
      total += holds(i) ? run.length_of(i) : Duration{};
    return to_seconds(total);
  }

  template <class Value>
  MetricValue most(Tier tier, Value TierSample::*field) const {
    if (!model.has(tier)) return {};
    Value most{};
    for (std::size_t i = measured(run).first; i < run.windows.size(); ++i)
      most = std::max(most, run.windows[i].tiers[tier].*field);
    return static_cast<double>(most);
  }

  MetricValue saturated_seconds(Tier tier) const {
    if (!model.has(tier)) return {};
    return seconds_where([&](std::size_t i) { return run.windows[i].tiers[tier].utilization >= kSaturated; });
  }

  MetricValue skew(Tier tier) const {
    const auto busiest = busiest_node(run, tier);
    return busiest ? MetricValue(run.node_totals[*busiest].skew()) : MetricValue();
  }

  MetricValue latency(double Latency::*field) const {
    return run.total.latency ? MetricValue(*run.total.latency.*field) : MetricValue();
  }
};

struct MetricRow : MetricSpec {
  MetricValue (*value)(const Facts&);
};

template <Count kCount>
MetricValue total_of(const Facts& facts) {
  return facts.counts(kCount);
}

template <WaitPlace kPlace>
MetricValue wait_at(const Facts& f) {
  return or_nothing(mean_wait_ms(f.run, measured(f.run), kPlace));
}

template <auto kField>
MetricValue most_of_workers(const Facts& f) {
  std::optional<double> most;
  for (std::size_t i = measured(f.run).first; i < f.run.windows.size(); ++i) {
    const ClientSample& clients = f.run.windows[i].clients;
    if (clients.worker_utilization) most = std::max(most, std::optional<double>(clients.*kField));
  }
  return or_nothing(most);
}

MetricValue workers_saturated_seconds(const Facts& f) {
  if (!f.model.ever([](const Model& m) { return m.clients.workers < kNoLimit; })) return {};
  return f.seconds_where(
      [&](std::size_t i) { return f.run.windows[i].clients.worker_utilization.value_or(0) >= kSaturated; });
}

MetricValue excess_queries(const Facts& f) {
  if (f.control == nullptr) return {};
  return f.counts(Count::db_queries) - f.control->total.counts(Count::db_queries);
}

MetricValue impaired_seconds(const Facts& f) {
  return f.analysis.impaired_for ? MetricValue(to_seconds(*f.analysis.impaired_for)) : MetricValue();
}

MetricValue recovery_seconds(const Facts& f) {
  return f.analysis.recovery ? MetricValue(to_seconds(*f.analysis.recovery)) : MetricValue();
}

// The fluid model's ratios come from its flows, as its counts are rounded.

MetricValue overall_hit_ratio(const Facts& f) {
  return or_nothing(f.run.fluid ? ratio(f.run.fluid->total.counts.hits, f.run.fluid->total.counts.reads)
                                : hit_ratio(f.counts));
}

MetricValue overall_failed_ratio(const Facts& f) {
  const bool has_flow = f.run.fluid && f.counts(Count::failed) > 0;
  return or_nothing(has_flow ? ratio(f.run.fluid->total.counts.failed, f.run.fluid->total.counts.requests)
                             : failed_ratio(f.counts));
}

MetricValue wasted_ratio(const Facts& f) {
  return or_nothing(ratio(f.counts(Count::db_wasted_nanos), f.counts(Count::db_busy_nanos)));
}

MetricValue read_amplification(const Facts& f) {
  return or_nothing(ratio(f.counts(Count::reads) + f.counts(Count::extra_fetches), f.counts(Count::reads)));
}

MetricValue stalest_seconds(const Facts& f) {
  return f.counts(Count::stale_reads) > 0 ? MetricValue(to_seconds(f.run.stalest)) : MetricValue();
}

template <auto kShare>
MetricValue moved_in_all(const Facts& f) {
  double sum = 0;
  for (const EventRecord& event : f.run.events) sum += (event.*kShare).value_or(0);
  return sum;
}

MetricValue final_key_skew(const Facts& f) {
  const auto last =
      std::ranges::find(f.run.ownership.rbegin(), f.run.ownership.rend(), Tier::cache, &Ownership::tier);
  return last != f.run.ownership.rend() ? MetricValue(last->key_skew) : MetricValue();
}

constexpr auto kMetrics = std::to_array<MetricRow>({
    {{"verdict", MetricUnit::verdict, kEstimated},
     [](const Facts& f) { return MetricValue(f.analysis.verdict); }},
    {{"control_verdict", MetricUnit::verdict, kEstimated},
     [](const Facts& f) { return or_nothing(f.analysis.control_verdict); }},
    {{"recovery_s", MetricUnit::seconds, kEstimated}, recovery_seconds},
    {{"impaired_s", MetricUnit::seconds, kEstimated}, impaired_seconds},
    {{"requests", MetricUnit::count, kEstimated | kHigherIsBetter | kAddsUp}, total_of<Count::requests>},
    {{"reads", MetricUnit::count, kEstimated | kHigherIsBetter | kAddsUp}, total_of<Count::reads>},
    {{"hits", MetricUnit::count, kEstimated | kHigherIsBetter | kAddsUp}, total_of<Count::hits>},
    {{"misses", MetricUnit::count, kEstimated | kAddsUp},
     [](const Facts& f) { return MetricValue(f.counts.misses()); }},
    {{"hit_ratio", MetricUnit::share, kEstimated | kHigherIsBetter | kIsMean}, overall_hit_ratio},
    {{"hit_ratio_min", MetricUnit::share, kEstimated | kHigherIsBetter},
     [](const Facts& f) { return or_nothing(least_hit_ratio(f.run, measured(f.run))); }},
    {{"local_hits", MetricUnit::count, kHigherIsBetter | kAddsUp}, total_of<Count::local_hits>},
    {{"completed", MetricUnit::count, kEstimated | kHigherIsBetter | kAddsUp}, total_of<Count::completed>},
    {{"failed", MetricUnit::count, kEstimated | kAddsUp}, total_of<Count::failed>},
    {{"failed_ratio", MetricUnit::share, kEstimated | kIsMean}, overall_failed_ratio},
    {{"timeouts", MetricUnit::count, kAddsUp}, total_of<Count::timeouts>},
    {{"rejections", MetricUnit::count, kAddsUp}, total_of<Count::rejections>},
    {{"throttled", MetricUnit::count, kEstimated | kAddsUp}, total_of<Count::throttled>},
    {{"retries", MetricUnit::count, kEstimated | kAddsUp}, total_of<Count::retries>},
    {{"latency_mean_ms", MetricUnit::milliseconds},
     [](const Facts& f) { return f.latency(&Latency::mean_ms); }},
    {{"latency_p50_ms", MetricUnit::milliseconds},
     [](const Facts& f) { return f.latency(&Latency::p50_ms); }},
    {{"latency_p99_ms", MetricUnit::milliseconds},
     [](const Facts& f) { return f.latency(&Latency::p99_ms); }},
    {{"latency_p999_ms", MetricUnit::milliseconds},
     [](const Facts& f) { return f.latency(&Latency::p999_ms); }},
    {{"db_queries", MetricUnit::count, kEstimated | kAddsUp}, total_of<Count::db_queries>},
    {{"excess_db_queries", MetricUnit::count, kEstimated}, excess_queries},
    {{"db_first_fills", MetricUnit::count, kAddsUp}, total_of<Count::db_first_fills>},
    {{"db_duplicates", MetricUnit::count, kAddsUp}, total_of<Count::db_duplicates>},
    {{"db_retries", MetricUnit::count, kAddsUp}, total_of<Count::db_retries>},
    {{"db_writes", MetricUnit::count, kAddsUp}, total_of<Count::db_writes>},
    {{"db_wasted_ratio", MetricUnit::share}, wasted_ratio},
    {{"db_peak_per_s", MetricUnit::rate, kEstimated},
     [](const Facts& f) { return or_nothing(peak_db_rate(f.run, measured(f.run))); }},
    {{"db_queue_max", MetricUnit::count},
     [](const Facts& f) { return f.most(Tier::database, &TierSample::queue_max); }},
    {{"db_utilization_max", MetricUnit::share, kEstimated},
     [](const Facts& f) { return f.most(Tier::database, &TierSample::utilization); }},
    {{"db_saturated_s", MetricUnit::seconds, kEstimated | kAddsUp},
     [](const Facts& f) { return f.saturated_seconds(Tier::database); }},
    {{"db_skew", MetricUnit::count, kEstimated}, [](const Facts& f) { return f.skew(Tier::database); }},
    {{"cache_queue_max", MetricUnit::count},
     [](const Facts& f) { return f.most(Tier::cache, &TierSample::queue_max); }},
    {{"cache_utilization_max", MetricUnit::share, kEstimated},
     [](const Facts& f) { return f.most(Tier::cache, &TierSample::utilization); }},
    {{"cache_saturated_s", MetricUnit::seconds, kEstimated | kAddsUp},
     [](const Facts& f) { return f.saturated_seconds(Tier::cache); }},
    {{"cache_skew", MetricUnit::count, kEstimated}, [](const Facts& f) { return f.skew(Tier::cache); }},
    {{"migrated_items", MetricUnit::count, kAddsUp}, total_of<Count::migrated>},
    {{"redirects", MetricUnit::count, kAddsUp}, total_of<Count::redirects>},
    {{"read_amplification", MetricUnit::count}, read_amplification},
    {{"stale_reads", MetricUnit::count, kAddsUp}, total_of<Count::stale_reads>},
    {{"stale_age_max_s", MetricUnit::seconds}, stalest_seconds},
    {{"lost_increments", MetricUnit::count, kAddsUp}, total_of<Count::lost_increments>},
    {{"sold", MetricUnit::count, kHigherIsBetter | kAddsUp}, total_of<Count::sold>},
    {{"oversold", MetricUnit::count, kAddsUp}, total_of<Count::oversold>},
    {{"refused_in_stock", MetricUnit::count, kAddsUp}, total_of<Count::refused_in_stock>},
    {{"failed_hits", MetricUnit::count, kAddsUp}, total_of<Count::failed_hits>},
    {{"user_timeouts", MetricUnit::count, kAddsUp}, total_of<Count::user_timeouts>},
    {{"user_retries", MetricUnit::count, kAddsUp}, total_of<Count::user_retries>},
    {{"worker_utilization_max", MetricUnit::share}, most_of_workers<&ClientSample::worker_utilization>},
    {{"worker_queue_max", MetricUnit::count}, most_of_workers<&ClientSample::worker_queue_max>},
    {{"workers_saturated_s", MetricUnit::seconds, kAddsUp}, workers_saturated_seconds},
    {{"worker_wait_ms", MetricUnit::milliseconds}, wait_at<WaitPlace::worker>},
    {{"connection_wait_ms", MetricUnit::milliseconds}, wait_at<WaitPlace::connection>},
    {{"cache_wait_ms", MetricUnit::milliseconds}, wait_at<WaitPlace::cache>},
    {{"db_wait_ms", MetricUnit::milliseconds}, wait_at<WaitPlace::database>},
    {{"hedges", MetricUnit::count, kAddsUp}, total_of<Count::hedges>},
    {{"ejections", MetricUnit::count, kAddsUp}, total_of<Count::ejections>},
    {{"returns", MetricUnit::count, kAddsUp}, total_of<Count::returns>},
    {{"failovers", MetricUnit::count, kAddsUp}, total_of<Count::failovers>},
    {{"lost_writes", MetricUnit::count, kAddsUp}, total_of<Count::lost_writes>},
    {{"db_killed", MetricUnit::count, kAddsUp}, total_of<Count::db_killed>},

    {{"cost", MetricUnit::count, kEstimated},
     [](const Facts&) { return MetricValue(); }},  // Only an `Experiment` knows the nodes at the start.
    {{"keys_moved", MetricUnit::share, kEstimated}, moved_in_all<&EventRecord::keys_moved>},
    {{"traffic_moved", MetricUnit::share, kEstimated}, moved_in_all<&EventRecord::traffic_moved>},
    {{"cache_key_skew", MetricUnit::count, kEstimated}, final_key_skew},
    {{"simulated_s", MetricUnit::seconds, kEstimated | kHigherIsBetter},
     [](const Facts& f) { return MetricValue(f.run.fluid ? 0 : to_seconds(f.run.duration)); }},
    // These come from the draws.
    {{"collapse_chance", MetricUnit::share}, [](const Facts&) { return MetricValue(); }},
    {{"pass_chance", MetricUnit::share, kHigherIsBetter}, [](const Facts&) { return MetricValue(); }},
});

}  // namespace

std::string format_metric(const MetricValue& value) {
  return std::visit([](const auto& held) { return text_of(held); }, value);
}

const MetricValue& Summary::operator[](std::string_view name) const {
  if (const auto own = of_workloads.find(name); own != of_workloads.end()) return own->second;
  return row_named(metrics, "metric", name).value;
}

std::optional<double> Summary::number(std::string_view name) const {
  const double* number = std::get_if<double>(&(*this)[name]);
  return number != nullptr ? std::optional(*number) : std::nullopt;
}

Summary summarize(const Model& model, const Recording& run, const Recording* control,
                  const Analysis& analysis) {
  const Facts facts{model, run, control, analysis};
  Summary summary;
  for (const MetricRow& row : kMetrics)
    summary.metrics.push_back(
        {row.name, !run.fluid || row.is(kEstimated) ? row.value(facts) : MetricValue()});
  return summary;
}

const MetricSpec& metric_spec(std::string_view name) {
  return row_named(kMetrics, "metric", name.substr(name.rfind('.') + 1));
}

std::vector<std::string_view> metric_names() { return names_of(kMetrics); }

std::vector<std::string> columns_of(const Summary& summary) {
  std::vector<std::string> columns;
  for (const Metric& metric : summary.metrics) columns.emplace_back(metric.name);
  for (const auto& [name, value] : summary.of_workloads) columns.push_back(name);
  return columns;
}

std::string workload_metric(std::string_view workload, std::string_view metric) {
  return fmt::format("workload.{}.{}", workload, metric);
}

std::string count_verdicts(const std::vector<Summary>& runs) {
  std::map<Verdict, int> counts;
  for (const Summary& run : runs) ++counts[std::get<Verdict>(run["verdict"])];
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [verdict, count] : counts) parts.push_back(fmt::format("{} {}", count, name_of(verdict)));
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::optional<NodeId> busiest_node(const Recording& run, Tier tier) {
  const auto excess = [&](std::size_t id) {
    return run.node_totals[id].offered - run.node_totals[id].fair_share;
  };
  std::optional<NodeId> busiest;
  for (std::size_t id = 0; id < run.node_totals.size(); ++id) {
    if (run.final_state.nodes[id].tier != tier || run.node_totals[id].offered == 0) continue;
    if (!busiest || excess(id) > excess(*busiest)) busiest = static_cast<NodeId>(id);
  }
  return busiest;
}

}  // namespace stampede
