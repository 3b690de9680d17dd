#include <fmt/format.h>

#include <algorithm>

#include "base/options.hpp"
#include "base/units.hpp"
#include "import/imported_cluster.hpp"
#include "import/mcrouter_routes.hpp"
#include "models/options/cache.hpp"
#include "scenario/programs/program.hpp"

namespace stampede {

// This file reads mcrouter's configuration: the pools that its routes lead to, and how they are used.
namespace {

/// The settings of a pool's hash.
struct PoolHash {
  bool uses_crc32 = false;
  std::string salt;
  std::string key_prefix;
  std::vector<double> weights;

  bool operator==(const PoolHash&) const = default;
};

class McrouterConfig {
 public:
  McrouterConfig(const ImportFile& file, ScenarioDraft& draft)
      : file_(file), draft_(draft), root_(parse_json(file.name, file.text)) {}

  ImportedCluster read() {
    const RoutePlan reads = chosen_plan();
    const PoolUse& first = reads.uses.front();
    cluster_.line = first.pool->line;
    draft_.cache.note(
        fmt::format("This is the pool {}. Keep its servers in mcrouter's order, and add new ones last.",
                    toml_string(first.name)));
    write_hash(hash_of(first));
    write_timeout(*first.pool);
    if (is_replicated(reads)) {
      add_copies(reads);
    } else {
      add_servers(first, "");
      add_failover(reads);
    }
    return std::move(cluster_);
  }

 private:
  using Order = RoutePlan::Order;

  [[noreturn]] void refuse(const JsonNode& node, std::string_view why) const {
    throw InputError(file_.at(node.line), why);
  }

  bool is_same(const PoolUse& a, const PoolUse& b) const {
    return a.pool == b.pool && a.is_each_server == b.is_each_server && hash_of(a) == hash_of(b);
  }

  /// A pool that reads only fail over to, or that none reaches, can still be asked for by name.
  RoutePlan chosen_plan() {
    std::vector<RoutePlan> plans = route_plans(file_, root_, "get");
    const std::size_t routed = plans.size();
    for (std::size_t i = 0; file_.pool && i < routed; ++i) {
      for (const PoolUse& use : std::vector(plans[i].uses)) plans.push_back({nullptr, Order::only, {use}});
    }
    if (const JsonNode* pools = root_.find("pools"); pools != nullptr && (routed == 0 || file_.pool)) {
      for (const JsonNode& pool : pools->children)
        plans.push_back({nullptr, Order::only, {{&pool, pool.name}}});
    }
    std::vector<PoolUse> firsts;
    for (const RoutePlan& plan : plans) {
      if (std::ranges::count(firsts, plan.uses[0].pool, &PoolUse::pool) == 0) firsts.push_back(plan.uses[0]);
    }
    const JsonNode* pool = firsts[choose_pool(file_, "pool", names_of(firsts))].pool;
    std::erase_if(plans, [&](const RoutePlan& plan) { return plan.uses[0].pool != pool; });
    const auto same = [&](const PoolUse& a, const PoolUse& b) { return is_same(a, b); };
    for (const RoutePlan& plan : plans) {
      if (plan.route != nullptr && !std::ranges::equal(plan.uses, plans[0].uses, same))
        refuse(*plan.route,
               "reads reach this pool by routes that differ; keep the one that you want to study");
    }
    return plans.front();
  }

  /// Returns whether the operation goes to every pool that the reads do. It must go to their first.
  bool reaches_all(std::string_view operation, const RoutePlan& reads) {
    const auto has = [&](const RoutePlan& plan, const PoolUse& use) {
      return std::ranges::any_of(plan.uses, [&](const PoolUse& own) { return is_same(own, use); });
    };
    for (const RoutePlan& plan : route_plans(file_, root_, operation)) {
      if (!has(plan, reads.uses[0]) || (plan.order != Order::all && !is_same(plan.uses[0], reads.uses[0])))
        continue;
      if (const double seconds = plan.uses[0].exptime; operation == "set" && seconds > 0)
        draft_.cache.set("ttl", toml_time(std::min(seconds, to_seconds(kLongestTime))),
                         from_file(file_.name, "exptime"));
      return plan.order == Order::all &&
             std::ranges::all_of(reads.uses, [&](const PoolUse& use) { return has(plan, use); });
    }
    refuse(*reads.route,
           fmt::format("a {} does not go where this route sends a get, which is not supported", operation));
  }

  bool is_replicated(const RoutePlan& reads) {
    if (reads.route == nullptr) return false;
    const bool stores_in_all = reaches_all("set", reads);
    const bool deletes_in_all = reaches_all("delete", reads);
    if (reads.uses.size() == 1 && !reads.uses[0].is_each_server) return false;
    if (reads.order == Order::all || reads.order == Order::only)
      refuse(*reads.route, "this route sends a get to all of its children, which is not supported");
    if (stores_in_all && deletes_in_all) return true;
    if (reads.order == Order::failover && !stores_in_all && !reads.uses[0].is_each_server) return false;
    refuse(*reads.route,
           "this route treats its children as copies of all keys, but sets and deletes do not both go to all "
           "of them");
  }

  /// Each pool holds one copy of a key. Where each server is a copy and reads have an order, each is a pool.
  void add_copies(const RoutePlan& reads) {
    const bool is_ordered = reads.order == Order::failover || reads.order == Order::miss_failover;
    const bool are_servers = std::ranges::all_of(reads.uses, &PoolUse::is_each_server);
    std::size_t copies = 0;
    for (const PoolUse& use : reads.uses) {
      PoolHash hash = hash_of(use);
      hash.weights = hash_of(reads.uses[0]).weights;
      if (hash != hash_of(reads.uses[0]))
        refuse(*reads.route, "the pools of this route must have the same hash, salt and prefix");
      const std::size_t begin = cluster_.nodes.size();
      add_servers(use, use.is_each_server ? "" : use.name);
      copies += use.is_each_server ? cluster_.nodes.size() - begin : 1;
      for (ImportedNode& node : std::span(cluster_.nodes).subspan(begin)) {
        if (use.is_each_server && (is_ordered || !are_servers)) node.member.zone = node.member.name;
      }
    }
    if (copies > kMostCopies) refuse(*reads.route, "this route keeps more than the limit of 100 copies");
    const bool has_pools = is_ordered || !are_servers;
    if (has_pools) cluster_.options.emplace_back("zones_are_pools", true);
    draft_.cache.set("copies", has_pools ? std::to_string(copies) : R"("all")",
                     from_file(file_.name, "writes go to all"));
    if (copies > 1) write_order(reads, copies);
  }

  /// A LatestRoute tries five children by default, and a RandomRoute only one.
  void write_order(const RoutePlan& reads, std::size_t copies) {
    const std::string source = from_file(file_.name, "the route of a get");
    if (reads.order == Order::miss_failover) draft_.clients.set("miss_failover", "true", source);
    if (reads.order != Order::by_client && reads.order != Order::random) return;
    draft_.cache.set("read_copy", reads.order == Order::random ? R"("random")" : R"("client")", source);
    const JsonNode* count = reads.route->find("failover_count");
    const double tries =
        reads.order == Order::random ? 1 : std::max(count != nullptr ? count->number : 5, 1.0);
    if (tries < static_cast<double>(copies)) draft_.clients.set("cache_tries", toml_count(tries), source);
  }

  void add_failover(const RoutePlan& reads) {
    constexpr double kDay = 86'400;
    if (reads.uses.size() == 1) return;
    const PoolUse& spare = reads.uses[1];
    if (reads.uses.size() > 2 || spare.is_each_server)
      refuse(
          *reads.route,
          "a failover is supported only to one PoolRoute, unless writes go to all of the route's children");
    if (spare.pool == reads.uses[0].pool) return add_failover_within(reads);
    const double seconds =
        std::clamp(spare.exptime > 0 ? spare.exptime : kDay, 1.0, to_seconds(kLongestTime));
    draft_.cache.set(
        "gutter",
        fmt::format("{{ nodes = {}, ttl = {} }}", servers_of(*spare.pool).size(), toml_time(seconds)),
        from_file(file_.name, "the pool that reads fail over to"));
    if (spare.exptime <= 0)
      draft_.cache.note(
          "The route does not shorten TTLs in the failover pool, so the gutter's `ttl` of a day is a guess.");
  }

  void add_failover_within(const RoutePlan& reads) {
    PoolHash hash = hash_of(reads.uses[1]);
    cluster_.options.emplace_back("failover_salt", std::exchange(hash.salt, hash_of(reads.uses[0]).salt));
    if (hash != hash_of(reads.uses[0]) || reads.uses[1].exptime != reads.uses[0].exptime)
      refuse(*reads.route, "a failover within one pool is supported only if it changes nothing but the salt");
    draft_.clients.set("cache_tries", "2", from_file(file_.name, "reads fail over within the same pool"));
  }

  const std::vector<JsonNode>& servers_of(const JsonNode& pool) const {
    const JsonNode* servers = pool.find("servers");
    refuse_if_macro(file_, servers != nullptr ? *servers : pool);
    if (servers == nullptr || !servers->is(JsonNode::Type::list) || servers->children.empty())
      refuse(pool, "the pool has no list of servers");
    if (servers->children.size() > kMostImportedNodes)
      refuse(pool, "the pool has more than the limit of 10,000 servers");
    for (const std::string_view setting : {"inherit", "tko_tracker"}) {
      if (const JsonNode* found = pool.find(setting))
        refuse(*found, fmt::format("{} may change the results and is not supported", in_quotes(setting)));
    }
    for (const JsonNode& server : servers->children) {
      if (!server.is(JsonNode::Type::text))
        refuse(server, R"(wanted a server's address, as "10.0.0.1:11211")");
      if (server.text.starts_with('@') || server.text.starts_with('%')) refuse_if_macro(file_, server);
    }
    return servers->children;
  }

  void add_servers(const PoolUse& use, const std::string& zone) {
    const std::vector<JsonNode>& servers = servers_of(*use.pool);
    const std::vector<double> weights = hash_of(use).weights;
    for (std::size_t i = 0; i < servers.size(); ++i)
      cluster_.add_by_address({servers[i].text, weights.empty() ? 1 : weights[i], zone}, servers[i].line);
  }

  /// A pool's own weights choose WeightedCh3, and the route's settings override the pool's.
  PoolHash hash_of(const PoolUse& use) const {
    if (use.is_each_server) return {};
    const JsonNode none;
    const JsonNode& hash = use.hash != nullptr ? *use.hash : none;
    const std::size_t servers = servers_of(*use.pool).size();
    const JsonNode* weights = use.pool->find("weights");
    if (weights != nullptr && weights->children.size() != servers) weights = nullptr;
    std::string function = hash.is(JsonNode::Type::text) ? hash.text : text_at(hash, "hash_func");
    if (function.empty()) function = weights != nullptr ? "WeightedCh3" : "Ch3";

    PoolHash settings{function == "Crc32", text_at(hash, "salt"), use.key_prefix};
    if (function == "WeightedCh3") {
      settings.weights =
          read_weights(hash.find("weights") != nullptr ? hash.find("weights") : weights, hash, servers);
    } else if (function != "Ch3" && function != "Crc32") {
      refuse(hash, fmt::format("the hash {} is not supported; Ch3, WeightedCh3 and Crc32 are",
                               in_quotes(function)));
    }
    return settings;
  }

  std::vector<double> read_weights(const JsonNode* list, const JsonNode& hash, std::size_t servers) const {
    constexpr double kMissingWeight = 0.5;  // mcrouter logs an error, and goes on with this.
    if (list == nullptr || !list->is(JsonNode::Type::list))
      refuse(hash, "WeightedCh3 needs a list of weights");
    std::vector<double> weights(servers, kMissingWeight);
    for (std::size_t i = 0; i < std::min(servers, list->children.size()); ++i) {
      const JsonNode& weight = list->children[i];
      if (!weight.is(JsonNode::Type::number) || weight.number < 0 || weight.number > 1)
        refuse(weight, "a weight must be a number from 0 to 1");
      weights[i] = weight.number;
    }
    return weights;
  }

  void write_hash(const PoolHash& hash) {
    if (hash.uses_crc32) cluster_.options.emplace_back("hash", std::string("crc32"));
    if (!hash.salt.empty()) cluster_.options.emplace_back("salt", hash.salt);
    if (!hash.key_prefix.empty()) cluster_.options.emplace_back("key_prefix", hash.key_prefix);
  }

  void write_timeout(const JsonNode& pool) {
    const JsonNode* timeout = pool.find("server_timeout");
    if (timeout == nullptr) {
      const std::vector<Preset> presets = mcrouter_program().presets;
      const Preset& usual = *std::ranges::find(presets, "clients.cache_timeout", &Preset::key);
      return draft_.clients.set("cache_timeout", std::string(usual.value),
                                fmt::format("mcrouter's default: {}", usual.source));
    }
    if (timeout->number < 1 || timeout->number > 1e6)
      refuse(*timeout, "server_timeout must be from 1 to 1000000 milliseconds");
    draft_.clients.set("cache_timeout", toml_time(timeout->number / 1000),
                       from_file(file_.name, "server_timeout"));
  }

  const ImportFile& file_;
  ScenarioDraft& draft_;
  JsonNode root_;
  ImportedCluster cluster_;
};

}  // namespace

ImportedCluster read_mcrouter_json(const ImportFile& file, ScenarioDraft& draft) {
  return McrouterConfig(file, draft).read();
}

}  // namespace stampede
