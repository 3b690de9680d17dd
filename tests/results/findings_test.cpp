#include "results/findings.hpp"

#include "tests/support/catch.hpp"
#include "tests/support/scenarios.hpp"

namespace stampede {
namespace {

std::string finding_on(std::string_view topic, const Settings& settings) {
  const std::string_view toml = R"(
    duration = "4s"
    workload = [{ rate = 3000, keys = 10_000, zipf = 0 }]
    cache.nodes = 8)";
  std::string text;
  for (const Finding& finding : findings_of(run(toml, settings)))
    text += finding.topic == topic ? finding.text : "";
  return text;
}

TEST_CASE("The findings tell a hot key from an uneven ring") {
  CHECK_THAT(finding_on("balance", {"cache.partitioner=jump"}), says("balanced"));
  CHECK_THAT(finding_on("balance", {"cache.partitioner.vnodes=1"}), says("more vnodes"));
  CHECK_THAT(finding_on("balance", {"workload.1.zipf=2", "workload.1.shuffle=false"}),
             says("hot key") && says("workload-1:1"));
}

TEST_CASE("The findings name a saturated node, with its start and length") {
  CHECK_THAT(finding_on("saturation", {"event=[{ at = '1s', action = 'slow', nodes = 1, factor = 1000 }]"}),
             says("cache-8 is saturated from 1 s for 3 s"));
}

TEST_CASE("The findings say when copies collide") {
  CHECK_THAT(finding_on("copies", {"workload.1.keys=['{a}']", "cache.partitioner=redis-cluster",
                                   "hot_key=[{ keys = ['{a}'], remedy = 'replicate' }]"}),
             says("4 copies landed on 1 node") && says("hash tag"));
}

}  // namespace
}  // namespace stampede
