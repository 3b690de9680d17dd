#pragma once

#include <string>
#include <vector>

#include "import/stats_dump.hpp"

namespace stampede {

/// The average server of a cluster, as its dumps show it.
struct ServerLoad {
  ServerActivity per_second;
  ServerContents contents;
  /// This is the number of servers that have dumps.
  double servers = 0;
  /// This names the files that the dumps came from, as the start of a comment.
  std::string source;
  /// This is true if some server has only one dump, so that its rates are averages since it started.
  bool is_since_start = false;
  /// This is true if some dumps were of replicas, which are not counted.
  bool leaves_out_replicas = false;

  double reads() const { return per_second.hits + per_second.misses; }
  double hit_ratio() const { return per_second.hits / reads(); }
};

/// Two dumps of one server give its rates by their difference. Throws an `InputError` if they show no reads.
ServerLoad server_load(std::vector<StatsDump> dumps);

}  // namespace stampede
