#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "import/import_file.hpp"
#include "import/servers.hpp"
#include "models/partition/partitioner.hpp"
#include "scenario/draft.hpp"

namespace stampede {

inline constexpr std::size_t kMostImportedNodes = 10'000;

struct ImportedNode {
  Member member;
  std::size_t line = 0;
  /// Nodes with the same address are one server under several names.
  std::string address;
};

/// The placement of a cluster's keys.
struct ImportedCluster {
  /// The pool begins on this line, which is 0 if the pool is the whole file.
  std::size_t line = 0;
  /// These are options of the partitioner that has the format's name.
  std::vector<std::pair<std::string, OptionValue>> options;
  std::vector<ImportedNode> nodes;

  /// Adds a node under its address. An address that is listed again gets a number after it.
  void add_by_address(Member member, std::size_t at_line);
};

// Each reader returns the placement, and writes the cluster's other behaviour into the draft.
ImportedCluster read_nutcracker_yml(const ImportFile& file, ScenarioDraft& draft);
ImportedCluster read_cluster_nodes(const ImportFile& file, ScenarioDraft& draft);
ImportedCluster read_nginx_upstream(const ImportFile& file, ScenarioDraft& draft);
ImportedCluster read_mcrouter_json(const ImportFile& file, ScenarioDraft& draft);
ImportedCluster read_envoy_cluster(const ImportFile& file, ScenarioDraft& draft);

/// Checks the placement and writes it into the draft, with the program's defaults for what the file does not
/// say.
Topology add_placement(const ImportFile& file, std::string_view partitioner, ImportedCluster cluster,
                       ScenarioDraft& draft);

/// Writes a cache of so many servers, for files that come with no topology.
Topology guess_placement(std::size_t servers, bool is_redis_cluster, ScenarioDraft& draft);

/// Returns the index of the pool that was asked for, or of the only one. `noun` is the program's word
/// for a pool.
std::size_t choose_pool(const ImportFile& file, std::string_view noun,
                        std::span<const std::string_view> names);

/// Reads a whole number that is at least `least`. `what` names it in a message.
int parse_whole_setting(const Origin& origin, std::string_view what, std::string_view text, int least);

/// Writes the largest value that memcached stores by default.
void set_memcached_limit(ScenarioDraft& draft);
/// Writes that a server is ejected after this many failures, and is tried again after this time. `source`
/// becomes their comment.
void set_ejection(int failures, double retry_seconds, const std::string& source, ScenarioDraft& draft);
/// Writes the ejection settings of a proxy that goes on sending to a failed server.
void set_no_ejection(const std::string& source, ScenarioDraft& draft);

}  // namespace stampede
