#pragma once

#include <cstdint>
#include <string>

#include "experiments/scenario/scenario.hpp"

namespace stampede {

/// A key of a scenario that a fit may change. The fit moves its position: the logarithm of its value, or for
/// an exponent, and a number that starts at 0, the value itself.
class FreeKey {
 public:
  /// Throws an `InputError` unless the scenario gives the key one number, time or size, or has a default.
  FreeKey(const ScenarioSource& source, std::string path);

  const std::string& path() const { return path_; }
  double start() const { return position_of(start_); }
  /// A move that is wide enough to show through a simulation's noise, and that changes a whole number.
  double step_at(double position) const;

  /// In seconds or bytes, if it has a unit. It is one that `text_of` spells exactly.
  double value_at(double position) const;
  double position_of(double value) const;
  /// How far a value moves for a small move of its position.
  double slope_at(double position) const { return is_linear_ ? 1 : value_at(position); }
  /// As `--set` takes it.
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
