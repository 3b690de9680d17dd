#pragma once

#include <cstdint>
#include <functional>
#include <optional>

namespace stampede {

/// The first index below `count` that passes, where the later ones are the likelier to. Each is asked about
/// once at most.
///
/// It halves the range, and then does not trust that: it tries the `reach` indexes before its answer, and
/// moves to any that passes. It tries the `reach` after it too, so that the caller learns of a gap there.
/// With `kTriedInTurn` indexes or fewer it simply goes through them, and the answer is certain.
std::optional<std::int64_t> first_passing(std::int64_t count, std::int64_t reach,
                                          const std::function<bool(std::int64_t)>& passes);

inline constexpr std::int64_t kTriedInTurn = 16;

}  // namespace stampede
