#include "results/judgement/ending.hpp"

#include <cmath>
#include <functional>

#include "tests/support/catch.hpp"
#include "tests/support/scenarios.hpp"

// The judgement of series that are written out by formula, with no simulation behind them.

namespace stampede {
namespace {

/// Fills in the step that begins at this second. It starts with 1,000 reads, of which 900 hit.
using Formula = std::function<void(double second, TimeStep& step)>;

StepSeries series_until(Time end, const Formula& formula) {
  StepSeries steps;
  for (Time start{}; start < end; start += std::chrono::seconds(1)) {
    TimeStep& step = steps.emplace_back(TimeStep{start, start + std::chrono::seconds(1)});
    step.workloads = {{.requests = 1000, .reads = 1000, .hits = 900, .completed = 1000, .latency = 1}};
    if (formula) formula(to_seconds(start), step);
  }
  return steps;
}

/// Judges 30 s of a run with an event at 10 s, against a steady control. A warm start follows `warm`.
Ending ending_of(const Formula& run, const Formula& warm = {}, bool can_run_on = true) {
  constexpr Time kEvent = std::chrono::seconds(10);
  const Scenario scenario =
      load_scenario(source_of("duration = '30s'\nworkload = [{ rate = 1000, keys = 10 }]"));
  const auto continuing = [&](const Formula& formula) {
    return [=](Time end) { return RunSoFar{series_until(end, formula), kEvent}; };
  };
  const StepSeries recorded = series_until(scenario.model.duration, run);
  const StepSeries control = series_until(scenario.model.duration, {});
  FurtherRuns further{continuing(run), continuing({}), continuing(warm)};
  if (!can_run_on) further.run = further.control = nullptr;
  return judge_ending({scenario.model, scenario.tolerances, recorded, &control}, kEvent, further);
}

/// From 10 s on, this many more reads miss at first, and that decays towards a lasting excess.
Formula storm(double excess, double decay_seconds, double lasting) {
  return [=](double second, TimeStep& step) {
    if (second >= 10) step.workloads[0].hits -= lasting + excess * std::exp((10 - second) / decay_seconds);
  };
}

TEST_CASE("A storm that decays past the end is recovering, and is followed until it is over") {
  // 10 excess misses are tolerated, and 500 exp(-t / 20) falls to that at t = 78.2 s.
  const Ending ending = ending_of(storm(500, 20, 0));
  CHECK(ending.verdict == Verdict::recovering);
  CHECK(to_seconds(ending.outlook.impaired_until) == near(10 + 78.2, 2));
  CHECK(to_seconds(ending.followed_until) < 110);
}

TEST_CASE("A storm that decays to a worse level is degraded, though its trend alone says recovering") {
  const Formula worse = [](double, TimeStep& step) { step.workloads[0].hits -= 30; };
  CHECK(ending_of(storm(500, 10, 30), worse).verdict == Verdict::degraded);
  const Ending by_trend = ending_of(storm(500, 10, 30), worse, false);
  CHECK(by_trend.verdict == Verdict::recovering);
  CHECK(by_trend.basis == Basis::trend);
}

TEST_CASE("A large cache that refills too slowly to be seen to recover is recovering") {
  // With evenly popular keys the excess misses decay exponentially, here for over an hour.
  const Ending ending = ending_of(storm(500, 1000, 0));
  CHECK(ending.verdict == Verdict::recovering);
  CHECK(ending.basis == Basis::limit);
}

TEST_CASE("A run that has clearly settled, or clearly recovered, does not run on") {
  const Ending settled = ending_of(storm(0, 1, 100), storm(0, 1, 100));
  CHECK(settled.verdict == Verdict::degraded);
  CHECK(settled.basis == Basis::recording);
  const Ending recovered = ending_of(storm(500, 1, 0));
  CHECK(recovered.verdict == Verdict::recovered);
  CHECK(recovered.basis == Basis::recording);
}

TEST_CASE("A backlog that grows while both tiers are idle is a collapse") {
  const Formula growing = [](double second, TimeStep& step) { step.in_flight = 50 * second; };
  CHECK(ending_of(growing).verdict == Verdict::metastable);
  CHECK(ending_of(growing, growing).verdict == Verdict::overloaded);
}

TEST_CASE("A backlog whose growth slows and then reverses is no collapse") {
  const Formula hump = [](double second, TimeStep& step) {
    step.in_flight = std::max(0.0, 20 * second * (80 - second));
  };
  CHECK(ending_of(hump).verdict == Verdict::recovering);
}

TEST_CASE("Failures that come only now and then do not pass for a recovery between them") {
  // Ten failures in every third second are 0.33% of the requests, and the last two seconds have none.
  const Formula rare = [](double second, TimeStep& step) {
    step.workloads[0].failed = std::fmod(second, 3) == 0 ? 10 : 0;
  };
  CHECK(ending_of(rare, rare).verdict == Verdict::overloaded);
}

TEST_CASE("Misses that show no fall are a refill if a warm start does not have them") {
  CHECK(ending_of(storm(0, 1, 100)).verdict == Verdict::recovering);
  const Formula slow = [](double, TimeStep& step) { step.workloads[0].latency = 10; };
  CHECK(ending_of(storm(0, 1, 100), slow).verdict == Verdict::degraded);
}

/// From 20 s on, this many requests fail in one second of each period, times `kept` for each earlier period.
Formula pulses(double period, double failed, double kept = 1) {
  return [=](double second, TimeStep& step) {
    if (second < 20 || std::fmod(second - 20, period) != 0) return;
    step.workloads[0].failed = failed * std::pow(kept, (second - 20) / period);
  };
}

TEST_CASE("Failures that keep returning are a collapse if they average over 0.1%, and else degraded") {
  for (const double period : {7, 10, 16, 45}) {
    CAPTURE(period);
    const Ending ending = ending_of(pulses(period, 200), pulses(period, 200));
    CHECK(ending.verdict == Verdict::overloaded);
    CHECK(to_seconds(ending.outlook.period.value_or(Duration{})) == period);
    CHECK(ending_of(pulses(period, 200)).verdict == Verdict::metastable);
  }
  CHECK(ending_of(pulses(45, 30)).verdict == Verdict::degraded);
}

TEST_CASE("Harm that returns ever more weakly heals, and harm that does not return has healed") {
  // The pulse at 100 s has two failures, and is the last to pass 0.1% of the requests.
  const Ending fading = ending_of(pulses(10, 512, 0.5));
  CHECK(fading.verdict == Verdict::recovering);
  CHECK(to_seconds(fading.outlook.impaired_until) == 101);
  CHECK(ending_of(pulses(1000, 200)).verdict == Verdict::recovered);
}

TEST_CASE("Misses that only come in waves, and are no more than the control's, are no lasting harm") {
  const Formula waves = [](double second, TimeStep& step) {
    if (second >= 10) step.workloads[0].hits += std::fmod(second, 10) == 0 ? -900 : 100;
  };
  CHECK(ending_of(waves).verdict <= Verdict::recovering);
}

}  // namespace
}  // namespace stampede
