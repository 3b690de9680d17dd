#include <fmt/core.h>

#include <iostream>

#include "base/table/line_reader.hpp"
#include "base/text_file.hpp"
#include "cli/commands.hpp"
#include "results/files/csv.hpp"
#include "studies/run/experiment.hpp"

namespace stampede {
namespace {

Time time_to_place_at(const Arguments& arguments) {
  const std::string text = arguments.find("at").value_or("0s");
  if (const auto time = parse_duration(text == "0" ? "0s" : text)) return *time;
  throw InputError(fmt::format("--at is {}; wanted a time with its unit, such as 30s", in_quotes(text)));
}

Tier tier_to_place_in(const Arguments& arguments, const Model& model) {
  const std::string name = arguments.find("tier").value_or(std::string(name_of(model.first_tier())));
  for (const Tier tier : kTiers) {
    if (name != name_of(tier)) continue;
    if (!model.has(tier)) throw InputError("--tier is cache, but the scenario has no [cache]");
    return tier;
  }
  throw InputError(unknown_name("tier", name, kTierNames));
}

Exit place_keys(const Arguments& arguments) {
  const std::filesystem::path file = input_named(arguments.required("keys"));
  const Experiment experiment(load_scenario(arguments.scenario()));
  const ClusterState cluster_state = experiment.state_at(time_to_place_at(arguments));
  const ShardMap& shard_map = *cluster_state.shard_maps[tier_to_place_in(arguments, experiment.model())];
  const auto keys = read_key_list(file);
  CsvWriter csv(std::cout);
  csv.row("key", "node");
  for (const std::string& key : keys)
    csv.row(Verbatim{key}, Verbatim{cluster_state.nodes[shard_map.owner(key)].name});
  return Exit::done;
}

}  // namespace

Command place_command() {
  return {"place",
          "SCENARIO",
          "print the node that owns each key",
          with_scenario_flags({{"keys", "FILE", "the keys, one a line; - is standard input"},
                               {"at", "TIME", "use the membership at this time (default: 0s)"},
                               {"tier", "TIER", "cache or database (default: the cache, if there is one)"}}),
          "stampede place join.toml --keys keys.txt --at 35s",
          place_keys};
}

}  // namespace stampede
