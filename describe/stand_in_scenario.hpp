#pragma once

#include <span>
#include <string>

#include "describe/describe.hpp"
#include "scenario/draft.hpp"

namespace stampede {

/// These return the values of a workload's keys `popularity` and `mix`.
std::string popularity_text(std::span<const KeyClass> classes);
std::string mix_text(std::span<const double, kOperationNames.size()> mix);

/// Adds a workload for each stand-in of the trace in `file`. They have `rate` requests a second between them,
/// and `rate_source` says where that came from.
void add_stand_ins(const TraceDescription& trace, const std::string& file, double rate,
                   const std::string& rate_source, ScenarioDraft& draft);

/// Returns a scenario whose workloads stand in for the trace in `file`.
std::string stand_in_scenario(const TraceDescription& trace, const std::string& file);

}  // namespace stampede
