#include "models/fluid/steady_cache.hpp"

#include "tests/support/catch.hpp"

namespace stampede {

TEST_CASE("the steady state of equally popular keys agrees with the closed forms", "[theory]") {
  const auto hit_ratio = [](KeyRates rates, double ttl, double capacity) {
    return steady_cache({{{.rates = rates, .keys = 1000, .ttl = ttl}}, capacity}).hit_ratio;
  };
  CHECK(hit_ratio({2000}, kEternity, 250) == near(0.25, 1e-4));
  CHECK(hit_ratio({2000}, 3, 1e9) == Approx(6.0 / 7));
  CHECK(hit_ratio({3000, 0, 1000}, kEternity, 1e9) == Approx(0.75));
}

}  // namespace stampede
