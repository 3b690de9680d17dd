#pragma once

#include <optional>
#include <string>
#include <vector>

#include "models/recording/recording.hpp"

namespace stampede {

/// The times at which an event of the scenario, or a spike, took place in a run.
struct EventSpan {
  std::string name;
  std::string action;
  /// Each time is empty if the run ended before it.
  std::optional<Time> start;
  std::optional<Time> end;

  /// A spike or a throttle may be meant to outlast the run.
  bool is_unfinished() const { return !start || (!end && action != "spike" && action != "throttle"); }
};

/// Lists the events in order of their start, and then those that never began. Detections of hot keys
/// are left out. A stretch has none, as it is meant to cut them short.
std::vector<EventSpan> event_spans(const Model& model, const std::vector<EventRecord>& records);

std::optional<EventSpan> first_unfinished(const std::vector<EventSpan>& events);

/// Completes "the run ended before ..." for an unfinished event, as in `the event "grow" was over`.
std::string what_was_to_come(const EventSpan& event);

/// Returns a warning for each event that is unfinished.
std::vector<std::string> warnings_on(const std::vector<EventSpan>& events);

}  // namespace stampede
