#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "import/server_load.hpp"
#include "import/servers.hpp"

namespace stampede {

/// Under Zipf's law with an exponent of 1, the hottest of about a million keys has one request in so many. So
/// a node has a key with x times its usual load with a chance of 1 / (13 x), whatever the number of nodes.
inline constexpr double kHottestKeyOdds = 13;

/// The load of a whole cluster, from the dumps of some of its servers.
///
/// Servers differ in their hits, because a few hot keys decide those. Their misses and their writes come from
/// many keys, and so follow their shares of the keys.
class ClusterLoad {
 public:
  ClusterLoad(Topology topology, std::vector<ServerLoad> loads);

  /// Takes the servers' shares of the keys to be those that they have of these families.
  void weigh_by(std::span<const StandIn> families);

  /// What a server takes beyond its share of the even traffic.
  struct HotSpot {
    const TopologyServer* server;
    double reads;
    double cache_only;

    double requests() const { return reads + cache_only; }
  };

  const std::vector<TopologyServer>& servers() const { return topology_.servers; }
  /// The amounts are those of the average server that has dumps.
  const ServerContents& contents() const { return contents_; }
  /// Returns the cluster's rates, if the servers with no dumps are like those with.
  const ServerActivity& whole() const { return whole_; }
  double items() const { return items_; }
  /// Returns the traffic that follows the keys, which is as much as the quietest server shows without its own
  /// hottest key.
  /// A capture may say what share of the reads is not for such keys.
  ServerActivity even_part(std::optional<double> captured_share = {}) const;
  /// The busiest comes first. A server with no dumps is taken to be like the median.
  std::vector<HotSpot> hot_spots(const ServerActivity& even) const;
  /// Returns the servers that no dump is known to be of.
  std::vector<const TopologyServer*> unseen() const;
  double busiest_calls() const;
  bool is_since_start() const;
  /// Returns whether dumps of several servers had to be given to nodes by guess.
  bool has_guessed_places() const;
  /// Names the files that the dumps came from, as the start of a comment.
  std::string source() const;
  std::string source(std::string_view how) const { return source() + ": " + std::string(how); }

 private:
  struct SeenServer : ServerLoad {
    std::size_t server = 0;
    bool is_placed = false;
    double key_share = 0;
  };

  void place(std::vector<ServerLoad> loads);
  void add_up();

  Topology topology_;
  std::vector<SeenServer> seen_;
  ServerContents contents_;
  ServerActivity whole_;
  double items_ = 0;
};

}  // namespace stampede
