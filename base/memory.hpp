#pragma once

#include "base/units.hpp"

namespace stampede {

/// The memory that this process may use: the least of the machine's, its container's and its own limit.
Bytes memory_limit();

/// The memory that this process holds now; 0 where the system does not say.
Bytes memory_in_use();

}  // namespace stampede
