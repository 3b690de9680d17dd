#pragma once

#include "results/judgement/outlook.hpp"

// Harm can come back by itself, as when a hot key expires or clients try a dead node again. Each of its
// episodes is soon over, so no trend shows it.

namespace stampede {

struct Recurrence {
  /// This is `healed` unless harm keeps returning. It is not clear while harm may yet turn out to.
  Outlook outlook;
  /// An episode of no more steps than this may be just another return, wherever it is heading.
  std::size_t usual_steps = 0;
};

/// Looks for harm that has returned since the events and the load last changed.
Recurrence find_recurrence(const Subject& subject, const Harm& harm, Time last_change);

}  // namespace stampede
