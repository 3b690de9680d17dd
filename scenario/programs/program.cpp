#include "scenario/programs/program.hpp"

namespace stampede {

std::span<const Program> programs() {
  static const std::vector<Program> all{
      envoy_program(),      libmemcached_program(),  mcrouter_program(),     nginx_program(),
      pymemcache_program(), redis_cluster_program(), spymemcached_program(), twemproxy_program()};
  return all;
}

}  // namespace stampede
