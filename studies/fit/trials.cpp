#include "studies/fit/trials.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/wording.hpp"
#include "models/fluid/fluid_run.hpp"
#include "models/simulation.hpp"
#include "studies/run/experiment.hpp"
#include "studies/run/fluid_model.hpp"

namespace stampede {

namespace {

/// Averages a series over `steps` windows up to `last`, or over as many as there are.
double moving_average(const SeriesKind& kind, const std::vector<Window>& windows, std::size_t last,
                      double steps) {
  if (steps == 1) return kind.in(windows[last]).value_or(0);
  double sum = 0;
  double weights = 0;
  for (std::size_t back = 0; back <= last && static_cast<double>(back) < steps; ++back) {
    const Window& window = windows[last - back];
    const double part = std::min(1.0, steps - static_cast<double>(back));
    const double weight = part * (kind.weight ? window.counts(*kind.weight) : 1);
    sum += weight * kind.in(window).value_or(0);
    weights += weight;
  }
  return weights > 0 ? sum / weights : 0;
}

void check_estimable(const Model& model, const Observed& observed) {
  std::vector<std::string> lacks = lacks_of_fluid(model);
  for (const auto& series : observed.series) {
    if (!series.kind->is_estimated) lacks.push_back(fmt::format("the series {}", series.kind->name));
  }
  if (!lacks.empty())
    throw InputError(
        {"--estimate"},
        fmt::format("the fluid model lacks {}; leave that out, or drop this flag", fmt::join(lacks, ", ")));
}

}  // namespace

Trials::Trials(ScenarioSource source, std::vector<FreeKey> keys, const Observed& observed, bool estimates,
               std::function<void()> after_run)
    : source_(std::move(source)),
      keys_(std::move(keys)),
      observed_(observed),
      estimates_(estimates),
      after_run_(std::move(after_run)) {
  const Experiment experiment(load_scenario(source_));
  const Model& model = experiment.model();
  if (estimates) check_estimable(model, observed);
  const Time end = model.duration != kNever ? model.duration
                                            : end_after(experiment.key_sample().last_record(), observed.step);
  if (end / observed.step > kMostWindows) {
    throw InputError(fmt::format(
        "at the observed step of {} the run has more than the limit of {} windows; shorten `duration`",
        seconds(observed.step), kMostWindows));
  }
  for (std::size_t series = 0; series < observed.series.size(); ++series) {
    for (std::int64_t window = 0; const std::optional<double>& value : observed.series[series].values) {
      const Time middle = window * observed.step + observed.step / 2;
      const bool is_measured = middle > model.counted_from() && middle + scaled(observed.step, 0.49) <= end;
      if (value && is_measured) points_.push_back({series, static_cast<std::size_t>(window), *value});
      points_left_out_ += value && !is_measured ? 1 : 0;
      ++window;
    }
  }
  if (points_.size() > keys_.size()) return;
  throw InputError(
      fmt::format("{} between {} and {}, too few to fit {}; check `duration` and --start",
                  counted(static_cast<double>(points_.size()), "observed value lies", "observed values lie"),
                  seconds(model.counted_from()), seconds(end),
                  counted(static_cast<double>(keys_.size()), "key", "keys")));
}

ScenarioSource Trials::source_at(const Numbers& positions) const {
  ScenarioSource source = source_;
  for (std::size_t i = 0; i < keys_.size(); ++i) source.settings.push_back(keys_[i].setting_at(positions[i]));
  return source;
}

Numbers Trials::allowed(Numbers positions) const {
  constexpr int kMostRetreats = 60;
  for (int retreats = 0;; ++retreats) {
    try {
      const Experiment accepted(load_scenario(source_at(positions)));
      break;
    } catch (const InputError&) {
      if (retreats > kMostRetreats) throw;
      for (std::size_t i = 0; i < keys_.size(); ++i)
        positions[i] = std::lerp(positions[i], keys_[i].start(), retreats < kMostRetreats ? 0.1 : 1);
    }
  }
  for (std::size_t i = 0; i < keys_.size(); ++i)
    positions[i] = keys_[i].position_of(keys_[i].value_at(positions[i]));
  return positions;
}

/// The run's windows are the file's steps, as a quantile cannot be made from those of narrower windows.
Scenario Trials::scenario_at(const Trial& trial) const {
  Scenario scenario = load_scenario(source_at(allowed(trial.positions)));
  scenario.model.window = observed_.step;
  scenario.model.seed += trial.seed_offset;
  return scenario;
}

std::vector<Window> Trials::windows_of(const Trial& trial) const {
  const Experiment experiment(scenario_at(trial));
  Recording run = blaming(experiment.scenario().origin, [&] {
    const RunSetup setup{
        experiment.model(), experiment.key_sample(), experiment.cluster_state(), false, {}, true, false};
    return estimates_ && !trial.confirms ? flow_of(setup) : simulate(setup);
  });
  if (after_run_) after_run_();
  return std::move(run.windows);
}

Numbers Trials::values_in(const std::vector<Window>& windows, Duration range) const {
  const double steps = std::max(1.0, to_seconds(range) / to_seconds(observed_.step));
  Numbers values;
  for (const ObservedPoint& point : points_) {
    const SeriesKind& kind = *observed_.series[point.series].kind;
    const double value =
        point.window < windows.size() ? moving_average(kind, windows, point.window, steps) : 0;
    values.push_back(kind.measure == Measure::rate ? value / to_seconds(observed_.step) : value);
  }
  return values;
}

Numbers Trials::simulated(const Trial& trial) const {
  return values_in(windows_of(trial), observed_.range.value_or(observed_.step));
}

Numbers Trials::errors_by_range(const Numbers& positions, const std::vector<Duration>& ranges) const {
  constexpr double kLeastSquare = 1e-4;  // A series that is 0 throughout has no gap at all.
  const std::vector<Window> windows = windows_of({positions});
  Numbers errors;
  for (const Duration range : ranges) {
    const Numbers squares = mean_squares(gaps_from(values_in(windows, range)));
    double sum_of_logs = 0;
    for (const double square : squares) sum_of_logs += std::log(square + kLeastSquare);
    errors.push_back(std::exp(sum_of_logs / static_cast<double>(squares.size())));
  }
  return errors;
}

Numbers Trials::gaps_from(Numbers values) const {
  Numbers gaps = std::move(values);
  for (std::size_t i = 0; i < gaps.size(); ++i) {
    const Measure measure = observed_.series[points_[i].series].kind->measure;
    gaps[i] = on_even_scale(measure, gaps[i], observed_.step) -
              on_even_scale(measure, points_[i].value, observed_.step);
  }
  return gaps;
}

Numbers Trials::mean_squares(const Numbers& at_points) const {
  Numbers means(observed_.series.size());
  Numbers counts(means.size());
  for (std::size_t i = 0; i < points_.size(); ++i) {
    const std::size_t series = points_[i].series;
    means[series] += (at_points[i] * at_points[i] - means[series]) / ++counts[series];
  }
  return means;
}

Columns Trials::gaps(const std::vector<Trial>& trials) const {
  Columns gaps(trials.size());
  parallel_for(trials.size(), default_jobs(), {},
               [&](std::size_t i, const Progress&) { gaps[i] = gaps_from(simulated(trials[i])); });
  return gaps;
}

}  // namespace stampede
