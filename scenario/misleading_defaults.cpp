#include "scenario/misleading_defaults.hpp"

#include <fmt/core.h>

namespace stampede {

namespace {

std::string_view cache_partitioner(const Model& model) {
  return model.cache ? model.cache->partitioner.kind->name : "";
}

/// Returns what the real program does with a dead node, if that is not to move its keys.
std::optional<std::string_view> why_no_key_moves(std::string_view partitioner) {
  if (partitioner == "redis-cluster")
    return "Redis Cluster promotes a replica, or refuses requests if there is none. Set `cache.replicas` and "
           "`cache.failover`";
  if (partitioner == "mcrouter")
    return "mcrouter keeps a dead server in its pool, and taking one out can move nearly every key. Set "
           "`clients.ejection = { rehash = false, probe = true }`";
  return std::nullopt;
}

}  // namespace

std::optional<std::string> misleading_default_in(const Section& table, const EventOptions& event,
                                                 const Model& model) {
  if (event.tier != Tier::cache) return std::nullopt;
  const std::string_view partitioner = cache_partitioner(model);
  const std::string name = in_quotes(event.name);
  if (changes_membership(event.action) && event.action != Action::repartition &&
      partitioner == "redis-cluster" && !table.has("rebalance")) {
    return fmt::format(
        "The event {} is cold, but Redis Cluster moves keys with their slots. Give it `rebalance = "
        "\"migrate\"`.",
        name);
  }
  const bool is_outage = event.action == Action::crash || event.action == Action::restart;
  if (!is_outage || table.has("eject_after")) return std::nullopt;
  if (const auto why = why_no_key_moves(partitioner); why && event.eject_after < kNever) {
    return fmt::format(
        "The event {} gives the dead node's keys to the other nodes, but {}, or give the event `eject_after "
        "= \"never\"`.",
        name, *why);
  }
  if (partitioner == "nginx" && event.eject_after == kNever && !model.clients.ejection) {
    return fmt::format(
        "During the event {} the down node's keys go to the database uncached, but nginx hands them to the "
        "next server. Give the event `eject_after = \"0s\"`, or set `clients.ejection`.",
        name);
  }
  return std::nullopt;
}

std::optional<std::string> misleading_rehash_in(const Section& table, const Model& model) {
  if (table.has("rehash") || !why_no_key_moves(cache_partitioner(model))) return std::nullopt;
  return fmt::format(
      "Clients give an ejected node's keys to the other nodes, which {} does not do. Set "
      "`clients.ejection.rehash = false`.",
      cache_partitioner(model));
}

}  // namespace stampede
