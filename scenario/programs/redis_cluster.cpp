#include "scenario/programs/program.hpp"

namespace stampede {

/// Redis Cluster moves keys with their slots, and never gives a dead master's slots to the others. The facts
/// are from its specification and redis.conf. Seven failovers of Redis 7.0.15 on loopback took from 17.8
/// to 22.8 s, of which the election took about 0.9 s.
Program redis_cluster_program() {
  return {"redis-cluster",
          {
              {"event.rebalance", R"("migrate")", "keys move with their slots"},
              {"cache.eject_after", R"("never")", "a dead master keeps its slots"},
              {"cache.failover", "{}", "a replica takes over by itself"},
              {"cache.failover.detection", R"("19s")",
               "cluster-node-timeout of 15 s, and the time to agree, as measured"},
              {"cache.failover.promotion", R"("900ms")", "the delay of an election, as measured"},
              {"cache.failover.full_coverage", "true", "cluster-require-full-coverage"},
              {"cache.failover.quorum", "true", "most masters must vote"},
          }};
}

}  // namespace stampede
