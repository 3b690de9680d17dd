#pragma once

#include <optional>
#include <vector>

#include "models/fluid/cluster_timeline.hpp"
#include "models/fluid/fluid_recorder.hpp"
#include "models/fluid/recent_flow.hpp"
#include "models/fluid/step_control.hpp"
#include "models/run.hpp"
#include "models/simulation.hpp"

namespace stampede {

/// A run in the limit of a large cluster, where requests are flows and nothing is left to chance.
///
/// Each step closes the loop that makes a collapse. The cache's contents decide the misses, the misses load
/// the queues, and the queues decide which fills land, and when.
class FluidRun final : public Run {
 public:
  /// What the setup refers to must outlive the run, and its model must have no trace. The nodes work `speed`
  /// times as fast as the model says.
  FluidRun(const RunSetup& setup, double speed);
  FluidRun(const FluidRun&) = delete;
  FluidRun& operator=(const FluidRun&) = delete;

  void advance_to(Time time) override;
  Recording so_far() override;
  bool has_settled() override { return now_ >= model_.duration; }
  void stop() override {}
  Recording take_recording() override { return std::move(recording_); }

 private:
  /// The fills and writes that are on their way to the cache for one population.
  struct Landing {
    DelayLine reads;
    /// This holds the same reads, each multiplied by the time that it waits.
    DelayLine read_waits;
    DelayLine updates;
    DelayLine deletes;
    MissHandling handling;
  };

  std::vector<CacheTraffic> steady_traffic(bool is_idle) const;
  void end_recording();
  void apply(const CacheChange& change);
  void arrange_queues();
  void update_misses();
  void play_step(Time end);
  void watch(Time start, const Expected& total);
  void land(std::size_t population, std::span<const RequestFlow::Output> outputs, FluidStep step);

  const RunSetup setup_;
  const Model model_;
  double speed_;
  Time now_{};
  ClusterTimeline timeline_;
  std::vector<Population> populations_;
  /// These vectors have an entry for each population.
  std::vector<CacheTraffic> traffic_;
  std::vector<Landing> landings_;
  std::vector<Misses> misses_;
  std::optional<CacheContents> contents_;
  LocalCacheFlow local_caches_{timeline_.model()};
  PerTier<TierQueues> tiers_;
  RequestFlow requests_;
  FluidRecorder recorder_;
  StepControl step_control_;
  RecentFlow recent_;
  /// A workload's rate jumps or changes its slope at these times, which are in rising order.
  std::vector<Time> breakpoints_;
  Recording recording_;
};

/// Returns what a population's workloads send to the cache at this time, if nothing fails or waits.
CacheTraffic unhindered_traffic(const Model& model, const Population& population, Time time);

/// Makes a fluid run that stops at the end of its `duration`.
Recording flow_of(const RunSetup& setup);

/// A verdict is in doubt if nodes that are faster or slower by this share would change it.
inline constexpr double kTippingMargin = 0.1;

/// The nodes of its runs are this many times as fast as the model says.
Engine fluid_engine(double speed = 1);

}  // namespace stampede
