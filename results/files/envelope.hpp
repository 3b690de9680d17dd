#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace stampede {

/// Thins curves that share a time axis, in bounded memory, without hiding a dip or a peak.
///
/// Rows are gathered into stretches, which double in length whenever there are too many. A stretch keeps two
/// points of each curve: its least and its greatest value, in the order in which they came.
class Envelope {
 public:
  /// Keeps up to `most_points` rows, a multiple of 4, as they are.
  explicit Envelope(std::size_t most_points) : most_stretches_(most_points / 2) {}

  /// Takes a value for each curve, which is NaN where the curve has none.
  void add(double time, std::span<const double> values);

  std::vector<double> times() const;
  std::vector<double> values(std::size_t curve) const;
  /// Returns how many rows each pair of points stands for. At 2, nothing has been dropped.
  std::size_t rows_per_pair() const { return rows_per_stretch_; }

 private:
  struct Pair {
    double earlier;
    double later;
  };
  struct Stretch {
    /// These are the times at which the stretch's two halves begin.
    Pair times;
    std::vector<Pair> curves;
    std::size_t rows;
  };

  static Pair extremes(Pair first, Pair second);
  void double_stretches();
  template <class PairOf>
  std::vector<double> points(PairOf pair_of) const;

  std::size_t most_stretches_;
  std::size_t rows_per_stretch_ = 2;
  std::vector<Stretch> stretches_;
};

}  // namespace stampede
