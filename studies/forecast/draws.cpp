#include "studies/forecast/draws.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <vector>

#include "models/fluid/fluid_run.hpp"
#include "studies/forecast/band_series.hpp"
#include "studies/run/fluid_model.hpp"
#include "studies/run/self_test.hpp"

namespace stampede {
namespace {

/// Sobol's sequence is most even at a power of two.
constexpr std::size_t kUsualDraws = 64;
/// Draws are all simulated if they have no more lookups than this between them.
constexpr double kDrawBudget = 6 * kEstimateBudget;

double busiest_share(const Summary& summary) {
  return std::max(summary.number("db_utilization_max").value_or(0),
                  summary.number("cache_utilization_max").value_or(0));
}

/// The cluster is near it if slightly slower or faster nodes would give the fluid model another answer.
bool is_near_tipping_point(const Experiment& written, const RunOptions& options, const RunResult& result) {
  constexpr double kBusy = 0.9;
  const bool is_whole_run = options.method == Method::simulation && !result.model.stretch;
  if (!is_whole_run || busiest_share(result.summary) < kBusy || !lacks_of_fluid(written.model()).empty())
    return false;
  const Experiment worst =
      written.cases().empty()
          ? written
          : written.with_case(&worst_case(result.cases, result.expectations) - result.cases.data());
  const bool collapses = is_collapse(result.analysis.verdict);
  const RunResult other = worst.flow({.with_control = false, .jobs = 1, .records_nodes = false},
                                     collapses ? 1 + kTippingMargin : 1 - kTippingMargin);
  return is_collapse(other.analysis.verdict) != collapses;
}

class DrawMaker {
 public:
  DrawMaker(const ScenarioSource& source, const Experiment& written, const RunOptions& options,
            std::size_t count, const RunResult& result)
      : source_(source), written_(written), options_(options), draws_(count), bands_(result, count) {}

  void make_all(Method method) {
    std::vector<std::size_t> all(draws_.size());
    std::iota(all.begin(), all.end(), 0);
    make(all, method, options_.progress);
  }

  /// Tests the draws that are nearest to a different answer, and goes on while any of them changes sides.
  void confirm() {
    for (bool has_changed = true; has_changed;) {
      const std::vector<std::size_t> decisive = nearest_to_the_edge();
      std::vector<Standing> before;
      before.reserve(decisive.size());
      for (const std::size_t i : decisive) before.push_back(standing_of(draws_[i]));
      make(decisive, Method::estimate, {});
      has_changed =
          !std::ranges::equal(decisive, before, {}, [&](std::size_t i) { return standing_of(draws_[i]); });
    }
  }

  Forecast take_forecast() {
    Forecast forecast{.draws = std::move(draws_), .bands = bands_.rows()};
    for (const UncertainKey& range : written_.scenario().uncertain)
      forecast.keys.push_back({range.key, range.kind, range.narrowed_by});
    return forecast;
  }

 private:
  static Standing standing_of(const DrawnRun& draw) {
    return draw.collapses ? Standing::collapses : draw.passes() ? Standing::holds : Standing::misses;
  }

  /// Returns, of the draws that were only estimated, the hardest that passes and the mildest of each other
  /// side.
  std::vector<std::size_t> nearest_to_the_edge() const {
    const auto strain = [&](std::size_t i) {
      const Summary& summary = draws_[i].summary;
      return std::tuple(summary.number("failed").value_or(0) > 0 ? summary.number("failed_ratio") : 0,
                        busiest_share(summary), summary.number("db_peak_per_s"));
    };
    std::vector<std::size_t> nearest;
    for (const Standing side : {Standing::holds, Standing::misses, Standing::collapses}) {
      std::vector<std::size_t> open;
      for (std::size_t i = 0; i < draws_.size(); ++i) {
        if (draws_[i].summary.is_only_estimated() && standing_of(draws_[i]) == side) open.push_back(i);
      }
      if (!open.empty())
        nearest.push_back(side == Standing::holds ? std::ranges::max(open, {}, strain)
                                                  : std::ranges::min(open, {}, strain));
    }
    return nearest;
  }

  void make(const std::vector<std::size_t>& which, Method method, const Progress& progress) {
    parallel_for(which.size(), options_.jobs, progress, [&](std::size_t i, const Progress& report) {
      make_one(which[i], {.with_control = options_.with_control,
                          .jobs = 1,
                          .records_nodes = false,
                          .progress = report,
                          .method = method,
                          .from = options_.from,
                          .until = options_.until});
    });
  }

  void make_one(std::size_t index, const RunOptions& options) {
    const std::vector<UncertainKey>& uncertain = written_.scenario().uncertain;
    const std::uint64_t seed = written_.model().seed + 1 + index;
    const RunResult result = Experiment(load_scenario(draw_of(source_, uncertain, seed))).run(options);
    DrawnRun& draw = draws_[index] = {
        .seed = seed, .summary = result.summary, .collapses = any_collapse(result.summary, result.cases)};
    for (const UncertainKey& range : uncertain) draw.values.push_back(range.drawn(seed));
    for (const Expectation& expectation : result.expectations)
      draw.meets.push_back(result.meets(expectation));
    bands_.set(index, result);
  }

  const ScenarioSource& source_;
  const Experiment& written_;
  const RunOptions& options_;
  std::vector<DrawnRun> draws_;
  BandSeries bands_;
};

}  // namespace

void add_draws(const ScenarioSource& source, const Experiment& written, const RunOptions& options,
               std::optional<std::size_t> count, RunResult& result) {
  const bool has_ranges = !written.scenario().uncertain.empty();
  if (count == 0U || (!count && !has_ranges && !is_near_tipping_point(written, options, result))) return;
  const double lookups = std::max(most_lookups(result.model), result.summary.number("requests").value_or(0)) *
                         static_cast<double>(std::max<std::size_t>(written.cases().size(), 1));
  const auto fits = [&](std::size_t draws) { return lookups * static_cast<double>(draws) <= kDrawBudget; };
  const bool can_estimate = !result.model.stretch && lacks_of_fluid(written.model()).empty();
  if (!count) count = has_ranges && (can_estimate || fits(kUsualDraws)) ? kUsualDraws : kFewDraws;

  DrawMaker draws(source, written, options, *count, result);
  draws.make_all(can_estimate && !fits(*count) ? Method::fluid : Method::simulation);
  draws.confirm();
  result.forecast = draws.take_forecast();
  result.summary["collapse_chance"] = or_nothing(result.forecast.collapse_chance());
  result.summary["pass_chance"] = or_nothing(result.forecast.pass_chance());
}

}  // namespace stampede
