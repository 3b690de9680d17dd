#include "scenario/programs/program.hpp"

namespace stampede {

/// nginx passes a failed request to the next server. The facts are from the manual of its upstream and proxy
/// modules, and from ngx_http_upstream_round_robin.c. When `fail_timeout` is over it risks one request on the
/// server, which a probe stands for.
Program nginx_program() {
  return {"nginx",
          {
              {"clients.cache_tries", R"("all")", "proxy_next_upstream"},
              {"clients.cache_timeout", R"("60s")", "proxy_read_timeout"},
              {"clients.ejection", "{}", "max_fails is above 0"},
              {"clients.ejection.failures", "1", "max_fails"},
              {"clients.ejection.within", R"("10s")", "fail_timeout"},
              {"clients.ejection.retry_after", R"("10s")", "fail_timeout"},
              {"clients.ejection.probe", "true", "one request tries a failed server"},
              {"clients.ejection.rehash", "true", "the next server gets the keys of a failed one"},
              kOneProxy,
          }};
}

}  // namespace stampede
