#include <iostream>
#include <sstream>

#include "base/ascii.hpp"
#include "cli/commands.hpp"
#include "cli/progress_bar.hpp"
#include "studies/fit/fit_report.hpp"

namespace stampede {
namespace {

std::vector<std::string> free_paths_of(const Arguments& arguments) {
  arguments.required("free");
  std::vector<std::string> paths;
  for (const std::string& list : arguments.all("free")) {
    std::istringstream items(list);
    for (std::string path; std::getline(items, path, ',');) paths.emplace_back(unpadded(path));
  }
  return paths;
}

ObservedOptions observed_options_of(const Arguments& arguments) {
  ObservedOptions options{.file = arguments.required("observed"), .start = arguments.find("start")};
  for (const std::string& text : arguments.all("column")) {
    const bool has_title = text.find('=') != std::string::npos;
    const Setting column = has_title ? parse_setting(text, "--column") : Setting{text, text};
    options.columns.push_back({column.key, column.value});
  }
  options.range = arguments.time("range");
  return options;
}

Exit fit_scenario(const Arguments& arguments) {
  const ScenarioSource source = arguments.scenario();
  FitOptions options{.free_keys = free_paths_of(arguments), .estimates = arguments.has("estimate")};
  if (options.estimates) options.repeats = 3;
  options.repeats = arguments.count("repeat", static_cast<std::int64_t>(options.repeats), 3, 1000);
  const Observed observed = read_observed(observed_options_of(arguments));
  claim_fit_files(ResultFolder(arguments.out("-fit"), arguments.inputs()));
  const Fit result = [&] {
    ProgressBar bar("fitting");
    options.progress = [&](double done) { bar.show(done); };
    return fit(source, observed, options);
  }();
  ResultFolder folder(arguments.out("-fit"));
  write_fit_files(result, folder);
  std::cout << describe_fit(result) << "\nThe fitted scenario is "
            << (folder.path() / "scenario.toml").string() << ".\n"
            << std::flush;
  for (const std::string& note : result.notes) std::cerr << "note: " << note << '\n';
  return Exit::done;
}

}  // namespace

Command fit_command() {
  return {
      "fit",
      "SCENARIO",
      "adjust keys of a scenario until it matches a dashboard's exported time series",
      with_scenario_flags(
          {{"observed", "FILE", "the export: a dashboard's CSV, or the JSON of a Prometheus range query"},
           {"free", "KEY,...", "the keys to adjust, such as workload.1.zipf,cache.capacity", true},
           {"column", "SERIES[=TITLE]",
            "match this series to the column with this title (default: every column that is named after a "
            "series)",
            true},
           {"start", "TIME", "the file's time at which the scenario starts (default: its first date)"},
           {"range", "TIME",
            "the time over which each value is a moving average (default: found by the fit)"},
           {"repeat", "N",
            "the number of seeds from which the uncertainty is estimated (default: 12, or 3 with "
            "--estimate)"},
           {"estimate", "", "search with the fluid model, and simulate only those seeds"},
           {"out", "DIR", "where the result files go (default: out/ and the scenario's name with -fit)"}}),
      "stampede fit join.toml --observed grafana.csv --column hit_ratio='Cache hits' --free workload.1.zipf",
      fit_scenario};
}

}  // namespace stampede
