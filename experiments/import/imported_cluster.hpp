#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/error.hpp"
#include "models/partition/partitioner.hpp"

namespace stampede {

/// A program's own description of its cluster.
struct ClusterFile {
  std::string name;
  std::string text;
  std::optional<std::string> pool;

  Origin at(std::size_t line) const { return {name, line}; }
};

struct ImportedNode {
  Member member;
  std::size_t line = 0;
};

struct ImportedCluster {
  /// Where the pool begins, or 0 if it is the whole file.
  std::size_t line = 0;
  /// Options of the partitioner that has the format's name.
  std::vector<std::pair<std::string, std::string>> options;
  std::vector<ImportedNode> nodes;
  /// Lines of comment for the user. Text from the file goes through `toml_string`.
  std::vector<std::string> notes;
};

ImportedCluster read_nutcracker_yml(const ClusterFile& file);
ImportedCluster read_cluster_nodes(const ClusterFile& file);
ImportedCluster read_nginx_upstream(const ClusterFile& file);

/// The index of the pool that was asked for, or of the only one. `noun` is the program's word for a pool.
std::size_t choose_pool(const ClusterFile& file, std::string_view noun,
                        std::span<const std::string_view> names);

/// A server's weight, which is a whole number from 1.
double parse_server_weight(const Origin& origin, std::string_view text);

/// The words of each line.
std::vector<std::vector<std::string>> words_by_line(const std::string& text);

}  // namespace stampede
