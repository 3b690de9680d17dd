#pragma once

#include <vector>

#include "results/files/table.hpp"
#include "results/summary/forecast.hpp"

namespace stampede {

/// Returns the tables of a run's draws. They refer to the forecast, which must outlive them.
std::vector<ResultTable> forecast_tables(const Forecast& forecast);

}  // namespace stampede
