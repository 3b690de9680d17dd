#pragma once

#include <cstdint>
#include <string>

#include "scenario/scenario.hpp"

namespace stampede {

/// A key of a scenario that a fit may change. The fit moves its position, which is the logarithm of its
/// value. For an exponent, or a number that starts at 0, the position is the value itself.
class FreeKey {
 public:
  /// Throws an `InputError` unless the scenario gives the key one number, time or size, or has a default.
  FreeKey(const ScenarioSource& source, std::string path);

  const std::string& path() const { return path_; }
  double start() const { return position_of(start_); }
  /// Returns a step that is wide enough to show through a simulation's noise, and to change a whole number.
  double step_at(double position) const;

  /// Returns the value, in seconds or bytes if it has a unit. It is rounded so that `text_of`
  /// formats it exactly.
  double value_at(double position) const;
  double position_of(double value) const;
  /// Returns how far a value moves for a small move of its position.
  double slope_at(double position) const { return is_linear_ ? 1 : value_at(position); }
  /// Formats a value as `--set` takes it.
  std::string text_of(double value) const;
  Setting setting_at(double position) const { return {path_, text_of(value_at(position)), "--free"}; }

  enum class Type : std::uint8_t { whole, real, time, size };
  Type type() const { return type_; }

 private:
  std::string path_;
  Type type_ = Type::real;
  double start_ = 0;
  bool is_linear_ = false;
};

}  // namespace stampede
