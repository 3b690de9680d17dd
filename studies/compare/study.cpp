#include "studies/compare/study.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <map>
#include <set>
#include <utility>

#include "base/table/numbers.hpp"
#include "base/wording.hpp"
#include "results/text/verdict_text.hpp"
#include "studies/compare/control_pool.hpp"
#include "studies/run/experiment.hpp"

namespace stampede {
namespace {

constexpr std::size_t kMostSeriesRows = 2000;

/// Returns the files' names without their endings, or their whole paths if that does not tell them apart.
std::vector<std::string> scenario_names(const std::vector<ScenarioSource>& scenarios) {
  std::set<std::filesystem::path> files;
  std::set<std::filesystem::path> stems;
  for (const ScenarioSource& source : scenarios) {
    if (!files.insert(source.file).second) throw InputError({source.file.string()}, "it is listed twice");
    stems.insert(source.file.stem());
  }
  std::vector<std::string> names;
  names.reserve(scenarios.size());
  for (const ScenarioSource& source : scenarios)
    names.push_back(stems.size() == files.size() ? source.file.stem() : source.file);
  return names;
}

void check_study_size(const StudyOptions& options) {
  auto runs = static_cast<double>(options.scenarios.size() * options.repetitions);
  for (const Variation& variation : options.variations) runs *= static_cast<double>(variation.values.size());
  if (runs >= 1 && runs <= kMostStudyRuns) return;
  throw InputError(fmt::format("the comparison has {} runs; wanted from 1 to the limit of {}", grouped(runs),
                               grouped(kMostStudyRuns)));
}

SavedRun saved_part(const RunResult& result) {
  return {result.summary,
          result.warnings,
          event_spans(result.model, result.run.events),
          window_series(result.run),
          result.run.fluid ? "" : describe_first_harm(result),
          result.cases,
          result.cases.empty() ? "" : worst_case(result.cases, result.expectations).name};
}

}  // namespace

StudyPart parse_part(std::string_view text) {
  if (const std::size_t slash = text.find('/'); slash != std::string_view::npos) {
    const StudyPart part{parse_exactly<std::size_t>(text.substr(0, slash)).value_or(0),
                         parse_exactly<std::size_t>(text.substr(slash + 1)).value_or(0)};
    if (part.number >= 1 && part.number <= part.count) return part;
  }
  throw InputError(fmt::format("--part is {}; wanted I/N with I from 1 to N, such as 2/8", in_quotes(text)));
}

Study::Study(StudyOptions options) : options_(std::move(options)) {
  check_study_size(options_);
  for (std::size_t scenario = 0; const std::string& name : scenario_names(options_.scenarios)) {
    for (const auto& values : combinations_of(options_.variations))
      combinations_.push_back({scenario, {.scenario = name, .values = values}});
    ++scenario;
  }
  choose_seeds();
  parallel_for(combinations_.size(), options_.jobs, {},
               [&](std::size_t i, const Progress& /*report*/) { check(combinations_[i]); });
}

void Study::choose_seeds() {
  const auto own_seed = [&](const Combination& c) { return load_scenario(source_for(c)).model.seed; };
  first_seed_ = own_seed(combinations_.front()) + options_.seeds_skipped;
  if (seed_of(runs() - 1) > std::numeric_limits<std::int64_t>::max())
    throw InputError(fmt::format("the seed {} is too high to count up from", first_seed_));
  const std::size_t each = combinations_.size() / options_.scenarios.size();
  for (std::size_t i = each; i < combinations_.size(); i += each) {
    if (own_seed(combinations_[i]) == first_seed_) continue;
    warnings_.push_back(fmt::format("{} was run on the first scenario's seeds, so that the runs pair up.",
                                    in_quotes(combinations_[i].option.scenario)));
  }
}

void Study::check(Combination& combination) {
  // The seed is left to the file's name, so that studies whose seeds overlap share their runs.
  const auto as_written = [&](std::uint64_t seed) {
    return load_scenario(draw_of(source_for(combination), {}, seed));
  };
  combination.fingerprint =
      fmt::format("{}-{}", fingerprints_.of(as_written(0)), static_cast<int>(options_.method));
  const Experiment checked(as_written(first_seed_));
  combination.uncertain = checked.scenario().uncertain;
  combination.option.expectations = checked.scenario().expectations;
  combination.control_fingerprint = Fingerprints::of_control(checked);
}

ScenarioSource Study::source_for(const Combination& combination) const {
  ScenarioSource source = options_.scenarios[combination.scenario];
  for (std::size_t i = 0; i < options_.variations.size(); ++i)
    source =
        with_setting(std::move(source), {options_.variations[i].key, combination.option.values[i], "--vary"});
  return source;
}

Scenario Study::load(const Combination& combination, std::uint64_t seed) const {
  return load_scenario(draw_of(source_for(combination), combination.uncertain, seed));
}

std::string Study::control_of(std::size_t run) const {
  return fmt::format("{}-{}", combination_of(run).control_fingerprint, seed_of(run));
}

std::string Study::file_of(std::size_t run) const {
  return fmt::format("{}-{}", combination_of(run).fingerprint, seed_of(run));
}

/// Runs are assigned round-robin, so each part gets its share of the slow options.
std::vector<std::size_t> Study::runs_left(const SavedRuns& saved, StudyPart part) const {
  std::vector<std::size_t> left;
  for (std::size_t run = 0; run < runs(); ++run) {
    if (run % part.count == part.number - 1 && !saved.find(file_of(run))) left.push_back(run);
  }
  return left;
}

/// Runs that share a control are made one after another, so that few controls are held at any time. Jobs that
/// the runs leave unused go to their cases and controls.
void Study::run(const std::vector<std::size_t>& runs, const SavedRuns& saved,
                const Progress& progress) const {
  ControlPool controls;
  std::map<std::string, std::size_t> first_taker;
  std::vector<std::pair<std::size_t, std::size_t>> ordered;
  for (const std::size_t run : runs) {
    controls.expect(control_of(run));
    ordered.emplace_back(first_taker.try_emplace(control_of(run), run).first->second, run);
  }
  std::ranges::sort(ordered);
  const std::size_t jobs_each =
      std::max<std::size_t>(options_.jobs / std::max<std::size_t>(runs.size(), 1), 1);
  parallel_for(runs.size(), options_.jobs, progress, [&](std::size_t i, const Progress& report) {
    const std::size_t run = ordered[i].second;
    const Experiment experiment(load(combination_of(run), seed_of(run)));
    const std::shared_ptr<SharedControl> control = controls.take(control_of(run));
    const RunOptions how{.jobs = jobs_each,
                         .records_nodes = false,
                         .progress = report,
                         .control = control.get(),
                         .method = options_.method};
    const SavedRun outcome = saved_part(experiment.run(how));
    fingerprints_.check_traces_unchanged();
    saved.save(file_of(run), outcome);
  });
}

SavedRun Study::outcome_of(std::size_t run, const SavedRuns& saved) const {
  std::optional<SavedRun> outcome = saved.find(file_of(run));
  if (!outcome) throw std::runtime_error("a saved run has gone missing; the same command will make it again");
  return std::move(*outcome);
}

ComparedOption Study::gather_option(std::size_t combination, const SavedRuns& saved) const {
  ComparedOption option = combinations_[combination].option;
  MeanSeries series;
  for (std::size_t i = 0; i < options_.repetitions; ++i) {
    SavedRun run = outcome_of(combination * options_.repetitions + i, saved);
    if (any_collapse(run.summary, run.cases)) option.collapsed.insert(i);
    if (!run.cases.empty())
      option.cases.push_back(
          {run.worst_case, run.cases.size(), cases_passing(run.cases, option.expectations)});
    option.runs.push_back(std::move(run.summary));
    option.warnings.insert(run.warnings.begin(), run.warnings.end());
    if (first_unfinished(run.events) ||
        std::ranges::any_of(run.cases, [](const CaseResult& one) { return one.unfinished.has_value(); }))
      option.unfinished.insert(i);
    if (i == 0) option.events = std::move(run.events);
    series.add(run.series);
  }
  option.series = thinned(series.mean(), kMostSeriesRows);
  return option;
}

ComparedOption Study::run_option(std::size_t combination, const SavedRuns& saved,
                                 const Progress& progress) const {
  std::vector<std::size_t> left;
  for (std::size_t i = combination * options_.repetitions; i < (combination + 1) * options_.repetitions;
       ++i) {
    if (!saved.find(file_of(i))) left.push_back(i);
  }
  run(left, saved, progress);
  return gather_option(combination, saved);
}

Comparison Study::gather(const SavedRuns& saved) const {
  Comparison comparison{.first_seed = first_seed_,
                        .warnings = warnings_,
                        .is_estimated = options_.method != Method::simulation};
  comparison.labels = load_scenario(source_for(combinations_.front())).labels;
  if (options_.scenarios.size() > 1) comparison.labels.description.clear();
  for (const Variation& variation : options_.variations) comparison.keys.push_back(variation.key);
  for (std::size_t i = 0; i < combinations_.size(); ++i)
    comparison.options.push_back(gather_option(i, saved));
  return comparison;
}

Comparison compare(StudyOptions options, const std::filesystem::path& folder, const Progress& progress) {
  const Study study(std::move(options));
  const SavedRuns saved(folder);
  study.run(study.runs_left(saved), saved, progress);
  return study.gather(saved);
}

}  // namespace stampede
