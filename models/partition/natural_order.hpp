#pragma once

#include <string_view>

namespace stampede {

/// Orders text by its bytes, except that runs of digits go by their value: "user:2" is before "user:10".
/// Texts that differ only in leading zeros go by their bytes, so no two different texts are equal.
struct NaturalOrder {
  bool operator()(std::string_view a, std::string_view b) const;
};

}  // namespace stampede
