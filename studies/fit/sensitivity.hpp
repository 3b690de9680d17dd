#pragma once

#include <cstddef>
#include <optional>

#include "base/least_squares.hpp"

namespace stampede {

/// The slopes of the residuals with respect to one key, measured twice under different seeds.
struct KeySlopes {
  Numbers first;
  Numbers second;
  /// This is the variance that chance gives each of those slopes.
  Numbers noise;
};

/// Describes how the residuals respond to each key near one point.
///
/// Noise in a slope looks like an effect of its key: it would damp the search, and make any two keys seem
/// distinct. So only the residuals that clearly respond to some key are used, and only what the two
/// measurements of a slope have in common counts.
class Sensitivity {
 public:
  explicit Sensitivity(std::vector<KeySlopes> slopes);

  /// Returns the residuals, with 0 in place of those that respond to no key.
  Numbers responsive(Numbers gaps) const;
  /// Returns the slopes of the responsive residuals, with a column for each key.
  Columns slopes() const;
  /// Returns the move of the key that would close these gaps, were they linear in the keys.
  double move_for(std::size_t key, const Numbers& gaps) const;

  bool has_effect(std::size_t key) const;
  /// Returns whether the key has an effect that the other keys cannot imitate.
  bool is_determined(std::size_t key) const;

  struct SimilarKey {
    std::size_t key;
    /// This runs from 0 to 1, at which the two keys have the same effect.
    double likeness;
  };
  /// Returns the other key whose effect is most like this one's, if any other has an effect.
  std::optional<SimilarKey> most_similar_to(std::size_t key) const;

 private:
  /// Returns the key's slopes, without the part that the other keys can imitate.
  KeySlopes own_part(std::size_t key) const;

  std::vector<bool> is_responsive_;
  std::vector<KeySlopes> slopes_;
  std::vector<KeySlopes> own_;
};

}  // namespace stampede
