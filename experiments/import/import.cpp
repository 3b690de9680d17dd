#include "experiments/import/import.hpp"

#include <boost/locale/encoding_utf.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "base/text_file.hpp"
#include "experiments/import/imported_cluster.hpp"
#include "experiments/import/scenario_text.hpp"

namespace stampede {
namespace {

using Words = std::vector<std::string>;

struct ImportFormat {
  /// Also the name of its partitioner.
  std::string_view name;
  /// Whether a line, which has words and is no comment, is one that only this format has.
  bool (*is_typical)(const Words& line);
  ImportedCluster (*read)(const ClusterFile& file);
};

constexpr std::array kImportFormats{
    ImportFormat{"twemproxy", [](const Words& line) { return line[0].starts_with("servers:"); },
                 read_nutcracker_yml},
    ImportFormat{"redis-cluster",
                 [](const Words& line) { return line.size() >= 8 && line[7].ends_with("connected"); },
                 read_cluster_nodes},
    ImportFormat{"nginx", [](const Words& line) { return std::ranges::count(line, "upstream") > 0; },
                 read_nginx_upstream},
};

const ImportFormat& recognise_format(const ClusterFile& file) {
  std::vector<Words> lines = words_by_line(file.text);
  for (Words& line : lines) {
    line.erase(std::ranges::find_if(line, [](const std::string& word) { return word[0] == '#'; }),
               line.end());
  }
  std::erase(lines, Words{});
  for (const ImportFormat& format : kImportFormats) {
    if (std::ranges::any_of(lines, format.is_typical)) return format;
  }
  throw InputError(file.at(0),
                   "found no twemproxy pool with servers, no CLUSTER NODES reply and no nginx upstream; "
                   "if it is one of them, say which with --format");
}

/// The conversion drops whatever is not valid.
bool is_utf8(const std::string& text) { return boost::locale::conv::utf_to_utf<char>(text) == text; }

std::vector<Member> checked_members(const ClusterFile& file, const ImportedCluster& cluster) {
  std::vector<Member> members;
  std::map<std::string_view, std::size_t> lines;
  for (const ImportedNode& node : cluster.nodes) {
    if (const auto [earlier, is_new] = lines.emplace(node.member.name, node.line); !is_new) {
      throw InputError(file.at(node.line), fmt::format("server {} is also on line {}; list it once",
                                                       in_quotes(node.member.name), earlier->second));
    }
    if (node.member.name.empty())
      throw InputError(file.at(node.line), "the server's name is empty; give it a name or an address");
    if (!is_utf8(node.member.name)) {
      throw InputError(file.at(node.line), "the server's name is not valid UTF-8; save the file as UTF-8");
    }
    members.push_back(node.member);
  }
  return members;
}

/// Builds the partitioner, so that what it refuses is refused now, and not when the scenario is run.
void check_placement(const ClusterFile& file, std::string_view kind, const ImportedCluster& cluster) {
  const std::vector<Member> members = checked_members(file, cluster);
  if (std::ranges::all_of(members, &Member::down)) {
    throw InputError(file.at(cluster.line), "found no server that is up; a cache needs at least one");
  }
  Policy<PartitionerKind> policy = policy_named(partitioner_kinds(), kind);
  for (const auto& [name, value] : cluster.options) {
    if (!is_utf8(value))
      throw InputError(file.at(cluster.line), name + " is not valid UTF-8; save the file as UTF-8");
    policy.options.set(name, value);
  }
  try {
    policy.kind->build({members, policy.options});
  } catch (const InputError& error) {
    throw InputError(file.at(cluster.line), error.what());
  }
}

}  // namespace

std::string import_scenario(const ImportRequest& request) {
  const ClusterFile file{request.file.string(), read_text_file(request.file), request.pool};
  const ImportFormat& format =
      request.format ? row_named(kImportFormats, "format", *request.format) : recognise_format(file);
  const ImportedCluster cluster = format.read(file);
  check_placement(file, format.name, cluster);
  return scenario_text(file, format.name, cluster);
}

}  // namespace stampede
