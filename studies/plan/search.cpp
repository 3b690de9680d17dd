#include "studies/plan/search.hpp"

#include <algorithm>
#include <map>

namespace stampede {
namespace {

using Test = std::function<bool(std::int64_t)>;

/// Returns an index that passes. It tries the last ones first, and then a few spread over the range, from
/// the top down.
std::optional<std::int64_t> any_passing(std::int64_t count, std::int64_t reach, const Test& passes) {
  constexpr std::int64_t kSpread = 8;
  for (std::int64_t i = count - 1; i >= count - 1 - reach; --i) {
    if (passes(i)) return i;
  }
  for (std::int64_t eighths = kSpread - 1; eighths >= 0; --eighths) {
    if (const std::int64_t i = (count - 1) * eighths / kSpread; passes(i)) return i;
  }
  return std::nullopt;
}

std::optional<std::int64_t> first_by_halving(std::int64_t count, std::int64_t reach, const Test& passes) {
  const auto start = any_passing(count, reach, passes);
  if (!start) return std::nullopt;
  std::int64_t best = *start;
  for (std::int64_t missed = -1; best - missed > 1;) {
    const std::int64_t middle = missed + (best - missed) / 2;
    (passes(middle) ? best : missed) = middle;
  }
  for (std::int64_t i = best - 1; i >= std::max<std::int64_t>(best - reach, 0); --i) {
    if (passes(i)) best = i;
  }
  return best;
}

std::optional<std::int64_t> first_in_turn(std::int64_t count, const Test& passes) {
  for (std::int64_t i = 0; i < count; ++i) {
    if (passes(i)) return i;
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::int64_t> first_passing(std::int64_t count, std::int64_t reach, const Test& passes) {
  std::map<std::int64_t, bool> known;
  const Test asked_once = [&](std::int64_t i) {
    if (!known.contains(i)) known[i] = passes(i);
    return known[i];
  };
  const auto best =
      count <= kTriedInTurn ? first_in_turn(count, asked_once) : first_by_halving(count, reach, asked_once);
  if (!best) return std::nullopt;
  for (std::int64_t i = *best + 1; i <= std::min(*best + reach, count - 1); ++i) asked_once(i);
  return best;
}

}  // namespace stampede
