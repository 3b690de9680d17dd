#include "results/run_files.hpp"

#include "base/printable.hpp"
#include "results/report/report.hpp"
#include "results/report/result_file.hpp"
#include "results/run_tables.hpp"

namespace stampede {
namespace {

constexpr const char* kScenarioFile = "scenario.toml";

}  // namespace

void claim_run_files(const ResultFolder& folder) {
  for (const std::string& file : joined(run_table_files(), {kScenarioFile, kReportFile})) folder.claim(file);
}

void write_run_files(const RunResult& result, ResultFolder& folder) {
  const std::vector<ResultTable> tables = run_tables(result);
  const std::string scenario = valid_utf8(result.scenario);
  for (const std::string& file : run_table_files()) folder.supersede(file);
  write_tables(tables, folder);
  folder.write(kScenarioFile, [&](std::ostream& out) { out << scenario; });
  write_report(run_page_data(source_of_tables(tables), scenario), folder);
  folder.publish();
}

}  // namespace stampede
