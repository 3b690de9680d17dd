// This file reads mcrouter's configuration: pools of servers, and a tree of routes that leads each
// request to a pool.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>
#include <span>

#include "base/json_document.hpp"
#include "import/imported_cluster.hpp"

namespace stampede {
namespace {

/// A route that sends reads to one pool.
struct PoolUse {
  const JsonNode* pool = nullptr;
  std::string name;
  /// This holds the route's settings of the hash, if it has any.
  const JsonNode* hash = nullptr;
  /// Reads fail over to this pool.
  const JsonNode* gutter = nullptr;
  double gutter_seconds = 0;
};

/// These members of a route hold the routes that it passes reads on to.
constexpr auto kChildMembers = std::to_array<std::string_view>(
    {"route", "children", "child", "target", "normal", "cold", "warm", "wildcard", "policies", "l1", "l2"});
/// These routes change nothing about where a read goes.
constexpr auto kPlainRoutes = std::to_array<std::string_view>(
    {"", "PoolRoute", "HashRoute", "OperationSelectorRoute", "PrefixPolicyRoute", "PrefixSelectorRoute",
     "FailoverRoute", "FailoverWithExptimeRoute", "ModifyExptimeRoute", "LoggingRoute", "NullRoute",
     "ErrorRoute"});

std::string text_at(const JsonNode& object, std::string_view member) {
  const JsonNode* found = object.find(member);
  return found != nullptr ? found->text : "";
}

class McrouterConfig {
 public:
  explicit McrouterConfig(const ImportFile& file) : file_(file), root_(parse_json(file.name, file.text)) {}

  ImportedCluster read(ScenarioDraft& draft) {
    const PoolUse use = chosen_use();
    ImportedCluster cluster{.line = use.pool->line};
    for (const JsonNode& server : servers_of(*use.pool)) cluster.add_by_address({server.text}, server.line);
    read_hash(use, cluster);
    draft.cache.note(
        fmt::format("This is the pool {}. Keep its servers in mcrouter's order, and add new ones last.",
                    toml_string(use.name)));
    if (!other_routes_.empty())
      draft.cache.note(fmt::format("Reads also pass these routes, which are not carried over: {}.",
                                   fmt::join(other_routes_, ", ")));
    read_behaviour(use, draft);
    return cluster;
  }

 private:
  [[noreturn]] void refuse(const JsonNode& node, std::string_view why) const {
    throw InputError(file_.at(node.line), why);
  }

  void refuse_if_macro(const JsonNode& node) const {
    if (node.text.starts_with('@') || node.text.find('%') != std::string::npos)
      refuse(node, "macros are not expanded; import what `get __mcrouter__.preprocessed_config` prints");
  }

  PoolUse chosen_use() {
    for (const std::string_view member : {"route", "routes"}) {
      if (const JsonNode* route = root_.find(member)) follow(*route);
    }
    // A pool that reads only fail over to, or that none reaches, can still be asked for by name.
    if (file_.pool) uses_.insert(uses_.end(), failover_uses_.begin(), failover_uses_.end());
    const JsonNode* pools = root_.find("pools");
    if (pools != nullptr && (uses_.empty() || file_.pool)) {
      for (const JsonNode& pool : pools->children) uses_.push_back({&pool, pool.name});
    }
    std::vector<PoolUse> distinct;
    for (const PoolUse& use : uses_) {
      if (std::ranges::count(distinct, use.pool, &PoolUse::pool) == 0) distinct.push_back(use);
    }
    return distinct[choose_pool(file_, "pool", names_of(distinct))];
  }

  /// Adds the pools to which this route sends reads.
  void follow(const JsonNode& route) {
    constexpr int kMostRoutes = 2000;
    if (++routes_followed_ > kMostRoutes)
      refuse(route, "the routes form a loop, or there are over 2,000 of them");
    if (route.is(JsonNode::Type::text)) return follow_name(route);
    const std::string type = text_at(route, "type");
    if (std::ranges::count(kPlainRoutes, type) == 0) other_routes_.insert(toml_string(type));
    const JsonNode* children = route.find("children");
    if (route.is(JsonNode::Type::list) || (route.name == "policies" && type.empty())) {
      for (const JsonNode& child : route.children) follow(child);
    } else if (const JsonNode* pool = route.find("pool")) {
      add_use(*pool, pool->text, route.find("hash"));
    } else if (type == "HashRoute" && children != nullptr && children->text.starts_with("Pool|")) {
      add_use(*children, children->text.substr(5), &route);
    } else if (type == "HashRoute") {
      refuse(route,
             R"(a HashRoute over other routes is not supported; its children must be one "Pool|NAME")");
    } else if (type == "FailoverRoute" && children != nullptr && !children->children.empty()) {
      follow_failover(children->children.front(),
                      children->children.size() > 1 ? &children->children[1] : nullptr, route);
    } else if (const JsonNode* normal = route.find("normal");
               normal != nullptr && route.find("failover") != nullptr) {
      follow_failover(*normal, route.find("failover"), route);
    } else {
      follow_children(route);
    }
  }

  void follow_children(const JsonNode& route) {
    const JsonNode* policies = route.find("operation_policies");
    if (const JsonNode* gets = policies != nullptr ? policies->find("get") : nullptr) return follow(*gets);
    if (const JsonNode* others = route.find("default_policy")) return follow(*others);
    for (const std::string_view member : kChildMembers) {
      if (const JsonNode* child = route.find(member)) follow(*child);
    }
  }

  /// A route may be written as "PoolRoute|NAME", or as the name of a route that is defined elsewhere.
  void follow_name(const JsonNode& route) {
    refuse_if_macro(route);
    const std::string& text = route.text;
    if (const std::size_t at = text.find("PoolRoute|"); at != std::string::npos)
      return add_use(route, text.substr(at + 10), nullptr);
    if (text.starts_with("HashRoute|Pool|")) return add_use(route, text.substr(15), nullptr);
    if (text.starts_with("Pool|") || text.find("|Pool|") != std::string::npos) {
      return add_use(route, text.substr(text.find("Pool|") + 5), &route);
    }
    if (text.starts_with("NullRoute") || text.starts_with("ErrorRoute")) return;
    if (const JsonNode* handles = root_.find("named_handles")) {
      for (const JsonNode& handle : handles->children) {
        if (handle.name == text || text_at(handle, "name") == text) return follow(handle);
      }
    }
    refuse(route, fmt::format("there is no route named {}", in_quotes(text)));
  }

  void follow_failover(const JsonNode& first, const JsonNode* second, const JsonNode& route) {
    const std::size_t begin = uses_.size();
    follow(first);
    const std::size_t end = uses_.size();
    if (second != nullptr) follow(*second);
    // A FailoverWithExptimeRoute cuts the TTL of what it stores in the gutter, to 60 s by default.
    const JsonNode* exptime = second != nullptr ? second->find("exptime") : nullptr;
    if (exptime == nullptr) exptime = route.find("failover_exptime");
    const double seconds = exptime != nullptr ? exptime->number : route.find("normal") != nullptr ? 60 : 0;
    for (std::size_t i = begin; i < end && end < uses_.size(); ++i) {
      uses_[i].gutter = uses_[end].pool;
      uses_[i].gutter_seconds = seconds;
    }
    std::ranges::copy(std::span(uses_).subspan(end), std::back_inserter(failover_uses_));
    uses_.resize(end);
  }

  void add_use(const JsonNode& mention, const std::string& name, const JsonNode* hash) {
    if (mention.is(JsonNode::Type::object))
      return uses_.push_back({&mention, text_at(mention, "name"), hash});
    refuse_if_macro(mention);
    const JsonNode* pools = root_.find("pools");
    const JsonNode* pool = pools != nullptr ? pools->find(name) : nullptr;
    if (pool == nullptr) refuse(mention, fmt::format("there is no pool named {}", in_quotes(name)));
    uses_.push_back({pool, name, hash});
  }

  const std::vector<JsonNode>& servers_of(const JsonNode& pool) const {
    const JsonNode* servers = pool.find("servers");
    refuse_if_macro(servers != nullptr ? *servers : pool);
    if (servers == nullptr || !servers->is(JsonNode::Type::list) || servers->children.empty())
      refuse(pool, "the pool has no list of servers");
    if (servers->children.size() > kMostImportedNodes)
      refuse(pool, "the pool has more than the limit of 10,000 servers");
    for (const JsonNode& server : servers->children) {
      if (!server.is(JsonNode::Type::text))
        refuse(server, R"(wanted a server's address, as "10.0.0.1:11211")");
      if (server.text.starts_with('@') || server.text.starts_with('%')) refuse_if_macro(server);
    }
    return servers->children;
  }

  /// A pool's own weights choose WeightedCh3, and the route's settings override the pool's.
  void read_hash(const PoolUse& use, ImportedCluster& cluster) const {
    if (use.hash != nullptr && use.hash->text.find("Pool|") != std::string::npos) {
      refuse(*use.hash,
             "this route treats each server of the pool as a copy of all keys, so a key has no owner; "
             "only a PoolRoute or a HashRoute can be imported");
    }
    const JsonNode none;
    const JsonNode& hash = use.hash != nullptr ? *use.hash : none;
    const JsonNode* weights = use.pool->find("weights");
    if (weights != nullptr && weights->children.size() != cluster.nodes.size()) weights = nullptr;
    std::string function = hash.is(JsonNode::Type::text) ? hash.text : text_at(hash, "hash_func");
    if (function.empty()) function = weights != nullptr ? "WeightedCh3" : "Ch3";
    if (function == "WeightedCh3") {
      read_weights(hash.find("weights") != nullptr ? hash.find("weights") : weights, hash, cluster);
    } else if (function == "Crc32") {
      cluster.options.emplace_back("hash", "crc32");
    } else if (function != "Ch3") {
      refuse(hash, fmt::format("the hash {} is not supported; Ch3, WeightedCh3 and Crc32 are",
                               in_quotes(function)));
    }
    if (const std::string salt = text_at(hash, "salt"); !salt.empty())
      cluster.options.emplace_back("salt", salt);
  }

  void read_weights(const JsonNode* weights, const JsonNode& hash, ImportedCluster& cluster) const {
    constexpr double kMissingWeight = 0.5;  // mcrouter logs an error, and goes on with this.
    if (weights == nullptr || !weights->is(JsonNode::Type::list))
      refuse(hash, "WeightedCh3 needs a list of weights");
    for (std::size_t i = 0; i < cluster.nodes.size(); ++i) {
      const JsonNode* weight = i < weights->children.size() ? &weights->children[i] : nullptr;
      if (weight != nullptr &&
          (!weight->is(JsonNode::Type::number) || weight->number < 0 || weight->number > 1))
        refuse(*weight, "a weight must be a number from 0 to 1");
      cluster.nodes[i].member.weight = weight != nullptr ? weight->number : kMissingWeight;
    }
  }

  void read_behaviour(const PoolUse& use, ScenarioDraft& draft) const {
    if (const JsonNode* timeout = use.pool->find("server_timeout")) {
      if (timeout->number < 1 || timeout->number > 1e6)
        refuse(*timeout, "server_timeout must be from 1 to 1000000 milliseconds");
      draft.clients.set("cache_timeout", toml_time(timeout->number / 1000),
                        from_file(file_.name, "server_timeout"));
    } else {
      draft.clients.set("cache_timeout", toml_time(1), guess("the default of mcrouter's --server-timeout"));
    }
    draft.ejection.set("failures", "3", guess("the default of mcrouter's --timeouts-until-tko"));
    draft.ejection.set("retry_after", toml_time(10),
                       guess("the default of mcrouter's --probe-timeout-initial"));
    draft.ejection.set("probe", "true",
                       from_file(file_.name, "mcrouter probes a server before it uses it again"));
    draft.ejection.set("rehash", "false",
                       from_file(file_.name, "mcrouter never moves a failed server's keys"));
    if (use.gutter == use.pool) {
      draft.cache.note(
          "Reads fail over to another server of the same pool. That is not carried over, so here they miss.");
    }
    if (use.gutter == nullptr || use.gutter == use.pool) return;
    const double seconds =
        std::min(use.gutter_seconds > 0 ? use.gutter_seconds : 86'400, to_seconds(kLongestTime));
    draft.cache.set("gutter",
                    fmt::format("{{ nodes = {}, ttl = {} }}", servers_of(*use.gutter).size(),
                                toml_time(std::max(seconds, 1.0))),
                    from_file(file_.name, "the pool that reads fail over to"));
    if (use.gutter_seconds > 0) return;
    draft.cache.note(
        "The route does not shorten TTLs in the failover pool, so the gutter's `ttl` of a day is a guess.");
    draft.cache.note(
        "A gutter starts empty. If every write also goes to that pool, use `replicas` in its place.");
  }

  const ImportFile& file_;
  JsonNode root_;
  std::vector<PoolUse> uses_;
  std::vector<PoolUse> failover_uses_;
  std::set<std::string> other_routes_;
  int routes_followed_ = 0;
};

}  // namespace

ImportedCluster read_mcrouter_json(const ImportFile& file, ScenarioDraft& draft) {
  return McrouterConfig(file).read(draft);
}

}  // namespace stampede
