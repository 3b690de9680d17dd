#pragma once

#include <array>
#include <optional>
#include <vector>

#include "results/summary/run_result.hpp"

namespace stampede {

/// Gathers the curves of a forecast's draws, in at most 1,000 spans of time.
class BandSeries {
 public:
  BandSeries(const RunResult& written, std::size_t draws);

  /// Threads may set different draws at once.
  void set(std::size_t draw, const RunResult& result);
  std::vector<BandRow> rows() const;

 private:
  using Curves = std::array<std::optional<double>, kBandedCurves.size()>;

  std::vector<BandRow> spans_;
  std::vector<std::vector<Curves>> draws_;
};

}  // namespace stampede
