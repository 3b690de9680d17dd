#include "results/judgement/episodes.hpp"

#include <cassert>
#include <cmath>

namespace stampede {
namespace {

/// Accumulates the steps since the last peak of a cumulative sum.
class QuietPeriod {
 public:
  void add(const Evidence& step, Duration length) {
    if (steps_++ > 0) scatter_ += std::pow(step.excess - last_excess_, 2) / 2;
    last_excess_ = step.excess;
    sum_ += step;
    length_ += length;
  }
  const Evidence& sum() const { return sum_; }

  /// Returns whether these steps show that the episode is over. `density` is the share of the episode's steps
  /// that exceeded the tolerance. Intermittent harm needs a longer quiet period to show that it has stopped.
  bool is_convincing(Duration quiet, double density) const {
    constexpr double kStandardDeviations = 3;
    constexpr double kUsualGaps = 8;
    return length_ >= quiet && steps_ >= kUsualGaps * (1 / density - 1) &&
           -sum_.excess >= kStandardDeviations * std::sqrt(scatter_);
  }

 private:
  Evidence sum_;
  Duration length_{};
  double steps_ = 0;
  double last_excess_ = 0;
  double scatter_ = 0;  // This estimates the variance of the summed excess from its jumps between steps.
};

struct Candidate {
  Episode episode;
  bool is_significant = false;
};

/// Follows the cumulative sum from a step that exceeds the tolerance.
Candidate follow(const StepSeries& steps, std::span<const Evidence> evidence, std::size_t first,
                 const Tolerances& tolerances) {
  Candidate found{{{first, first}}};
  StepRange& range = found.episode.steps;
  Evidence peak;
  QuietPeriod quiet_period;
  double beyond = 0;
  double density = 1;
  for (std::size_t i = first; i < evidence.size(); ++i) {
    quiet_period.add(evidence[i], steps[i].end - steps[i].start);
    beyond += evidence[i].excess > 0 ? 1 : 0;
    if (quiet_period.sum().excess > 0) {
      peak += quiet_period.sum();
      quiet_period = {};
      range.last = i + 1;
      density = beyond / static_cast<double>(range.size());
      found.is_significant = found.is_significant || peak.significance() > tolerances.noise;
    } else if (quiet_period.is_convincing(tolerances.quiet, density) ||
               (!found.is_significant && peak.excess + quiet_period.sum().excess <= 0)) {
      return found;
    }
  }
  found.episode.is_over = false;
  return found;
}

}  // namespace

Evidence& Evidence::operator+=(const Evidence& other) {
  excess += other.excess;
  observed += other.observed;
  expected += other.expected;
  variance += other.variance;
  return *this;
}

/// For a rare event it is the root of the Poisson deviance, which stays accurate down to a few events.
double Evidence::significance() const {
  if (observed <= expected) return 0;
  if (variance > 0) return (observed - expected) / std::sqrt(variance);
  return std::sqrt(2 * (observed * std::log(observed / expected) - (observed - expected)));
}

std::vector<Episode> find_episodes(const StepSeries& steps, std::span<const Evidence> evidence,
                                   const Tolerances& tolerances) {
  assert(evidence.size() == steps.size());
  std::vector<Episode> episodes;
  for (std::size_t i = 0; i < evidence.size(); ++i) {
    if (evidence[i].excess <= 0) continue;
    const Candidate found = follow(steps, evidence, i, tolerances);
    if (found.is_significant) episodes.push_back(found.episode);
    // Whatever follows an episode that is not over belongs to it.
    if (found.is_significant && !found.episode.is_over) break;
    i = found.episode.steps.last - 1;
  }
  return episodes;
}

}  // namespace stampede
