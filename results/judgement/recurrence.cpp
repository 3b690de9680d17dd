#include "results/judgement/recurrence.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace stampede {
namespace {

/// After this many returns of about the same size, there is no doubt that they will go on.
constexpr std::size_t kEnoughReturns = 8;

/// The episodes of one indicator that no change set off.
class Returns {
 public:
  Returns(const Subject& subject, const Harm& harm, const Indicator& indicator, Time last_change)
      : subject_(subject), indicator_(indicator), evidence_(evidence_for(subject, indicator)) {
    const bool has_changed = last_change > Time{} || !subject.model.starts_warm;
    const Time calm_from = has_changed ? last_change + subject.tolerances.quiet : Time{};
    bool is_first = true;
    for (const auto& [own, episode] : harm.impairments) {
      if (own != indicator) continue;
      const StepRange steps = episode.steps;
      const bool follows_other_harm = is_first && steps.first > 0 && harm.is_impaired(steps.first - 1);
      if (subject.run[steps.first].start >= calm_from && !follows_other_harm && stands_out(steps))
        returns_.push_back(steps);
      is_first = false;
    }
  }

  Recurrence read() const {
    if (returns_.empty()) return {};
    // Harm that has come once and is still there is left to its trend.
    if (returns_.size() == 1 && returns_.back().last == subject_.run.size()) return {};
    // Two bursts in a trace are more likely two bursts of its traffic.
    if (returns_.size() < (subject_.model.has_trace() ? 3 : 2)) return {{.is_clear = false}};
    Duration longest_gap{};
    std::size_t longest = 0;
    for (std::size_t i = 1; i < returns_.size(); ++i) {
      longest_gap =
          std::max(longest_gap, length_of(subject_.run, {returns_[i - 1].first, returns_[i].first}));
      longest = std::max(longest, returns_[i - 1].size());
    }
    // The harm has either stopped returning or come to stay.
    if (length_of(subject_.run, {returns_.back().first, subject_.run.size()}) > 3 * longest_gap) return {};
    const double kept = share_kept();
    const bool is_clear = returns_.size() >= kEnoughReturns && kept > 0.9 && !is_echo();
    return {{.prospect = kept < 0.5 || is_echo() ? Prospect::improving : lasting_prospect(),
             .is_clear = is_clear,
             .cause = indicator_,
             .period = length_of(subject_.run, cycles()) / (std::ssize(returns_) - 1)},
            2 * longest + 2};
  }

 private:
  /// Misses and latency that drift through their tolerance cross it many times by chance.
  bool stands_out(StepRange steps) const {
    if (indicator_.symptom < Symptom::throughput) return true;
    const Evidence sum = sum_over(steps);
    return sum.excess > subject_.tolerances.noise * std::sqrt(sum.variance);
  }

  Prospect lasting_prospect() const {
    const bool keeps_failing = indicator_.symptom == Symptom::failures && sum_over(cycles()).excess > 0;
    return keeps_failing ? Prospect::collapsed : Prospect::settled;
  }

  /// Returns the harm of the later returns as a share of that of the earlier ones. The last return is left
  /// out, as the series may end in it.
  double share_kept() const {
    const std::size_t whole = returns_.size() - 1;
    if (whole < 3) return 1;
    const auto harm_in = [&](std::span<const StepRange> returns) {
      double harm = 0;
      for (const StepRange steps : returns) {
        for (std::size_t i = steps.first; i < steps.last; ++i) harm += std::max(evidence_[i].excess, 0.0);
      }
      return harm;
    };
    const std::span all = std::span(returns_).first(whole);
    return harm_in(all.last(whole / 2)) / harm_in(all.first(whole / 2));
  }

  /// Items that were filled together expire together, until they drift apart. That brings no more misses than
  /// the control has, but only the same ones in waves.
  bool is_echo() const {
    if (indicator_.symptom != Symptom::misses) return false;
    const auto extra = [](const Evidence& sum) { return sum.observed - sum.expected; };
    double in_returns = 0;
    for (std::size_t i = 0; i + 1 < returns_.size(); ++i) in_returns += extra(sum_over(returns_[i]));
    return extra(sum_over(cycles())) < in_returns / 2;
  }

  /// Returns the steps from the start of the first return to the start of the last.
  StepRange cycles() const { return {returns_.front().first, returns_.back().first}; }

  Evidence sum_over(StepRange steps) const {
    Evidence sum;
    for (std::size_t i = steps.first; i < steps.last; ++i) sum += evidence_[i];
    return sum;
  }

  const Subject& subject_;
  Indicator indicator_;
  std::vector<Evidence> evidence_;
  std::vector<StepRange> returns_;
};

Recurrence worst_recurrence(const Subject& subject, const Harm& harm, Time last_change) {
  std::vector<Indicator> indicators;
  for (const Impairment& impairment : harm.impairments) indicators.push_back(impairment.indicator);
  indicators.erase(std::unique(indicators.begin(), indicators.end()), indicators.end());
  std::ranges::stable_sort(indicators, {}, &Indicator::symptom);
  // Proof that harm returns counts for more than a guess, and a doubt that it has healed for more than none.
  const auto rank = [](const Outlook& outlook) {
    return std::tuple(outlook.prospect, outlook.is_clear == (outlook.prospect != Prospect::healed));
  };
  Recurrence worst;
  for (const Indicator& indicator : indicators) {
    const Recurrence own = Returns(subject, harm, indicator, last_change).read();
    if (rank(own.outlook) > rank(worst.outlook)) worst.outlook = own.outlook;
    worst.usual_steps = std::max(worst.usual_steps, own.usual_steps);
  }
  return worst;
}

/// Returns the time by which clients have gone back to a node that they ejected for a lasting fault.
Time ejections_tested_by(const Subject& subject, Time last_change) {
  const auto lasts = [](const EventOptions& event) {
    const bool impairs = event.action == Action::slow || event.action == Action::fail;
    return event.tier == Tier::cache && (event.action == Action::crash ? event.eject_after == kNever
                                                                       : impairs && event.duration == kNever);
  };
  const Model& model = subject.model;
  if (!model.clients.ejection || std::ranges::none_of(model.events, lasts)) return Time{};
  return last_change + model.clients.ejection->longest_wait() + 2 * subject.tolerances.quiet;
}

/// An event just before the end leaves no time for harm to return in, but the control may show that it does.
bool may_return_in_control(const Subject& subject) {
  if (subject.control == nullptr) return false;
  const Subject control{subject.model, subject.tolerances, *subject.control};
  const Outlook outlook = worst_recurrence(control, find_harm(control), Time{}).outlook;
  return outlook.period || !outlook.is_clear;
}

}  // namespace

Recurrence find_recurrence(const Subject& subject, const Harm& harm, Time last_change) {
  Recurrence recurrence = worst_recurrence(subject, harm, last_change);
  Outlook& outlook = recurrence.outlook;
  if (!outlook.period && outlook.is_clear && !harm.impairments.empty()) {
    outlook.is_clear = subject.run.back().end >= ejections_tested_by(subject, last_change) &&
                       !may_return_in_control(subject);
  }
  return recurrence;
}

}  // namespace stampede
