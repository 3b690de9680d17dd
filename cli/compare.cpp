#include <fmt/core.h>

#include <iostream>

#include "base/wording.hpp"
#include "cli/commands.hpp"
#include "cli/pipeline.hpp"
#include "cli/progress_bar.hpp"
#include "cli/studies.hpp"
#include "results/comparison/comparison_files.hpp"
#include "results/comparison/comparison_text.hpp"
#include "studies/compare/confirmation.hpp"
#include "studies/compare/study.hpp"
#include "studies/forecast/draws.hpp"

namespace stampede {
namespace {

constexpr std::string_view kComparisonEnding = "-compare";

StudyOptions read_study(const Arguments& arguments) {
  StudyOptions options;
  if (arguments.has("estimate")) options = {.repetitions = 3, .method = Method::fluid};

  options.jobs = arguments.count("jobs", options.jobs, 1, kMostJobs);
  for (const std::string& text : arguments.all("vary")) options.variations.push_back(parse_variation(text));
  for (std::size_t i = 0; i < arguments.operands.size(); ++i)
    options.scenarios.push_back(arguments.scenario(i));
  if (std::ranges::any_of(options.scenarios, has_ranges)) options.repetitions = kFewDraws;
  options.repetitions = arguments.count("repeat", options.repetitions, 1, kMostStudyRuns);
  return options;
}

Question read_question(const Arguments& arguments) {
  const std::string required = arguments.find("require").value_or("any");
  if (required != "any" && required != "all")
    throw InputError(fmt::format("--require is {}; wanted any or all", in_quotes(required)));
  if (const auto metric = arguments.find("rank-by"))
    blaming({"--rank-by"}, [&] { check_ranking_metric(*metric); });
  return {arguments.find("rank-by"), required == "all"};
}

/// Checks the folder first, so that a problem with it is reported before the runs.
SavedRuns open_saved_runs(const Arguments& arguments) {
  const ResultFolder folder(arguments.out(kComparisonEnding), arguments.inputs());
  claim_comparison_files(folder);
  return SavedRuns(folder.path());
}

void run_with_bar(const Study& study, const std::vector<std::size_t>& runs, const SavedRuns& saved) {
  ProgressBar bar(counted(static_cast<double>(runs.size()), "run", "runs"));
  study.run(runs, saved, [&](double done) { bar.show(done); });
}

Exit publish_comparison(const Arguments& arguments, const Question& question, const Comparison& comparison) {
  const Ranking ranking = rank_options(comparison, question.metric_for(comparison));
  ResultFolder folder(arguments.out(kComparisonEnding));
  write_comparison_files(comparison, ranking, folder);
  PipelineAnswer answer = answer_of(comparison, ranking);
  answer.meets_expectations = question.is_met_by(comparison);
  const Exit status = give_answer(arguments, answer, [&] {
    std::cout << describe_comparison(comparison, ranking) << "\nThe results are in " << folder.path().string()
              << "; report.html has the charts.\n";
  });
  for (const std::string& warning : warnings_of(comparison)) std::cerr << "warning: " << warning << '\n';
  return status;
}

Exit compare_options(const Arguments& arguments) {
  const Question question = read_question(arguments);
  check_study_flags(arguments);
  const StudyPart part = parse_part(arguments.find("part").value_or("1/1"));
  const StudyOptions options = read_study(arguments);
  const Study study(options);
  const SavedRuns saved = open_saved_runs(arguments);
  const std::vector<std::size_t> left = study.runs_left(saved, part);
  if (!left.empty()) announce_cases(arguments);
  if (arguments.has("on") && !left.empty())
    return submit_command("compare", arguments, arguments.out(kComparisonEnding), study.runs(),
                          counted(static_cast<double>(left.size()), "run", "runs"));
  run_with_bar(study, left, saved);
  if (arguments.has("part")) {
    std::cout << fmt::format(
        "Part {} of {} is saved, with {}. Without --part, the same command writes the tables.\n", part.number,
        part.count, counted(static_cast<double>(left.size()), "new run", "new runs"));
    return Exit::done;
  }
  Comparison comparison = study.gather(saved);
  if (comparison.is_estimated) {
    ProgressBar bar("confirming");
    confirm(options, question, saved, comparison, [&](double done) { bar.show(done); });
  }
  const Exit status = publish_comparison(arguments, question, comparison);
  if (left.size() < study.runs() && !arguments.has("json"))
    std::cout << fmt::format("Reused {} of {} runs, saved earlier.\n", study.runs() - left.size(),
                             study.runs());
  return status;
}

}  // namespace

Command compare_command() {
  return {"compare",
          "SCENARIO...",
          "run every combination of some values on the same seeds, and rank them",
          with_study_flags({
              {"vary", "KEY=A,B,...",
               "try each of these values; each may be a range, as LOW..HIGH or LOW..HIGH:STEP", true},
              {"repeat", "N",
               "runs of each combination, each with another seed (default: 5; 3 with --estimate; 20 with "
               "ranges)"},
              {"require", "any|all", "exit with 3 unless any option, or all, meet [expect] (default: any)"},
              {"rank-by", "METRIC",
               "rank by this metric (default: failed_ratio, excess_db_queries or latency_p99_ms, whichever "
               "suits the results)"},
              {"out", "DIR", "where the results go (default: out/ and the scenario's name with -compare)"},
          }),
          "stampede compare join.toml --vary cache.partitioner=modulo,ring,jump --repeat 10",
          compare_options};
}

}  // namespace stampede
