#include "models/recording/recorder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cassert>
#include <limits>
#include <utility>

namespace stampede {
namespace {

std::optional<Latency> latency_of(Histogram& histogram) {
  const auto mean_nanos = histogram.mean_nanos();
  if (!mean_nanos) return std::nullopt;
  const auto millis = [&](double share) { return to_millis(histogram.quantile(share).value_or(Duration{})); };
  return Latency{*mean_nanos / 1e6, millis(0.5), millis(0.99), millis(0.999)};
}

std::uint32_t narrowed(std::uint64_t count) {
  return static_cast<std::uint32_t>(
      std::min<std::uint64_t>(count, std::numeric_limits<std::uint32_t>::max()));
}

double under_way(const Counts& counts) {
  return counts(Count::requests) - counts(Count::completed) - counts(Count::failed);
}

/// An idle spare or a dead node would make an even tier look skewed.
bool is_live(const Model& model, const Node& node, std::uint64_t offered) {
  const bool is_standby = node.role == Role::replica && !model.tier(node.tier).replicas_serve_reads;
  return !is_standby && node.role != Role::gutter &&
         (offered > 0 || (node.is_listed && node.health == Health::up));
}

/// Shares out a budget among the model's nodes and workloads, within the given bounds for each.
std::size_t share_of_budget(const Model& model, std::size_t budget, std::size_t least, std::size_t most) {
  std::size_t parts = model.workloads.size() + model.database.members.size();
  if (model.cache) parts += model.cache->members.size();
  return std::clamp(budget / parts, least, most);
}

/// Returns the keys that make up at least 1% of the sample, most frequent first.
NodeKeys frequent_keys_of(const KeyReservoir& reservoir, KeyNames& names) {
  std::map<std::uint64_t, std::uint32_t> counts;
  for (const Key key : reservoir.keys()) ++counts[key.bits()];
  NodeKeys keys{.sampled = reservoir.keys().size(), .is_exact = reservoir.holds_every_request()};
  for (const auto& [bits, count] : counts) {
    if (count > 1 && count * std::uint64_t{100} >= keys.sampled)
      keys.frequent.push_back({std::string(names.text(Key(bits))), count});
  }
  std::ranges::stable_sort(keys.frequent, std::greater<>(), &NodeKeys::Entry::requests);
  return keys;
}

}  // namespace

Recorder::Recorder(const Model& model, bool keeps_nodes)
    : model_(model),
      workloads_(model.workloads.size()),
      keeps_nodes_(keeps_nodes),
      reservoir_capacity_(keeps_nodes ? share_of_budget(model, 1 << 16, 512, 8192) : 0),
      counted_from_(model.counted_from()),
      capacity_(model),
      current_(workloads_),
      usual_slice_(std::min(model.window, model.step)),
      step_(model.step),
      steps_before_doubling_(static_cast<std::int64_t>(share_of_budget(model, 1 << 20, 1024, 16'384))),
      workload_latencies_(workloads_) {
  assert(usual_slice_ > Duration{});
  if (model.has_gates()) recent_ = std::make_unique<RecentLoad>();
  recording_.window = model.window;
  recording_.skipped_windows = counted_from_ / model.window;
  recording_.workload_totals.resize(workloads_);
  begin_window(Time{});
  begin_step(Time{});
  begin_slice(Time{});
}

void Recorder::LoadSoFar::add(Station::Load load, std::uint64_t requests, double weight) {
  utilization += (load.utilization - utilization) * weight;
  offered += requests;
  wait_nanos += load.wait_nanos;
  queue_max = std::max(queue_max, load.queue_max);
}

/// As a rule, the window is a multiple of the step or the other way round, and a division finds the slice.
std::size_t Recorder::earlier_slice_of(Time arrived) const {
  const auto guess = static_cast<std::size_t>(arrived / usual_slice_);
  if (guess < current_slice_ && slices_[guess].start <= arrived && arrived < slices_[guess + 1].start)
    return guess;
  return std::ranges::upper_bound(slices_, arrived, {}, &Slice::start) - slices_.begin() - 1;
}

/// A backlog may drain long after the run's end. Its histograms are wide, so each is freed once settled.
[[gnu::noinline]] void Recorder::add_late(std::size_t slice, WorkloadId workload, Duration latency) {
  open_[(slices_[slice].window - closed_windows_) * workloads_ + workload].add(latency);
  if (under_way(row(slice, workload).counts) == 0) close_settled_windows(current_slice_);
}

[[gnu::noinline]] void Recorder::stale_read(Time arrived, WorkloadId workload, Duration age) {
  ++counts(arrived, workload)[Count::stale_reads];
  if (arrived >= counted_from_ && arrived < recording_end_)
    recording_.stalest = std::max(recording_.stalest, age);
}

void Recorder::enter_hits() {
  for (std::size_t workload = 0; workload < workloads_; ++workload) {
    SliceRow& counted = row(current_slice_, static_cast<WorkloadId>(workload));
    const std::uint64_t hits = std::exchange(current_[workload].hits, 0);
    for (const Count count : {Count::requests, Count::reads, Count::hits, Count::completed})
      counted.counts[count] += hits;
    const LatencySums latency = std::exchange(current_[workload].latency, {});
    counted.latency.nanos += latency.nanos;
    counted.latency.squares += latency.squares;
  }
}

void Recorder::watch(Node& node) const {
  // A station reports its load since it last did so, which for a new one must be the start of this slice.
  if (slice_start_ > Time{}) node.station.take_load(slice_start_);
  if (is_measuring()) node.keys = KeyReservoir(reservoir_capacity_);
}

void Recorder::end_slice(Time now, std::span<Node> nodes, std::size_t in_flight, bool is_last) {
  assert(now > slice_start_ && (is_last || now == slice_end()));
  enter_hits();
  const auto weight_since = [&](Time start) {
    return to_seconds(now - slice_start_) / to_seconds(now - start);
  };
  window_loads_.resize(nodes.size());
  step_loads_.resize(nodes.size());
  for (std::size_t id = 0; id < nodes.size(); ++id) {
    const Station::Load load = nodes[id].station.take_load(now);
    const std::uint64_t offered = std::exchange(nodes[id].offered, 0);
    if (recent_) recent_->add_load(static_cast<NodeId>(id), nodes[id].tier, load, now - slice_start_);
    if (recent_ && is_live(model_, nodes[id], offered))
      recent_->add_offered(static_cast<NodeId>(id), nodes[id].tier, offered);
    window_loads_[id].add(load, offered, weight_since(window_start_));
    step_loads_[id].add(load, offered, weight_since(steps_.back().start));
  }
  const bool ends_step = is_last || now == step_end_;
  const bool ends_window = is_last || (!has_ended() && now == window_start_ + recording_.window);
  if (ends_step) end_step(now, nodes, in_flight);
  if (ends_window) end_window(now, nodes);
  if (is_last) recording_.duration = recording_end_ = now;
  if (ends_step) begin_step(now);
  if (ends_window) begin_window(now);
  begin_slice(now);
  close_settled_windows(current_slice_);
  if (now == counted_from_)
    std::ranges::for_each(nodes, [&](Node& node) { node.keys = KeyReservoir(reservoir_capacity_); });
}

std::optional<Readings> Recorder::take_readings() {
  if (!recent_ || slice_start_ % kReadingPeriod != Duration{}) return std::nullopt;
  Counts totals = settled_counts_;
  for (const SliceRow& counted : std::span(rows_).subspan(settled_slices_ * workloads_))
    totals += counted.counts;
  return recent_->end_second(slice_start_, totals, client_load_, model_.clients.workers < kNoLimit);
}

void Recorder::begin_slice(Time now) {
  current_slice_ = slices_.size();
  slice_start_ = now;
  slices_.push_back({now, windows_begun_ - 1, narrowed(steps_.size() - 1)});
  rows_.resize(slices_.size() * workloads_);
}

/// The steps of a very long run grow with its age, so that their number grows only as its logarithm.
void Recorder::begin_step(Time now) {
  if (now / step_ >= steps_before_doubling_) step_ *= 2;
  step_end_ = (now / step_ + 1) * step_;
  if (now < model_.warmup) step_end_ = std::min(step_end_, model_.warmup);
  steps_.push_back({.start = now});
}

void Recorder::end_step(Time now, std::span<Node> nodes, std::size_t in_flight) {
  TimeStep& step = steps_.back();
  step.end = now;
  step.in_flight = static_cast<double>(in_flight);
  for (std::size_t id = 0; id < nodes.size(); ++id) {
    const LoadSoFar load = std::exchange(step_loads_[id], {});
    StepLoad& tier = step.tiers[nodes[id].tier];
    tier.waiting += static_cast<double>(nodes[id].station.waiting() + nodes[id].station.blocked(now));
    if (load.utilization <= tier.utilization) continue;
    tier.utilization = load.utilization;
    tier.offered = static_cast<double>(load.offered);
  }
}

void Recorder::begin_window(Time now) {
  window_start_ = now;
  ++windows_begun_;
  for (Current& current : current_) current.latencies = &open_.emplace_back();
  if (has_ended()) return;
  if (std::ssize(recording_.windows) == kMostWindows) {
    throw InputError(
        fmt::format("the trace lasts more than the limit of {} windows; widen `window`", kMostWindows));
  }
  recording_.windows.emplace_back();
  if (workloads_ > 1) recording_.workload_windows.resize(recording_.windows.size() * workloads_);
}

void Recorder::end_window(Time now, std::span<Node> nodes) {
  sample_clients(now);
  sample_capacity(nodes);
  if (keeps_nodes_) recording_.nodes.resize(nodes.size());
  recording_.node_totals.resize(nodes.size());
  std::vector<NodeId> live;
  for (std::size_t id = 0; id < nodes.size(); ++id) {
    if (sample(nodes[id], static_cast<NodeId>(id), now) && is_measuring())
      live.push_back(static_cast<NodeId>(id));
  }
  for (const NodeId id : live) {
    const TierSample& tier = recording_.windows.back().tiers[nodes[id].tier];
    recording_.node_totals[id].fair_share += static_cast<double>(tier.offered) / tier.nodes;
    recording_.node_totals[id].offered_to_tier += static_cast<double>(tier.offered);
  }
}

void Recorder::sample_capacity(std::span<Node> nodes) {
  for (std::size_t i = slice_of(window_start_) * workloads_; i < rows_.size(); ++i) {
    const Counts& n = rows_[i].counts;
    capacity_.add(static_cast<WorkloadId>(i % workloads_), n(Count::db_first_fills) + n(Count::db_duplicates),
                  n(Count::db_writes));
  }
  recording_.windows.back().tiers[Tier::database].capacity = capacity_.take(model_, nodes);
}

/// Returns whether the node counts as live.
bool Recorder::sample(Node& node, NodeId id, Time now) {
  const LoadSoFar load = std::exchange(window_loads_[id], {});
  const std::uint64_t offered = load.offered;
  const std::size_t items = node.store ? node.store->live_items(now) : 0;
  if (!node.is_listed && offered == 0 && load.utilization == 0) return false;
  if (keeps_nodes_) {
    recording_.nodes[id].push_back({narrowed(recording_.windows.size() - 1), narrowed(offered),
                                    static_cast<float>(load.utilization), load.queue_max, narrowed(items)});
  }

  TierSample& tier = recording_.windows.back().tiers[node.tier];
  tier.utilization = std::max(tier.utilization, load.utilization);
  tier.queue_max = std::max(tier.queue_max, load.queue_max);
  tier.wait_nanos += load.wait_nanos;
  if (!is_live(model_, node, offered)) return false;
  tier.most_offered = std::max(tier.most_offered, offered);
  tier.offered += offered;
  ++tier.nodes;
  if (is_measuring()) {
    NodeTotal& total = recording_.node_totals[id];
    total.offered += static_cast<double>(offered);
    total.utilization_max = std::max(total.utilization_max, load.utilization);
  }
  return true;
}

void Recorder::close_settled_windows(std::size_t ended_slices) {
  const auto is_settled = [](const SliceRow& counted) { return under_way(counted.counts) == 0; };
  while (
      settled_slices_ < ended_slices &&
      std::ranges::all_of(std::span(rows_).subspan(settled_slices_ * workloads_, workloads_), is_settled)) {
    for (WorkloadId id = 0; recent_ && id < workloads_; ++id)
      settled_counts_ += row(settled_slices_, id).counts;
    ++settled_slices_;
    if (slices_[settled_slices_].window > closed_windows_) close_window();
  }
}

/// Takes the percentiles of the oldest open window, and frees its histograms.
void Recorder::close_window() {
  const std::size_t window = closed_windows_++;
  Histogram all;
  for (std::size_t workload = 0; workload < workloads_; ++workload, open_.pop_front()) {
    Outcomes& outcomes = workloads_ > 1 ? recording_.workload_windows[window * workloads_ + workload]
                                        : recording_.windows[window];
    outcomes.latency = latency_of(open_.front());
    if (window >= recording_.skipped_windows) workload_latencies_[workload].merge(open_.front());
    if (workloads_ > 1) all.merge(open_.front());
  }
  if (workloads_ > 1) recording_.windows[window].latency = latency_of(all);
}

StepSeries Recorder::steps() const {
  StepSeries steps = steps_;
  for (TimeStep& step : steps) step.workloads.resize(workloads_);
  std::vector<double> failed_shares(workloads_);
  for (std::size_t i = 0; i < rows_.size(); ++i) {
    const auto& [counts, latency] = rows_[i];
    TimeStep& step = steps[slices_[i / workloads_].step];
    // Without this, a run that is watched would seem to stop failing for the last timeout's length.
    double& failing = failed_shares[i % workloads_];
    const double expected_failures =
        std::clamp(failing * counts(Count::requests) - counts(Count::failed), 0.0, under_way(counts));
    if (counts(Count::requests) > 0)
      failing = (counts(Count::failed) + expected_failures) / counts(Count::requests);
    const double unfinished = under_way(counts) - expected_failures;
    const double age = to_seconds(slice_start_ - step.end);
    step.workloads[i % workloads_] += {.requests = counts(Count::requests),
                                       .reads = counts.cache_reads(),
                                       .hits = counts(Count::hits),
                                       .completed = counts(Count::completed) + unfinished,
                                       .failed = counts(Count::failed) + expected_failures,
                                       .throttled = counts(Count::throttled),
                                       .latency = latency.nanos / 1e9 + unfinished * age,
                                       .latency_squares = latency.squares / 1e18 + unfinished * age * age};
  }
  steps.pop_back();
  return steps;
}

Recording& Recorder::describe_nodes(std::span<const Node> nodes, KeyNames& names) {
  for (const Node& node : nodes) recording_.node_keys.push_back(frequent_keys_of(node.keys, names));
  return recording_;
}

Recording Recorder::take_recording() {
  close_settled_windows(current_slice_);
  if (closed_windows_ != recording_.windows.size()) throw std::logic_error("a request never ended");
  for (std::size_t i = 0; slices_[i / workloads_].start < recording_end_; ++i) {
    const std::size_t window = slices_[i / workloads_].window;
    const std::size_t workload = i % workloads_;
    recording_.windows[window].counts += rows_[i].counts;
    if (workloads_ > 1) recording_.workload_windows[window * workloads_ + workload].counts += rows_[i].counts;
    if (window < recording_.skipped_windows) continue;
    recording_.workload_totals[workload].counts += rows_[i].counts;
    recording_.total.counts += rows_[i].counts;
  }
  Histogram all;
  for (std::size_t workload = 0; workload < workloads_; ++workload) {
    recording_.workload_totals[workload].latency = latency_of(workload_latencies_[workload]);
    all.merge(workload_latencies_[workload]);
  }
  recording_.total.latency = latency_of(all);
  recording_.steps = steps_until(steps(), recording_end_);
  return std::move(recording_);
}

}  // namespace stampede
