#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "workloads/dashboard/dashboard.hpp"
#include "workloads/schedule.hpp"

namespace stampede {

/// How the numbers with no unit are read in a series of counts or rates, and what to tell the user of that.
struct BareNumbers {
  Cell unit;
  std::optional<std::string> note;
};
BareNumbers bare_numbers_of(std::string_view title, Measure measure, const std::vector<DashboardRow>& rows);

struct RateCurve {
  Schedule schedule;
  /// These notes say what was assumed.
  std::vector<std::string> notes;
};

/// Reads one series of a dashboard's export as a workload's rate. A bare number counts requests a second,
/// unless its title gives another unit. Without a `title`, the file must have only one series.
RateCurve read_rate_curve(const std::filesystem::path& file, const std::optional<std::string>& title,
                          NumberStyle::Wanted numbers = NumberStyle::Wanted::any);

}  // namespace stampede
