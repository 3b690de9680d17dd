#include "results/summary/event_span.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.hpp"

namespace stampede {

std::vector<EventSpan> event_spans(const Model& model, const std::vector<EventRecord>& records) {
  std::vector<EventSpan> spans;
  if (model.stretch) return spans;
  for (const EventRecord& record : records) {
    if (record.is_judged)
      spans.push_back({record.name, std::string(record.action), record.start, record.end});
  }
  for (const EventOptions& event : model.events) {
    const bool has_begun = std::ranges::any_of(records, [&](const EventRecord& record) {
      return record.name == event.name && record.action == name_of(event.action);
    });
    if (!has_begun) spans.push_back({event.name, std::string(name_of(event.action))});
  }
  return spans;
}

std::optional<EventSpan> first_unfinished(const std::vector<EventSpan>& events) {
  const auto event = std::ranges::find_if(events, &EventSpan::is_unfinished);
  return event != events.end() ? std::optional(*event) : std::nullopt;
}

std::string what_was_to_come(const EventSpan& event) {
  return fmt::format("the event {} {}", in_quotes(event.name), event.start ? "was over" : "could begin");
}

std::vector<std::string> warnings_on(const std::vector<EventSpan>& events) {
  std::vector<std::string> warnings;
  for (const EventSpan& event : events) {
    if (event.is_unfinished())
      warnings.push_back(
          fmt::format("The run ended before {}; lengthen `duration`.", what_was_to_come(event)));
  }
  return warnings;
}

}  // namespace stampede
