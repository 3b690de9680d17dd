#pragma once

#include <cstdint>
#include <vector>

#include "models/client/clients.hpp"

namespace stampede {

/// The users of the closed-loop workloads. A user's nth request and nth pause are the same in any run of
/// the same seed, whenever they come.
class ClosedLoops {
 public:
  ClosedLoops(World& world, Traffic& traffic, Clients& clients)
      : world_(world), traffic_(traffic), clients_(clients) {
    for (WorkloadId id = 0; id < count_of(world.model.workloads); ++id) {
      const WorkloadOptions& workload = world.model.workloads[id];
      pauses_.emplace_back(world.model.seed, "think " + workload.name);
      if (workload.closed && workload.from < world.end) add_users(id, *workload.closed, workload.from);
    }
  }

  void on_user_ready(std::uint32_t user) {
    Looper& looper = loopers_[user];
    const WorkloadOptions& workload = world_.model.workloads[looper.workload];
    if (world_.now >= std::min(world_.end, workload.until)) return;
    const std::uint64_t serial = ++looper.serial;
    clients_.on_user_request(traffic_.generator(looper.workload)->request(serial, world_.now),
                             User{user, looper.think->draw(pauses_[looper.workload][serial])});
  }

 private:
  struct Looper {
    /// Each user counts from a different multiple of 2^40.
    std::uint64_t serial;
    const Delay* think;
    WorkloadId workload;
  };

  /// They begin at random points of their first pause, so that they do not all ask at once.
  void add_users(WorkloadId workload, const ClosedLoopOptions& loop, Time from) {
    for (std::uint64_t user = 0; user < loop.users; ++user) {
      const Duration first_pause = scaled(loop.think.mean(), pauses_[workload][user << 40].uniform());
      world_.schedule(from + first_pause, Happening::user_ready, static_cast<std::uint32_t>(loopers_.size()));
      loopers_.push_back({user << 40, &loop.think, workload});
    }
  }

  World& world_;
  Traffic& traffic_;
  Clients& clients_;
  std::vector<Stream> pauses_;
  std::vector<Looper> loopers_;
};

}  // namespace stampede
