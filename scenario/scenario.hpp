#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "models/options/model.hpp"
#include "results/summary/expectation.hpp"
#include "results/summary/labels.hpp"
#include "scenario/uncertain_key.hpp"

namespace stampede {

/// A value given on the command line in place of the file's.
struct Setting {
  /// The key is a dotted path, such as `workload.browse.rate`.
  std::string key;
  /// The value is TOML or a bare word. The word `unset` removes the key.
  std::string value;
  /// Error messages name this flag.
  std::string flag = "--set";
};

/// Splits `KEY=VALUE`. Throws an `InputError` if it has no `=`.
Setting parse_setting(std::string_view text, std::string_view flag = "--set");

/// A scenario as the user gave it. To vary one, copy it and add settings.
struct ScenarioSource {
  /// Paths in the scenario are relative to this file.
  std::filesystem::path file;
  std::string text;
  std::vector<Setting> settings;
  /// The scenario may name these partitioners.
  std::span<const PartitionerKind> partitioners = partitioner_kinds();

  static ScenarioSource read(const std::filesystem::path& file);
};

/// A scenario that has been checked as far as it can be without building its cluster.
struct Scenario {
  Model model;
  /// The model's traffic has been multiplied by this already.
  double load = 1;
  /// If a replay starts cold only because it has neither `start` nor `warmup`, this is where its traffic is.
  std::optional<Origin> unchosen_cold_start;
  Tolerances tolerances;
  std::vector<Expectation> expectations;
  std::vector<UncertainKey> uncertain;
  ScenarioLabels labels;
  /// This is the scenario as TOML, with every default filled in and marked, the release that read it,
  /// and absolute paths.
  std::string resolved;
  std::vector<std::string> warnings;
  Origin origin;
  /// These are the scenario's own file and the files that it names.
  std::vector<std::filesystem::path> files;
};

/// Throws an `InputError` with the file and line, or the flag, of the first fault.
Scenario load_scenario(const ScenarioSource& source);

/// Returns the source of one draw, which has this seed and a value for each uncertain key.
ScenarioSource draw_of(ScenarioSource source, std::span<const UncertainKey> uncertain, std::uint64_t seed);

}  // namespace stampede
