#include "results/summary/event_span.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.hpp"
#include "models/options/stretch.hpp"

namespace stampede {

std::vector<EventSpan> event_spans(const Model& model, const std::vector<EventRecord>& records) {
  std::vector<EventSpan> spans;
  const auto has_when = [&](const std::string& name) {
    return std::ranges::any_of(model.events,
                               [&](const EventOptions& e) { return e.name == name && !e.when.empty(); });
  };
  const bool reaches_end = !model.stretch || model.stretch->until >= model.stretch->whole.duration;
  for (const EventRecord& record : records) {
    if (record.is_judged && (reaches_end || record.stopped_at))
      spans.push_back({record.name, std::string(record.action), record.start, record.end,
                       record.stopped_at.has_value(), !record.end && has_when(record.name)});
  }
  for (const EventOptions& event : model.events) {
    const bool has_begun = std::ranges::any_of(records, [&](const EventRecord& record) {
      return record.name == event.name && record.action == name_of(event.action);
    });
    // A stretch has no record of an event that was over before it.
    const bool is_stopped = event.earlier_stop < kNever;
    const bool is_due =
        !model.stretch || (reaches_end && !event.when.empty() && event.earlier_batches.empty());
    if (!has_begun && (is_due || is_stopped))
      spans.push_back({.name = event.name,
                       .action = std::string(name_of(event.action)),
                       .start = is_stopped ? std::optional(event.earlier_stop) : std::nullopt,
                       .is_stopped = is_stopped,
                       .may_be_waiting = !event.when.empty()});
  }
  return spans;
}

std::optional<EventSpan> first_unfinished(const std::vector<EventSpan>& events) {
  const auto event = std::ranges::find_if(events, &EventSpan::is_unfinished);
  return event != events.end() ? std::optional(*event) : std::nullopt;
}

std::string why_unfinished(const EventSpan& event) {
  if (event.is_stopped)
    return fmt::format("the event {} was stopped by its `stop_when`", in_quotes(event.name));
  return fmt::format("the run ended before the event {} {}; lengthen `duration`{}", in_quotes(event.name),
                     event.start ? "was over" : "could begin",
                     event.may_be_waiting ? ", or check that its `when` can hold" : "");
}

/// After a stop, more time would not let the later events begin.
std::vector<std::string> warnings_on(const std::vector<EventSpan>& events) {
  const bool has_stop = std::ranges::any_of(events, &EventSpan::is_stopped);
  std::vector<std::string> warnings;
  for (const EventSpan& event : events) {
    if (event.is_unfinished() && (event.start || !has_stop))
      warnings.push_back("T" + why_unfinished(event).substr(1) + ".");
  }
  return warnings;
}

}  // namespace stampede
