#pragma once

#include <cstdint>
#include <memory>

#include "base/units.hpp"
#include "workloads/trace/entry.hpp"

namespace stampede {

/// How soon after a read its fill must come. Both limits hold.
struct FillWindow {
  Duration time;
  std::uint64_t entries;
};

/// Leaves out one write for each read that missed, or may have, and gives that read the write's size and TTL,
/// so that the simulated fill stores what the recorded one did.
std::unique_ptr<EntrySource> without_fills(std::unique_ptr<EntrySource> source, FillWindow window);

}  // namespace stampede
