#pragma once

#include <functional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "models/options/cache.hpp"
#include "models/options/database.hpp"
#include "scenario/field.hpp"
#include "workloads/workload.hpp"

// These functions read the kinds of value that several tables share.

namespace stampede {

using AmountReader = std::function<double(const Field&)>;
Distribution read_distribution(const Field& field, const AmountReader& amount);
Delay read_delay(const Field& field);
Distribution read_sizes(const Field& field);
Bytes read_positive_size(const Field& field);
Capacity read_capacity(const Field& field);
const EvictionKind* read_eviction(const Field& field);
std::vector<Throughput> read_throughput(const Field& field);
std::vector<std::string> read_zones(const Field& field);
/// Reads a count of members that have no names yet, or what `read_members` does.
std::vector<Member> read_tier_members(const Field& field);
/// Refuses a text with a comma, which is probably a list without its brackets.
void check_is_one_name(const Field& field);
/// Reads names, or tables with a name. A repeated name is refused.
std::vector<Member> read_members(const Field& field);
/// Reads a count, or a list of names or tables.
std::vector<Replica> read_replicas(const Field& field);
/// Reads one text, or a list of texts that all differ.
std::vector<std::string> read_names(const Field& field);
/// Reads the entry's `name`, which is STEM-POSITION by default, and adds it to `taken`.
std::string read_entry_name(const Section& entry, std::string_view stem, std::set<std::string>& taken);
/// Returns the workload that the field names.
WorkloadId read_workload_id(const Field& field, const std::vector<WorkloadOptions>& workloads);
/// Reads a time within the run.
Time read_moment(const Field& field, Duration duration);

/// Returns the index of the kind that the field names, or of `usual` if it is a table without a `kind`.
std::size_t read_kind(const Field& field, std::string_view what, std::span<const std::string_view> kinds,
                      std::string_view usual);
Options read_options(const Field& field, std::string_view kind, std::span<const OptionSpec> specs);

/// Reads a name, or a table with `kind` and that kind's options.
template <class Kind>
Policy<Kind> read_policy(const Field& field, std::string_view what, std::span<const Kind> kinds,
                         std::string_view usual = "") {
  const Kind& kind = kinds[read_kind(field, what, names_of(kinds), usual)];
  return {&kind, read_options(field, kind.name, kind.options)};
}

}  // namespace stampede
