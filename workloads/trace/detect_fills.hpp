#pragma once

#include <memory>

#include "workloads/trace/entry.hpp"
#include "workloads/trace/formats.hpp"

namespace stampede {

/// Returns whether a trace holds the application's own fills, each of which comes within `window` of its
/// read. This may read ahead, and then replaces `entries` with a source that still gives them all.
bool has_fills(std::unique_ptr<EntrySource>& entries, TraceOrigin origin, Proximity window);

}  // namespace stampede
