#pragma once

#include <filesystem>
#include <span>

#include "models/options/model.hpp"
#include "scenario/scenario.hpp"
#include "scenario/settings_change.hpp"
#include "scenario/values.hpp"

// There is a reader for each table of a scenario. Each adds to the model, and may rely on what the ones above
// it have read.

namespace stampede {

using Partitioners = std::span<const PartitionerKind>;

/// A trace's path is relative to `folder`.
void read_workloads(const Field& list, const std::filesystem::path& folder, bool has_cache,
                    Scenario& scenario);
void read_cache(const Field& field, Partitioners partitioners, Model& model);
void read_clients(const Field& field, Model& model);
void read_users(const Field& field, Model& model);
void read_database(const Field& field, Partitioners partitioners, Model& model);
void read_events(const Field& list, Partitioners partitioners, const ModelReader& read_with,
                 Scenario& scenario);
std::vector<Gate> read_gates(const Field& field);
void read_hot_keys(const Field& list, Model& model);

/// A key whose range has only whole numbers is marked as whole, although it may take others too.
std::vector<UncertainKey> read_uncertain(const Field& field);
/// The workloads must have been read.
std::vector<Expectation> read_expectations(const Field& field, const Model& model);

}  // namespace stampede
