#include <fmt/core.h>
#include <stampede/stampede.hpp>

#include <utility>

#include "library/errors.hpp"
#include "library/results_state.hpp"
#include "results/files/csv.hpp"
#include "results/run_files.hpp"
#include "results/run_tables.hpp"
#include "results/text/terminal.hpp"

namespace stampede::v1 {

Results::Results(State state) : state_(std::make_shared<const State>(std::move(state))) {}

std::vector<std::string> Results::metric_names() const {
  const std::vector<std::string_view> names = stampede::metric_names();
  return {names.begin(), names.end()};
}

std::optional<double> Results::number(std::string_view metric) const {
  const std::optional<double> value = translating([&] { return state_->result.summary.number(metric); });
  if (metric_spec(metric).unit == MetricUnit::verdict)
    throw InputError(fmt::format("{} is a word; read it with text()", metric));
  return value;
}

std::string Results::text(std::string_view metric) const {
  return translating([&] { return format_metric(state_->result.summary[metric]); });
}

std::vector<std::string> Results::table_names() const {
  std::vector<std::string> names;
  for (const ResultTable& table : run_tables(state_->result))
    names.push_back(std::filesystem::path(table.file).stem());
  return names;
}

Table Results::table(std::string_view name) const {
  const ResultTable source = run_tables(state_->result)[position_among(table_names(), "table", name)];
  Table table;
  table.columns_ = source.columns;
  table.cells_.resize(source.columns.size());
  source.for_each_row([&](TableRow row) {
    for (std::size_t i = 0; i < row.size(); ++i) table.cells_[i].push_back(guarded_text_of(row[i]));
  });
  return table;
}

bool Results::meets_expectations() const { return state_->result.meets_expectations(); }

std::vector<std::string> Results::warnings() const { return state_->result.warnings; }

std::string Results::describe() const { return describe_run(state_->result); }

void Results::write(const std::filesystem::path& folder) const {
  translating([&] {
    ResultFolder files(folder, state_->result.inputs);
    write_run_files(state_->result, files);
  });
}

}  // namespace stampede::v1
