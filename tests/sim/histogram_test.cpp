#include "sim/histogram.hpp"

#include <algorithm>
#include <vector>

#include "sim/random.hpp"
#include "tests/support/catch.hpp"

namespace stampede {
namespace {

double quantile_nanos(Histogram& histogram, double share) {
  return static_cast<double>(histogram.quantile(share).value_or(-kNever).count());
}

TEST_CASE("Quantiles are by nearest rank") {
  Histogram histogram;
  CHECK_FALSE(histogram.quantile(0.5).has_value());
  CHECK_FALSE(histogram.mean_nanos().has_value());
  for (int nanos = 1000; nanos >= 1; --nanos) histogram.add(Duration(nanos));
  CHECK(quantile_nanos(histogram, 0.5) == 500);
  CHECK(quantile_nanos(histogram, 0.99) == 990);
  CHECK(quantile_nanos(histogram, 0.999) == 999);
  CHECK(histogram.mean_nanos().value_or(0) == 500.5);
}

TEST_CASE("Merged histograms keep each quantile to within 0.05%, from nanoseconds to years") {
  const std::size_t count = GENERATE(1000, 20'000);
  Random random(count);
  std::vector<Duration> all;
  Histogram most;
  Histogram few;
  for (std::size_t i = 0; i < count; ++i) {
    all.emplace_back(random() >> (6 + random.below(58)));
    (i % 10 == 0 ? few : most).add(all.back());
  }
  few.merge(most);
  std::ranges::sort(all);
  CHECK(few.size() == count);
  for (const std::size_t thousandths : {1, 100, 500, 900, 990, 999, 1000}) {
    const auto exact = static_cast<double>(all[count * thousandths / 1000 - 1].count());
    CHECK(quantile_nanos(few, static_cast<double>(thousandths) / 1000) == near(exact, exact * 0.0005));
  }
}

}  // namespace
}  // namespace stampede
