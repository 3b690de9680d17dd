#include "results/text/terminal.hpp"

#include <fmt/core.h>

#include "base/wording.hpp"
#include "results/text/findings.hpp"
#include "results/text/forecast_text.hpp"
#include "results/text/text_chart.hpp"
#include "results/text/text_table.hpp"

namespace stampede {
namespace {

using TextRows = std::vector<std::vector<std::string>>;
constexpr std::size_t kMostRowsShown = 12;

template <class Shown, class Format>
std::string or_dash(const std::optional<Shown>& value, Format format) {
  return value ? std::string(format(*value)) : "-";
}

bool can_hit(const RunResult& result) {
  return result.model.cache || result.run.total.counts(Count::hits) > 0;
}

std::string short_table(TextRows rows, std::string_view file) {
  const std::size_t left_out = rows.size() - std::min(rows.size(), kMostRowsShown + 1);
  rows.resize(rows.size() - left_out);
  return "\n" + text_table(rows) + (left_out > 0 ? fmt::format("  and {} more in {}\n", left_out, file) : "");
}

std::string expectation_lines(const RunResult& result) {
  if (result.expectations.empty()) return "";
  TextRows rows;
  for (const Expectation& expectation : result.expectations)
    rows.push_back({result.meets(expectation) ? "met" : "MISSED", expectation.in_words(),
                    describe_value(result, expectation)});
  const std::optional<EventSpan> unfinished = result.unfinished();
  if (!unfinished) return "\n" + text_table(rows, 3);
  return "\n" + text_table(rows, 3) +
         wrapped(fmt::format("No expectation is met, as {}.", why_unfinished(*unfinished)));
}

std::string event_lines(const RunResult& result) {
  if (result.run.events.empty()) return "";
  TextRows rows{{"event", "at", "keys moved", "hit ratio dip", "database peak", "recovery", "verdict"}};
  for (std::size_t i = 0; i < result.run.events.size(); ++i) {
    const EventRecord& event = result.run.events[i];
    const Impact& impact = result.analysis.impacts[i];
    std::string peak = or_dash(impact.db_peak_per_s, [](double rate) { return grouped(rate) + "/s"; });
    if (impact.db_peak_factor) peak += fmt::format(" ({}x)", rounded(*impact.db_peak_factor));
    const std::string before = impact.hit_ratio_before ? percent(*impact.hit_ratio_before) + " to " : "";
    rows.push_back({fmt::format("{} ({})", printable(event.name), event.action),
                    seconds(result.clock(event.start)), or_dash(event.keys_moved, percent),
                    can_hit(result) ? before + or_dash(impact.hit_ratio_min, percent) : "-", peak,
                    or_dash(impact.recovery, seconds),
                    event.stopped_at ? "stopped" : or_dash(impact.verdict, [](Verdict verdict) {
                      return name_of(verdict);
                    })});
  }
  return short_table(rows, "events.csv");
}

/// Returns text such as "4,000", or "400 to 4,000" if the database's capacity changes during the run.
std::string capacity_text(const Recording& run) {
  const auto capacity = [](const Window& window) { return window.database_capacity(); };
  const auto [least, most] = std::ranges::minmax_element(run.windows, {}, capacity);
  const std::string low = grouped(capacity(*least));
  const std::string high = grouped(capacity(*most));
  return low == high ? high : low + " to " + high;
}

std::string chart_lines(const RunResult& result) {
  const Recording& run = result.run;
  TextChart hits{.title = "hit ratio", .shows_least = true, .label = percent, .least_span = 0.05};
  TextChart load{"database queries a second; it can serve " + capacity_text(run), {}, false, grouped};
  for (std::size_t i = 0; i < run.windows.size(); ++i) {
    hits.values.push_back(hit_ratio(run.windows[i].counts));
    load.values.push_back(peak_db_rate(run, {i, i + 1}));
  }
  std::vector<Time> marks;
  marks.reserve(run.events.size());
  for (const EventRecord& event : run.events) marks.push_back(event.start);
  return "\n" + draw_charts(can_hit(result) ? std::vector{hits, load} : std::vector{load},
                            result.model.origin, run.duration, marks);
}

std::vector<std::string> outcome_line(const RunResult& result, std::string name, const Outcomes& outcomes) {
  const auto millis = [&](double Latency::*field) {
    return or_dash(outcomes.latency, [&](const Latency& latency) { return rounded(latency.*field) + " ms"; });
  };
  return {std::move(name),
          grouped(outcomes.counts(Count::requests)),
          can_hit(result) ? or_dash(hit_ratio(outcomes.counts), percent) : "-",
          or_dash(failed_ratio(outcomes.counts), percent),
          grouped(outcomes.counts(Count::db_queries)),
          millis(&Latency::p50_ms),
          millis(&Latency::p99_ms)};
}

std::string total_lines(const RunResult& result) {
  TextRows rows{{"", "requests", "hit ratio", "failed", "db queries", "p50", "p99"},
                outcome_line(result, "whole run", result.run.total)};
  if (result.control) rows.push_back(outcome_line(result, "without events", result.control->total));
  const auto& workloads = result.model.workloads;
  for (std::size_t i = 0; workloads.size() > 1 && i < workloads.size(); ++i) {
    rows.push_back(
        outcome_line(result, "workload " + printable(workloads[i].name), result.run.workload_totals[i]));
  }
  return short_table(rows, "workloads.csv");
}

}  // namespace

std::string describe_estimate(const RunResult& result) {
  const Summary& summary = result.summary;
  const auto share = [&](std::string_view metric) { return or_dash(summary.number(metric), percent); };
  std::string headline = fmt::format(
      "{} {} of requests fail, and the database is at most {} busy.{} This is the worse of the fluid "
      "model's answer "
      "and that of simulating the hardest {} of its {}.",
      verdict_with_chance(result), share("failed_ratio"), share("db_utilization_max"),
      can_hit(result) ? fmt::format(" The hit ratio is {}, and {} at its lowest.", share("hit_ratio"),
                                    share("hit_ratio_min"))
                      : "",
      seconds(from_seconds(summary.number("simulated_s").value_or(0))), seconds(result.run.duration));
  headline = wrapped(headline);
  for (const std::string& sentence : describe_forecast(result)) headline += wrapped(sentence);
  return headline + (result.cases.empty() ? "" : wrapped(describe_cases(result.cases, result.expectations))) +
         expectation_lines(result) + "\nThe fluid model expects this:\n" + event_lines(result) +
         chart_lines(result);
}

std::string describe_run(const RunResult& result) {
  const std::vector<Finding> findings = findings_of(result);
  std::string headline = wrapped(findings.front().text);
  std::string notes;
  for (const Finding& finding : std::span(findings).subspan(1)) {
    const bool qualifies_verdict = finding.topic == "cases" || finding.topic == "forecast";
    if (qualifies_verdict) headline += wrapped(finding.text);
    if (finding.topic != "warning" && !qualifies_verdict) notes += wrapped("- " + finding.text, "  ");
  }
  return headline + expectation_lines(result) + event_lines(result) + chart_lines(result) +
         total_lines(result) + (notes.empty() ? "" : "\n" + notes);
}

}  // namespace stampede
