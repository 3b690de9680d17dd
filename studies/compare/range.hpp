#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/units.hpp"

// These functions read the ranges of `--vary`, `--min` and `--max`. Every error is an `InputError`
// with no origin.

namespace stampede {

/// Numbers are held in millionths, so that steps add up exactly.
inline constexpr std::int64_t kMillionths = 1'000'000;

struct ValueRange {
  AmountKind kind = AmountKind::number;
  /// The ends are in millionths, nanoseconds or bytes.
  std::int64_t low = 0;
  std::int64_t high = 0;

  bool has_whole_ends() const {
    return kind == AmountKind::number && low % kMillionths == 0 && high % kMillionths == 0;
  }
  /// Formats an amount as `--set` takes it.
  std::string text_of(std::int64_t amount) const;
};

/// Reads "4..32", "0.5..2", "10s..5m" or "1GiB..64GiB".
ValueRange parse_range(std::string_view text);

/// Returns whether a value of `--vary` is meant as a range. A path such as `../trace.csv` is not.
bool is_range(std::string_view text);

/// Lists the values of `LOW..HIGH:STEP`, of which there may be at most `most`. The step of whole numbers may
/// be left out, and is then 1.
std::vector<std::string> values_in_range(std::string_view text, std::int64_t most);

}  // namespace stampede
