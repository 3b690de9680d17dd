#include "describe/describe.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include <algorithm>
#include <map>

#include "base/error.hpp"
#include "base/wording.hpp"
#include "describe/lru_misses.hpp"
#include "describe/popularity_fit.hpp"
#include "sim/histogram.hpp"
#include "workloads/keys/key_names.hpp"
#include "workloads/trace/formats.hpp"

namespace stampede {
namespace {

/// Past this gap between the miss ratios, the user is told that a fit is a poor summary.
constexpr double kPoorMissRatioFit = 0.03;

constexpr std::array<std::string_view, 5> kMixMetrics{"mix.read", "mix.write", "mix.delete", "mix.increment",
                                                      "mix.reserve"};

std::vector<KeyClass> classes_of(const ZipfFit& law) {
  const auto ranks = RankDistribution::zipf(static_cast<std::uint64_t>(law.keys), law.exponent);
  std::vector<KeyClass> classes;
  for (const RankDistribution::Band& band : ranks.bands()) classes.push_back({band.count, band.share});
  return classes;
}

/// Gathers statistics from the records as they pass.
class TraceStatistics {
 public:
  explicit TraceStatistics(std::size_t key_budget)
      : keys_(key_budget), lru_(key_budget), stand_ins_(key_budget) {}

  bool empty() const { return requests_ == 0; }

  void add(const TraceRecord& record) {
    if (record.operation == Operation::flush) return add_flush(record);
    const std::uint64_t key =
        record.number ? *record.number : XXH3_64bits(record.key.data(), record.key.size());
    stand_ins_.add(record, key);
    if (record.operation == Operation::touch) {
      ++touches_;
      return;
    }
    if (requests_++ == 0) first_ = record.time;
    if (record.time / kSecond != last_ / kSecond) in_second_ = 0;
    most_in_second_ = std::max(most_in_second_, ++in_second_);
    last_ = record.time;
    ++in_database_[database_of(record.key).value_or(0)];
    ++operations_[static_cast<std::size_t>(record.operation)];
    keys_.add(key);
    lru_.add(key);
    if (record.size > 0) sizes_.add(Duration(record.size));  // The histogram of durations works for any unit.
    if (record.ttl > Duration{}) ttls_.add(record.ttl);
  }

  TraceDescription describe() {
    const CountSpectrum spectrum = keys_.spectrum();
    TraceDescription trace{.requests = requests_,
                           .rate = ratio(requests_ - 1, to_seconds(last_ - first_)),
                           .flushes = flushes_,
                           .keys_seen = keys_in(spectrum),
                           .law = fit_zipf(spectrum),
                           .mean_bytes = sizes_.mean_nanos(),
                           .stand_ins = stand_ins_.finish()};
    trace.stand_in_error = worst_miss_ratio_gap(joint_popularity(trace.stand_ins), lru_.curve(), requests_);
    if (trace.law) zipf_error_ = worst_miss_ratio_gap(classes_of(*trace.law), lru_.curve(), requests_);
    for (std::size_t i = 0; i < operations_.size(); ++i) trace.mix[i] = operations_[i] / requests_;
    list_metrics(spectrum, trace);
    add_notes(trace);
    return trace;
  }

 private:
  static constexpr Duration kSecond = std::chrono::seconds(1);

  void add_flush(const TraceRecord& flush) {
    const auto database = database_of(flush.key);
    const double erased = database ? in_database_[*database] : requests_;
    if (erased > 0) flushes_.push_back({flush.time, requests_, erased / requests_});
  }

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
        {"rate", or_nothing(trace.rate)},
        {"rate_peak", if_timed(std::max(most_in_second_, trace.rate.value_or(0)))},
        {"keys", trace.law ? trace.law->keys : trace.keys_seen},
        {"zipf", of_law(&ZipfFit::exponent)},
        {"zipf_fit_error", of_law(&ZipfFit::error)},
        {"zipf_error_points", trace.law ? MetricValue(100 * zipf_error_) : MetricValue()},
        {"popularity_error_points", 100 * trace.stand_in_error},
        {"keys_seen", trace.keys_seen},
        {"keys_seen_once", spectrum.contains(1) ? spectrum.at(1) : 0},
        {"hottest_key_share", static_cast<double>(spectrum.rbegin()->first) / requests_},
    };
    for (std::size_t i = 0; i < kMixMetrics.size(); ++i)
      trace.metrics.push_back({kMixMetrics[i], trace.mix[i]});
    trace.metrics.insert(trace.metrics.end(), {{"size_mean_bytes", or_nothing(trace.mean_bytes)},
                                               {"size_p50_bytes", quantile(sizes_, 0.5, 1)},
                                               {"size_p99_bytes", quantile(sizes_, 0.99, 1)},
                                               {"size_max_bytes", quantile(sizes_, 1, 1)},
                                               {"ttl_share", static_cast<double>(ttls_.size()) / requests_},
                                               {"ttl_p50_s", quantile(ttls_, 0.5, 1e9)},
                                               {"touches", touches_}});
  }

  void add_notes(TraceDescription& trace) const {
    if (!keys_.is_exact())
      trace.notes.emplace_back("There are so many keys that they were counted by a sample.");
    if (!trace.law) {
      trace.notes.emplace_back(
          "No key is requested twice, so there is no exponent to find; take a longer capture.");
      return;
    }
    if (trace.stand_in_error > kPoorMissRatioFit) {
      trace.notes.push_back(fmt::format(
          "The workloads of `describe --scenario` miss LRU's miss ratio on this trace by up to {:.1f} "
          "points, and `keys` and `zipf` by up to {:.1f}. Replay the trace if that is too much.",
          100 * trace.stand_in_error, 100 * zipf_error_));
    } else if (zipf_error_ > kPoorMissRatioFit) {
      trace.notes.push_back(fmt::format(
          "`keys` and `zipf` miss LRU's miss ratio on this trace by up to {:.1f} points. The workloads of "
          "`describe --scenario` are within {:.1f}.",
          100 * zipf_error_, 100 * trace.stand_in_error));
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
  double touches_ = 0;
  std::map<std::uint32_t, double> in_database_;
  std::vector<DescribedFlush> flushes_;
  double zipf_error_ = 0;
  KeyCounts keys_;
  LruMisses lru_;
  StandInFinder stand_ins_;
  Histogram sizes_;
  Histogram ttls_;
};

}  // namespace

TraceDescription describe_trace(const TraceOptions& options, const Progress& progress,
                                std::size_t key_budget) {
  constexpr std::uint64_t kRecordsPerReport = 1 << 16;
  const auto reader = open_trace_timed_or_not(options);
  TraceStatistics statistics(key_budget);
  for (std::uint64_t count = 1; const TraceRecord* record = reader->next(); ++count) {
    statistics.add(*record);
    if (progress && count % kRecordsPerReport == 0) progress(reader->progress());
  }
  if (statistics.empty())
    throw InputError({options.file.string(), 1},
                     "the trace only changes TTLs or flushes; wanted at least one request");
  TraceDescription trace = statistics.describe();
  trace.warnings = reader->warnings();
  trace.stores_writes = format_of(options).origin != TraceOrigin::unknown &&
                        trace.mix[static_cast<std::size_t>(Operation::write)] +
                                trace.mix[static_cast<std::size_t>(Operation::increment)] >
                            0;
  trace.is_timed = reader->is_timed();
  return trace;
}

}  // namespace stampede
