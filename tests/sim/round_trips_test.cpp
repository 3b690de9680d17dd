#include "sim/round_trips.hpp"

#include <cmath>

#include "tests/support/catch.hpp"

namespace stampede {
namespace {

constexpr int kTrips = 400'000;

/// Returns the mean of a function of the round trip's milliseconds.
template <class Function>
double mean_over_trips(const Distribution& nanos, Function of) {
  const RoundTrips trips{Delay(nanos)};
  const Stream stream(1, "trips");
  double sum = 0;
  for (int i = 0; i < kTrips; ++i) sum += of(to_millis(trips.draw([&] { return stream[i]; })));
  return sum / kTrips;
}

TEST_CASE("Two exponential hops take as long as Erlang's distribution says, in its tails too", "[theory]") {
  const double limit = GENERATE(0.05, 1.0, 4.0, 10.0);
  const double longer = (1 + limit) * std::exp(-limit);
  CHECK(mean_over_trips(Distribution::exponential(1e6), [&](double ms) { return ms > limit ? 1 : 0; }) ==
        near(longer, 4 * std::sqrt(longer * (1 - longer) / kTrips)));
}

TEST_CASE("Two lognormal hops have twice the mean and twice the variance of one", "[theory]") {
  const Distribution hop = Distribution::lognormal_with_mean(4e6, 3e6);
  CHECK(mean_over_trips(hop, [](double ms) { return ms; }) == near(8, 0.03));
  CHECK(mean_over_trips(hop, [](double ms) { return (ms - 8) * (ms - 8); }) == near(18, 0.5));
}

}  // namespace
}  // namespace stampede
