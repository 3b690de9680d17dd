#pragma once

#include <memory>
#include <string>

#include "base/units.hpp"
#include "workloads/trace/entry.hpp"

namespace stampede {

/// Sorts entries by time, keeping the file's order among equals, and counts time from the first one's whole
/// second. If the file has only whole seconds, each second's records are spread evenly over it.
/// An entry more than `window` behind an earlier line's time is an `InputError` that names `file`.
std::unique_ptr<EntrySource> in_time_order(std::unique_ptr<EntrySource> source, Duration window,
                                           std::string file);

}  // namespace stampede
