#include "models/partition/kinds.hpp"

#include <fmt/format.h>

#include "base/error.hpp"

namespace stampede {

namespace {

constexpr double kLeastWeight = 0.001;
constexpr double kMostWeight = 1e9;

void check_member(const PartitionerKind& kind, const Member& member) {
  const auto refuse = [&](std::string_view setting, std::string_view taker) {
    throw InputError(fmt::format("node {} has {}, which the {} partitioner does not use; only {} does",
                                 in_quotes(member.name), setting, kind.name, taker));
  };
  if (member.slots && !kind.takes_slots) refuse("slots", "redis-cluster");
  if (member.first_key && !kind.takes_first_keys) refuse("a first_key", "range");
  const bool in_range = member.weight >= kLeastWeight && member.weight <= kMostWeight;
  const bool is_drained = member.weight == 0 && kind.takes_zero_weight;
  if (!in_range && !is_drained) {
    throw InputError(fmt::format("node {} has weight {}; it must be from {} to {}", in_quotes(member.name),
                                 member.weight, kLeastWeight, kMostWeight));
  }
}

std::vector<PartitionerKind> all_kinds() {
  std::vector<PartitionerKind> kinds{modulo_kind(), ring_kind(),        rendezvous_kind(),   jump_kind(),
                                     maglev_kind(), multi_probe_kind(), bounded_load_kind(), range_kind()};
  for (PartitionerKind& kind : kinds) kind.is_general = true;
  kinds.insert(kinds.end(), {libmemcached_kind(), twemproxy_kind(), redis_cluster_kind(), mcrouter_kind(),
                             spymemcached_kind(), pymemcache_kind(), nginx_kind(), envoy_kind()});
  for (PartitionerKind& kind : kinds) kind = with_member_checks(kind);
  return kinds;
}

}  // namespace

PartitionerKind with_member_checks(PartitionerKind kind) {
  kind.build = [unchecked = kind](const Layout& layout) {
    for (const Member& member : layout.members) check_member(unchecked, member);
    return unchecked.build(layout);
  };
  return kind;
}

std::span<const PartitionerKind> partitioner_kinds() {
  static const std::vector<PartitionerKind> kinds = all_kinds();
  return kinds;
}

}  // namespace stampede
