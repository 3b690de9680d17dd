#include "scenario/programs/program.hpp"

namespace stampede {

/// libmemcached leaves a server that refuses alone for a while, and does not rehash. The facts are from its
/// defaults.h and connect.cc. On loopback, every call to a stopped server waited for the timeout.
Program libmemcached_program() {
  return {"libmemcached",
          {
              {"cache.eject_after", R"("never")", "REMOVE_FAILED_SERVERS is off"},
              kMemcachedItemSize,
              {"clients.cache_timeout", R"("5s")", "POLL_TIMEOUT"},
              {"clients.ejection", "{}", "a server that refuses is disabled"},
              {"clients.ejection.failures", "1", "one refusal disables a server"},
              {"clients.ejection.counts", R"(["refusals"])", "a timeout disables nothing"},
              {"clients.ejection.retry_after", R"("2s")", "RETRY_TIMEOUT"},
              {"clients.ejection.rehash", "false", "REMOVE_FAILED_SERVERS is off"},
          }};
}

}  // namespace stampede
