#pragma once

#include <cstdint>
#include <optional>

#include "results/judgement/harm.hpp"

namespace stampede {

/// Prospects are ordered from best to worst.
enum class Prospect : std::uint8_t {
  healed,
  improving,
  /// The run is impaired and no longer changes, but it serves its load.
  settled,
  /// Requests keep failing, or a backlog keeps growing.
  collapsed,
};

/// Says where a run is heading at the end of its series.
struct Outlook {
  Prospect prospect = Prospect::healed;
  /// If this is false, the prospect is only a best guess, which a longer series could change.
  bool is_clear = true;
  /// This is the indicator that decided the prospect. A run that has healed has none.
  std::optional<Indicator> cause;
  /// This is the end of the last impaired step.
  Time impaired_until{};
  /// If the cause is harm that keeps returning, this is the mean time from one return to the next.
  std::optional<Duration> period;
};

/// `last_change` is when the events and the load last changed. If it is empty, an event is still under way.
Outlook outlook_of(const Subject& subject, std::optional<Time> last_change);

}  // namespace stampede
