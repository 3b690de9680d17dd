#include "results/judgement/outlook.hpp"

#include <algorithm>

#include "results/judgement/measures.hpp"
#include "results/judgement/recurrence.hpp"
#include "results/judgement/trend.hpp"

namespace stampede {
namespace {

/// A trend needs at least this many steps to be trusted.
constexpr std::size_t kFewestForTrend = 15;

/// An indicator whose last episode is not over.
struct OpenEpisode {
  Indicator indicator;
  Trend trend;
  /// This is true if the symptom follows the misses of a cache that is still filling.
  bool is_refilling = false;

  bool is_present() const { return trend.level > 0 && !trend.is_fading() && !is_refilling; }
  /// Returns the share of the time in which the busiest node is idle. It applies only to saturation.
  double idle_share() const { return 1 - kSaturated - trend.level; }
};

/// Reads the trends of a run that ends impaired.
class TrendReader {
 public:
  TrendReader(const Subject& subject, const Harm& harm, Time last_change) : subject_(subject) {
    const std::vector<StepRange> backlogs = backlogs_in(subject);
    has_backlog_ = !backlogs.empty() && backlogs.back().last == subject.run.size();
    std::size_t onset = subject.run.size() - 1;
    for (const auto& [indicator, episode] : harm.impairments) {
      if (!episode.is_over) onset = std::min(onset, episode.steps.first);
      if (indicator.symptom == Symptom::backlog)
        is_backlog_harmful_ = episode.steps.last == subject.run.size();
    }
    const StepRange steady{step_at(subject.run, last_change), subject.run.size()};
    stretch_ = {std::max(onset, steady.first), steady.last};
    is_lasting_ = 2 * stretch_.size() >= steady.size();
    growth_ = trend_for({Symptom::backlog});
    for (const auto& [indicator, episode] : harm.impairments) {
      if (!episode.is_over && indicator.symptom != Symptom::backlog)
        open_.push_back({indicator, trend_for(indicator), is_refilling(indicator)});
    }
    std::ranges::stable_sort(open_, {}, [](const OpenEpisode& open) { return open.indicator.symptom; });
  }

  Outlook read() const {
    Outlook outlook = best_guess();
    outlook.is_clear = outlook.is_clear && stretch_.size() >= kFewestForTrend;
    return outlook;
  }

 private:
  Outlook best_guess() const {
    const Indicator backlog{Symptom::backlog};
    if (has_backlog_ && growth_.is_below_zero()) return {Prospect::improving, false, backlog};
    const bool is_growing = has_backlog_ && growth_.is_above_zero();
    if (const OpenEpisode* failing = find([](const OpenEpisode& open) { return is_failing(open); })) {
      const bool lasts = is_growing ? growth_.is_persistent() : !may_drain();
      return {Prospect::collapsed, lasts && failing->trend.is_persistent(), failing->indicator};
    }
    if (is_growing) return {Prospect::collapsed, growth_.is_persistent(), backlog};
    if (const OpenEpisode* full = find([&](const OpenEpisode& open) {
          return is_lasting_ && has_backlog_ && may_be_overloaded(open, 0.001);
        }))
      return {Prospect::collapsed, false, full->indicator};
    if (const OpenEpisode* present = find([](const OpenEpisode& open) { return open.is_present(); })) {
      // A few steps cannot show that anything has settled.
      return {stretch_.size() < 4 ? Prospect::improving : Prospect::settled, has_clearly_settled(),
              present->indicator};
    }
    // Slow growth takes long to show.
    if (is_backlog_harmful_) return {Prospect::settled, stretch_.size() >= 4 * kFewestForTrend, backlog};
    const OpenEpisode* fading = find([](const OpenEpisode& open) { return open.trend.level > 0; });
    return {fading ? Prospect::improving : Prospect::healed, false,
            fading ? std::optional(fading->indicator) : std::nullopt};
  }

  static bool is_failing(const OpenEpisode& open) {
    return open.indicator.symptom == Symptom::failures && open.is_present();
  }

  /// A large cache refills so slowly that its excess of misses does not look like fading, but it has not
  /// settled. Nor has a cache that warms up together with its control, and is less than a doubling behind.
  bool is_refilling(const Indicator& indicator) const {
    if (indicator.symptom == Symptom::latency && !trend_for(indicator).keeps_falling()) return false;
    if (indicator.symptom != Symptom::latency && indicator.symptom != Symptom::misses) return false;
    const Trend excess = trend_for({Symptom::misses, indicator.scope});
    const Trend own = trend_of(subject_.run, misses_at_even_load(indicator.scope), stretch_);
    return excess.keeps_falling() || (own.is_falling() && excess.level < own.fall);
  }

  /// Returns the run's own misses in each step, as if the reads came at the stretch's mean rate.
  std::vector<Evidence> misses_at_even_load(Scope scope) const {
    const double rate =
        counts_in(subject_.run, stretch_, scope).reads / to_seconds(length_of(subject_.run, stretch_));
    std::vector<Evidence> misses;
    for (const TimeStep& step : subject_.run) {
      const StepCounts counts = counts_in(step, scope);
      misses.push_back({ratio(counts.misses(), counts.reads).value_or(0) * rate * seconds_of(step)});
    }
    return misses;
  }

  /// A node that is never idle has more work than it can do, unless a closed loop limits its load.
  bool may_be_overloaded(const OpenEpisode& open, double idle_share) const {
    const auto is_closed_loop = [](const WorkloadOptions& workload) { return workload.closed.has_value(); };
    return open.indicator.symptom == Symptom::saturation && open.idle_share() < idle_share &&
           std::ranges::none_of(subject_.model.workloads, is_closed_loop);
  }

  /// Returns whether a long backlog could be draining slowly, hidden by noise, and be gone within eight times
  /// the stretch's length.
  bool may_drain() const {
    const TimeStep& last = subject_.run.back();
    if (last.in_flight < counts_in(last, {}).requests) return false;
    const double horizon = 8 * to_seconds(length_of(subject_.run, stretch_));
    return growth_.is_falling() || last.in_flight + (growth_.level - 2 * growth_.level_error) * horizon < 0;
  }

  bool has_clearly_settled() const {
    const auto may_collapse = [&](const OpenEpisode& open) {
      return open.trend.is_rising() || open.indicator.symptom == Symptom::failures ||
             may_be_overloaded(open, 0.005);
    };
    const auto lasts = [](const OpenEpisode& open) {
      return open.trend.is_persistent() && !open.is_refilling;
    };
    return find(lasts) && !find(may_collapse);
  }

  template <class Holds>
  const OpenEpisode* find(Holds holds) const {
    const auto found = std::ranges::find_if(open_, holds);
    return found == open_.end() ? nullptr : &*found;
  }

  Trend trend_for(const Indicator& indicator) const {
    return trend_of(subject_.run, evidence_for(subject_, indicator), stretch_);
  }

  const Subject& subject_;
  /// These say whether the run ends with a backlog, and whether it is more than chance could have built up.
  bool has_backlog_ = false;
  bool is_backlog_harmful_ = false;
  /// These are the steps since the harm began or anything last changed, whichever is later.
  StepRange stretch_;
  /// This is true if the stretch covers at least half of the time since the last change, and so is more than
  /// a random busy period.
  bool is_lasting_ = false;
  Trend growth_;
  std::vector<OpenEpisode> open_;
};

Outlook outlook_by_trend(const Subject& subject, const Harm& harm, std::optional<Time> last_change) {
  const auto open =
      std::ranges::find(harm.impairments, false, [](const Impairment& i) { return i.episode.is_over; });
  if (open == harm.impairments.end()) return {};

  Outlook outlook = TrendReader(subject, harm, last_change.value_or(Time{})).read();
  if (outlook.prospect == Prospect::healed &&
      subject.run.back().end - end_of(harm, subject.run) < subject.tolerances.quiet)
    outlook = {Prospect::improving, false, open->indicator};
  outlook.is_clear = outlook.is_clear && last_change;
  return outlook;
}

}  // namespace

Outlook outlook_of(const Subject& subject, std::optional<Time> last_change) {
  Harm harm = find_harm(subject);
  const Time impaired_until = end_of(harm, subject.run);
  const Recurrence recurrence = find_recurrence(subject, harm, last_change.value_or(Time{}));
  // The trend within one return would make the verdict depend on where the series happens to end.
  std::erase_if(harm.impairments,
                [&](const Impairment& i) { return i.episode.steps.size() <= recurrence.usual_steps; });
  const Outlook trend = outlook_by_trend(subject, harm, last_change);
  Outlook outlook = recurrence.outlook.prospect > trend.prospect ? recurrence.outlook : trend;
  const bool has_collapsed = outlook.prospect == Prospect::collapsed && outlook.is_clear;
  outlook.is_clear = has_collapsed || (trend.is_clear && recurrence.outlook.is_clear);
  outlook.impaired_until = impaired_until;
  return outlook;
}

}  // namespace stampede
