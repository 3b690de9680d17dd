#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "describe/key_families.hpp"
#include "describe/reuse_times.hpp"
#include "workloads/keys/rank_distribution.hpp"
#include "workloads/trace/trace.hpp"

namespace stampede {

/// A generated workload that stands in for one family of a trace's keys.
struct StandIn {
  std::string key_pattern;
  /// This is the family's share of the trace's requests.
  double share = 0;
  /// This holds the share of each `Operation` in the family's requests.
  std::array<double, kOperationNames.size()> mix{};
  std::vector<KeyClass> popularity;
  /// The sizes count each key once. The mean is 0 if the trace gives none.
  double mean_bytes = 0;
  double stddev_bytes = 0;
  /// This is the median TTL, if most of the family's stores give one.
  std::optional<Duration> ttl;
  /// This is true if most reads renew the TTL, so that it runs from an item's last use and not from its fill.
  bool renews_ttl = false;

  double& share_of(Operation operation) { return mix[static_cast<std::size_t>(operation)]; }
  double share_of(Operation operation) const { return mix[static_cast<std::size_t>(operation)]; }
};

/// Finds the stand-ins for a trace in one pass, in bounded memory.
class StandInFinder {
 public:
  explicit StandInFinder(std::size_t key_budget) : key_budget_(key_budget) {}

  /// `key` is a hash of the record's key.
  void add(const TraceRecord& record, std::uint64_t key);
  /// Returns the stand-ins, with the busiest family first.
  std::vector<StandIn> finish();

 private:
  struct FamilyCounts {
    std::array<double, kOperationNames.size()> operations{};
    double stores = 0;
    double renewals = 0;
    double records_with_ttl = 0;
    std::vector<Duration> first_ttls;
    double sized_keys = 0;
    double bytes = 0;
    double squared_bytes = 0;
  };

  void choose_families();
  void count(const TraceRecord& record, std::uint64_t key, std::size_t family);
  StandIn stand_in_for(std::size_t family, double requests);

  std::size_t key_budget_;
  // The first records wait here until there are enough of them to choose the families.
  std::vector<std::string> first_texts_;
  std::vector<std::pair<TraceRecord, std::uint64_t>> first_records_;
  std::optional<KeyFamilies> families_;
  ReuseTimes reuse_times_{0, 0};
  std::vector<FamilyCounts> counts_;
  KeyMap<bool> sized_keys_;
};

/// Merges the classes of all these stand-ins into those of one workload.
std::vector<KeyClass> joint_popularity(const std::vector<StandIn>& stand_ins);

}  // namespace stampede
