#include "results/files/envelope.hpp"

#include <algorithm>
#include <cmath>
#include <random>
#include <vector>

#include "tests/support/catch.hpp"

namespace stampede {
namespace {

/// One curve, with a value each second.
Envelope envelope_of(const std::vector<double>& values, std::size_t most_points) {
  Envelope envelope(most_points);
  for (std::size_t i = 0; i < values.size(); ++i) envelope.add(static_cast<double>(i), {&values[i], 1});
  return envelope;
}

}  // namespace

TEST_CASE("a curve that is short enough is not thinned") {
  const Envelope envelope = envelope_of({5, 3, 8, 8, 1, 9, 2}, 8);
  CHECK(envelope.times() == std::vector<double>{0, 1, 2, 3, 4, 5, 6});
  CHECK(envelope.values(0) == std::vector<double>{5, 3, 8, 8, 1, 9, 2});
}

TEST_CASE("a thinned curve keeps each stretch's extremes in the order in which they came") {
  const Envelope envelope = envelope_of({5, 9, 1, 4, /**/ 6, 2, 7, 3}, 4);
  CHECK(envelope.times() == std::vector<double>{0, 2, 4, 6});
  CHECK(envelope.values(0) == std::vector<double>{9, 1, 2, 7});
}

TEST_CASE("a window without a value is a gap, and hides no value beside it") {
  CHECK(std::isnan(envelope_of({1, NAN}, 4).values(0)[1]));
  const auto thinned = envelope_of({NAN, 3, NAN, NAN, /**/ NAN, NAN, NAN, NAN}, 4).values(0);
  CHECK(thinned[0] == 3);
  CHECK(std::isnan(thinned[3]));
}

TEST_CASE("a dip and a peak of one window survive thinning, close to where they were") {
  std::mt19937 random(GENERATE(range(1U, 20U)));
  std::vector<double> values(100 + random() % 5000, 0.5);
  const std::size_t dip = random() % values.size();
  const std::size_t peak = (dip + 1 + random() % 50) % values.size();
  values[dip] = 0;
  values[peak] = 1;

  const Envelope envelope = envelope_of(values, 64);
  const auto thinned = envelope.values(0);
  const auto times = envelope.times();
  CHECK(thinned.size() <= 64);
  CHECK(std::ranges::is_sorted(times));
  for (const std::size_t window : {dip, peak}) {
    const auto kept = std::ranges::find(thinned, values[window]);
    REQUIRE(kept != thinned.end());
    CHECK(times[kept - thinned.begin()] ==
          near(static_cast<double>(window), static_cast<double>(envelope.rows_per_pair())));
  }
}

}  // namespace stampede
