#include "experiments/describe/describe.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include <algorithm>

#include "results/health.hpp"
#include "results/wording.hpp"
#include "sim/histogram.hpp"

namespace stampede {
namespace {

/// Past this gap between the working sets, the user is told that the law is a poor summary.
constexpr double kPoorZipfFit = 0.1;

constexpr std::array<std::string_view, kOperationNames.size()> kMixMetrics{
    "mix.read", "mix.write", "mix.delete", "mix.increment", "mix.reserve"};

MetricValue metric_value(std::optional<double> number) {
  return number ? MetricValue(*number) : MetricValue();
}

/// What is kept of the records as they pass.
class TraceTally {
 public:
  explicit TraceTally(std::size_t key_budget) : keys_(key_budget) {}

  void add(const TraceRecord& record) {
    if (requests_++ == 0) first_ = record.time;
    if (record.time / kSecond != last_ / kSecond) in_second_ = 0;
    most_in_second_ = std::max(most_in_second_, ++in_second_);
    last_ = record.time;
    ++operations_[static_cast<std::size_t>(record.operation)];
    keys_.add(record.number ? *record.number : XXH3_64bits(record.key.data(), record.key.size()));
    if (record.size > 0) sizes_.add(Duration(record.size));  // a histogram does not mind the unit
    if (record.ttl > Duration{}) ttls_.add(record.ttl);
  }

  TraceDescription describe() {
    const CountSpectrum spectrum = keys_.spectrum();
    TraceDescription trace{.requests = requests_,
                           .rate = ratio(requests_ - 1, to_seconds(last_ - first_)),
                           .keys_seen = keys_in(spectrum),
                           .law = fit_zipf(spectrum),
                           .mean_bytes = sizes_.mean_nanos()};
    for (std::size_t i = 0; i < operations_.size(); ++i) trace.mix[i] = operations_[i] / requests_;
    list_metrics(spectrum, trace);
    add_notes(trace);
    return trace;
  }

 private:
  static constexpr Duration kSecond = std::chrono::seconds(1);

  void list_metrics(const CountSpectrum& spectrum, TraceDescription& trace) {
    const auto if_timed = [&](double value) { return trace.rate ? MetricValue(value) : MetricValue(); };
    const auto of_law = [&](double ZipfFit::*field) {
      return trace.law ? MetricValue(*trace.law.*field) : MetricValue();
    };
    const auto quantile = [](Histogram& values, double share, double unit) {
      const auto value = values.quantile(share);
      return value ? MetricValue(static_cast<double>(value->count()) / unit) : MetricValue();
    };
    trace.metrics = {
        {"requests", requests_},
        {"duration_s", if_timed(to_seconds(last_ - first_))},
        {"rate", metric_value(trace.rate)},
        {"rate_peak", if_timed(std::max(most_in_second_, trace.rate.value_or(0)))},
        {"keys", trace.law ? trace.law->keys : trace.keys_seen},
        {"zipf", of_law(&ZipfFit::exponent)},
        {"zipf_fit_error", of_law(&ZipfFit::error)},
        {"keys_seen", trace.keys_seen},
        {"keys_seen_once", spectrum.contains(1) ? spectrum.at(1) : 0},
        {"hottest_key_share", static_cast<double>(spectrum.rbegin()->first) / requests_},
    };
    for (std::size_t i = 0; i < kMixMetrics.size(); ++i)
      trace.metrics.push_back({kMixMetrics[i], trace.mix[i]});
    trace.metrics.insert(trace.metrics.end(), {{"size_mean_bytes", metric_value(trace.mean_bytes)},
                                               {"size_p50_bytes", quantile(sizes_, 0.5, 1)},
                                               {"size_p99_bytes", quantile(sizes_, 0.99, 1)},
                                               {"size_max_bytes", quantile(sizes_, 1, 1)},
                                               {"ttl_share", static_cast<double>(ttls_.size()) / requests_},
                                               {"ttl_p50_s", quantile(ttls_, 0.5, 1e9)}});
  }

  void add_notes(TraceDescription& trace) const {
    if (!keys_.is_exact())
      trace.notes.emplace_back("There are so many keys that they were counted by a sample.");
    if (!trace.law) {
      trace.notes.emplace_back("No key comes twice, so there is no exponent to find; take a longer capture.");
      return;
    }
    if (trace.law->error > kPoorZipfFit) {
      trace.notes.push_back(
          fmt::format("No Zipf law fits well: the best is off by up to {} in the distinct keys. Replay the "
                      "trace instead.",
                      percent(trace.law->error)));
    }
    if (trace.law->keys > 20 * trace.keys_seen) {
      trace.notes.push_back(fmt::format("`keys` is a rough guess, as the trace shows only {} of them.",
                                        grouped(trace.keys_seen)));
    }
  }

  double requests_ = 0;
  Time first_{};
  Time last_{};
  double in_second_ = 0;
  double most_in_second_ = 0;
  std::array<double, kOperationNames.size()> operations_{};
  KeyCounts keys_;
  Histogram sizes_;
  Histogram ttls_;
};

}  // namespace

TraceDescription describe_trace(const TraceOptions& options, const Progress& progress,
                                std::size_t key_budget) {
  constexpr std::uint64_t kRecordsPerReport = 1 << 16;
  const auto reader = open_trace_timed_or_not(options);
  TraceTally tally(key_budget);
  for (std::uint64_t count = 1; const TraceRecord* record = reader->next(); ++count) {
    tally.add(*record);
    if (progress && count % kRecordsPerReport == 0) progress(reader->progress());
  }
  TraceDescription trace = tally.describe();
  trace.is_timed = reader->is_timed();
  return trace;
}

}  // namespace stampede
