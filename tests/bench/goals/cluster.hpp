#pragma once

#include <cstdint>
#include <filesystem>

#include "base/units.hpp"
#include "tests/bench/goals/bench.hpp"

namespace stampede {

/// Requests a second in the benchmark cluster.
inline constexpr std::int64_t kClusterRate = 100'000;

/// The benchmark cluster under generated traffic.
Setup cluster(Duration duration);

/// The same cluster and the same kind of traffic, replayed from a trace that is first written to `file`.
Setup cluster_on_oracle_general(Duration duration, const std::filesystem::path& file);
Setup cluster_on_csv(Duration duration, const std::filesystem::path& file);

}  // namespace stampede
