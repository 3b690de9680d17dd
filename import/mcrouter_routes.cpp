#include "import/mcrouter_routes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <span>

#include "base/error.hpp"

namespace stampede {

// This file follows mcrouter's tree of routes. Their meanings are from its wiki's list of route handles.
namespace {

using Order = RoutePlan::Order;
using Plans = std::vector<RoutePlan>;

/// Any other member of a route may change where a request goes, or how much is sent.
constexpr auto kKnownMembers = std::to_array<std::string_view>({"type",
                                                                "name",
                                                                "aliases",
                                                                "route",
                                                                "pool",
                                                                "hash",
                                                                "hash_func",
                                                                "salt",
                                                                "weights",
                                                                "children",
                                                                "child",
                                                                "target",
                                                                "normal",
                                                                "failover",
                                                                "failover_exptime",
                                                                "failover_tag",
                                                                "failover_count",
                                                                "thread_local_failover",
                                                                "exptime",
                                                                "action",
                                                                "policies",
                                                                "wildcard",
                                                                "default_policy",
                                                                "operation_policies",
                                                                "ensure_key_prefix",
                                                                "set_routing_prefix",
                                                                "asynclog",
                                                                "shadows",
                                                                "response",
                                                                "valueToSet",
                                                                "enable_logging"});

std::optional<Order> order_of(std::string_view type) {
  if (type == "FailoverRoute" || type == "FailoverWithExptimeRoute") return Order::failover;
  if (type == "MissFailoverRoute") return Order::miss_failover;
  if (type == "LatestRoute") return Order::by_client;
  if (type == "RandomRoute") return Order::random;
  constexpr auto kToAll = std::to_array<std::string_view>(
      {"AllSyncRoute", "AllAsyncRoute", "AllInitialRoute", "AllFastestRoute", "AllMajorityRoute"});
  return std::ranges::count(kToAll, type) > 0 ? std::optional(Order::all) : std::nullopt;
}

bool reaches_no_server(std::string_view type) {
  return type == "NullRoute" || type == "DevNullRoute" || type == "ErrorRoute";
}

template <class Change>
Plans with_each_use(Plans plans, Change change) {
  for (RoutePlan& plan : plans) std::ranges::for_each(plan.uses, change);
  return plans;
}

class RouteFollower {
 public:
  RouteFollower(const ImportFile& file, const JsonNode& root, std::string_view operation)
      : file_(file), root_(root), operation_(operation) {}

  /// A route that is missing reaches no server, and each route of a list is for other keys.
  Plans follow(const JsonNode* route) {
    constexpr int kMostRoutes = 2000;
    if (route == nullptr) return {};
    if (++routes_followed_ > kMostRoutes)
      refuse(*route, "the routes form a loop, or there are over 2,000 of them");
    if (route->is(JsonNode::Type::text)) return follow_name(*route, route->text);
    if (route->is(JsonNode::Type::list)) return follow_each(route->children);
    Plans plans = follow_object(*route, text_at(*route, "type"));
    for (const JsonNode& member : route->children) {
      const bool is_off = member.is(JsonNode::Type::flag) && member.number == 0;
      if (!is_off && std::ranges::count(kKnownMembers, member.name) == 0)
        refuse(member, fmt::format("{} may change the results and is not supported", in_quotes(member.name)));
    }
    return plans;
  }

  Plans follow_each(const std::vector<JsonNode>& routes) {
    Plans plans;
    for (const JsonNode& route : routes) std::ranges::move(follow(&route), std::back_inserter(plans));
    return plans;
  }

 private:
  [[noreturn]] void refuse(const JsonNode& node, std::string_view why) const {
    throw InputError(file_.at(node.line), why);
  }

  Plans follow_object(const JsonNode& route, const std::string& type) {
    if (reaches_no_server(type)) return {};
    if (const auto order = order_of(type)) return combine(route, *order, children_of(route));
    if (type == "PoolRoute" && route.find("pool") != nullptr)
      return only(*route.find("pool"), route.find("pool")->text, route.find("hash"));
    if (type == "HashRoute") return follow_hash(route);
    if (type == "OperationSelectorRoute" || type == "PrefixPolicyRoute") {
      const JsonNode* policies = route.find("operation_policies");
      const JsonNode* own = policies != nullptr ? policies->find(operation_) : nullptr;
      return follow(own != nullptr ? own : route.find("default_policy"));
    }
    if (type == "PrefixSelectorRoute") {
      Plans plans =
          route.find("policies") != nullptr ? follow_each(route.find("policies")->children) : Plans();
      std::ranges::move(follow(route.find("wildcard")), std::back_inserter(plans));
      return plans;
    }
    if (type.empty() || type == "LoggingRoute" || type == "ModifyKeyRoute" || type == "ModifyExptimeRoute")
      return pass_through(route);
    refuse_if_macro(file_, *route.find("type"));
    refuse(route, fmt::format("the route {} may change the results and is not supported", in_quotes(type)));
  }

  Plans follow_hash(const JsonNode& route) {
    const JsonNode* children = route.find("children");
    if (children == nullptr || !children->text.starts_with("Pool|"))
      refuse(route,
             R"(a HashRoute over other routes is not supported; its children must be one "Pool|NAME")");
    return only(*children, children->text.substr(5), &route);
  }

  Plans pass_through(const JsonNode& route) {
    const JsonNode* next = nullptr;
    for (const std::string_view member : {"route", "child", "target"})
      next = next != nullptr ? next : route.find(member);
    const std::string prefix = text_at(route, "ensure_key_prefix");
    return with_each_use(follow(next), [&](PoolUse& use) {
      if (!prefix.empty() && !use.key_prefix.empty())
        refuse(route, "two prefixes for one key are not supported");
      use.key_prefix += prefix;
      if (const JsonNode* exptime = route.find("exptime")) use.exptime = exptime->number;
    });
  }

  /// A route may be written as "TYPE|ARGUMENT", or as the name of a route that is defined elsewhere.
  Plans follow_name(const JsonNode& route, const std::string& text) {
    refuse_if_macro(file_, route);
    const std::string type = text.substr(0, text.find('|'));
    const std::string argument = text.substr(std::min(type.size() + 1, text.size()));
    if (reaches_no_server(type)) return {};
    if (type == "PoolRoute") return only(route, argument, nullptr);
    if (type == "Pool")
      return with_each_use(only(route, argument, nullptr), [](PoolUse& use) { use.is_each_server = true; });
    if (type == "HashRoute" && argument.starts_with("Pool|")) return only(route, argument.substr(5), nullptr);
    if (const auto order = order_of(type); order && !argument.empty())
      return combine(route, *order, {follow_name(route, argument)});
    if (const JsonNode* handles = root_.find("named_handles")) {
      for (const JsonNode& handle : handles->children) {
        if (handle.name == text || text_at(handle, "name") == text) return follow(&handle);
      }
    }
    refuse(route, fmt::format("there is no route named {}", in_quotes(text)));
  }

  Plans only(const JsonNode& mention, const std::string& name, const JsonNode* hash) const {
    if (mention.is(JsonNode::Type::object))
      return {{&mention, Order::only, {{&mention, text_at(mention, "name"), hash}}}};
    refuse_if_macro(file_, mention);
    const JsonNode* pools = root_.find("pools");
    const JsonNode* pool = pools != nullptr ? pools->find(name) : nullptr;
    if (pool == nullptr) refuse(mention, fmt::format("there is no pool named {}", in_quotes(name)));
    return {{&mention, Order::only, {{pool, name, hash}}}};
  }

  /// A FailoverWithExptimeRoute cuts the TTL of what it stores after a failover, to 60 s by default.
  std::vector<Plans> children_of(const JsonNode& route) {
    std::vector<Plans> children;
    for (const std::string_view member : {"normal", "children", "failover"}) {
      const JsonNode* list = route.find(member);
      if (list == nullptr) continue;
      const JsonNode* exptime = route.find("failover_exptime");
      for (const JsonNode& child :
           list->is(JsonNode::Type::list) ? std::span(list->children) : std::span(list, 1)) {
        children.push_back(with_each_use(follow(&child), [&](PoolUse& use) {
          if (member == "failover") use.exptime = exptime != nullptr ? exptime->number : 60;
        }));
      }
    }
    return children;
  }

  Plans combine(const JsonNode& route, Order order, const std::vector<Plans>& children) const {
    RoutePlan plan{&route, order};
    Plans reached;
    for (const Plans& child : children) {
      if (child.size() > 1)
        refuse(route, "a route over routes that choose by prefix is not supported; put the selector first");
      std::ranges::copy(child, std::back_inserter(reached));
    }
    if (reached.empty() || (reached.size() == 1 && reached[0].order != Order::only)) return reached;
    for (const RoutePlan& child : reached) {
      if (child.order != Order::only && child.order != order && order != Order::all)
        refuse(*child.route, "this route is inside one of another kind, which is not supported");
      std::ranges::copy(child.uses, std::back_inserter(plan.uses));
    }
    return {plan};
  }

  const ImportFile& file_;
  const JsonNode& root_;
  std::string_view operation_;
  int routes_followed_ = 0;
};

}  // namespace

std::vector<RoutePlan> route_plans(const ImportFile& file, const JsonNode& root, std::string_view operation) {
  RouteFollower follower(file, root, operation);
  const JsonNode* routes = root.find("routes");
  return routes != nullptr ? follower.follow_each(routes->children) : follower.follow(root.find("route"));
}

std::string text_at(const JsonNode& object, std::string_view member) {
  const JsonNode* found = object.find(member);
  return found != nullptr ? found->text : "";
}

void refuse_if_macro(const ImportFile& file, const JsonNode& node) {
  if (node.text.starts_with('@') || node.text.find('%') != std::string::npos)
    throw InputError(file.at(node.line),
                     "macros are not expanded; import what `get __mcrouter__.preprocessed_config` prints");
}

}  // namespace stampede
