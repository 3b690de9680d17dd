// This file reads an `upstream` block of nginx, alone or inside a whole configuration.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "import/imported_cluster.hpp"
#include "import/nginx_proxying.hpp"

namespace stampede {
namespace {

/// These directives do not affect where a key goes. Any other unknown directive might.
constexpr auto kHarmlessDirectives =
    std::to_array<std::string_view>({"zone", "keepalive", "keepalive_requests", "keepalive_time",
                                     "keepalive_timeout", "resolver", "resolver_timeout"});

/// Under these methods a key has no owner.
constexpr auto kOtherMethods =
    std::to_array<std::string_view>({"least_conn", "ip_hash", "random", "least_time"});

/// nginx stops using a server for `seconds` once it has failed `failures` times, unless that is 0.
struct FailurePolicy {
  int failures = 1;
  double seconds = 10;

  bool operator==(const FailurePolicy&) const = default;
};

bool is_upstream_directive(std::string_view word) {
  return word == "server" || word == "hash" || word == "upstream" ||
         std::ranges::count(kHarmlessDirectives, word) > 0;
}

/// A directive without its semicolon swallows the next one. Its first argument is a name, and may
/// be any word.
void check_semicolon(const ImportFile& file, const NginxStatement& statement) {
  const std::vector<std::string>& words = statement.words;
  if (words.size() <= 2) return;
  const auto next = std::find_if(words.begin() + 2, words.end(), is_upstream_directive);
  if (next == words.end()) return;
  throw InputError(file.at(statement.line), fmt::format("{} runs on into {}; end it with a semicolon",
                                                        in_quotes(words[0]), in_quotes(*next)));
}

class UpstreamReader {
 public:
  UpstreamReader(const ImportFile& file, const NginxStatement& opening, ScenarioDraft& draft)
      : file_(file), draft_(draft), name_(opening.words.back()), cluster_{.line = opening.line} {}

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

  void write_behaviour(const NginxProxying& proxying) const {
    if (proxying.read_timeout_seconds.value_or(0) > 0)
      draft_.clients.set("cache_timeout", toml_time(proxying.read_timeout_seconds.value_or(0)),
                         from_file(file_.name, "the read timeout"));
    if (proxying.tries > 0)
      draft_.clients.set("cache_tries", toml_count(std::min<double>(proxying.tries, kMostImportedNodes)),
                         from_file(file_.name, "next upstream"));
    if (proxying.is_memcached) set_memcached_limit(draft_);

    if (servers_ == 1)
      return set_no_ejection(from_file(file_.name, "nginx never gives up its only server"), draft_);
    if (!policy_) return set_no_ejection(from_file(file_.name, "max_fails or fail_timeout is 0"), draft_);
    const std::string source = from_file(file_.name, "max_fails and fail_timeout");
    set_ejection(policy_->failures, policy_->seconds, source, draft_);
    draft_.ejection.set("within", toml_time(policy_->seconds), source);
  }

 private:
  void read_directive(const NginxStatement& directive) {
    const std::string& name = directive.words[0];
    const Origin origin = file_.at(directive.line);
    if (name == "server") {
      read_server(directive.words, origin);
    } else if (name == "hash") {
      read_hash(directive.words, origin);
      set_method(directive);
    } else if (std::ranges::count(kOtherMethods, name) > 0) {
      set_method(directive);
    } else if (name == "include") {
      throw InputError(origin, "include is not followed; put the included lines in its place");
    } else if (std::ranges::count(kHarmlessDirectives, name) == 0) {
      throw InputError(origin, fmt::format(R"({} may change placement and is not supported; only "hash" is)",
                                           in_quotes(name)));
    } else {
      unused_.insert(name);
    }
  }

  /// nginx warns of a second method, and then uses it.
  void set_method(const NginxStatement& directive) {
    if (method_ != nullptr)
      draft_.cache.note(fmt::format("The method {} on line {} is overridden by a later one, as in nginx.",
                                    method_->words[0], method_->line));
    method_ = &directive;
  }

  void read_hash(const std::vector<std::string>& words, const Origin& origin) {
    is_consistent_ = words.size() == 3 && words[2] == "consistent";
    if (words.size() != 2 && !is_consistent_) {
      throw InputError(origin, fmt::format(R"(found {}; wanted "hash KEY;" or "hash KEY consistent;")",
                                           in_quotes(fmt::format("{}", fmt::join(words, " ")))));
    }
  }

  void read_server(const std::vector<std::string>& words, const Origin& origin) {
    if (words.size() < 2) throw InputError(origin, "the server has no address");
    if (cluster_.nodes.size() == kMostImportedNodes)
      throw InputError(origin, "there are more than the limit of 10,000 servers");
    Member member{words[1]};
    FailurePolicy policy;
    for (const std::string& parameter : std::span(words).subspan(2)) {
      const std::string name = parameter.substr(0, parameter.find('='));
      const std::string value = parameter.substr(std::min(name.size() + 1, parameter.size()));
      if (name == "weight") {
        member.weight = parse_whole_setting(origin, "the weight", value, 1);
      } else if (name == "max_fails") {
        policy.failures = parse_whole_setting(origin, name, value, 0);
      } else if (name == "fail_timeout") {
        policy.seconds = nginx_seconds(origin, value);
      } else if (parameter == "down") {
        member.down = true;
      } else if (parameter == "max_conns=0" || parameter == "resolve") {
        unused_.insert(name);
      } else if (parameter != "backup") {
        throw InputError(origin,
                         fmt::format("the server parameter {} may change the results and is not supported",
                                     in_quotes(parameter)));
      }
    }
    ++servers_;
    if (std::ranges::count(words, "backup") > 0) return leave_out_backup(member, origin);
    if (!member.down) note_policy(policy, member);
    cluster_.add_by_address(std::move(member), origin.line);
  }

  /// The first server that can be ejected gives the scenario its settings, and those that differ keep their
  /// own.
  void note_policy(FailurePolicy policy, Member& member) {
    if (policy.failures == 0 || policy.seconds == 0) {
      member.ejection.max_fails = 0;
    } else if (!policy_) {
      policy_ = policy;
    } else if (policy != *policy_) {
      member.ejection = {policy.failures, from_seconds(policy.seconds)};
    }
  }

  void leave_out_backup(const Member& member, const Origin& origin) {
    if (method_ != nullptr && method_->words[0] == "hash")
      throw InputError(origin, R"(nginx refuses a backup server after "hash")");
    draft_.cache.note(toml_string(member.name) +
                      " is a backup, which gets no keys while another server is up, so it is left out.");
  }

  ImportedCluster finish() {
    if (method_ == nullptr || method_->words[0] != "hash") {
      throw InputError(
          file_.at(method_ != nullptr ? method_->line : cluster_.line),
          fmt::format(R"(upstream {} uses {}, under which a key has no owner; only "hash" can be imported)",
                      in_quotes(name_), method_ != nullptr ? method_->words[0] : "round robin"));
    }
    cluster_.options = {{"mode", std::string(is_consistent_ ? "consistent" : "plain")}};
    draft_.cache.note(
        fmt::format("This is the upstream {}. It hashes {}, so that is the text your keys must have.",
                    toml_string(name_), toml_string(method_->words[1])));
    if (is_consistent_) {
      reduce_to_ring();
    } else {
      draft_.cache.note("nginx counts a host name once for each of its addresses: list each as a node.");
    }
    if (!unused_.empty())
      draft_.cache.note(fmt::format("These settings change no result: {}.", fmt::join(unused_, ", ")));
    for (ImportedNode& node : cluster_.nodes)
      node.member.ejection = policy_ ? node.member.ejection : OwnEjection{};
    return std::move(cluster_);
  }

  /// On a ring, a server that is down places keys as an absent one does. A server that is listed twice makes
  /// the same points twice, so only its larger weight counts.
  void reduce_to_ring() {
    std::vector<ImportedNode> kept;
    for (ImportedNode& node : cluster_.nodes) {
      const auto earlier = std::ranges::find(kept, node.address, &ImportedNode::address);
      if (node.member.down) {
        draft_.cache.note(toml_string(node.address) + " is marked down, so it is left out.");
      } else if (earlier != kept.end()) {
        earlier->member.weight = std::max(earlier->member.weight, node.member.weight);
        draft_.cache.note(toml_string(node.address) +
                          " is listed twice, which gives it no more keys on a ring.");
      } else {
        node.member.name = node.address;
        kept.push_back(node);
      }
    }
    cluster_.nodes = std::move(kept);
  }

  const ImportFile& file_;
  ScenarioDraft& draft_;
  std::string name_;
  ImportedCluster cluster_;
  const NginxStatement* method_ = nullptr;
  std::optional<FailurePolicy> policy_;
  std::size_t servers_ = 0;
  bool is_consistent_ = false;
  std::set<std::string> unused_;
};

}  // namespace

ImportedCluster read_nginx_upstream(const ImportFile& file, ScenarioDraft& draft) {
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
  UpstreamReader reader(file, statements[opening], draft);
  ImportedCluster cluster = reader.read(std::span(statements).subspan(opening + 1));
  reader.write_behaviour(nginx_proxying(file, statements, statements[opening].words.back()));
  return cluster;
}

}  // namespace stampede
