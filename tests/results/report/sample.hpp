#pragma once

#include <string>
#include <vector>

#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"
#include "tests/support/program.hpp"

namespace stampede {

/// Has something for every section of the report, and markup wherever a user can put a name.
inline constexpr const char* kReportSample = R"(
duration = "12s"
expect.failed_ratio = "< 0.001"

[[workload]]
name = "<img src=w>"
rate = 400
keys = 1000

[[workload]]
rate = 50
keys = ["<img src=k>"]

[cache]
nodes = ["</script><img src=n onerror=alert(1)>", "=b", "<!--"]
capacity = 100
service = "1ms"

[[event]]
name = "<img src=e>"
at = "3s"
action = "join"
nodes = 1
)";

/// Runs a command on the sample, with its results in `out` under the scratch folder.
inline void save_sample(const Scratch& scratch, std::vector<std::string> words) {
  scratch.write("sample.toml", kReportSample);
  words.insert(words.end(), {"sample.toml", "--out", "out"});
  const Finished finished = program(scratch.path(), words);
  INFO(finished.err);
  REQUIRE(finished.status == 0);
}

inline void save_sample_run(const Scratch& scratch) { save_sample(scratch, {"run"}); }

inline void save_sample_comparison(const Scratch& scratch) {
  save_sample(scratch, {"compare", "--repeat", "2", "--vary", "cache.partitioner=modulo,ring", "--vary",
                        R"(event.1.name="<img src=a>","=b")"});
}

}  // namespace stampede
