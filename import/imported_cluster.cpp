#include "import/imported_cluster.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/table/numbers.hpp"
#include "scenario/programs/program.hpp"

namespace stampede {
namespace {

constexpr int kMostFailures = 1'000'000;

/// A byte that was not UTF-8 has become the replacement character, and would be hashed as that.
bool is_utf8(const std::string& text) { return text.find("\ufffd") == std::string::npos; }

std::vector<Member> checked_members(const ImportFile& file, const ImportedCluster& cluster) {
  std::vector<Member> members;
  std::map<std::string_view, std::size_t> lines;
  for (const ImportedNode& node : cluster.nodes) {
    if (const auto [earlier, is_new] = lines.emplace(node.member.name, node.line); !is_new) {
      throw InputError(file.at(node.line), fmt::format("server {} is also on line {}; list it once",
                                                       in_quotes(node.member.name), earlier->second));
    }
    if (node.member.name.empty())
      throw InputError(file.at(node.line), "the server's name is empty; give it a name or an address");
    if (!is_utf8(node.member.name) || !is_utf8(node.address))
      throw InputError(file.at(node.line), "the server's name is not valid UTF-8; save the file as UTF-8");
    members.push_back(node.member);
  }
  return members;
}

/// Builds the partitioner, so that what it refuses is refused now, and not when the scenario is run.
Topology checked_topology(const ImportFile& file, std::string_view kind, const ImportedCluster& cluster) {
  const std::vector<Member> members = checked_members(file, cluster);
  if (std::ranges::all_of(members, &Member::down))
    throw InputError(file.at(cluster.line), "found no server that is up; a cache needs at least one");
  Policy<PartitionerKind> policy = policy_named(partitioner_kinds(), kind);
  for (const auto& [name, value] : cluster.options) {
    if (const auto* text = std::get_if<std::string>(&value); text != nullptr && !is_utf8(*text))
      throw InputError(file.at(cluster.line), name + " is not valid UTF-8; save the file as UTF-8");
    policy.options.set(name, value);
  }
  std::vector<std::string> addresses;
  addresses.reserve(cluster.nodes.size());
  for (const ImportedNode& node : cluster.nodes) addresses.push_back(node.address);
  return topology_of(blaming(file.at(cluster.line),
                             [&] {
                               return policy.kind->build({members, policy.options});
                             }),
                     members, addresses);
}

std::string option_text(const OptionValue& value) {
  if (const auto* flag = std::get_if<bool>(&value)) return fmt::to_string(*flag);
  if (const auto* count = std::get_if<std::int64_t>(&value)) return fmt::to_string(*count);
  if (const auto* number = std::get_if<double>(&value)) return fmt::to_string(*number);
  return toml_string(std::get<std::string>(value));
}

std::string partitioner_text(std::string_view kind, const ImportedCluster& cluster) {
  if (cluster.options.empty()) return toml_string(kind);
  std::string text = "{ kind = " + toml_string(kind);
  for (const auto& [name, value] : cluster.options)
    text += fmt::format(", {} = {}", name, option_text(value));
  return text + " }";
}

std::string replicas_text(const std::vector<Replica>& replicas) {
  std::vector<std::string> tables;
  tables.reserve(replicas.size());
  for (const Replica& replica : replicas) {
    tables.push_back(fmt::format("{{ name = {}{}{} }}", toml_string(replica.name),
                                 replica.zone.empty() ? "" : ", zone = " + toml_string(replica.zone),
                                 replica.may_take_over ? "" : ", failover = false"));
  }
  return fmt::format("[{}]", fmt::join(tables, ", "));
}

std::string node_line(const Member& member) {
  std::string line = "\n  { name = " + toml_string(member.name);
  line +=
      member.slots ? ", slots = " + toml_string(*member.slots) : fmt::format(", weight = {}", member.weight);
  if (!member.zone.empty()) line += ", zone = " + toml_string(member.zone);
  if (const auto count = member.ejection.max_fails)
    line += fmt::format(", max_fails = {}", std::min<std::uint32_t>(*count, kMostFailures));
  if (const auto time = member.ejection.fail_timeout)
    line += ", fail_timeout = " + toml_time(to_seconds(*time));
  if (member.replicas) line += ", replicas = " + replicas_text(*member.replicas);
  return line + (member.down ? ", down = true }," : " },");
}

/// Writes the program's defaults where a user can see and change them. Those of `[clients]` are left to the
/// scenario's reader, so that a script can append that table.
void add_presets(const Program& program, ScenarioDraft& draft) {
  const bool has_ejection =
      !draft.ejection.empty() || std::ranges::count(program.presets, "clients.ejection", &Preset::key) > 0;
  const bool ejects = has_ejection && !draft.ejection.has("rehash");
  for (const Preset& preset : program.presets) {
    for (const auto& [path, table] : {std::pair<std::string_view, DraftTable*>("cache.", &draft.cache),
                                      {"event.", &draft.event},
                                      {"clients.ejection.", ejects ? &draft.ejection : nullptr}}) {
      if (table == nullptr || !preset.key.starts_with(path) || preset.value == "{}") continue;
      const std::string_view key = preset.key.substr(path.size());
      if (!table->has(key))
        table->set(key, std::string(preset.value),
                   fmt::format("{}'s default: {}", program.name, preset.source));
    }
  }
}

}  // namespace

void ImportedCluster::add_by_address(Member member, std::size_t at_line) {
  const std::string address = member.name;
  if (const auto earlier = std::ranges::count(nodes, address, &ImportedNode::address); earlier > 0)
    member.name += fmt::format("#{}", earlier + 1);
  nodes.push_back({std::move(member), at_line, address});
}

Topology add_placement(const ImportFile& file, std::string_view partitioner, ImportedCluster cluster,
                       ScenarioDraft& draft) {
  Topology topology = checked_topology(file, partitioner, cluster);
  const std::vector<TopologyServer>& servers = topology.servers;
  std::size_t names = 0;
  for (const TopologyServer& server : servers) names += server.names.size();
  const auto has_zone = [](const ImportedNode& node) { return !node.member.zone.empty(); };
  if (servers.size() < names && std::ranges::any_of(cluster.nodes, has_zone))
    throw InputError(
        file.at(cluster.line),
        "a server that is listed twice cannot be simulated in several pools or zones; list it once");
  if (servers.size() < names) {
    draft.cache.note(
        fmt::format("These {} names are only {} servers. Names that share an address share its memory and",
                    names, servers.size()));
    draft.cache.note(
        "processor, and fail together. So each has its address as its zone: crash a zone, not a node.");
    for (ImportedNode& node : cluster.nodes) node.member.zone = node.address;
  }
  std::string nodes = "[";
  for (const ImportedNode& node : cluster.nodes) nodes += node_line(node.member);
  draft.cache.set("partitioner", partitioner_text(partitioner, cluster), from_file(file.name));
  draft.cache.set("nodes", nodes + "\n]", from_file(file.name));
  add_presets(row_named(programs(), "program", partitioner), draft);
  return topology;
}

/// The nodes are listed by name, so that no seed moves a hot key to another.
Topology guess_placement(std::size_t servers, bool is_redis_cluster, ScenarioDraft& draft) {
  ImportedCluster cluster;
  std::vector<std::string> names;
  for (std::size_t i = 1; i <= servers; ++i) {
    cluster.add_by_address({.name = fmt::format("cache-{}", i)}, 0);
    names.push_back(toml_string(cluster.nodes.back().address));
  }
  if (is_redis_cluster) draft.cache.set("partitioner", R"("redis-cluster")", "from cluster_enabled");
  draft.cache.set("nodes", servers == 1 ? "1" : fmt::format("[{}]", fmt::join(names, ", ")),
                  guess("only the servers that the files describe; import the topology too"));
  return checked_topology({}, is_redis_cluster ? "redis-cluster" : "ring", cluster);
}

std::size_t choose_pool(const ImportFile& file, std::string_view noun,
                        std::span<const std::string_view> names) {
  if (names.empty()) throw InputError(file.at(0), fmt::format("the file has no {}", noun));
  if (!file.pool) {
    if (names.size() == 1) return 0;
    throw InputError(file.at(0), fmt::format("the file has several {}s ({}); choose one with --pool", noun,
                                             fmt::join(names, ", ")));
  }
  const auto found = std::ranges::find(names, *file.pool);
  if (found == names.end()) throw InputError(file.at(0), unknown_name(noun, *file.pool, names));
  if (std::ranges::count(names, *file.pool) > 1) {
    throw InputError(file.at(0),
                     fmt::format("several {}s are named {}; copy the one you want to a file of its own", noun,
                                 in_quotes(*file.pool)));
  }
  return found - names.begin();
}

int parse_whole_setting(const Origin& origin, std::string_view what, std::string_view text, int least) {
  const int number = parse_exactly<int>(text).value_or(-1);
  if (number < least)
    throw InputError(
        origin, fmt::format("{} is {}; it must be a whole number from {}", what, in_quotes(text), least));
  return number;
}

void set_memcached_limit(ScenarioDraft& draft) {
  draft.cache.set("max_item_size", std::string(kMemcachedItemSize.value), guess(kMemcachedItemSize.source));
}

void set_ejection(int failures, double retry_seconds, const std::string& source, ScenarioDraft& draft) {
  draft.ejection.set("failures", toml_count(std::min(failures, kMostFailures)), source);
  draft.ejection.set("retry_after", toml_time(std::max(retry_seconds, 0.001)), source);
}

void set_no_ejection(const std::string& source, ScenarioDraft& draft) {
  draft.ejection.note("A dead server is never ejected.");
  draft.ejection.set("failures", toml_string("never"), source);
  draft.ejection.set("rehash", "false", source);
}

}  // namespace stampede
