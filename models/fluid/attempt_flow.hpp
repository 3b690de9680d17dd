#pragma once

#include <array>
#include <numeric>

#include "models/fluid/misses.hpp"
#include "models/fluid/settings.hpp"
#include "models/fluid/tier_queues.hpp"

namespace stampede {

/// Says what went wrong with the previous attempt. A key that has just failed in a tier is likely to
/// do so again.
enum class PriorFailure : std::uint8_t {
  none,
  in_cache,
  in_database,
  /// The attempt waited for a worker until its user gave up. It was still served, so its key is now cached.
  too_late,
};
inline constexpr std::array kPriorFailures{PriorFailure::none, PriorFailure::in_cache,
                                           PriorFailure::in_database, PriorFailure::too_late};

/// A number for each kind of prior failure.
struct ByPriorFailure {
  std::array<double, kPriorFailures.size()> values{};

  double& operator[](PriorFailure prior) { return values[static_cast<std::size_t>(prior)]; }
  double operator[](PriorFailure prior) const { return values[static_cast<std::size_t>(prior)]; }
  double total() const { return std::reduce(values.begin(), values.end()); }
};

inline constexpr ByPriorFailure kNoPriorFailure{{1}};

/// The outcomes of some attempts, as shares of them.
struct AttemptOutcome {
  double hit = 0;
  double failed_in_cache = 0;
  double failed_in_database = 0;
  /// This is the number of queries per attempt.
  double queries = 0;
  // These are sums of seconds: over all the attempts, and over those that succeed.
  double seconds = 0;
  double success_seconds = 0;
  double success_squares = 0;

  double failed() const { return std::min(1.0, failed_in_cache + failed_in_database); }
  void add(const AttemptOutcome& other, double weight);
};

/// Follows an attempt through the two tiers, for one workload's reads or for its writes.
///
/// In each step the cache's calls come first. The database's calls follow from their results, and the outcome
/// follows from both.
class AttemptFlow {
 public:
  /// The conditions that hold during one step.
  struct Conditions {
    const Model& model;
    const ApplicationSettings& application;
    WorkloadSettings settings;
    Misses misses;
    /// This is the share of the requests that wait for a hung cache node until the cache timeout, and
    /// then go on.
    double delayed = 0;
    /// The clients' own caches answer this share of the reads, and let the second share of the hottest key's
    /// pass.
    double local_hits = 0;
    double hottest_passed = 1;
  };

  AttemptFlow(WorkloadId workload, FlowKind kind)
      : index_(index_of(workload, kind)), is_read_(kind == FlowKind::read) {}

  void add_cache_calls(const Conditions& now, const ByPriorFailure& attempts, std::span<CallFlow> calls);
  void add_database_calls(const Conditions& now, const TierQueues& cache, std::span<CallFlow> calls);
  /// Returns the outcome for a caller that gives each attempt `timeout` seconds.
  AttemptOutcome outcome(const Conditions& now, const TierQueues& database, PriorFailure prior,
                         double timeout) const;

  /// The fills or writes that will reach the cache if nothing else goes wrong, and their delay.
  struct Effect {
    /// For reads, these are the lookups that would fill their key if they missed.
    double rate = 0;
    double first_wait = 0;
    double last_wait = 0;
  };
  Effect effect(const Conditions& now, const TierQueues& database) const;
  /// Returns the attempts per second.
  double rate() const { return attempts_.total(); }

 private:
  /// The outcomes in the cache tier of the attempts with one kind of prior failure, as shares of them.
  struct CacheVisit {
    double hit = 0;
    double miss = 0;
    /// This share gets no answer from the cache, and goes on to the database.
    double bypass = 0;
    double rejected = 0;
    double timed_out = 0;
    /// The mean time of those that do not time out.
    double seconds = 0;
  };

  /// Only the first attempt of a read can hit in its client, as a retry follows a miss there.
  double local_hits(const Conditions& now, PriorFailure prior) const {
    return is_read_ && prior == PriorFailure::none ? now.local_hits : 0;
  }
  CacheVisit visit(const Conditions& now, const TierQueues& cache, PriorFailure prior) const;
  CacheVisit visit_tier(const Conditions& now, const TierQueues& cache, PriorFailure prior) const;
  CallOutcome query(const Conditions& now, const TierQueues& database, PriorFailure prior,
                    double timeout) const;
  const CacheVisit& visit_of(PriorFailure prior) const { return visits_[static_cast<std::size_t>(prior)]; }

  std::size_t index_;
  bool is_read_;
  ByPriorFailure attempts_;
  std::array<CacheVisit, kPriorFailures.size()> visits_;
};

}  // namespace stampede
