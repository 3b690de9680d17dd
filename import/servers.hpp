#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "describe/stand_in.hpp"
#include "models/partition/partitioner.hpp"

namespace stampede {

/// Text follows the number, so that even a weak hash, such as FNV, spreads these keys as it would real ones.
inline constexpr std::string_view kGuessedKeyPattern = "user:$id:record";

/// One process, which may have several names in a topology.
struct TopologyServer {
  std::string address;
  std::vector<std::string> names;
  double key_share = 0;
  /// This key lands on it. It is empty if the server has no keys.
  std::string own_key;
};

struct Topology {
  std::vector<TopologyServer> servers;
  /// Returns the index of the key's server, if that is up.
  std::function<std::optional<std::size_t>(std::string_view)> server_of;

  /// Sets each server's `key_share` to its share of these families' requests. A weak hash may share out keys
  /// of one pattern very unevenly.
  void weigh_by(std::span<const StandIn> families);
};

/// `addresses` has the address of each of the partitioner's members. Those that are down are left out.
Topology topology_of(std::shared_ptr<const Partitioner> partitioner, std::span<const Member> members,
                     std::span<const std::string> addresses);

/// Finds the server that a file came from: by the address or the port that it gives, or by its own name.
std::optional<std::size_t> server_of_file(std::span<const TopologyServer> servers, const std::string& file,
                                          std::string_view address = "");

}  // namespace stampede
