#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <cstdint>
#include <string>
#include <vector>

#include "models/partition/partitioner.hpp"
#include "models/store/store.hpp"
#include "sim/event_queue.hpp"
#include "sim/random.hpp"
#include "workloads/keys/rank_distribution.hpp"

namespace stampede {
namespace {

constexpr double kExponent = 0.99;
constexpr std::uint64_t kKeys = 1'000'000;

/// Holds inputs that are made beforehand, so that making them is not timed, and hands them out in a cycle.
template <class Input>
class Inputs {
 public:
  template <class Make>
  Inputs(std::size_t count, Make make) {
    Random random(1);
    inputs_.reserve(count);
    while (inputs_.size() < count) inputs_.push_back(make(random));
  }

  const Input& next() {
    if (next_ == inputs_.size()) next_ = 0;
    return inputs_[next_++];
  }

 private:
  std::vector<Input> inputs_;
  std::size_t next_ = 0;
};

/// The hold model: take the first event and add a later one, so that the number pending stays the same.
void hold_event(benchmark::State& state) {
  constexpr Duration spacing{1000};
  const std::int64_t pending = state.range(0);
  Inputs<Duration> delays(1 << 16,
                          [&](Random& random) { return scaled(spacing * pending, random.exponential()); });
  EventQueue queue(spacing);
  for (std::int64_t event = 0; event < pending; ++event) queue.push(delays.next(), 0, 0);
  for ([[maybe_unused]] auto iteration : state) queue.push(queue.pop().at + delays.next(), 0, 0);
}

void draw_rank(benchmark::State& state) {
  const auto zipf = RankDistribution::zipf(state.range(0), kExponent);
  Random random(1);
  for ([[maybe_unused]] auto iteration : state) benchmark::DoNotOptimize(zipf.draw(random));
}

/// The partitioner's own lookup. In a run, a costly one's answers are remembered.
void find_owner(benchmark::State& state, const PartitionerKind* kind) {
  std::vector<Member> members(state.range(0));
  for (std::size_t index = 0; index < members.size(); ++index)
    members[index].name = fmt::format("cache-{}", index + 1);
  const Options options(kind->options);
  const auto partitioner = kind->build({.members = members, .options = options});
  Inputs<std::string> keys(1 << 14,
                           [](Random& random) { return fmt::format("user:{}", random.below(kKeys)); });
  for ([[maybe_unused]] auto iteration : state) benchmark::DoNotOptimize(partitioner->owner(keys.next()));
}

/// A read of a full cache, with the fill and the eviction if it misses.
void read_through(benchmark::State& state, const EvictionKind* kind) {
  const auto capacity = static_cast<std::uint64_t>(state.range(0));
  const auto zipf = RankDistribution::zipf(kKeys, kExponent);
  Inputs<Key> keys(1 << 20, [&](Random& random) { return Key::numbered(0, zipf.draw(random)); });
  Store store({.capacity = Capacity{capacity}, .eviction = kind});
  const auto read = [&](Key key) {
    const Slot slot = store.find(key, Time{});
    if (slot == kNoSlot) {
      store.put(key, {}, Time{});
    } else {
      store.use(slot);
    }
    return slot != kNoSlot;
  };

  while (store.size() < capacity) read(keys.next());
  std::int64_t hits = 0;
  for ([[maybe_unused]] auto iteration : state) hits += read(keys.next()) ? 1 : 0;
  state.counters["hit_ratio"] = {static_cast<double>(hits), benchmark::Counter::kAvgIterations};
}

void register_parts() {
  using benchmark::RegisterBenchmark;
  RegisterBenchmark("queue", hold_event)->ArgName("pending")->Arg(16)->Arg(1000)->Arg(100'000);
  RegisterBenchmark("zipf", draw_rank)->ArgName("keys")->Arg(1000)->Arg(kKeys)->Arg(1'000'000'000);
  for (const PartitionerKind& kind : partitioner_kinds()) {
    const std::string name = fmt::format("partitioner/{}", kind.name);
    RegisterBenchmark(name.c_str(), find_owner, &kind)->ArgName("nodes")->Arg(16)->Arg(1000);
  }
  for (const EvictionKind& kind : eviction_kinds()) {
    const std::string name = fmt::format("eviction/{}", kind.name);
    RegisterBenchmark(name.c_str(), read_through, &kind)->ArgName("items")->Arg(100'000);
  }
}

}  // namespace
}  // namespace stampede

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  stampede::register_parts();
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
}
