#pragma once

#include <cstdint>
#include <string>

#include "scenario/scenario.hpp"
#include "tests/support/files.hpp"

namespace stampede {

/// A small scenario that mixes features at random, from every table of policies. Any trace that it replays
/// is written into `folder`. Its keys are valid, but its events may ask the impossible, such as to remove
/// the last node.
ScenarioSource random_scenario(std::uint64_t seed, const Scratch& folder);

}  // namespace stampede
