#include "results/comparison/comparison_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <map>

#include "base/wording.hpp"
#include "results/text/text_table.hpp"

namespace stampede {
namespace {

using Cells = std::vector<std::string>;

constexpr std::size_t kMostOptionsNamed = 4;

/// Returns text such as "a; b; c; d and 5 more".
std::string some_of(Cells names) {
  const std::size_t more = names.size() - std::min(names.size(), kMostOptionsNamed);
  names.resize(names.size() - more);
  return fmt::format("{}{}", fmt::join(names, "; "), more > 0 ? fmt::format(" and {} more", more) : "");
}

/// Returns text such as "12.3 ± 0.4", or "32.5% ± 1.2%" for a share. Any other mean gets more than three
/// digits where its margin is finer than that.
std::string with_margin(const MeanInterval& value, std::string_view metric) {
  if (metric_spec(metric).unit == MetricUnit::share)
    return percent(value.mean) + (value.margin ? " ± " + percent(*value.margin) : "");
  if (!value.margin) return rounded(value.mean);
  const double margin = *value.margin;
  if (margin == 0 || margin >= 1) return rounded(value.mean) + " ± " + rounded(margin);
  const int decimals = std::min(1 - static_cast<int>(std::floor(std::log10(margin))), 12);
  return fmt::format("{0:.{2}f} ± {1:.{2}f}", value.mean, margin, decimals);
}

/// Returns text such as "a has the lowest hits, 12" or "a and b tie for the lowest hits, 12".
std::string on_leaders(const Comparison& comparison, const Ranking& ranking, const MeanInterval& value) {
  const auto label = [&](std::size_t place) { return comparison.label(*ranking.places[place].option); };
  const std::string best = fmt::format("the {} {}, {}", ranking.is_higher_better ? "highest" : "lowest",
                                       ranking.metric, with_margin(value, ranking.metric));
  const std::size_t leaders = ranking.leaders();
  if (leaders == 1) return fmt::format("{} has {}", label(0), best);
  const bool has_plain_names = comparison.keys.size() + (comparison.has_several_scenarios() ? 1 : 0) == 1;
  if (leaders == 2 && has_plain_names) return fmt::format("{} and {} tie for {}", label(0), label(1), best);
  Cells names;
  for (std::size_t place = 0; place < leaders; ++place) names.push_back(label(place));
  return fmt::format("{} of the {} options ({}) tie for {}", leaders, ranking.places.size(), some_of(names),
                     best);
}

std::string on_means(const Comparison& comparison, const Ranking& ranking) {
  const RankedOption& best = ranking.places.front();
  if (!best.value)
    return fmt::format("No option{} has a value of {} in every run, so the options cannot be ranked by it.",
                       ranking.places.back().is_set_back ? " that holds" : "", ranking.metric);
  const std::string value = with_margin(*best.value, ranking.metric);
  if (ranking.places.size() == 1)
    return fmt::format("{} gives {} {}.", comparison.label(*best.option), ranking.metric, value);
  if (ranking.leaders() == ranking.places.size())
    return fmt::format("Every option has the same {}, {}.", ranking.metric, value);

  const std::string lead = on_leaders(comparison, ranking, *best.value);
  const RankedOption& next = ranking.places[ranking.leaders()];
  if (next.is_set_back) return lead + ".";
  if (!next.gap) return lead + "; every other option has a run with no value.";
  const std::string rival = comparison.label(*next.option);
  std::string gap = with_margin({std::abs(next.gap->mean), next.gap->margin}, ranking.metric);
  if (metric_spec(ranking.metric).unit == MetricUnit::share) {
    std::erase(gap, '%');
    gap += " percentage points";
  }
  if (next.is_within_noise())
    return fmt::format("{}, but the lead of {} over {} is within noise.", lead, gap, rival);
  return fmt::format("{}, and {} {} by {}.", lead, ranking.leaders() == 1 ? "beats" : "beat", rival, gap);
}

/// Says first among which options the winner was chosen, unless that is all of them and they all hold.
std::string conclusion(const Comparison& comparison, const Ranking& ranking) {
  const Standing best = ranking.places.front().option->standing();
  const Standing worst = ranking.places.back().option->standing();
  std::string means = on_means(comparison, ranking);
  if (worst == Standing::holds || ranking.places.size() == 1) return means;
  const bool do_all_finish = std::ranges::all_of(
      comparison.options, [](const ComparedOption& one) { return one.unfinished.empty(); });
  const std::string misses =
      do_all_finish ? "misses the expectations" : "leaves an event unfinished or misses the expectations";
  if (best != Standing::holds)
    return fmt::format("No option holds: each {} in some run. {}",
                       best == Standing::collapses ? "collapses"
                       : worst == best             ? misses
                                                   : misses + " or collapses",
                       means);
  const auto set_back = std::ranges::count(ranking.places, true, &RankedOption::is_set_back);
  const bool do_all_collapse = ranking.places[ranking.places.size() - set_back].option->ever_collapses();
  return fmt::format("{} That leaves out {} with a run that {}.", means,
                     counted(static_cast<double>(set_back), "option", "options"),
                     do_all_collapse             ? "collapses"
                     : worst == Standing::misses ? misses
                                                 : "collapses or " + misses);
}

/// Names the options that satisfy `holds`, or counts them if they are many. The text is empty if none does.
template <class Holds>
std::string options_where(const Comparison& comparison, const Ranking& ranking, Holds holds) {
  Cells names;
  for (const RankedOption& place : ranking.places) {
    if (holds(place)) names.push_back(comparison.label(*place.option));
  }
  if (names.size() <= kMostOptionsNamed) return fmt::format("{}", fmt::join(names, "; "));
  return fmt::format("{} of the {} options", names.size(), ranking.places.size());
}

std::string on_estimates(const Comparison& comparison, const Ranking& ranking) {
  const std::string estimated = options_where(
      comparison, ranking, [](const RankedOption& place) { return place.option->is_only_estimated(); });
  if (estimated.empty()) return "";
  return fmt::format(
      "Only estimated, and so not approved: {}. --require all confirms every option by simulation.",
      estimated);
}

std::string on_noise(const Comparison& comparison, const Ranking& ranking) {
  if (comparison.repetitions() == 1)
    return "One run of each option cannot tell a difference from noise; raise --repeat.";
  const std::string close = options_where(comparison, ranking, [](const RankedOption& place) {
    return place.is_within_noise() && !place.leads();
  });
  if (close.empty()) return "";
  return fmt::format("Within noise of the first: {}. A higher --repeat narrows the intervals.", close);
}

/// Returns text such as "1 of 5 (0.51% to 72%)".
std::string collapses_cell(const ComparedOption& option) {
  const RateInterval rate = rate_interval(option.collapses(), option.runs.size());
  return fmt::format("{} of {} ({} to {})", option.collapses(), option.runs.size(), rough_percent(rate.low),
                     rough_percent(rate.high));
}

std::string on_collapses(const Comparison& comparison, const Ranking& ranking) {
  const std::string collapsed = options_where(
      comparison, ranking, [](const RankedOption& place) { return place.option->ever_collapses(); });
  const std::string unseen =
      fmt::format("0 of {} runs; the rate may be up to {}. A higher --repeat lowers that bound.",
                  comparison.repetitions(), rough_percent(rate_interval(0, comparison.repetitions()).high));
  if (collapsed.empty())
    return (comparison.options.size() == 1 ? "It collapsed in " : "Each option collapsed in ") + unseen;
  return fmt::format("Metastable or overloaded in at least one run: {}.{}", collapsed,
                     std::ranges::all_of(comparison.options, &ComparedOption::ever_collapses)
                         ? ""
                         : " The rest collapsed in " + unseen);
}

/// Names the case that is most often the worst.
std::string cases_cell(const ComparedOption& option) {
  std::map<std::string, std::size_t> times_worst;
  CaseCount total;
  for (const CaseCount& run : option.cases) {
    if (++times_worst[run.worst] > times_worst[total.worst]) total.worst = run.worst;
    total.cases += run.cases;
    total.passing += run.passing;
  }
  if (total.cases == 0 || option.expectations.empty()) return printable(total.worst);
  return fmt::format("{}; {} of {} pass", printable(total.worst), total.passing, total.cases);
}

std::string on_expectations(const Comparison& comparison, const Ranking& ranking) {
  if (!comparison.has_expectations()) return "";
  const auto passes = [](const RankedOption& place) {
    return !place.option->expectations.empty() && place.option->is_approved();
  };
  if (std::ranges::none_of(ranking.places, passes)) {
    return fmt::format("No option meets the expectations in every run.{}",
                       comparison.has_passing_option() ? " An option without [expect] is not checked." : "");
  }
  if (std::ranges::all_of(ranking.places, passes)) return "Every run meets the expectations.";
  if (std::ranges::any_of(comparison.options, &ComparedOption::is_only_estimated))
    return fmt::format("Simulation confirms that the expectations are met in every run by {}.",
                       options_where(comparison, ranking, passes));
  return fmt::format("The expectations are met in every run only by {}.",
                     options_where(comparison, ranking, passes));
}

/// A collapsed option can have the best latency, because the requests that it fails have none.
std::string on_latency(const Comparison& comparison, const Ranking& ranking) {
  if (!ranking.metric.starts_with("latency_")) return "";
  const std::string failing = options_where(comparison, ranking, [](const RankedOption& place) {
    return mean_interval(place.option->sample("failed_ratio")).value_or(MeanInterval()).mean >= 0.01;
  });
  if (failing.empty()) return "";
  return fmt::format("Latency counts only the requests that completed, and at least 1% failed with {}.",
                     failing);
}

std::string value_cell(const RankedOption& place, std::string_view metric) {
  if (place.value) return with_margin(*place.value, metric);
  const auto sample = place.option->sample(metric);
  return fmt::format("none in {} of {}", std::ranges::count(sample, std::optional<double>()), sample.size());
}

std::string gap_cell(const RankedOption& place, std::string_view metric) {
  if (!place.gap) return "";
  if (place.leads()) return "the same";
  return fmt::format("{}{}{}", place.gap->mean > 0 ? "+" : "", with_margin(*place.gap, metric),
                     place.is_within_noise() ? ", within noise" : "");
}

std::string expectations_cell(const ComparedOption& option) {
  if (option.expectations.empty()) return "-";
  return fmt::format("{} of {}{}", option.runs_meeting_expectations(), option.runs.size(),
                     option.unfinished.empty() ? "" : ", unfinished");
}

/// The first row of this table is its header.
struct RankedTable {
  std::vector<Cells> rows;
  std::size_t left_columns = 0;
};

RankedTable ranked_table(const Comparison& comparison, const Ranking& ranking) {
  const bool names_scenarios = comparison.has_several_scenarios() || comparison.keys.empty();
  const bool has_expectations = comparison.has_expectations();
  Cells header{"rank"};
  if (names_scenarios) header.emplace_back("scenario");
  for (const std::string& key : comparison.keys) header.push_back(printable(key));
  header.emplace_back("verdicts");
  header.emplace_back("collapsed");
  if (comparison.is_estimated) header.emplace_back("simulated");
  if (comparison.has_cases()) header.emplace_back("worst case");
  RankedTable table{.left_columns = header.size()};
  header.insert(header.end(), {ranking.metric, "against the first"});
  if (has_expectations) header.emplace_back("expectations met");
  table.rows.push_back(header);

  for (const RankedOption& place : ranking.places) {
    const ComparedOption& option = *place.option;
    Cells row{place.rank ? std::to_string(*place.rank) : ""};
    if (names_scenarios) row.push_back(printable(option.scenario));
    for (const std::string& value : option.values) row.push_back(printable(value));
    row.push_back(count_verdicts(option.runs));
    row.push_back(collapses_cell(option));
    if (comparison.is_estimated)
      row.push_back(option.is_only_estimated()
                        ? "only estimated"
                        : seconds(from_seconds(
                              mean_interval(option.sample("simulated_s")).value_or(MeanInterval()).mean)));
    if (comparison.has_cases()) row.push_back(cases_cell(option));
    row.insert(row.end(), {value_cell(place, ranking.metric),
                           &place != &ranking.places.front() ? gap_cell(place, ranking.metric) : ""});
    if (has_expectations) row.push_back(expectations_cell(option));
    table.rows.push_back(row);
  }
  return table;
}

std::string table_legend(const Comparison& comparison) {
  if (comparison.repetitions() == 1) return fmt::format("One run each, with seed {}.", comparison.first_seed);
  return fmt::format("Means over seeds {} to {}, with 95% intervals. Differences are paired by seed.",
                     comparison.first_seed, comparison.first_seed + comparison.repetitions() - 1);
}

/// Escapes the text so that Markdown shows it as it is. In CommonMark, an underscore after a letter
/// opens no emphasis.
std::string markdown_text(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    const bool follows_letter =
        !escaped.empty() && std::isalnum(static_cast<unsigned char>(escaped.back())) != 0;
    const bool is_markup = std::string_view("\\`*[]<>|&~#$").find(c) != std::string_view::npos;
    if (is_markup || (c == '_' && !follows_letter)) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

std::string markdown_table(const RankedTable& table) {
  std::string text;
  for (const Cells& row : table.rows) {
    for (const std::string& cell : row) text += "| " + markdown_text(cell) + " ";
    text += "|\n";
    if (&row != &table.rows.front()) continue;
    for (std::size_t i = 0; i < row.size(); ++i) text += i < table.left_columns ? "|---" : "|--:";
    text += "|\n";
  }
  return text;
}

}  // namespace

std::vector<std::string> warnings_of(const Comparison& comparison) {
  std::map<std::string, Cells> concerned;
  for (const ComparedOption& option : comparison.options) {
    for (const std::string& warning : option.warnings) concerned[warning].push_back(comparison.label(option));
  }
  std::vector<std::string> warnings = comparison.warnings;
  for (const auto& [warning, names] : concerned) {
    const bool is_general = names.size() > 1 && names.size() == comparison.options.size();
    warnings.push_back(fmt::format("With {}: {}", is_general ? "every option" : some_of(names), warning));
  }
  return warnings;
}

std::vector<Finding> findings_of(const Comparison& comparison, const Ranking& ranking) {
  std::vector<Finding> findings{{"ranking", conclusion(comparison, ranking)},
                                {"latency", on_latency(comparison, ranking)},
                                {"estimates", on_estimates(comparison, ranking)},
                                {"noise", on_noise(comparison, ranking)},
                                {"verdict", on_collapses(comparison, ranking)},
                                {"expectations", on_expectations(comparison, ranking)}};
  for (const std::string& warning : warnings_of(comparison)) findings.push_back({"warning", warning});
  std::erase_if(findings, [](const Finding& finding) { return finding.text.empty(); });
  return findings;
}

std::string describe_comparison(const Comparison& comparison, const Ranking& ranking) {
  const RankedTable table = ranked_table(comparison, ranking);
  std::string text;
  for (const Finding& finding : findings_of(comparison, ranking)) {
    if (finding.topic != "warning") text += wrapped(finding.text);
    if (finding.topic == "ranking")
      text += fmt::format("\n{}\n{}\n", text_table(table.rows, table.left_columns), table_legend(comparison));
  }
  return text;
}

std::string comparison_markdown(const Comparison& comparison, const Ranking& ranking) {
  Cells paragraphs;
  for (const Finding& finding : findings_of(comparison, ranking))
    paragraphs.push_back(markdown_text(finding.text) + '\n');
  paragraphs.insert(paragraphs.begin() + 1,
                    {markdown_table(ranked_table(comparison, ranking)), table_legend(comparison) + '\n'});
  return fmt::format("{}", fmt::join(paragraphs, "\n"));
}

}  // namespace stampede
