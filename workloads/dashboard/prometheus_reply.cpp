// This file reads the JSON with which Prometheus answers /api/v1/query_range, or the bare list of series that
// promtool prints. A series is {"metric": {LABEL: VALUE, ...}, "values": [[UNIX_TIME, "NUMBER"], ...]}.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/json_document.hpp"
#include "workloads/dashboard/layouts.hpp"

namespace stampede {
namespace {

/// Formats a series' title as Prometheus does: name{label="value", ...}.
std::string title_of_series(const JsonNode& series) {
  std::string name;
  std::vector<std::string> labels;
  if (const JsonNode* metric = series.find("metric")) {
    for (const JsonNode& label : metric->children) {
      if (label.name == "__name__") name = label.text;
      if (label.name != "__name__") labels.push_back(fmt::format("{}=\"{}\"", label.name, label.text));
    }
  }
  if (labels.empty()) return name.empty() ? "value" : name;
  return fmt::format("{}{{{}}}", name, fmt::join(labels, ", "));
}

class PrometheusReply final : public Dashboard {
 public:
  PrometheusReply(const std::string& file, std::string text) : root_(parse_json(file, std::move(text))) {
    origin_ = {file, root_.line};
    if (const JsonNode* error = root_.find("error"))
      refuse(*error, "Prometheus answered with the error " + in_quotes(error->text));
    const JsonNode* data = root_.find("data");
    const JsonNode* result =
        root_.is(JsonNode::Type::list) ? &root_ : (data != nullptr ? *data : root_).find("result");
    if (result == nullptr) fail("this JSON has no data.result; wanted Prometheus's reply to a range query");
    if (result->children.empty()) refuse(*result, "the query found no series");
    for (const JsonNode& series : result->children) {
      const JsonNode* values = series.find("values");
      if (values == nullptr)
        refuse(series, "this series has no values over time; ask query_range, not query");
      titles_.push_back(title_of_series(series));
      values_.push_back(values);
    }
  }

 private:
  DashboardRows read_rows(const std::vector<WantedSeries>& wanted) override {
    DashboardRows read{.stamps_ends = true};
    for (std::size_t i = 0; i < wanted.size(); ++i) {
      for (const JsonNode& sample : values_[wanted[i].index]->children) {
        read.rows.push_back({time_of(sample), sample.line, std::vector<std::optional<Cell>>(wanted.size())});
        read.rows.back().cells[i] = value_of(sample.children[1]);
      }
    }
    join_by_time(read.rows);
    for (std::size_t i = 0; i < wanted.size(); ++i) check_is_no_nameless_counter(wanted[i], read.rows, i);
    return read;
  }

  /// Any function drops a series' name, so the sum of a counter looks like a rate, but that it always rises.
  void check_is_no_nameless_counter(const WantedSeries& series, const std::vector<DashboardRow>& rows,
                                    std::size_t column) const {
    constexpr std::size_t kLeastRows = 8;
    const std::string& title = titles_[series.index];
    const auto rises_not = [&](const DashboardRow& a, const DashboardRow& b) {
      return !a.cells[column] || !b.cells[column] || b.cells[column]->value <= a.cells[column]->value;
    };
    if (adds_up(series.measure) && (title == "value" || title.starts_with('{')) &&
        rows.size() >= kLeastRows && std::ranges::adjacent_find(rows, rises_not) == rows.end())
      fail(
          "this series has no name and only rises, so it may be a counter; query its rate(), over a time in "
          "which that also falls, "
          "or name it with label_replace()");
  }

  Duration time_of(const JsonNode& sample) const {
    const bool is_pair = sample.children.size() == 2 && sample.children[0].is(JsonNode::Type::number);
    if (!is_pair || std::abs(sample.children[0].number) > to_seconds(kLatestTimestamp))
      refuse(sample, R"(wanted a Unix time in seconds and a value, as [1772359200, "0.95"])");
    return std::chrono::milliseconds(std::llround(sample.children[0].number * 1000));
  }

  /// Prometheus gives NaN or an infinity where it divides by zero, and that is a gap.
  std::optional<Cell> value_of(const JsonNode& value) const {
    const std::string_view text = std::string_view(value.text).substr(value.text.starts_with('+') ? 1 : 0);
    const auto number = value.is(JsonNode::Type::number) ? value.number : parse_exactly<double>(text);
    if (number && !std::isfinite(*number)) return std::nullopt;
    if (!number || *number < 0)
      refuse(value, fmt::format("the value is {}; wanted a number from 0", in_quotes(value.text)));
    return Cell{*number};
  }

  [[noreturn]] void refuse(const JsonNode& node, std::string_view why) const {
    throw InputError({origin_.file, node.line}, why);
  }

  JsonNode root_;
  std::vector<const JsonNode*> values_;
};

}  // namespace

std::unique_ptr<Dashboard> open_prometheus_reply(const std::string& file, std::string text) {
  return std::make_unique<PrometheusReply>(file, std::move(text));
}

}  // namespace stampede
