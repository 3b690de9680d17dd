#include <algorithm>

#include "results/comparison/comparison_text.hpp"
#include "tests/support/catch.hpp"

namespace stampede {
namespace {

using Sample = std::vector<std::optional<double>>;

/// Options named a, b, c, ..., whose runs are healthy and have only this metric.
Comparison comparison_of(std::string_view metric, const std::vector<Sample>& samples) {
  Comparison comparison{.keys = {"key"}};
  for (const Sample& sample : samples) {
    ComparedOption option{"scenario", {std::string(1, static_cast<char>('a' + comparison.options.size()))}};
    for (const std::optional<double>& value : sample) {
      Summary& run = option.runs.emplace_back();
      for (const std::string_view name : metric_names()) {
        run.metrics.push_back({name});
        if (name == "verdict") run.metrics.back().value = Verdict::healthy;
        if (name == metric && value) run.metrics.back().value = *value;
      }
    }
    comparison.options.push_back(option);
  }
  return comparison;
}

std::string conclusion_on(std::string_view metric, const std::vector<Sample>& samples) {
  const Comparison comparison = comparison_of(metric, samples);
  return findings_of(comparison, rank_options(comparison, metric)).front().text;
}

TEST_CASE("an interval has Student's t for its number of values") {
  // From tables of t: 2.776445 for 4 degrees of freedom, and 12.7062 for 1.
  const MeanInterval five = mean_interval({1, 2, 3, 4, 5}).value();
  CHECK(five.mean == 3);
  CHECK(five.margin.value() == near(2.776445 * std::sqrt(2.5 / 5), 1e-6));
  CHECK(mean_interval({0, 2}).value().margin.value() == near(12.7062, 1e-4));
  CHECK_FALSE(mean_interval({7}).value().margin);
  CHECK(mean_interval({0.1, 0.1, 0.1}).value().margin == 0);
  CHECK_FALSE(mean_interval({1, std::nullopt, 3}));
}

TEST_CASE("a rate has the exact binomial interval") {
  // With none of n, the bound p solves (1 - p)^n = 0.05. With one of n, the lower one solves (1 -
  // p)^n = 0.975.
  CHECK(rate_interval(0, 5).high == near(1 - std::pow(0.05, 1 / 5.0), 1e-9));
  CHECK(rate_interval(30, 30).low == near(std::pow(0.05, 1 / 30.0), 1e-9));
  CHECK(rate_interval(1, 5).low == near(1 - std::pow(0.975, 1 / 5.0), 1e-9));
  CHECK(rate_interval(4, 5).high == near(std::pow(0.975, 1 / 5.0), 1e-9));
}

TEST_CASE("a comparison with no collapse says how common one could still be") {
  const Comparison comparison = comparison_of("db_queries", {{1, 2, 3, 4, 5}, {2, 3, 4, 5, 6}});
  CHECK_THAT(describe_comparison(comparison, rank_options(comparison, "db_queries")),
             says("0 of 5") && says("up to 45%"));
}

TEST_CASE("a run that ends before its event is over meets no expectations") {
  Comparison comparison = comparison_of("db_queries", {{1, 2}});
  comparison.options[0].expectations.emplace_back("db_queries", "< 10");
  CHECK(comparison.has_passing_option());
  comparison.options[0].unfinished.insert(1);
  CHECK_FALSE(comparison.has_passing_option());
}

TEST_CASE(
    "an option that collapses or misses its expectations ranks below one that holds, whatever its figures") {
  Comparison comparison = comparison_of("db_queries", {{1, 2}, {3, 4}, {5, 9}});
  comparison.options[0].collapsed.insert(1);
  comparison.options[1].expectations.emplace_back("db_queries", "> 3");
  const Ranking ranking = rank_options(comparison, "db_queries");
  for (std::size_t place = 0; place < 3; ++place) {
    CHECK(ranking.places.at(place).option == &comparison.options.at(2 - place));
    CHECK_FALSE((place > 0 && ranking.places.at(place).is_within_noise()));
  }
}

TEST_CASE("an option whose roll was cut short does not beat one that finished it") {
  Comparison comparison = comparison_of("db_queries", {{1, 2}, {3, 4}});
  comparison.options[0].unfinished.insert(0);
  CHECK(rank_options(comparison, "db_queries").places.at(0).option == &comparison.options[1]);
}

TEST_CASE("pairing finds a difference that the spread between seeds would hide") {
  CHECK_THAT(conclusion_on("db_queries", {{110, 510, 910}, {100, 500, 900}}),
             says("key=b has the lowest db_queries") && says("beats key=a by 10 ± 0."));
}

TEST_CASE("a difference whose interval holds zero is within noise") {
  CHECK_THAT(conclusion_on("db_queries", {{100, 500, 900}, {130, 480, 905}}), says("within noise"));
  CHECK_THAT(conclusion_on("db_queries", {{1, 2}, {1, 2}}), says("Every option has the same"));
}

TEST_CASE("one run claims no interval") {
  const Comparison comparison = comparison_of("db_queries", {{1}, {2}});
  CHECK_THAT(describe_comparison(comparison, rank_options(comparison, "db_queries")),
             says("cannot tell a difference from noise") && !says("±"));
}

TEST_CASE("a higher hit ratio ranks first, and an option with a missing value last") {
  const Comparison comparison = comparison_of("hit_ratio", {{1, std::nullopt}, {0.5, 0.6}, {0.8, 0.9}});
  std::string order;
  for (const RankedOption& place : rank_options(comparison, "hit_ratio").places)
    order += place.option->values[0];
  CHECK(order == "cba");
}

TEST_CASE("failures rank before latency") {
  CHECK(default_ranking_metric(comparison_of("failed_ratio", {{0}, {0.01}})) == "failed_ratio");
  CHECK(default_ranking_metric(comparison_of("failed_ratio", {{0}, {0.0001}})) == "latency_p99_ms");
}

TEST_CASE("a value stays text in a Markdown table") {
  Comparison comparison = comparison_of("db_queries", {{1}, {2}});
  comparison.options[0].values = {"<b>|_x_\n"};
  CHECK_THAT(comparison_markdown(comparison, rank_options(comparison, "db_queries")),
             says(R"(| \<b\>\|\_x_\\x0a |)"));
}

TEST_CASE("thinning a series keeps a dip and a peak of one window") {
  Series series;
  for (int i = 0; i < 10'001; ++i) series.push_back({std::chrono::seconds(i), {0.9, 100, std::nullopt, 5}});
  series[4321].values[0] = 0.1;
  series[4322].values[1] = 7000;
  series[10'000].values[2] = 0.5;
  const Series rows = thinned(series, 100);
  const auto rows_with = [&](std::size_t curve, double value) {
    return std::ranges::count(rows, value, [&](const SeriesRow& row) { return row.values[curve]; });
  };
  CHECK(rows.size() <= 100);
  CHECK(rows.size() > 50);
  CHECK(std::ranges::is_sorted(rows, {}, &SeriesRow::time));
  CHECK(rows_with(0, 0.1) == 1);
  CHECK(rows_with(1, 7000) == 1);
  CHECK(rows_with(2, 0.5) > 0);
}

TEST_CASE("a window's mean is over the runs that have a value in it") {
  MeanSeries sum;
  sum.add({{Time{}, {0.5, 10}}});
  sum.add({{Time{}, {std::nullopt, 30}}, {Time{1}, {1, 1}}});
  const Series mean = sum.mean();
  REQUIRE(mean.size() == 2);
  CHECK(mean[0].values == decltype(mean[0].values){0.5, 20});
}

TEST_CASE("options with equal means tie, and are measured against the next") {
  CHECK(conclusion_on("db_queries", {{5, 5}, {1, 1}, {1, 1}}) ==
        "key=b and key=c tie for the lowest db_queries, 1 ± 0, and beat key=a by 4 ± 0.");
  CHECK_THAT(conclusion_on("hits", {{2}, {2}, {1}, {2}}),
             says("3 of the 4 options (key=a; key=b; key=d) tie for the highest hits"));
  CHECK_THAT(conclusion_on("hit_ratio", {{0.1, 0.2, 0.7}, {0.7, 0.2, 0.1}}),
             says("Every option has the same"));
}

TEST_CASE("the conclusion gives a share as a percentage") {
  CHECK(conclusion_on("failed_ratio", {{0.5}, {0.325}}) ==
        "key=b has the lowest failed_ratio, 32.5%, and beats key=a by 17.5 percentage points.");
}

TEST_CASE("options that tie share a rank") {
  const Comparison comparison = comparison_of("db_queries", {{3}, {1}, {std::nullopt}, {3}, {1}, {4}});
  std::vector<std::size_t> ranks;
  for (const RankedOption& place : rank_options(comparison, "db_queries").places)
    ranks.push_back(place.rank.value_or(0));
  CHECK(ranks == std::vector<std::size_t>{1, 1, 3, 3, 5, 0});
}

}  // namespace
}  // namespace stampede
