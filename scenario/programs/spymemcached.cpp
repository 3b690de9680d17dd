#include "scenario/programs/program.hpp"

namespace stampede {

/// spymemcached gives the keys of a server to the next one while it has no connection to it. The facts are
/// from DefaultConnectionFactory.java and MemcachedConnection.java.
Program spymemcached_program() {
  return {"spymemcached",
          {
              {"cache.eject_after", R"("never")", "each client finds a dead server by itself"},
              kMemcachedItemSize,
              {"clients.cache_timeout", R"("2.5s")", "DEFAULT_OPERATION_TIMEOUT"},
              {"clients.ejection", "{}", "FailureMode.Redistribute"},
              {"clients.ejection.failures", "998", "DEFAULT_MAX_TIMEOUTEXCEPTION_THRESHOLD"},
              {"clients.ejection.counts", R"(["refusals", "timeouts"])",
               "an error reply fails only its operation"},
              {"clients.ejection.on_refusal", "true", "a lost connection is noticed at once"},
              {"clients.ejection.retry_after", R"(["2s", "4s", "8s", "16s", "30s"])",
               "powers of two, up to DEFAULT_MAX_RECONNECT_DELAY"},
              {"clients.ejection.probe", "true", "a server is used again once it has a connection"},
              {"clients.ejection.rehash", "true", "FailureMode.Redistribute"},
          }};
}

}  // namespace stampede
