#include "sim/event_queue.hpp"

#include <set>
#include <tuple>

#include "sim/random.hpp"
#include "tests/support/catch.hpp"

namespace stampede {
namespace {

using namespace std::chrono_literals;

TEST_CASE("Events come out as a plain sort would give them: by time, then kind, then order of adding") {
  const Duration spacing = GENERATE(as<Duration>{}, 1ns, 20us, 1s);
  EventQueue queue(spacing);
  std::set<std::tuple<Time, std::uint8_t, std::uint32_t>> sorted;
  Random random(spacing.count());
  // Of any size from nothing to minutes, and often the same, so that there are ties.
  const auto some_delay = [&] { return Duration(random.below(3) << random.below(37)); };
  Time now{};
  std::uint32_t added = 0;
  int misplaced = 0;
  const auto run_until = [&](Time limit) {
    while (queue.is_any_due(limit)) {
      const EventQueue::Due event = queue.pop();
      const bool is_first =
          !sorted.empty() && *sorted.begin() == std::tuple(event.at, event.kind, event.subject);
      misplaced += is_first && event.at >= now && event.at <= limit ? 0 : 1;
      sorted.erase({event.at, event.kind, event.subject});
      now = event.at;
    }
    misplaced += sorted.empty() || std::get<Time>(*sorted.begin()) > limit ? 0 : 1;
    now = limit;
  };
  for (int round = 0; round < 2000; ++round) {
    for (std::uint64_t left = random.below(10); left > 0; --left) {
      const Time at = now + some_delay();
      const auto kind = static_cast<std::uint8_t>(random.below(3));
      queue.push(at, kind, ++added);
      sorted.emplace(at, kind, added);
    }
    run_until(now + std::min(some_delay(), some_delay()));
  }
  run_until(EventQueue::kEndOfTime);
  CHECK(misplaced == 0);
  CHECK(sorted.empty());
}

}  // namespace
}  // namespace stampede
