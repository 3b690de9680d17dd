#pragma once

#include <algorithm>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "results/summary/cases.hpp"
#include "results/summary/forecast.hpp"
#include "results/summary/labels.hpp"

namespace stampede {

/// All that is known of one run of a scenario.
struct RunResult {
  /// This is the name of the scenario's file, without its folder and its extension.
  std::string name;
  Model model;
  Recording run;
  std::optional<Recording> control;
  Analysis analysis;
  Summary summary;
  std::vector<Expectation> expectations;
  /// This is the scenario with every default filled in.
  std::string scenario;
  std::vector<std::string> warnings;
  /// The scenario was read from these files.
  std::vector<std::filesystem::path> inputs;
  /// With `each`, these are all the cases, and every other field describes the worst of them.
  CaseResults cases;
  /// If an estimate could not be tested where it matters, this says why. Its figures are then the worse ones.
  std::string doubt;
  Forecast forecast;
  ScenarioLabels labels;

  /// Turns a time of the run into that of the scenario.
  Time clock(Time time) const { return model.origin + time; }
  std::optional<Time> clock(std::optional<Time> time) const {
    return time ? std::optional(clock(*time)) : time;
  }

  std::optional<EventSpan> unfinished() const { return first_unfinished(event_spans(model, run.events)); }
  /// A run that ends before its events meets no expectation, because the rest of them might break any.
  /// The expectation must be one of its own.
  bool meets(const Expectation& expectation) const {
    return expectation.is_met_by(summary) && !unfinished() &&
           chance_of(expectation).value_or(1) >= kLeastPassChance;
  }
  std::optional<double> chance_of(const Expectation& expectation) const {
    return forecast.chance_of_meeting(&expectation - expectations.data());
  }
  bool meets_expectations() const {
    return std::ranges::all_of(expectations, [&](const Expectation& e) { return meets(e); }) &&
           forecast.pass_chance().value_or(1) >= kLeastPassChance;
  }
  const NodeState& node(NodeId id) const { return run.final_state.nodes[id]; }
};

}  // namespace stampede
