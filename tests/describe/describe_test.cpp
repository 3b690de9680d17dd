#include "describe/describe.hpp"

#include <fmt/core.h>

#include <cmath>

#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"
#include "tests/support/program.hpp"
#include "workloads/keys/rank_distribution.hpp"

namespace stampede {
namespace {

KeyCounts counts_of_draws(std::uint64_t keys, double exponent, std::size_t budget) {
  const auto zipf = RankDistribution::zipf(keys, exponent);
  Random random = Stream(1, "describe")[0];
  KeyCounts counts(budget);
  for (int i = 0; i < 200'000; ++i) counts.add(zipf.draw(random));
  return counts;
}

}  // namespace

TEST_CASE("describe: it finds the exponent and the keys, though most are seen once or never") {
  const double exponent = GENERATE(0.5, 0.8, 1.0, 1.2);
  const ZipfFit fit = fit_zipf(counts_of_draws(300'000, exponent, 1'000'000).spectrum()).value_or(ZipfFit{});
  CHECK(fit.exponent == near(exponent, 0.015));
  CHECK(fit.keys == Approx(300'000).epsilon(exponent > 1 ? 0.4 : 0.15));
  CHECK(fit.error < 0.03);
}

TEST_CASE("describe: where every key is seen often, the keys are those seen") {
  const double exponent = GENERATE(0.0, 1.0);
  const ZipfFit fit = fit_zipf(counts_of_draws(50, exponent, 1000).spectrum()).value_or(ZipfFit{});
  CHECK(fit.keys == 50);
  CHECK(fit.exponent == near(exponent, 0.03));
}

TEST_CASE("describe: a sample of the keys gives the same law as all of them") {
  const KeyCounts sampled = counts_of_draws(300'000, 0.9, 8000);
  REQUIRE_FALSE(sampled.is_exact());
  const CountSpectrum whole = counts_of_draws(300'000, 0.9, 1'000'000).spectrum();
  CHECK(keys_in(sampled.spectrum()) == Approx(keys_in(whole)).epsilon(0.04));
  CHECK(sampled.spectrum().rbegin()->first == whole.rbegin()->first);
  CHECK(fit_zipf(sampled.spectrum()).value_or(ZipfFit{}).exponent == near(0.9, 0.02));
}

TEST_CASE("describe: one hot key over even traffic is no Zipf law") {
  CHECK(fit_zipf({{20, 5000}, {100'000, 1}}).value_or(ZipfFit{}).error > 0.1);
}

TEST_CASE("describe: the command gives the rate, the mix and the sizes of a trace with its own titles") {
  const Scratch scratch;
  scratch.write("trace.csv", "when,id,op,size\n0.1,a,get,100\n0.6,a,get,100\n1.1,b,set,400\n1.6,a,get,\n");
  const Finished done =
      program(scratch.path(), {"describe", "trace.csv", "--column", "time=when", "--column", "key=id"});
  for (const char* row :
       {"rate,2", "keys_seen,2", "hottest_key_share,0.75", "mix.write,0.25", "size_mean_bytes,200"})
    CHECK_THAT(done.out, says(fmt::format("\n{}\n", row)));
}

TEST_CASE("describe: what a trace does not show is left empty, with the reason") {
  const Scratch scratch;
  scratch.write("keys.txt", "a\nb\nc\n");
  const Finished done = program(scratch.path(), {"describe", "keys.txt", "--format", "keys"});
  CHECK_THAT(done.out, says("\nrate,\n") && says("\nzipf,\n") && says("\nkeys,3\n"));
  CHECK_THAT(done.err, says("No times") && says("No key is requested twice"));
}

}  // namespace stampede
