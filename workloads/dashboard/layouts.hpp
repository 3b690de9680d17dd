#pragma once

#include <memory>
#include <string>

#include "workloads/dashboard/dashboard.hpp"

namespace stampede {

std::unique_ptr<Dashboard> open_exported_table(const DashboardOptions& options, std::string text);
std::unique_ptr<Dashboard> open_prometheus_reply(const std::string& file, std::string text);

std::unique_ptr<Dashboard> open_cloudwatch_reply(const std::string& file, std::string text);

/// Joins rows that have the same time, for a layout that lists one value at a time. The rows of one series
/// stay apart, so that a repeated time is still refused.
void join_by_time(std::vector<DashboardRow>& rows);

}  // namespace stampede
