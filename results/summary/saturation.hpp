#pragma once

#include <vector>

#include "models/recording/recording.hpp"

namespace stampede {

/// An unbroken run of windows in which one node was saturated.
struct Saturation {
  NodeId node;
  Time start;
  Duration length;
  std::uint32_t queue_max;
};

/// Returns the periods of saturation in order of their start.
std::vector<Saturation> saturations(const Recording& run);

}  // namespace stampede
