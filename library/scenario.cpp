#include <stampede/stampede.hpp>

#include <utility>

#include "base/version.hpp"
#include "library/errors.hpp"
#include "library/own_partitioner.hpp"
#include "library/results_state.hpp"
#include "studies/forecast/draws.hpp"
#include "studies/run/experiment.hpp"

namespace stampede::v1 {

std::string version() { return std::string(stampede::version()); }

/// Copies of a scenario and their results share this state, so a change must make a new one.
struct Scenario::State {
  ScenarioSource source;
  std::vector<PartitionerKind> partitioners{partitioner_kinds().begin(), partitioner_kinds().end()};

  ScenarioSource whole_source() const {
    ScenarioSource whole = source;
    whole.partitioners = partitioners;
    return whole;
  }
  Experiment experiment() const { return Experiment(load_scenario(whole_source())); }

  RunResult run(const RunOptions& options) const {
    return translating([&] {
      const Experiment written = experiment();
      RunResult result = written.run(options);
      add_draws(whole_source(), written, options, std::nullopt, result);
      return result;
    });
  }
};

Scenario::Scenario(State state) : state_(std::make_shared<const State>(std::move(state))) {}

Scenario Scenario::from_file(const std::filesystem::path& file) {
  return Scenario(State{translating([&] { return ScenarioSource::read(file); })});
}

Scenario Scenario::from_text(std::string_view toml, const std::filesystem::path& folder) {
  return Scenario(State{{folder / "<text>", std::string(toml)}});
}

Scenario& Scenario::set(std::string_view key, std::string_view value) {
  State changed = *state_;
  changed.source.settings.push_back({std::string(key), std::string(value)});
  return *this = Scenario(std::move(changed));
}

Scenario& Scenario::add_partitioner(std::string_view name, Partitioner partitioner) {
  State changed = *state_;
  std::erase_if(changed.partitioners, [&](const PartitionerKind& kind) { return kind.name == name; });
  changed.partitioners.push_back(own_partitioner_kind(name, std::move(partitioner)));
  return *this = Scenario(std::move(changed));
}

std::string Scenario::check() const {
  return translating([&] {
    const Experiment experiment = state_->experiment();
    if (experiment.model().has_trace())
      experiment.key_sample().last_record();  // This reads each trace to its end.
    return experiment.scenario().resolved;
  });
}

Results Scenario::run() const { return Results(Results::State{*this, state_->run({})}); }

Results Scenario::run_without_control() const {
  return Results(Results::State{*this, state_->run({.with_control = false})});
}

}  // namespace stampede::v1
