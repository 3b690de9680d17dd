#include "models/dry_run.hpp"

#include <algorithm>

namespace stampede {

DryRun::DryRun(const Model& model, const KeySample& key_sample, const ClusterState& start,
               bool measures_movement, Time horizon, const std::function<double(Time)>& cached_share)
    : backend_(model, start, false, horizon),
      events_(
          model, backend_, key_sample,
          {measures_movement,
           cached_share ? EventScheduler::ImpossibleStep::postpone : EventScheduler::ImpossibleStep::refuse,
           {kNever, cached_share}}) {}

void DryRun::report(Recording& recording) {
  events_.report(recording);
  std::ranges::stable_sort(recording.events, {}, &EventRecord::start);
}

Recording dry_run(const Model& model, const KeySample& key_sample, const ClusterState& start, Time until) {
  DryRun run(model, key_sample, start, false, model.duration);
  run.advance_to(until);
  Recording recording{.window = model.window,
                      .duration = model.duration,
                      .final_state = run.state(model.duration - Duration(1))};
  run.report(recording);
  return recording;
}

}  // namespace stampede
