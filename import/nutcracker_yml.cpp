// This file reads twemproxy's configuration, which is a YAML map of pools.

#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <array>
#include <set>
#include <sstream>

#include "base/ascii.hpp"
#include "import/imported_cluster.hpp"
#include "models/partition/ketama.hpp"

namespace stampede {
namespace {

constexpr auto kPoolSettings = std::to_array<std::string_view>(
    {"servers", "hash", "hash_tag", "distribution", "auto_eject_hosts", "listen", "timeout", "backlog",
     "client_connections", "redis", "redis_auth", "redis_db", "preconnect", "tcpkeepalive", "reuseport",
     "server_connections", "server_retry_timeout", "server_failure_limit"});

std::size_t yaml_line(const YAML::Node& node) { return node.Mark().line + 1; }

/// yaml-cpp silently stops at the end of the first document, and gives a misleading error for a tab.
void check_yaml_layout(const ImportFile& file) {
  std::istringstream lines(file.text);
  std::size_t number = 0;
  bool has_begun = false;
  bool has_ended = false;
  for (std::string line; std::getline(lines, line);) {
    ++number;
    const bool is_marker = line.starts_with("---") || line.starts_with("...");
    has_ended = has_ended || (has_begun && is_marker);
    const std::size_t indent = line.find_first_not_of(" \t\r", is_marker ? 3 : 0);
    if (indent == std::string::npos || line[indent] == '#' || line[0] == '%') continue;
    if (has_ended) {
      throw InputError(
          file.at(number),
          R"(a second YAML document begins here, and twemproxy reads only one; take out the "---" above it)");
    }
    if (line.find('\t') < indent)
      throw InputError(file.at(number), "the line is indented with a tab; YAML wants spaces");
    has_begun = true;
  }
}

/// YAML joins the lines of an entry with spaces, so a server without its dash would pass for a name.
bool spans_lines(const ImportFile& file, const YAML::Node& entry) {
  const bool is_unquoted = entry.Tag() == "?";
  return is_unquoted && file.text.find(entry.Scalar(), entry.Mark().pos) == std::string::npos;
}

/// A server is "host:port:weight" or "/socket:weight", and perhaps a name, which is then all that is hashed.
ImportedNode read_pool_server(const ImportFile& file, const YAML::Node& entry) {
  const Origin origin = file.at(yaml_line(entry));
  const std::string_view text = entry.Scalar();
  if (spans_lines(file, entry)) {
    throw InputError(
        origin, fmt::format("the server runs on into the next line, as {}; begin each server with a dash",
                            in_quotes(text)));
  }
  const std::size_t space = text.rfind(' ');
  const auto [address, weight] = split_address(text.substr(0, space));
  const bool is_socket = address.starts_with('/');
  if (weight.empty() || (!is_socket && split_address(address).port.empty())) {
    throw InputError(
        origin,
        fmt::format(
            R"(the server is {}; write "host:port:weight" or "host:port:weight name", with one space before the name)",
            in_quotes(text)));
  }
  std::string name(space == std::string_view::npos ? without_default_port(address) : text.substr(space + 1));
  if (is_socket && space == std::string_view::npos) name += ':';  // The proxy appends its empty port.
  return {{.name = std::move(name),
           .weight = static_cast<double>(parse_whole_setting(origin, "the weight", weight, 1))},
          origin.line,
          std::string(address)};
}

std::string unknown_choice(const OptionSpec& option, std::string_view found) {
  for (const std::string_view choice : option.choices) {
    if (equal_in_any_case(choice, found))
      return fmt::format("{} is {}; twemproxy wants it in lower case, as {}", option.name, in_quotes(found),
                         choice);
  }
  return fmt::format("{} {} changes placement and is not supported; the choices are {}", option.name,
                     in_quotes(found), fmt::join(option.choices, ", "));
}

/// The partitioner's options have the names and the values of the proxy's settings.
std::string read_placement_setting(const Origin& origin, const OptionSpec& option, const YAML::Node& value) {
  if (!value.IsScalar()) {
    throw InputError(origin, fmt::format("{} must be text; put braces or brackets in quotes", option.name));
  }
  if (option.choices.empty()) {
    try {
      HashTag{value.Scalar()};
    } catch (const InputError& error) {
      throw InputError(origin, error.what());
    }
  } else if (std::ranges::count(option.choices, value.Scalar()) == 0) {
    throw InputError(origin, unknown_choice(option, value.Scalar()));
  }
  return value.Scalar();
}

/// These settings are carried over, beside the options of the partitioner.
constexpr auto kBehaviourSettings =
    std::to_array<std::string_view>({"servers", "timeout", "auto_eject_hosts", "server_retry_timeout",
                                     "server_failure_limit", "server_connections", "redis"});

/// The defaults are those in twemproxy's README.
void read_pool_behaviour(const ImportFile& file, const YAML::Node& pool, ScenarioDraft& draft) {
  const auto number = [&](const char* setting, int fallback) {
    const YAML::Node value = pool[setting];
    return value ? parse_whole_setting(file.at(yaml_line(value)), setting, value.Scalar(), 0) : fallback;
  };
  if (const int millis = number("timeout", 0); millis > 0) {
    draft.clients.set("cache_timeout", toml_time(millis / 1000.0), from_file(file.name, "timeout"));
  } else {
    draft.ejection.note("The pool has no timeout, so the proxy waits for ever on a server that hangs.");
  }
  if (!pool["redis"] || !pool["redis"].as<bool>()) set_memcached_limit(draft);
  if (const YAML::Node ejects = pool["auto_eject_hosts"]; ejects && ejects.as<bool>()) {
    // A hung server times out on each connection, and all of them count.
    const int connections = std::max(1, number("server_connections", 1));
    set_ejection(
        (std::max(1, number("server_failure_limit", 2)) - 1) / connections + 1,
        number("server_retry_timeout", 30'000) / 1000.0,
        from_file(file.name, connections > 1 ? "auto_eject_hosts, for each connection" : "auto_eject_hosts"),
        draft);
  } else {
    set_no_ejection(from_file(file.name, "auto_eject_hosts is off"), draft);
  }
}

ImportedCluster read_pool(const ImportFile& file, const YAML::Node& name, const YAML::Node& pool,
                          ScenarioDraft& draft) {
  ImportedCluster cluster{.line = yaml_line(name)};
  if (!pool.IsMap() || !pool["servers"] || !pool["servers"].IsSequence()) {
    throw InputError(file.at(cluster.line),
                     fmt::format("pool {} has no list of servers", in_quotes(name.Scalar())));
  }
  for (const YAML::Node& server : pool["servers"]) cluster.nodes.push_back(read_pool_server(file, server));

  const std::vector<OptionSpec>& options = row_named(partitioner_kinds(), "kind", "twemproxy").options;
  std::set<std::string> seen;
  std::vector<std::string> unused;
  for (const auto& entry : pool) {
    const std::string setting = entry.first.Scalar();
    const Origin origin = file.at(yaml_line(entry.first));
    if (std::ranges::count(kPoolSettings, setting) == 0) {
      throw InputError(origin, unknown_name("setting", setting, kPoolSettings));
    }
    if (!seen.insert(setting).second)
      throw InputError(origin, fmt::format("{} is set twice; keep one", setting));
    if (const auto option = std::ranges::find(options, setting, &OptionSpec::name); option != options.end()) {
      cluster.options.emplace_back(setting, read_placement_setting(origin, *option, entry.second));
    } else if (std::ranges::count(kBehaviourSettings, setting) == 0) {
      unused.push_back(setting);
    }
  }
  draft.cache.note(
      fmt::format("This is the pool {}. Each node has the name that twemproxy hashes: the server's own",
                  toml_string(name.Scalar())));
  draft.cache.note(
      "name, or else host:port, or the host alone on port 11211. Name new nodes in the same way.");
  if (!unused.empty())
    draft.cache.note(fmt::format("These settings change no result: {}.", fmt::join(unused, ", ")));
  read_pool_behaviour(file, pool, draft);
  return cluster;
}

}  // namespace

ImportedCluster read_nutcracker_yml(const ImportFile& file, ScenarioDraft& draft) {
  check_yaml_layout(file);
  try {
    const YAML::Node root = YAML::Load(file.text);
    if (!root.IsMap())
      throw InputError(file.at(0), "the file has no pool; each begins with its name and a colon");
    std::vector<std::string_view> names;
    for (const auto& pool : root) names.emplace_back(pool.first.Scalar());
    const auto chosen =
        std::next(root.begin(), static_cast<std::ptrdiff_t>(choose_pool(file, "pool", names)));
    return read_pool(file, chosen->first, chosen->second, draft);
  } catch (const YAML::Exception& error) {
    throw InputError(file.at(error.mark.line + 1), "this is not the YAML that twemproxy reads: " + error.msg);
  }
}

}  // namespace stampede
