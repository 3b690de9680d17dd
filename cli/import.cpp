#include "experiments/import/import.hpp"

#include <iostream>

#include "base/text_file.hpp"
#include "cli/commands.hpp"

namespace stampede {
namespace {

Exit import_file(const Arguments& arguments) {
  std::cout << import_scenario(
      {input_named(arguments.operands.front()), arguments.find("format"), arguments.find("pool")});
  return Exit::done;
}

}  // namespace

Command import_command() {
  return {"import",
          "FILE",
          "turn a nutcracker.yml, a CLUSTER NODES reply or an nginx upstream into a scenario",
          {{"format", "FORMAT", "twemproxy, redis-cluster or nginx (default: whichever the file looks like)"},
           {"pool", "NAME", "the pool or upstream to take, if the file has several"}},
          "stampede import nutcracker.yml --pool sessions > sessions.toml",
          import_file};
}

}  // namespace stampede
