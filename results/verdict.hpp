#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace stampede {

/// From best to worst. `overlapped` is for an event that the next one overtook, and has no rank.
enum class Verdict : std::uint8_t {
  healthy,
  recovered,
  recovering,
  degraded,
  metastable,
  overloaded,
  overlapped
};

inline constexpr std::array<std::string_view, 7> kVerdictNames{
    "healthy", "recovered", "recovering", "degraded", "metastable", "overloaded", "overlapped"};

constexpr std::string_view name_of(Verdict verdict) {
  return kVerdictNames[static_cast<std::size_t>(verdict)];
}

}  // namespace stampede
