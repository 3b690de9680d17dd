#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "results/judgement/outlook.hpp"
#include "results/judgement/verdict.hpp"

// This file gives the verdict on a whole run. The verdict depends only on time series, so any model that can
// compute them can use it.

namespace stampede {

/// A run's series from 0 s up to some time.
struct RunSoFar {
  StepSeries steps;
  /// This is when the events and the load last changed. It is empty while an event is under way.
  std::optional<Time> last_change = Time{};
};

/// Takes a run up to the given time. Each call asks for a later time than the one before, and none for a
/// time after `run_on_limit`.
using Continuation = std::function<RunSoFar(Time)>;

/// The further runs that a verdict may need. None of them is called unless it is needed.
struct FurtherRuns {
  /// These continue the run and its control past their end, under the final load, and let their events
  /// complete. They are empty if the traffic cannot go on, as with a trace. The control may stop short.
  Continuation run;
  Continuation control;
  /// This starts the cluster warm under the final load, in the state in which `run` left it. If `run` is
  /// empty, this is called once, and may return a series of any length.
  Continuation warm_start;
};

/// The evidence on which a verdict's claim about the future rests.
enum class Basis : std::uint8_t {
  /// The recorded run leaves no doubt.
  recording,
  /// The run was continued until there was no doubt.
  running_on,
  /// The run was continued to its limit, and was then judged by its trend.
  limit,
  /// The run was not continued, as it is a trace or a stretch, and was judged by its trend.
  trend,
};

struct Ending {
  Verdict verdict = Verdict::healthy;
  Outlook outlook;
  Basis basis = Basis::recording;
  /// These say how far the run was followed, from 0 s, and whether its events were over by then.
  Time followed_until{};
  bool are_events_over = true;
};

/// Returns when a run is looked at next. The checks come further and further apart, so that judging costs
/// little beside simulating.
Time next_check(Duration step, Time last);

/// Returns the time, from 0 s, past which no run is followed.
Time run_on_limit(const StepSeries& recorded);

Ending judge_ending(const Subject& recorded, std::optional<Time> last_change, const FurtherRuns& further);

}  // namespace stampede
