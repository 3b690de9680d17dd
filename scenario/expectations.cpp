#include "results/summary/outcomes.hpp"
#include "scenario/sections.hpp"

namespace stampede {
namespace {

std::vector<KeySpec> as_keys(std::span<const std::string_view> names) {
  std::vector<KeySpec> keys;
  for (const std::string_view name : names) keys.push_back({name, "", kBoth});
  return keys;
}

/// `workload` is empty for the metrics of the whole run.
void read_conditions(const Section& table, std::span<const std::string_view> metrics,
                     std::string_view workload, std::vector<Expectation>& expectations) {
  for (const std::string_view metric : metrics) {
    const auto conditions = table.find(metric);
    if (conditions && metric.ends_with("_chance"))
      conditions->fail(
          R"(every expectation has to hold in 95% of the draws already; expect verdict = "<= degraded")");
    for (const Field& condition : conditions ? conditions->items() : std::vector<Field>()) {
      if (!condition.is_text()) condition.want(R"(a comparison in quotes, such as "< 30")");
      expectations.push_back(
          blaming(condition.origin(), [&] { return Expectation(metric, condition.text(), workload); }));
    }
  }
}

}  // namespace

std::vector<Expectation> read_expectations(const Field& field, const Model& model) {
  const std::vector<std::string_view> metrics = metric_names();
  std::vector<KeySpec> keys = as_keys(metrics);
  keys.push_back({"workload", "", kBoth});
  const Section table = field.table(keys);
  std::vector<Expectation> expectations;
  read_conditions(table, metrics, "", expectations);
  if (!table.has("workload")) return expectations;

  const Field by_name = table["workload"];
  for (const std::string& name : by_name.keys())
    blaming(by_name.origin(), [&] { row_named(model.workloads, "workload", name); });
  const std::vector<std::string_view> names = names_of(model.workloads);
  const Section workloads = by_name.table(as_keys(names));
  for (const std::string_view name : names) {
    if (const auto own = workloads.find(name))
      read_conditions(own->table(as_keys(kOutcomeNames)), kOutcomeNames, name, expectations);
  }
  return expectations;
}

}  // namespace stampede
