#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "studies/compare/range.hpp"

namespace stampede {

/// The values between two ends that a plan may answer with, from the lowest up.
///
/// Counts go up by one. Other quantities go up by round steps of at most 1% of the value and of the range,
/// since noise hides anything finer.
class Scale {
 public:
  /// Reads "4..32", "0.5..2", "10s..5m" or "1GiB..64GiB". Whole numbers are taken for counts unless the key
  /// `takes_fractions`. Throws an `InputError` with no origin.
  Scale(std::string_view range, bool takes_fractions);

  bool is_of_counts() const { return values_.empty(); }
  std::int64_t size() const;
  /// Formats the value as `--set` takes it.
  std::string operator[](std::int64_t index) const;
  /// Returns the index of the value that is larger than the given one by `share` of it, or smaller if `share`
  /// is negative. In a narrow range the share is of the range instead. The result stops at the ends.
  std::int64_t moved(std::int64_t index, double share) const;

 private:
  void list_round_values();

  std::int64_t amount_at(std::int64_t index) const;

  ValueRange range_;
  /// This is empty for counts, which are too many to list.
  std::vector<std::int64_t> values_;
};

}  // namespace stampede
