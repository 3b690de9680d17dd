// This file reads what `aws cloudwatch get-metric-statistics` prints:
// {"Label": NAME, "Datapoints": [{"Timestamp": DATE, "Sum": NUMBER, "Unit": UNIT}, ...]}, in no order.

#include <fmt/core.h>

#include <utility>

#include "base/json_document.hpp"
#include "base/table/dates.hpp"
#include "workloads/dashboard/layouts.hpp"

namespace stampede {
namespace {

class CloudWatchReply final : public Dashboard {
 public:
  CloudWatchReply(const std::string& file, std::string text)
      : root_(parse_json(file, std::move(text))), points_(root_.find("Datapoints")) {
    origin_ = {file, root_.line};
    if (points_ == nullptr || points_->children.empty()) fail("the query found no Datapoints");
    const JsonNode* label = root_.find("Label");
    const JsonNode* unit = points_->children.front().find("Unit");
    const std::string in_unit = unit == nullptr || unit->text == "Count" || unit->text == "None"
                                    ? ""
                                    : fmt::format(" ({})", unit->text);
    for (const char* statistic : {"Sum", "Average", "Maximum", "Minimum"}) {
      if (points_->children.front().find(statistic) == nullptr) continue;
      statistics_.emplace_back(statistic);
      titles_.push_back(fmt::format("{} {}{}", label != nullptr ? label->text : "value", statistic, in_unit));
    }
  }

 private:
  DashboardRows read_rows(const std::vector<WantedSeries>& wanted) override {
    for (const WantedSeries& series : wanted) {
      const JsonNode* unit = points_->children.front().find("Unit");
      if (adds_up(series.measure) && unit != nullptr && unit->text == "Count" &&
          statistics_[series.index] != "Sum")
        fail(fmt::format(
            "the {} of a Count does not say over what time it was counted; ask for --statistics Sum",
            statistics_[series.index]));
    }
    DashboardRows read;
    DateReader dates;
    for (const JsonNode& point : points_->children) {
      const Origin origin{origin_.file, point.line};
      const JsonNode* stamp = point.find("Timestamp");
      const auto time =
          stamp != nullptr ? blaming(origin, [&] { return dates.read(stamp->text); }) : std::nullopt;
      if (!time) throw InputError(origin, "wanted a Timestamp, as 2026-03-01T10:00:00Z");
      read.rows.push_back({*time, point.line});
      for (const WantedSeries& series : wanted) {
        const JsonNode* value = point.find(statistics_[series.index]);
        if (value == nullptr || !value->is(JsonNode::Type::number) || value->number < 0)
          throw InputError(origin, fmt::format("wanted a {} from 0", statistics_[series.index]));
        read.rows.back().cells.emplace_back(Cell{value->number});
      }
    }
    return read;
  }

  JsonNode root_;
  const JsonNode* points_;
  std::vector<std::string_view> statistics_;
};

}  // namespace

std::unique_ptr<Dashboard> open_cloudwatch_reply(const std::string& file, std::string text) {
  return std::make_unique<CloudWatchReply>(file, std::move(text));
}

}  // namespace stampede
