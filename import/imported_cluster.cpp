#include "import/imported_cluster.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/table/numbers.hpp"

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
void check_placement(const ImportFile& file, std::string_view kind, const ImportedCluster& cluster) {
  const std::vector<Member> members = checked_members(file, cluster);
  if (std::ranges::all_of(members, &Member::down))
    throw InputError(file.at(cluster.line), "found no server that is up; a cache needs at least one");
  Policy<PartitionerKind> policy = policy_named(partitioner_kinds(), kind);
  for (const auto& [name, value] : cluster.options) {
    if (!is_utf8(value))
      throw InputError(file.at(cluster.line), name + " is not valid UTF-8; save the file as UTF-8");
    policy.options.set(name, value);
  }
  blaming(file.at(cluster.line), [&] { policy.kind->build({members, policy.options}); });
}

std::string partitioner_text(std::string_view kind, const ImportedCluster& cluster) {
  if (cluster.options.empty()) return toml_string(kind);
  std::string text = "{ kind = " + toml_string(kind);
  for (const auto& [name, value] : cluster.options)
    text += fmt::format(", {} = {}", name, toml_string(value));
  return text + " }";
}

std::string node_line(const Member& member) {
  std::string line = "\n  { name = " + toml_string(member.name);
  line +=
      member.slots ? ", slots = " + toml_string(*member.slots) : fmt::format(", weight = {}", member.weight);
  if (!member.zone.empty()) line += ", zone = " + toml_string(member.zone);
  return line + (member.down ? ", down = true }," : " },");
}

}  // namespace

void ImportedCluster::add_by_address(Member member, std::size_t at_line) {
  const std::string address = member.name;
  if (const auto earlier = std::ranges::count(nodes, address, &ImportedNode::address); earlier > 0)
    member.name += fmt::format("#{}", earlier + 1);
  nodes.push_back({std::move(member), at_line, address});
}

ClusterSize add_placement(const ImportFile& file, std::string_view partitioner, ImportedCluster cluster,
                          ScenarioDraft& draft) {
  check_placement(file, partitioner, cluster);
  std::map<std::string, double> names_at;
  ClusterSize size{.nodes = 0};
  for (const ImportedNode& node : cluster.nodes) {
    if (node.member.down) continue;
    ++size.nodes;
    ++names_at[node.address];
  }
  size.servers = static_cast<double>(names_at.size());
  if (size.servers < size.nodes) {
    draft.cache.note(
        fmt::format("These {} names are only {} servers. Names that share an address share its memory and",
                    size.nodes, size.servers));
    draft.cache.note(
        "processor, and fail together. So each has its address as its zone: crash a zone, not a node.");
    for (ImportedNode& node : cluster.nodes) node.member.zone = node.address;
  }
  std::string nodes = "[";
  for (const ImportedNode& node : cluster.nodes) nodes += node_line(node.member);
  draft.cache.set("partitioner", partitioner_text(partitioner, cluster), from_file(file.name));
  draft.cache.set("nodes", nodes + "\n]", from_file(file.name));
  return size;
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

void set_rehashing_ejection(int failures, double retry_seconds, const std::string& source,
                            ScenarioDraft& draft) {
  draft.ejection.set("failures", toml_count(std::min(failures, kMostFailures)), source);
  draft.ejection.set("retry_after", toml_time(std::max(retry_seconds, 0.001)), source);
  draft.ejection.set("rehash", "true", source);
  draft.ejection.set("shared", "true", guess("all clients go through one proxy"));
}

void set_no_ejection(const std::string& source, ScenarioDraft& draft) {
  draft.ejection.note("A dead server is never ejected, so it keeps its keys.");
  draft.ejection.set("failures", toml_string("never"), source);
  draft.ejection.set("rehash", "false", source);
}

}  // namespace stampede
