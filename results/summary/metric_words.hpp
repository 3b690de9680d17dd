#pragma once

#include <string>
#include <string_view>

#include "results/summary/summary.hpp"

namespace stampede {

/// Names a metric as a person would, as in "failed requests" or "p99 latency of checkout".
std::string metric_in_words(std::string_view metric);

/// Formats a value with its unit, as in "18.3%" or "12.5 ms".
std::string amount_in_words(MetricUnit unit, const MetricValue& value);
/// Does the same for a limit, which must not be rounded.
std::string exact_amount_in_words(MetricUnit unit, const MetricValue& value);

}  // namespace stampede
