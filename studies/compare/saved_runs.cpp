#include "studies/compare/saved_runs.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <fstream>
#include <random>
#include <sstream>

#include "base/digest.hpp"

namespace stampede
