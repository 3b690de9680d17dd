#include "sim/round_trips.hpp"

namespace stampede {

RoundTrips::RoundTrips(const Delay& hop) : hop_(hop) {
  for (std::uint32_t cell = kTailCells; !hop.is_constant() && cell <= kCells - kTailCells; ++cell)
    quantiles_.push_back(static_cast<float>(hop.nanos().quantile(static_cast<double>(cell) / kCells)));
}

}  // namespace stampede
