#include "scenario/programs/program.hpp"

namespace stampede {

/// Envoy leaves out a host once discovery or a health check reports it. A table `clients.ejection` stands for
/// outlier detection, whose defaults are from outlier_detection.proto. The panic threshold is an option of
/// the partitioner.
Program envoy_program() {
  return {"envoy",
          {
              {"cache.eject_after", R"("0s")",
               "discovery or a health check is taken to report a dead host at once"},
              {"clients.ejection.failures", "5", "consecutive_5xx"},
              {"clients.ejection.retry_after",
               R"(["30s", "60s", "90s", "120s", "150s", "180s", "210s", "240s", "270s", "300s"])",
               "multiples of base_ejection_time, up to max_ejection_time"},
              {"clients.ejection.max_share", "0.1", "max_ejection_percent"},
              {"clients.ejection.rehash", "true", "the others get the keys of an ejected host"},
              kOneProxy,
          }};
}

}  // namespace stampede
