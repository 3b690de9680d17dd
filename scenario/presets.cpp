#include "scenario/presets.hpp"

#include <algorithm>

#include "base/ascii.hpp"

namespace stampede {

namespace {

using View = toml::node_view<const toml::node>;

bool is_on(View table) { return table && table.value_exact<bool>() != false; }

bool has_replicas(View tier) {
  const auto has_own = [](const toml::node& node) { return !!View(node)["replicas"]; };
  const toml::array* nodes = tier["nodes"].as_array();
  return (is_on(tier["replicas"]) && tier["replicas"]["count"].value_or(1) > 0) ||
         (nodes != nullptr && std::ranges::any_of(*nodes, has_own));
}

}  // namespace

std::vector<Preset> presets_for(const toml::table& document) {
  const View cache = document["cache"];
  std::vector<Preset> presets;
  if (is_on(cache["gutter"])) {
    constexpr std::string_view kReason = "the gutter takes the keys of a dead node";
    presets = {{"clients.ejection.rehash", "false", kReason},
               {"clients.cache_tries", R"("copies")", kReason}};
  }
  if (is_on(cache["gutter"]) || is_on(document["clients"]["ejection"]) ||
      (has_replicas(cache) && cache["failover"].value_exact<bool>() != false))
    presets.push_back({"cache.eject_after", R"("never")", "the scenario has its own answer to a dead node"});

  const View partitioner =
      cache["partitioner"].is_table() ? cache["partitioner"]["kind"] : cache["partitioner"];
  const std::string name = (cache["program"] ? cache["program"] : partitioner).value_or("");
  for (const Program& program : programs()) {
    if (equal_in_any_case(program.name, name))
      std::ranges::copy(program.presets, std::back_inserter(presets));
  }
  return presets;
}

}  // namespace stampede
