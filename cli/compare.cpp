#include <fmt/core.h>

#include <iostream>

#include "base/wording.hpp"
#include "cli/commands.hpp"
#include "cli/progress_bar.hpp"
#include "cli/studies.hpp"
#include "results/comparison/comparison_files.hpp"
#include "results/comparison/comparison_text.hpp"
#include "studies/compare/study.hpp"

namespace stampede {
namespace {

constexpr std::string_view kComparisonEnding = "-compare";

StudyOptions read_study(const Arguments& arguments) {
  StudyOptions options{.estimates = arguments.has("estimate")};
  if (options.estimates) options.repetitions = 1;
  options.repetitions = arguments.count("repeat", options.repetitions, 1, kMostStudyRuns);
  options.jobs = arguments.count("jobs", options.jobs, 1, kMostJobs);
  for (const std::string& text : arguments.all("vary")) options.variations.push_back(parse_variation(text));
  for (std::size_t i = 0; i < arguments.operands.size(); ++i)
    options.scenarios.push_back(arguments.scenario(i));
  return options;
}

void check_compare_flags(const Arguments& arguments) {
  if (const auto metric = arguments.find("rank-by"))
    blaming({"--rank-by"}, [&] { check_ranking_metric(*metric); });
  check_study_flags(arguments);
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

Exit publish_comparison(const Arguments& arguments, const Comparison& comparison) {
  const Ranking ranking =
      rank_options(comparison, arguments.find("rank-by").value_or(default_ranking_metric(comparison)));
  ResultFolder folder(arguments.out(kComparisonEnding));
  write_comparison_files(comparison, ranking, folder);
  std::cout << describe_comparison(comparison, ranking) << "\nThe results are in " << folder.path().string()
            << "; report.html has the charts.\n"
            << std::flush;
  for (const std::string& warning : warnings_of(comparison)) std::cerr << "warning: " << warning << '\n';
  return comparison.has_passing_option() ? Exit::done : Exit::expectation_missed;
}

Exit compare_options(const Arguments& arguments) {
  check_compare_flags(arguments);
  const StudyPart part = parse_part(arguments.find("part").value_or("1/1"));
  const Study study(read_study(arguments));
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
  const Exit status = publish_comparison(arguments, study.gather(saved));
  if (left.size() < study.runs())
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
              {"repeat", "N", "runs of each combination, each with another seed (default: 5)"},
              {"rank-by", "METRIC",
               "rank by this metric (default: failed_ratio, excess_db_queries or latency_p99_ms, whichever "
               "suits the results)"},
              {"out", "DIR", "where the results go (default: out/ and the scenario's name with -compare)"},
          }),
          "stampede compare join.toml --vary cache.partitioner=modulo,ring,jump --repeat 10",
          compare_options};
}

}  // namespace stampede
