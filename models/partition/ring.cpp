// This file has consistent hashing (Karger and others, 1997), and its variant with bounded loads (Mirrokni,
// Thorup and Zadimoghaddam, 2018). The variant has the same ring, and leaves the spilling to the code that
// counts the load.

#include "models/partition/ring.hpp"

#include <fmt/format.h>

#include <cmath>

#include "base/error.hpp"
#include "base/mix.hpp"
#include "models/partition/kinds.hpp"
#include "models/partition/shared_ring.hpp"

namespace stampede {
namespace {

constexpr std::int64_t kDefaultVnodes = 160;
constexpr std::int64_t kMostVnodes = 100'000;
/// Rounding to whole points may change a member's weight by at most this share.
constexpr double kMostRoundingError = 0.05;

std::size_t vnode_count(const Member& member, double vnodes) {
  const double exact = member.weight * vnodes;
  if (std::abs(std::round(exact) - exact) > kMostRoundingError * exact) {
    throw InputError(
        fmt::format("node {} has weight {}, which at vnodes = {} is {:g} points; raise vnodes, "
                    "or choose a weight that gives whole points",
                    in_quotes(member.name), member.weight, vnodes, exact));
  }
  return static_cast<std::size_t>(std::round(exact));
}

RingRecipe vnode_recipe(const Layout& layout) {
  const auto vnodes = static_cast<double>(layout.options.count("vnodes"));
  require_room_for(vnodes * total_weight(layout.members), "vnodes times the nodes' total weight");
  // Ordering by name keeps the owner of a shared position independent of who joined first.
  RingRecipe recipe{.bits = 64, .precedence = in_name_order(layout.members)};
  for (const Member& member : layout.members) recipe.counts.push_back(vnode_count(member, vnodes));
  recipe.add_points = [members = layout.members](std::uint32_t member, std::size_t count,
                                                 std::vector<RingPoint>& points) {
    // Name and number are hashed apart: joined as text, "a1" + "0" would be "a" + "10".
    const std::uint64_t name = xxh3_hash(members[member].name) ^ members[member].draw;
    for (std::size_t i = 0; i < count; ++i) points.push_back({mix(name, i), member});
  };
  return recipe;
}

std::unique_ptr<Partitioner> build_ring(const Layout& layout) {
  return build_shared_ring(layout, vnode_recipe(layout), standard_hash(layout.options).spread,
                           HashTag::from(layout.options));
}

}  // namespace

OptionSpec vnodes_option(std::int64_t fallback) {
  return OptionSpec::count("vnodes", fallback, 1, kMostVnodes);
}

HashRing vnode_ring(const Layout& layout) {
  const RingRecipe recipe = vnode_recipe(layout);
  return recipe.ring_of(recipe.precedence);
}

PartitionerKind ring_kind() {
  return {.name = "ring", .options = with_hash_options({vnodes_option(kDefaultVnodes)}), .build = build_ring};
}

PartitionerKind bounded_load_kind() {
  return {.name = "bounded-load",
          .options =
              with_hash_options({OptionSpec::number("factor", 1.25, 1, 1000), vnodes_option(kDefaultVnodes)}),
          .build = build_ring,
          .bounds_load = true};
}

}  // namespace stampede
