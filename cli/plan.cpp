#include "studies/plan/plan.hpp"

#include <fmt/core.h>

#include <iostream>

#include "base/wording.hpp"
#include "cli/commands.hpp"
#include "cli/pipeline.hpp"
#include "cli/progress_bar.hpp"
#include "cli/studies.hpp"
#include "studies/plan/plan_files.hpp"
#include "studies/plan/plan_text.hpp"

namespace stampede {
namespace {

void read_goal(const Arguments& arguments, PlanOptions& options) {
  if (std::ranges::count_if(std::array{"min", "max", "cheapest"},
                            [&](const char* flag) { return arguments.has(flag); }) != 1)
    throw InputError("wanted one of --min, --max and --cheapest, such as --min cache.nodes=4..32");
  if (arguments.has("cheapest") != arguments.has("vary"))
    throw InputError("--cheapest and --vary go together, as in --cheapest --vary cache.nodes=4..12");
  if (arguments.has("cheapest")) {
    options.goal = Goal::cheapest;
    for (const std::string& text : arguments.all("vary")) options.variations.push_back(parse_variation(text));
    return;
  }
  if (options.part.count > 1) throw InputError("only a search with --cheapest can be split; drop --part");
  options.goal = arguments.has("min") ? Goal::least : Goal::greatest;
  const Setting range =
      parse_setting(arguments.required(arguments.has("min") ? "min" : "max"), flag_of(options.goal));
  options.key = range.key;
  options.range = range.value;
}

PlanOptions read_plan(const Arguments& arguments) {
  check_study_flags(arguments);
  PlanOptions options{.part = parse_part(arguments.find("part").value_or("1/1")),
                      .measures_headroom = !arguments.has("no-headroom") && !arguments.has("part"),
                      .method = arguments.has("estimate") ? Method::fluid : Method::simulation};
  read_goal(arguments, options);
  options.scenario = arguments.scenario();
  if (has_ranges(options.scenario)) {
    options.repetitions = 8;
  } else if (options.method == Method::fluid) {
    options.confirmations = 5;
  }
  options.repetitions = arguments.count("repeat", options.repetitions, 1, kMostStudyRuns);
  options.confirmations = arguments.count("confirm", options.confirmations,
                                          options.method == Method::fluid ? 1 : 0, kMostStudyRuns);
  options.jobs = arguments.count("jobs", options.jobs, 1, kMostJobs);
  return options;
}

Plan plan_with_bar(const PlanOptions& options, const std::filesystem::path& out) {
  ProgressBar bar("searching");
  return make_plan(options, out, [&](double done) { bar.show(done); });
}

Exit plan_capacity(const Arguments& arguments) {
  const PlanOptions options = read_plan(arguments);
  const std::filesystem::path out = arguments.out("-plan");
  claim_plan_files(ResultFolder(out, arguments.inputs()));
  announce_cases(arguments);
  if (arguments.has("on")) return submit_command("plan", arguments, out, check_plan(options), "the search");
  const Plan plan = plan_with_bar(options, out);
  if (arguments.has("part")) {
    std::cout << fmt::format("Part {} of {} is saved. Without --part, the same command writes the plan.\n",
                             options.part.number, options.part.count);
    return Exit::done;
  }
  ResultFolder folder(out);
  write_plan_files(plan, folder);
  const Exit status = give_answer(arguments, answer_of(plan), [&] {
    std::cout << describe_plan(plan) << "\nThe results are in " << out.string()
              << "; report.html has the summary.\n";
  });
  for (const std::string& warning : warnings_of(plan)) std::cerr << "warning: " << warning << '\n';
  return status;
}

}  // namespace

Command plan_command() {
  return {
      "plan",
      "SCENARIO",
      "find the least capacity, the lowest cost or the greatest load that meets [expect]",
      with_study_flags({
          {"min", "KEY=LOW..HIGH", "find the least value of this key: a count, a number, a time or a size"},
          {"max", "KEY=LOW..HIGH", "find the greatest value of this key"},
          {"cheapest", "", "find the cheapest combination of the values under --vary"},
          {"vary", "KEY=A,B,...",
           "values for --cheapest; each may be a range, as LOW..HIGH or LOW..HIGH:STEP", true},
          {"repeat", "N",
           "runs of each value, all of which must meet the expectations (default: 3, or 8 with ranges)"},
          {"confirm", "N",
           "fresh seeds on which the answer must also pass; 0 skips that, unless it is estimated (default: "
           "30, or 5 with --estimate and no ranges)"},
          {"no-headroom", "",
           "skip the runs that find how much more load the answer and its neighbours take"},
          {"out", "DIR", "where the results go (default: out/ and the scenario's name with -plan)"},
      }),
      "stampede plan join.toml --min database.concurrency=8..256",
      plan_capacity};
}

}  // namespace stampede
