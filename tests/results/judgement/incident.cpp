#include "tests/results/judgement/incident.hpp"

#include <fmt/core.h>

#include <array>

#include "sim/random.hpp"

namespace stampede {

std::string random_incident(std::uint64_t seed, const std::string& more_events) {
  Random random = Stream(seed, "incident")[0];
  const auto one_of = [&](const auto& choices) {
    return choices[random.below(static_cast<std::uint32_t>(choices.size()))];
  };
  const int rate = one_of(std::array{300, 600, 1200});
  const int nodes = one_of(std::array{3, 4, 6, 8});
  const int connections = one_of(std::array{2, 4, 8});
  // By Che's approximation, about a fifth of the reads miss.
  const double service_ms = (0.3 + 0.4 * random.uniform()) * connections / (0.2 * rate) * 1000;
  const std::string span = fmt::format("'{}s'", 2 + random.below(14));
  std::string fault = one_of(std::array<std::string, 8>{
      "action = 'flush'", "action = 'flush', nodes = 1", "action = 'crash', nodes = 1",
      "action = 'join', nodes = 2", "action = 'replace', nodes = 'all', batch = 1, every = '2s'",
      "action = 'restart', nodes = 1, downtime = " + span,
      "action = 'restart', tier = 'database', nodes = 'all', downtime = " + span,
      "action = 'slow', tier = 'database', nodes = 'all', factor = 3, duration = " + span});
  std::string clients =
      one_of(std::array{"", "timeout = '500ms'", "timeout = '2s'", "timeout = '500ms', retry.attempts = 2"});
  const std::string partitioner = one_of(std::array{"ring", "modulo"});
  const std::string period = fmt::format("'{}s'", 6 + random.below(20));
  std::string ttl;
  std::string spike;
  if (seed % 8 == 2) ttl = fmt::format(", ttl = '{}s'", 20 + random.below(40));
  if (seed % 8 == 4)
    spike = "{ rate = 100, keys = 500, key_pattern = 'sale:$id', from = '8s', until = '20s' }";
  if (seed % 8 == 6) {
    fault = fmt::format("action = 'join', nodes = 2, rebalance = {{ kind = '{}', duration = {} }}",
                        one_of(std::array{"ramp", "fallback"}), period);
  }
  if (seed % 8 == 0) {
    fault = "action = 'crash', nodes = 1, mode = 'hang'";
    clients =
        fmt::format("count = 10, cache_timeout = '200ms', ejection = {{ retry_after = {}, probe = {} }}",
                    period, random.below(3) == 0);
  }
  return fmt::format(R"(
    duration = "30s"
    seed = {}
    workload = [{{ rate = {}, keys = 5000, zipf = 0.9 }}, {{ rate = 4, keys = 1000, mix.write = 1 }}, {}]
    clients = {{ {} }}
    cache = {{ nodes = {}, capacity = {}, partitioner = "{}"{} }}
    database = {{ concurrency = {}, service = {{ kind = "exponential", mean = "{:.2f}ms" }} }}
    event = [{{ at = "10s", {} }}, {}])",
                     seed, rate, spike, clients, nodes, 2000 / nodes, partitioner, ttl, connections,
                     service_ms, fault, more_events);
}

}  // namespace stampede
