// An `upstream` block of nginx, alone or inside a whole configuration.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "experiments/import/imported_cluster.hpp"
#include "experiments/import/nginx_syntax.hpp"
#include "experiments/import/scenario_text.hpp"

namespace stampede {
namespace {

/// These have no say in where a key goes. Anything else that is not understood might.
constexpr auto kHarmlessDirectives =
    std::to_array<std::string_view>({"zone", "keepalive", "keepalive_requests", "keepalive_time",
                                     "keepalive_timeout", "resolver", "resolver_timeout"});

bool is_upstream_directive(std::string_view word) {
  return word == "server" || word == "hash" || word == "upstream" ||
         std::ranges::count(kHarmlessDirectives, word) > 0;
}

/// Without its semicolon, a directive takes in the next. Its first argument is a name, and may be any word.
void check_semicolon(const ClusterFile& file, const NginxStatement& statement) {
  const std::vector<std::string>& words = statement.words;
  if (words.size() <= 2) return;
  const auto next = std::find_if(words.begin() + 2, words.end(), is_upstream_directive);
  if (next == words.end()) return;
  throw InputError(file.at(statement.line), fmt::format("{} runs on into {}; end it with a semicolon",
                                                        in_quotes(words[0]), in_quotes(*next)));
}

class UpstreamReader {
 public:
  UpstreamReader(const ClusterFile& file, const NginxStatement& opening)
      : file_(file), name_(opening.words.back()), cluster_{.line = opening.line} {}

  ImportedCluster read(std::span<const NginxStatement> rest) {
    for (const NginxStatement& statement : rest) {
      if (statement.words.empty() && statement.end == '}') return finish();
      if (statement.words.empty() || statement.end != ';') {
        throw InputError(file_.at(statement.line), "wanted a directive that ends with a semicolon");
      }
      check_semicolon(file_, statement);
      read_directive(statement);
    }
    throw InputError(file_.at(cluster_.line), fmt::format("upstream {} is never closed", in_quotes(name_)));
  }

 private:
  void read_directive(const NginxStatement& directive) {
    const std::string& name = directive.words[0];
    const Origin origin = file_.at(directive.line);
    if (name == "server") {
      read_server(directive.words, origin);
    } else if (name == "hash") {
      read_hash(directive.words, origin);
    } else if (name == "include") {
      throw InputError(origin, "include is not followed; put the included lines in its place");
    } else if (std::ranges::count(kHarmlessDirectives, name) == 0) {
      throw InputError(origin, fmt::format(R"({} may change placement and is not supported; only "hash" is)",
                                           in_quotes(name)));
    } else {
      unused_.insert(name);
    }
  }

  void read_hash(const std::vector<std::string>& words, const Origin& origin) {
    is_consistent_ = words.size() == 3 && words[2] == "consistent";
    if (key_ || (words.size() != 2 && !is_consistent_)) {
      throw InputError(origin, fmt::format(R"(found {}; wanted one "hash KEY;" or "hash KEY consistent;")",
                                           in_quotes(fmt::format("{}", fmt::join(words, " ")))));
    }
    key_ = words[1];
  }

  void read_server(const std::vector<std::string>& words, const Origin& origin) {
    if (words.size() < 2) throw InputError(origin, "the server has no address");
    Member member{words[1]};
    for (const std::string& parameter : std::span(words).subspan(2)) {
      const std::string name = parameter.substr(0, parameter.find('='));
      if (parameter.starts_with("weight=")) {
        member.weight = parse_server_weight(origin, parameter.substr(name.size() + 1));
      } else if (parameter == "down") {
        member.down = true;
      } else if (name == "max_fails" || name == "fail_timeout" || parameter == "max_conns=0") {
        unused_.insert(name);
      } else {
        throw InputError(origin,
                         fmt::format("the server parameter {} may change placement and is not supported; "
                                     "weight, down, max_fails and fail_timeout are",
                                     in_quotes(parameter)));
      }
    }
    cluster_.nodes.push_back({std::move(member), origin.line});
  }

  ImportedCluster finish() {
    if (!key_) {
      throw InputError(
          file_.at(cluster_.line),
          fmt::format(R"(upstream {} has no "hash", so it uses round robin, where a key has no owner)",
                      in_quotes(name_)));
    }
    cluster_.options = {{"mode", is_consistent_ ? "consistent" : "plain"}};
    cluster_.notes = {fmt::format("The upstream {}. It hashes {}, so that is the text your keys must have.",
                                  toml_string(name_), toml_string(*key_))};
    if (is_consistent_) {
      leave_out_down_servers();
    } else {
      cluster_.notes.emplace_back(
          "nginx counts a host name once for each of its addresses: list each as a node.");
    }
    if (!unused_.empty())
      cluster_.notes.push_back(fmt::format("Not carried over: {}.", fmt::join(unused_, ", ")));
    return std::move(cluster_);
  }

  /// On a ring, a server that is down places keys as one that is absent does.
  void leave_out_down_servers() {
    std::erase_if(cluster_.nodes, [&](const ImportedNode& node) {
      if (node.member.down)
        cluster_.notes.push_back(toml_string(node.member.name) + " is marked down, so it is left out.");
      return node.member.down;
    });
  }

  const ClusterFile& file_;
  std::string name_;
  ImportedCluster cluster_;
  std::optional<std::string> key_;
  bool is_consistent_ = false;
  std::set<std::string> unused_;
};

}  // namespace

ImportedCluster read_nginx_upstream(const ClusterFile& file) {
  const std::vector<NginxStatement> statements = nginx_statements(file);
  std::vector<std::size_t> openings;
  std::vector<std::string_view> names;
  for (std::size_t i = 0; i < statements.size(); ++i) {
    const std::vector<std::string>& words = statements[i].words;
    if (statements[i].end != '{' || words.size() < 2 || words[words.size() - 2] != "upstream") continue;
    check_semicolon(file, statements[i]);
    openings.push_back(i);
    names.emplace_back(words.back());
  }
  const std::size_t opening = openings[choose_pool(file, "upstream", names)];
  return UpstreamReader(file, statements[opening]).read(std::span(statements).subspan(opening + 1));
}

}  // namespace stampede
