#include "scenario/programs/program.hpp"

namespace stampede {

/// twemproxy ejects nothing unless `auto_eject_hosts` is on, which a table `clients.ejection` stands for. The
/// facts are from nc_conf.h and nc_server.c. With a limit of 10 and a timeout of 400 ms, nutcracker 0.5.0
/// ejected a stopped server after 4.6 s, and it passed on 556 error replies in a row.
Program twemproxy_program() {
  return {"twemproxy",
          {
              {"cache.eject_after", R"("never")", "auto_eject_hosts is off"},
              {"clients.ejection.failures", "2", "server_failure_limit"},
              {"clients.ejection.retry_after", R"("30s")", "server_retry_timeout"},
              {"clients.ejection.counts", R"(["refusals", "timeouts"])", "an error reply is passed on"},
              {"clients.ejection.pipelined", "true", "a timeout closes the connection, and counts once"},
              {"clients.ejection.rehash", "true", "the others get the keys of an ejected server"},
              kOneProxy,
          }};
}

}  // namespace stampede
