#pragma once

#include <span>
#include <string>
#include <vector>

#include "describe/describe.hpp"
#include "import/server_load.hpp"
#include "import/servers.hpp"

namespace stampede {

/// The traffic of one server, from MONITOR or `watch`.
struct ImportedCapture {
  std::string file;
  TraceDescription trace;
};

/// The families of keys of a whole cluster, from the captures of some of its servers.
class CapturedTraffic {
 public:
  /// With `leaves_out_hot_keys`, the keys that would make their server hot are not taken for a sign that the
  /// other servers have their like.
  CapturedTraffic(std::span<const ImportedCapture> captures, std::span<const TopologyServer> servers,
                  bool leaves_out_hot_keys);

  /// Returns the share of the captured reads that the families have.
  double kept_read_share() const { return kept_read_share_; }
  /// Scales each kind of request to the dumps' count of it, which a capture gives less reliably.
  void match(const ServerActivity& dumps, bool dumps_count_writes);

  double rate() const;
  /// Returns how many requests the whole cluster had in the time of a capture.
  double requests() const { return requests_; }
  /// Returns a description with only the stand-ins, the busiest first, and `stores_writes`.
  TraceDescription description() const;

 private:
  double rate_of(Operation operation) const;
  void scale_to(Operation operation, double rate);

  /// Here each family's `mix` holds rates a second.
  std::vector<StandIn> families_;
  double kept_read_share_ = 1;
  double requests_ = 0;
};

}  // namespace stampede
