#include "scenario/programs/program.hpp"

namespace stampede {

/// mcrouter marks a failed server as TKO, and probes it ever less often. The facts are from
/// mcrouter_options_list.h, McResUtil.h and ProxyDestinationBase.cpp. It usually runs beside each client, so
/// ejections are not shared.
Program mcrouter_program() {
  return {"mcrouter",
          {
              {"cache.eject_after", R"("never")", "a dead server keeps its place in the pool"},
              kMemcachedItemSize,
              {"clients.cache_timeout", R"("1s")", "--server-timeout"},
              {"clients.ejection", "{}", "TKO tracking is on"},
              {"clients.ejection.failures", "3", "--timeouts-until-tko"},
              {"clients.ejection.counts", R"(["refusals", "timeouts"])", "an error reply is passed on"},
              {"clients.ejection.on_refusal", "true", "a refused connection is a hard TKO"},
              {"clients.ejection.retry_after", R"(["10s", "15s", "22.5s", "33.75s", "50.625s", "60s"])",
               "--probe-timeout-initial, times 1.5 up to --probe-timeout-max"},
              {"clients.ejection.jitter", "[0.05, 0.5]", "the jitter of a probe"},
              {"clients.ejection.probe", "true", "a server is probed before it is used again"},
              {"clients.ejection.rehash", "false", "a failed server's keys never move"},
          }};
}

}  // namespace stampede
