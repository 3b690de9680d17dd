#pragma once

#include <cstdint>
#include <functional>
#include <optional>

namespace stampede {

/// Returns the first index below `count` that passes, given that later ones are more likely to pass. Each
/// index is tested at most once.
///
/// It bisects the range. Because the results may not be monotonic, it then tries the `reach` indices before
/// its answer, and moves to any that passes. It also tries the `reach` after it, so that the caller learns of
/// a gap there. With `kTriedInTurn` indices or fewer it tries them in order, and the answer is certain.
std::optional<std::int64_t> first_passing(std::int64_t count, std::int64_t reach,
                                          const std::function<bool(std::int64_t)>& passes);

inline constexpr std::int64_t kTriedInTurn = 16;

}  // namespace stampede
