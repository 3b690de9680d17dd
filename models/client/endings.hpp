#pragma once

#include <cstdint>
#include <optional>

#include "models/cluster/world.hpp"

namespace stampede {

/// A user of a closed loop, who comes back this long after the answer.
struct User {
  std::uint32_t id;
  Duration think;
};

/// Counts how each request ends. One of several parts ends when its slowest does, fails if any fails, and is
/// a hit only if all are.
class Endings {
 public:
  explicit Endings(World& world) : world_(world) {}

  /// The parent for the parts of a request that has several, or that has a user.
  Slot gather(std::size_t parts, std::optional<User> user);

  void succeed(const Request& request, bool is_hit);
  void fail(const Request& request) { end(request, {.has_failed = true}); }

 private:
  static constexpr Duration kFresh = Duration::min();

  struct Ending {
    bool has_failed = false;
    bool is_hit = false;
    /// For how long the value had been out of date.
    Duration staleness = kFresh;
  };
  struct Gathering {
    std::size_t parts_left = 0;
    std::optional<User> user;
    Ending ending;
  };

  Duration staleness_of(const Request& request);
  void end(const Request& request, Ending ending);
  void end_part(const Request& request, Ending part);
  void count(const Request& request, Ending ending);

  World& world_;
  Pool<Gathering> gatherings_;
};

}  // namespace stampede
