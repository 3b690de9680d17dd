#include "models/partition/members.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/error.hpp"

namespace stampede {

MemberList in_listed_order(std::span<const Member> members) {
  MemberList order(members.size());
  std::iota(order.begin(), order.end(), 0);
  return order;
}

MemberList in_name_order(std::span<const Member> members) {
  MemberList order = in_listed_order(members);
  std::ranges::sort(order, {}, [&](std::uint32_t i) { return std::string_view(members[i].name); });
  return order;
}

double total_weight(std::span<const Member> members) {
  double total = 0;
  for (const Member& member : members) total += member.weight;
  return total;
}

void require_whole_weights(std::span<const Member> members, std::string_view kind) {
  for (const Member& member : members) {
    if (member.weight == std::floor(member.weight)) continue;
    throw InputError(fmt::format("node {} has weight {}; the {} partitioner takes only whole weights",
                                 in_quotes(member.name), member.weight, kind));
  }
}

void require_no_weights(std::span<const Member> members, std::string_view kind) {
  for (const Member& member : members) {
    if (member.weight == 1) continue;
    throw InputError(fmt::format("node {} has weight {}, but {} has no weights; leave it out",
                                 in_quotes(member.name), member.weight, kind));
  }
}

void require_room_for(double points, std::string_view cause) {
  if (points <= kMostPoints) return;
  throw InputError(fmt::format("{} comes to {:.0f}; the limit is {}", cause, points, kMostPoints));
}

MemberList repeated_by_weight(std::span<const Member> members, const MemberList& order) {
  require_room_for(total_weight(members), "the nodes' total weight");
  MemberList table;
  for (const std::uint32_t member : order) {
    table.insert(table.end(), static_cast<std::size_t>(members[member].weight), member);
  }
  return table;
}

HostAndPort split_address(std::string_view name) {
  const std::size_t colon = name.find_last_not_of("0123456789");
  if (colon == std::string_view::npos || name[colon] != ':') return {name, ""};
  return {name.substr(0, colon), name.substr(colon + 1)};
}

}  // namespace stampede
