#include "results/balance.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "results/wording.hpp"

namespace stampede {
namespace {

constexpr double kBalancedSkew = 1.2;

/// About how many of the key's requests reached each of its nodes in this tier. Behind a cache, those are its
/// writes; but a key that is most of its workload accounts for its part of that workload's queries too.
double load_of(const HotKeyRecord& key, const RunResult& result, Tier tier) {
  const Recording& run = result.run;
  const Counts& workload = run.workload_totals[key.workload].counts;
  const double all = workload(Count::requests);
  if (all == 0) return 0;
  const double measured_share =
      run.total.counts(Count::requests) / sum_over(run, {0, run.windows.size()})(Count::requests);
  const double requests = static_cast<double>(key.requests) * measured_share;
  double passed = 1 - workload(Count::local_hits) / all;
  if (tier != result.model.first_tier())
    passed = workload(requests > all / 2 ? Count::db_queries : Count::db_writes) / all;
  return requests * passed / static_cast<double>(key.nodes[tier].size());
}

std::string placement_advice(const Arrangement& arrangement) {
  const auto weight = [](const Seat& seat) { return seat.member.weight; };
  if (std::ranges::adjacent_find(arrangement.seats(), std::not_equal_to<>(), weight) !=
      arrangement.seats().end()) {
    return "No one key explains it, and the nodes' weights differ.";
  }
  if (arrangement.policy().options.has("vnodes"))
    return "No one key explains it: this is an uneven ring, which more vnodes will fix.";
  return "No one key explains it: the placement is uneven, which a ring with enough vnodes would fix.";
}

std::string cause_of(const RunResult& result, Tier tier, const BusiestNode& busiest) {
  const double excess = busiest.requests - busiest.fair_share;
  double explained = 0;
  std::string hottest;
  int keys = 0;
  for (const HotKeyRecord& key : result.run.hot_keys) {
    if (std::ranges::count(key.nodes[tier], busiest.node) == 0) continue;
    if (++keys == 1) hottest = in_quotes(key.key);
    explained += load_of(key, result, tier);
    if (explained < excess / 2) continue;
    const std::string share = percent(std::min(1.0, explained / busiest.requests));
    if (keys == 1)
      return fmt::format(
          "The cause is a hot key, which more nodes will not fix: {} is {} of that node's load.", hottest,
          share);
    return fmt::format(
        "The cause is {} hot keys, which more nodes will not fix: {} and the others are {} of that node's "
        "load.",
        keys, hottest, share);
  }
  if (result.node(busiest.node).role != Role::member)
    return "That node has a role of its own, so this is to be expected.";
  return placement_advice(*result.run.final_standing.arrangements[tier]);
}

}  // namespace

std::optional<std::string> describe_balance(const RunResult& result, Tier tier) {
  const auto busiest = busiest_node(result.run, tier);
  std::uint32_t nodes = 0;
  for (const Window& window : result.run.windows) nodes = std::max(nodes, window.tiers[tier].nodes);
  if (!busiest || nodes < 2) return std::nullopt;
  const std::string text = fmt::format(
      "The busiest {} node is {}, with {} of the tier's requests: a skew of {:.2f} out of a possible {}",
      name_of(tier), printable(result.node(busiest->node).name),
      percent(busiest->requests / busiest->tier_requests), busiest->skew(), nodes);
  if (busiest->skew() <= kBalancedSkew) return text + ", which is balanced.";
  if (busiest->requests - busiest->fair_share < 4 * std::sqrt(busiest->fair_share))
    return text + ", which so few requests give by chance.";
  return text + ". " + cause_of(result, tier, *busiest);
}

}  // namespace stampede
