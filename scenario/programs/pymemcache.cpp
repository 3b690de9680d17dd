#include "scenario/programs/program.hpp"

namespace stampede {

/// pymemcache's HashClient tries a failed server twice more, and then takes it out. It has no timeout. The
/// facts are from client/hash.py. On loopback it rehashed 2.06 s after a server was killed.
Program pymemcache_program() {
  return {"pymemcache",
          {
              {"cache.eject_after", R"("never")", "each client finds a dead server by itself"},
              kMemcachedItemSize,
              {"clients.ejection", "{}", "a dead server is taken out"},
              {"clients.ejection.failures", "3", "one failure, and retry_attempts"},
              {"clients.ejection.counts", R"(["refusals", "timeouts"])", "only errors of the socket count"},
              {"clients.ejection.pause", R"("1s")", "retry_timeout"},
              {"clients.ejection.retry_after", R"("60s")", "dead_timeout"},
              {"clients.ejection.rehash", "true", "the others get the keys of a dead server"},
          }};
}

}  // namespace stampede
