#include "sim/distribution.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "tests/support/catch.hpp"

namespace stampede {
namespace {

void check_shape(const Distribution& distribution, double p50, double p99, double mean) {
  const Stream stream(1, "draws");
  std::vector<double> draws(50'000);
  for (std::size_t i = 0; i < draws.size(); ++i) draws[i] = distribution.draw(stream[i]);
  std::ranges::sort(draws);
  CHECK(draws.front() >= 0);
  CHECK(draws[25'000] == near(p50, 0.02 * p50));
  CHECK(draws[49'500] == near(p99, 0.05 * p99));
  CHECK(std::reduce(draws.begin(), draws.end()) / 50'000 == near(mean, 0.02 * mean));
  CHECK(distribution.mean() == near(mean, 0.001 * mean));
}

TEST_CASE("A lognormal distribution has the mean and the standard deviation that it was given") {
  const Distribution distribution = Distribution::lognormal_with_mean(4, 3);
  const Stream stream(1, "draws");
  double sum = 0;
  double sum_of_squares = 0;
  for (int i = 0; i < 100'000; ++i) {
    const double drawn = distribution.draw(stream[i]);
    sum += drawn;
    sum_of_squares += drawn * drawn;
  }
  CHECK(distribution.mean() == Approx(4));
  CHECK(sum / 1e5 == near(4, 0.04));
  CHECK(sum_of_squares / 1e5 == near(4 * 4 + 3 * 3, 0.7));
}

TEST_CASE("Each distribution has the median, tail and mean of its definition") {
  check_shape(Distribution::constant(5), 5, 5, 5);
  check_shape(Distribution::exponential(5), 5 * std::log(2), 5 * std::log(100), 5);
  check_shape(Distribution::uniform(2, 4), 3, 3.98, 3);
  check_shape(Distribution::lognormal(2, 2 * std::exp(2.32635)), 2, 2 * std::exp(2.32635), 2 * std::exp(0.5));
}

TEST_CASE("Quantiles that were taken from a lognormal give that lognormal") {
  using Points = std::vector<Distribution::Quantile>;
  // The normal quantiles are from a table.
  const auto at = [](double z) { return 2 * std::exp(z); };
  const Points points = GENERATE_COPY(Points{{0.5, 2}, {0.99, at(2.32635)}},
                                      Points{{0.25, at(-0.67449)}, {0.75, at(0.67449)}, {0.9, at(1.28155)}},
                                      Points{{0, at(-4.753)}, {0.95, at(1.64485)}, {1, at(4.753)}});
  const Distribution distribution = Distribution::quantiles(points);
  check_shape(distribution, 2, at(2.32635), 2 * std::exp(0.5));
  CHECK(distribution.mean_up_to(5) == near(Distribution::lognormal(2, at(2.32635)).mean_up_to(5), 1e-3));
}

TEST_CASE("Quantiles may be 0, level or steep, and their draws have the mean that is computed") {
  using Points = std::vector<Distribution::Quantile>;
  const Points points = GENERATE(Points{{0, 0}, {0.5, 2}, {1, 9}}, Points{{0.25, 0}, {0.5, 0}, {0.9, 3}},
                                 Points{{0.1, 4}, {0.9, 4}}, Points{{0.5, 1}, {0.999, 2}, {0.9999, 1e9}});
  const Distribution distribution = Distribution::quantiles(points);
  const Stream stream(1, "draws");
  double sum = 0;
  for (int i = 0; i < 50'000; ++i) sum += std::min(distribution.draw(stream[i]), 5.0);
  CHECK(distribution.mean_up_to(5) == near(sum / 50'000, 0.03));
  CHECK(std::isfinite(distribution.mean()));
}

TEST_CASE("A uniform distribution that is cut at a limit loses a triangle of its mean") {
  CHECK(Distribution::uniform(2, 4).mean_up_to(3) == Approx(2.75));
}

TEST_CASE("A draw depends on the seed, the stream's name and the thing drawn for, and on nothing else") {
  const Stream keys(1, "keys");
  const std::uint64_t draw = keys[7]();
  CHECK(Stream(1, "keys")[7]() == draw);
  CHECK(keys[8]() != draw);
  CHECK(Stream(2, "keys")[7]() != draw);
  CHECK(Stream(1, "sizes")[7]() != draw);
}

}  // namespace
}  // namespace stampede
