#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tests/support/files.hpp"
#include "tests/support/program.hpp"

namespace stampede {

/// A folder that holds `join.toml`, a scenario that runs in no time, and in which the program is run.
class Workplace : public Scratch {
 public:
  static constexpr std::string_view kScenario = R"(duration = "4s"
[[workload]]
rate = 100
arrivals = "constant"
keys = 500
[cache]
nodes = 2
capacity = 50
[[event]]
at = "2s"
action = "join"
nodes = 1
)";

  Workplace() { write("join.toml", kScenario); }

  Finished stampede(const std::vector<std::string>& words) const { return program(path(), words); }
  Finished sh(const std::string& line) const { return shell(path(), line); }
  bool has(std::string_view file) const { return exists(path() / file); }
};

}  // namespace stampede
