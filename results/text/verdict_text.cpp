#include "results/text/verdict_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/wording.hpp"
#include "results/judgement/measures.hpp"

namespace stampede {
namespace {

std::string requests_of(const RunResult& result, Scope scope) {
  return scope ? "the requests of " + in_quotes(result.model.workloads[*scope].name) : "requests";
}

std::string share_of(double part, double whole) { return percent(ratio(part, whole).value_or(0)); }

std::string mean_latency(const StepCounts& counts) {
  return rounded(1000 * ratio(counts.latency, counts.completed).value_or(0)) + " ms";
}

std::string describe_backlog(const TimeStep& step) {
  for (const Tier tier : kTiers) {
    const double waiting = step.tiers[tier].waiting;
    if (waiting > step.in_flight / 2)
      return fmt::format("a backlog of {} calls waits at the {}", grouped(waiting), name_of(tier));
  }
  return fmt::format(
      "a backlog of {} operations is in flight, counting abandoned work and each part of a larger read",
      grouped(step.in_flight));
}

std::string describe_saturation(const StepSeries& steps, StepRange range, Tier tier) {
  double busy_seconds = 0;
  for (std::size_t i = range.first; i < range.last; ++i)
    busy_seconds += steps[i].tiers[tier].utilization * seconds_of(steps[i]);
  return fmt::format("the busiest {} node is {} busy", name_of(tier),
                     share_of(busy_seconds, to_seconds(length_of(steps, range))));
}

/// Returns a clause that quotes the indicator's counts in these steps, for the run and, if it matters,
/// for its control.
std::string describe_indicator(const RunResult& result, const Indicator& indicator, StepRange range) {
  const StepSeries& steps = result.run.steps;
  const StepCounts ours = counts_in(steps, range, indicator.scope);
  const StepCounts theirs =
      result.control ? counts_in(result.control->steps, range, indicator.scope) : StepCounts{};
  const std::string requests = requests_of(result, indicator.scope);
  const std::string of_workload = indicator.scope ? " of " + requests : "";
  const double length = to_seconds(length_of(steps, range));
  switch (indicator.symptom) {
    case Symptom::failures:
      return fmt::format("{} of {} fail", share_of(ours.failed - ours.throttled, ours.requests), requests);
    case Symptom::throttling:
      return fmt::format("a throttle turns away {} of {}", share_of(ours.throttled, ours.requests), requests);
    case Symptom::backlog: return describe_backlog(steps[range.last - 1]);
    case Symptom::saturation: return describe_saturation(steps, range, indicator.tier);
    case Symptom::extra_failures:
      return fmt::format("{} of {} fail, against {} without the events", share_of(ours.failed, ours.requests),
                         requests, share_of(theirs.failed, theirs.requests));
    case Symptom::throughput:
      return fmt::format("the throughput{} falls to {} a second, from {} without the events", of_workload,
                         rounded(ours.completed / length), rounded(theirs.completed / length));
    case Symptom::misses:
      return fmt::format("the hit ratio{} is {}, against {} without the events", of_workload,
                         share_of(ours.hits, ours.reads), share_of(theirs.hits, theirs.reads));
    default:
      return fmt::format("the mean latency{} is {}, against {} without the events", of_workload,
                         mean_latency(ours), mean_latency(theirs));
  }
}

std::string describe_steps(const RunResult& result, const Indicator& indicator, StepRange range) {
  return fmt::format("{} to {}, {}", seconds(result.clock(result.run.steps[range.first].start)),
                     seconds(result.clock(result.run.steps[range.last - 1].end)),
                     describe_indicator(result, indicator, range));
}

/// Quotes the last return that the recorded run has.
std::string describe_returns(const RunResult& result, Duration period) {
  const std::vector<Impairment>& all = result.analysis.impairments;
  const auto last = std::find_if(all.rbegin(), all.rend(), [&](const Impairment& impairment) {
    return impairment.indicator == result.analysis.outlook.cause;
  });
  std::string often = fmt::format("the harm returns about every {} s", rounded(to_seconds(period)));
  if (last == all.rend()) return often;
  return fmt::format("{}: from {}", often, describe_steps(result, last->indicator, last->episode.steps));
}

/// Quotes the last five steps of the recorded run. Harm may also set in only after the run's end, and then
/// the recording has nothing to quote.
std::string describe_end(const RunResult& result) {
  constexpr std::size_t kQuotedSteps = 5;
  const Analysis& analysis = result.analysis;
  if (analysis.outlook.period) return describe_returns(result, *analysis.outlook.period);
  const auto is_cause = [&](const Impairment& open) { return open.indicator == analysis.outlook.cause; };
  const auto rank = [&](const Impairment& i) {
    return std::tuple(i.episode.is_over, !is_cause(i), i.indicator.symptom);
  };
  const auto open = std::ranges::min_element(analysis.impairments, {}, rank);
  if (open == analysis.impairments.end() || open->episode.is_over)
    return "more harm follows the end of the run";
  const std::size_t count = result.run.steps.size();
  const StepRange last{std::max(open->episode.steps.first, count - std::min(count, kQuotedSteps)), count};
  return fmt::format("in the last {} of the run, {}", seconds(length_of(result.run.steps, last)),
                     describe_indicator(result, open->indicator, last));
}

std::string describe_basis(const RunResult& result) {
  const Analysis& analysis = result.analysis;
  const std::string until = seconds(result.clock(analysis.followed_until));
  switch (analysis.basis) {
    case Basis::recording: return "";
    case Basis::running_on:
      return fmt::format(" To check this, the simulation continued to {} without recording.", until);
    case Basis::limit:
      return fmt::format(
          " The simulation continued without recording to its limit of {}{}. The verdict follows the trend "
          "there.",
          until, analysis.are_events_over ? "" : ", where an event was still under way");
    default:
      return result.model.has_trace()
                 ? " A trace cannot continue past its end, so this is judged by the trend alone."
                 : " This is judged by the trend within the stretch.";
  }
}

std::string explain_recovering(const RunResult& result) {
  const Analysis& analysis = result.analysis;
  const Time healed = analysis.outlook.impaired_until;
  if (analysis.outlook.prospect != Prospect::healed)
    return fmt::format("{}, but the cluster is improving.{}", describe_end(result), describe_basis(result));
  if (healed < result.run.duration) {
    return fmt::format("the cluster is back to normal at {}, too late in the run to count as recovered.{}",
                       seconds(result.clock(healed)), describe_basis(result));
  }
  return fmt::format("{}, but the cluster is back to normal by itself at about {}.{}", describe_end(result),
                     seconds(result.clock(healed)), describe_basis(result));
}

std::string explain_overload(const RunResult& result) {
  std::vector<std::string> down;
  for (const NodeState& node : result.run.final_state.nodes) {
    if (node.is_listed && node.health != Health::up) down.push_back(printable(node.name));
  }
  if (down.empty()) return "The cluster cannot carry this load, even from a warm start.";
  return fmt::format(
      "With {} down, the cluster cannot carry this load, even from a warm start.",
      down.size() == 1 ? down.front() : counted(static_cast<double>(down.size()), "node", "nodes"));
}

/// Returns the longest episode of each symptom, counting only its part after the warm-up. In a tie, the
/// episode of all the traffic wins over that of one workload.
std::map<Symptom, Impairment> longest_episodes(const RunResult& result) {
  const std::size_t measured_from = step_at(result.run.steps, result.model.warmup);
  std::map<Symptom, Impairment> longest;
  for (Impairment impairment : result.analysis.impairments) {
    StepRange& steps = impairment.episode.steps;
    if (steps.last <= measured_from) continue;
    steps.first = std::max(steps.first, measured_from);
    Impairment& kept = longest.try_emplace(impairment.indicator.symptom, impairment).first->second;
    if (steps.size() > kept.episode.steps.size()) kept = impairment;
  }
  return longest;
}

std::string describe_episode(const RunResult& result, const Impairment& impairment) {
  return fmt::format("From {}.", describe_steps(result, impairment.indicator, impairment.episode.steps));
}

/// The steps know only what waits at their ends, and one node's queue may be longer in between.
std::string describe_worst_backlog(const RunResult& result) {
  const Recording& run = result.run;
  const std::span steps = std::span(run.steps).subspan(step_at(run.steps, result.model.warmup));
  TimeStep peak = *std::ranges::max_element(steps, {}, &TimeStep::in_flight);
  for (std::size_t i = measured(run).first; i < run.windows.size(); ++i) {
    for (const Tier tier : kTiers) {
      const double queue = run.windows[i].tiers[tier].queue_max;
      const double known = std::max(peak.tiers[Tier::cache].waiting, peak.tiers[Tier::database].waiting);
      if (queue <= (known > peak.in_flight / 2 ? known : peak.in_flight)) continue;
      peak = {.end = run.start_of(i + 1), .in_flight = queue};
      peak.tiers[tier].waiting = queue;
    }
  }
  return fmt::format("At its worst, at {}, {}.", seconds(result.clock(peak.end)), describe_backlog(peak));
}

std::string on_other_episodes(const RunResult& result, const Impairment& longest) {
  constexpr std::size_t kMostEpisodes = 3;
  const StepSeries& steps = result.run.steps;
  std::vector<std::string> others;
  for (const auto& [indicator, episode] : result.analysis.impairments) {
    if (indicator == longest.indicator && episode.steps.last != longest.episode.steps.last &&
        steps[episode.steps.last - 1].end > result.model.warmup)
      others.push_back(describe_episode(result, {indicator, episode}));
  }
  if (others.size() > kMostEpisodes) return fmt::format(" There are {} other such episodes.", others.size());
  return others.empty() ? "" : fmt::format(" {}", fmt::join(others, " "));
}

}  // namespace

std::string explain_verdict(const RunResult& result) {
  const Analysis& analysis = result.analysis;
  switch (analysis.verdict) {
    case Verdict::healthy:
      return fmt::format("{}{}", result.model.warmup > Duration{} ? "after the warm-up, " : "",
                         result.control
                             ? "at no time is any workload noticeably worse off than without the events."
                             : "almost nothing fails, and no node stays saturated.");
    case Verdict::recovered:
      if (analysis.recovery > Duration{}) {
        return fmt::format("the cluster is impaired for a while, and back to normal {} after the event{}.",
                           seconds(*analysis.recovery),
                           std::ranges::count(result.run.events, true, &EventRecord::is_judged) > 1
                               ? " that began its longest incident"
                               : "");
      }
      return fmt::format("the cluster is impaired for a while, and back to normal at {}.",
                         seconds(result.clock(analysis.outlook.impaired_until)));
    case Verdict::recovering: return explain_recovering(result);
    case Verdict::degraded:
      return fmt::format("{}. The cluster serves its load, but does not get back to normal.{}",
                         describe_end(result), describe_basis(result));
    case Verdict::metastable:
      return fmt::format(
          "{}. The same cluster carries this load when it starts warm, but it cannot get back there by "
          "itself.{}",
          describe_end(result), describe_basis(result));
    default:
      return fmt::format("{}. {}{}", describe_end(result), explain_overload(result), describe_basis(result));
  }
}

std::vector<std::string> describe_harm(const RunResult& result) {
  std::map<Symptom, Impairment> episodes = longest_episodes(result);
  if (episodes.contains(Symptom::failures) || episodes.contains(Symptom::throttling))
    episodes.erase(Symptom::extra_failures);
  episodes.erase(Symptom::saturation);  // Saturation has its own finding, which names the node.
  // Where requests fail, the latency of the rest adds nothing.
  if (episodes.contains(Symptom::failures)) episodes.erase(Symptom::latency);
  std::vector<std::string> sentences;
  sentences.reserve(episodes.size());
  for (const auto& [symptom, impairment] : episodes)
    sentences.push_back(symptom == Symptom::backlog
                            ? describe_worst_backlog(result)
                            : describe_episode(result, impairment) + on_other_episodes(result, impairment));
  return sentences;
}

std::string describe_first_harm(const RunResult& result) {
  const std::map<Symptom, Impairment> episodes = longest_episodes(result);
  if (episodes.empty()) return "";
  // Within one step, saturation comes before the backlog and the failures that it causes.
  const auto order = [](const auto& entry) {
    return std::tuple(entry.first >= Symptom::misses, entry.second.episode.steps.first,
                      entry.first != Symptom::saturation);
  };
  const auto& [indicator, episode] = std::ranges::min_element(episodes, {}, order)->second;
  return "from " + describe_steps(result, indicator, episode.steps);
}

}  // namespace stampede
