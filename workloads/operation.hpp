#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace stampede {

enum class Operation : std::uint8_t { read, write, remove, increment, reserve };

/// As scenarios spell them, in the order of `Operation`.
inline constexpr std::array<std::string_view, 5> kOperationNames{"read", "write", "delete", "increment",
                                                                 "reserve"};

}  // namespace stampede
