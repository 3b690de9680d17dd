#pragma once

#include <string>
#include <string_view>

#include "base/printable.hpp"
#include "base/units.hpp"

// These functions format numbers for use in a sentence.

namespace stampede {

/// Groups the digits, as in "1,234,567".
std::string grouped(double count);
/// Keeps three significant digits and never uses an exponent, as in "0.0421", "12.3", "1,234".
std::string rounded(double number);
/// Gives one decimal, as in "92.1%". Close to 0% and 100% it gives more, so that neither is claimed falsely.
std::string percent(double share);
/// Gives fewer digits, for a figure that is itself uncertain, as in "45%", "9.5%", "0.51%", "99.5%".
std::string rough_percent(double share);
/// Formats a time in seconds, as in "12.5 s".
std::string seconds(Duration time);
/// Puts the right noun after the count, as in "1 node" and "4 nodes".
std::string counted(double count, std::string_view one, std::string_view many);

}  // namespace stampede
