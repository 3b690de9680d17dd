// This file has Envoy's two hashing load balancers. The options have the names of Envoy's own settings.

#include "models/partition/envoy.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "models/partition/kinds.hpp"
#include "models/partition/maglev.hpp"
#include "models/partition/table_partitioner.hpp"

namespace stampede {
namespace {

constexpr std::int64_t kEnvoyLargestRing = 8'388'608;

std::uint64_t envoy_xx_hash(std::string_view text) { return xxh64_hash(text, 0); }
std::uint64_t envoy_murmur_hash(std::string_view text) { return murmur64a_hash(text, 0xc70f6907); }

std::vector<OptionSpec> envoy_options() {
  return {OptionSpec::choice("policy", {"ring_hash", "maglev"}),
          OptionSpec::count("minimum_ring_size", 1024, 1, kEnvoyLargestRing),
          OptionSpec::count("maximum_ring_size", kEnvoyLargestRing, 1, kEnvoyLargestRing),
          OptionSpec::choice("hash_function", {"xx_hash", "murmur_hash_2"}),
          maglev_table_size_option(),
          OptionSpec::choice("key_hash", {"xx_hash", "murmur_hash_2"}),
          HashTag::option(),
          OptionSpec::number("panic_threshold", 0.5, 0, 1)};
}

HashFunction envoy_hash(const Options& options, std::string_view option) {
  return options.text(option) == "xx_hash" ? envoy_xx_hash : envoy_murmur_hash;
}

void refuse_other_policys_options(const Options& options) {
  const Options defaults(envoy_options());
  const auto require = [&](std::string_view policy, std::string_view option, bool is_set) {
    if (!is_set || options.text("policy") == policy) return;
    throw InputError(fmt::format(R"({} applies only with policy = "{}")", option, policy));
  };
  for (const std::string_view size : {"minimum_ring_size", "maximum_ring_size"}) {
    require("ring_hash", size, options.count(size) != defaults.count(size));
  }
  require("ring_hash", "hash_function", options.text("hash_function") != defaults.text("hash_function"));
  require("maglev", "table_size", options.count("table_size") != defaults.count("table_size"));
}

/// Returns the size at which the lightest member has a whole number of points.
double envoy_ring_size(const Layout& layout) {
  const auto least = static_cast<double>(layout.options.count("minimum_ring_size"));
  const auto most = static_cast<double>(layout.options.count("maximum_ring_size"));
  if (least > most) {
    throw InputError(
        fmt::format("minimum_ring_size is {}; it must be at most maximum_ring_size, {}", least, most));
  }
  const double smallest_share =
      std::ranges::min_element(layout.members, {}, &Member::weight)->weight / total_weight(layout.members);
  return std::min(std::ceil(smallest_share * least) / smallest_share, most);
}

std::unique_ptr<Partitioner> build_envoy(const Layout& layout) {
  require_whole_weights(layout.members, "envoy");
  refuse_other_policys_options(layout.options);
  const HashFunction hash = envoy_hash(layout.options, "key_hash");
  const HashTag tag = HashTag::from(layout.options);
  if (layout.options.text("policy") == "maglev") {
    return std::make_unique<TablePartitioner>(layout.members, maglev_table(layout), hash, tag);
  }
  return std::make_unique<RingPartitioner>(layout.members, envoy_ring(layout), hash, tag);
}

}  // namespace

HashRing envoy_ring(const Layout& layout) {
  const HashFunction hash = envoy_hash(layout.options, "hash_function");
  const double size = envoy_ring_size(layout);
  const double total = total_weight(layout.members);
  std::vector<RingPoint> points;
  double quota = 0;  // As in Envoy, a rounding error here can give a member an extra point.
  for (const std::uint32_t index : in_listed_order(layout.members)) {
    const Member& member = layout.members[index];
    quota += size * (member.weight / total);
    for (std::size_t i = 0; static_cast<double>(points.size()) < quota; ++i) {
      points.push_back({hash(fmt::format("{}_{}", member.name, i)), index});
    }
  }
  return {points, 64};
}

PartitionerKind envoy_kind() { return {.name = "envoy", .options = envoy_options(), .build = build_envoy}; }

}  // namespace stampede
