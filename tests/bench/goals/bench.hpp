#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "base/units.hpp"
#include "tests/bench/goals/child.hpp"
#include "tests/support/files.hpp"

namespace stampede {

/// A scenario's text, and changes to it as `--set` takes them.
struct Setup {
  std::string toml;
  Words settings;

  Setup with(const Words& more) const;
};

struct Measured : Usage {
  /// The numbers of the run's summary.
  std::map<std::string, double> metrics;
  std::string verdict;

  double nanos_a_request() const { return 1e9 * cpu_s / metrics.at("requests"); }
};

/// Runs programs in a scratch folder, and measures them.
class Bench {
 public:
  using Contender = std::function<Measured()>;

  /// A quick bench runs each case once, at a twentieth of its size.
  explicit Bench(bool is_quick) : shrink_(is_quick ? 20 : 1), rounds_(is_quick ? 1 : 3) {}

  bool is_quick() const { return shrink_ > 1; }
  std::int64_t sized(std::int64_t full) const { return full / shrink_; }
  Duration sized(Duration full) const { return full / shrink_; }
  std::filesystem::path file(const std::string& name) const { return scratch_.path() / name; }
  /// Where the last `run` wrote its results.
  std::filesystem::path results() const { return file("results"); }

  Contender run(const Setup& setup, const Words& flags = {}) const;
  Contender estimate(const Setup& setup) const;
  /// The verb is `compare` or `plan`.
  Contender study(const std::string& verb, const Setup& setup, const Words& flags) const;
  Contender textbook(std::int64_t requests = 2'000'000) const {
    return peer(STAMPEDE_BENCH_TEXTBOOK, sized(requests));
  }
  Contender peer(const std::string& program, std::int64_t requests) const;

  /// Runs them in turn, forward and then backward, so that a drift in the machine's speed falls on all alike.
  /// Each one's time and memory are its medians over the rounds.
  std::vector<Measured> side_by_side(const std::vector<Contender>& contenders) const;

 private:
  Usage call(const std::string& verb, const Setup& setup, const Words& flags) const;

  Scratch scratch_;
  int shrink_;
  int rounds_;
};

}  // namespace stampede
