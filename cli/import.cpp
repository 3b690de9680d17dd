#include "import/import.hpp"

#include <iostream>

#include "base/text_file.hpp"
#include "cli/commands.hpp"

namespace stampede {
namespace {

Exit import_files(const Arguments& arguments) {
  ImportRequest request{.format = arguments.find("format"), .pool = arguments.find("pool")};
  for (const std::string& operand : arguments.operands) request.files.push_back(input_named(operand));
  std::cout << import_scenario(request);
  return Exit::done;
}

}  // namespace

Command import_command() {
  return {
      "import",
      "FILE...",
      "make a scenario from a topology, INFO or stats, a capture and pg_stat_statements",
      {{"format", "FORMAT",
        "twemproxy, redis-cluster, nginx, mcrouter, envoy, redis-info, memcached-stats or pg-stat-statements "
        "(default: whichever a file looks like)"},
       {"pool", "NAME", "the pool or upstream to take, if the topology has several"}},
      "stampede import nutcracker.yml info-1.txt info-2.txt statements.csv > production.toml",
      import_files};
}

}  // namespace stampede
