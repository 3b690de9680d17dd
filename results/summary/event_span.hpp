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
  bool is_stopped = false;
  bool may_be_waiting = false;

  /// A spike or a throttle may be meant to outlast the run.
  bool is_unfinished() const {
    return !start || is_stopped || (!end && action != "spike" && action != "throttle");
  }
};

/// Lists the events in order of their start, and then those that never began. Detections of hot keys
/// are left out. A stretch that ends early has only those that were stopped, as it is meant to cut them
/// short.
std::vector<EventSpan> event_spans(const Model& model, const std::vector<EventRecord>& records);

std::optional<EventSpan> first_unfinished(const std::vector<EventSpan>& events);

/// Returns a clause and its remedy, as in `the run ended before the event "grow" was over; lengthen ...`.
std::string why_unfinished(const EventSpan& event);

/// Returns a warning for each event that is unfinished.
std::vector<std::string> warnings_on(const std::vector<EventSpan>& events);

}  // namespace stampede
