#include "models/simulation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cassert>
#include <new>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "base/memory.hpp"
#include "models/application/early_hits.hpp"
#include "models/client/hottest_keys.hpp"
#include "models/control/event_scheduler.hpp"
#include "models/options/stretch.hpp"
#include "models/warm_start/earlier_rates.hpp"
#include "models/warm_start/warm_start.hpp"

namespace stampede {
namespace {

/// The progress and the memory are checked after this many events and arrivals.
constexpr std::uint64_t kCheckEvery = 1 << 19;

EventScheduler::Setup event_setup(const RunSetup& setup, std::function<void()> on_settings_changed) {
  const Model& model = setup.model;
  const bool rehearses_migration = model.origin > Time{} && model.migrates(Tier::cache);
  return {setup.measures_key_movement || model.migrates(Tier::database) || rehearses_migration,
          EventScheduler::ImpossibleStep::postpone,
          {Time{}, [&model](Time time) { return model.stretch->cached_share.at(model.origin + time); }},
          std::move(on_settings_changed)};
}

class Simulation {
 public:
  /// Nothing arrives or begins from `horizon` on.
  Simulation(const RunSetup& setup, Model initial, Time horizon)
      : setup_(setup),
        initial_(std::move(initial)),
        backend_(initial_, setup.cluster_state, setup.records_nodes, horizon),
        traffic_(
            model_.workloads, model_.seed, model_.duration, cluster_.names(),
            [this](const Flush& flush) { scheduler_.at(flush.at, [this, flush] { erase_items(flush); }); },
            horizon),
        hot_keys_(model_, scheduler_, cluster_, traffic_),
        events_(initial_, backend_, setup.key_sample,
                event_setup(setup,
                            [this] {
                              if (scheduler_.now() >= Time{}) application_.on_settings_changed();
                            })),
        history_(play_earlier_events()),
        application_(model_, backend_, traffic_, hot_keys_, events_.throttles(), [this] { count_work(1); }),
        early_hits_(model_, backend_, application_) {}

  void start(const EarlierRates& rates) try {
    if (model_.starts_warm)
      start_warm(cluster_, traffic_, hot_keys_, application_.local_caches(), rates, history_.get());
    if (model_.stretch) expire_hottest_keys_at(model_.stretch->hottest_expire_at - model_.origin);
    // For a trace, this would take a second reading of the file.
    if (setup_.records_nodes && !model_.has_trace()) events_.note_initial_ownership(model_.first_tier());
    schedule_slice_end();
  } catch (const std::bad_alloc&) {
    throw out_of_memory();
  }

  void advance_to(Time time) try {
    play_before(time);
    if (end_ == kNever && time == kNever) end_with_the_traces();
    scheduler_.advance_to(std::clamp(time, std::min(scheduler_.now(), scheduler_.end()), scheduler_.end()));
  } catch (const std::bad_alloc&) {
    throw out_of_memory();
  }

  Recording so_far() {
    Recording recording{.steps = backend_.recorder.steps()};
    events_.list_events(recording);
    recording.final_state = events_.state_at(std::min(scheduler_.now(), scheduler_.end() - Duration(1)));
    return recording;
  }

  bool has_settled() {
    bool is_any_left = !backend_.recorder.has_ended();
    backend_.requests.for_each([&](const Request& request) { is_any_left |= request.arrived < end_; });
    return !is_any_left;
  }

  void stop() try {
    assert(backend_.recorder.has_ended());
    scheduler_.set_end(std::min(scheduler_.now(), scheduler_.end()));
    scheduler_.drain();
    if (!application_.is_idle()) refuse_unfinished();
  } catch (const std::bad_alloc&) {
    throw out_of_memory();
  }

  Recording take_recording() {
    assert(has_settled());
    return backend_.recorder.take_recording();
  }

 private:
  /// The events before a stretch are played on a cluster with no traffic, before its clients are made.
  std::unique_ptr<ClusterHistory> play_earlier_events() {
    if (model_.origin == Time{}) return nullptr;
    auto history = model_.cache ? std::make_unique<ClusterHistory>(cluster_) : nullptr;
    while (scheduler_.next_action() < Time{}) {
      scheduler_.advance_to(scheduler_.next_action());
      if (history) history->note(scheduler_.now());
    }
    scheduler_.skip_to(Time{});
    cluster_.clients().renumber();
    return history;
  }

  void expire_hottest_keys_at(Time time) {
    if (time >= end_) return;
    scheduler_.at(time, [this] {
      for (WorkloadId id = 0; id < count_of(model_.workloads); ++id) {
        if (!hottest_key_expires(model_.stretch->whole, id)) continue;
        const Key key = traffic_.generator(id)->popularity().key_at(1);
        for (const Node& node : cluster_.nodes()) {
          const Slot slot = node.store ? node.store->find(key, scheduler_.now()) : kNoSlot;
          if (slot != kNoSlot) node.store->set_expiry(slot, scheduler_.now());
        }
      }
    });
  }

  void play_before(Time limit) {
    if (unplayed_.empty()) unplayed_ = traffic_.next_batch();
    for (; !unplayed_.empty() && unplayed_.back().at < limit; unplayed_ = traffic_.next_batch())
      play(unplayed_);
    const std::size_t due = std::ranges::lower_bound(unplayed_, limit, {}, &Arrival::at) - unplayed_.begin();
    if (due > 0) play(unplayed_.first(due));
    unplayed_ = unplayed_.subspan(due);
  }

  [[gnu::flatten, gnu::noinline]] void play(std::span<const Arrival> batch) {
    // An early hit takes its turn in a queue, which a warm-up may not have.
    if (setup_.takes_shortcuts && backend_.network.has_queues()) early_hits_.begin(batch);
    for (std::size_t i = 0; i < batch.size(); ++i) {
      scheduler_.advance_to(batch[i].at);
      if (!early_hits_.settle(batch[i], i)) application_.arrive(batch[i]);
    }
    if (cluster_.names().wants_sweep()) sweep_names();
    count_work(batch.size());
  }

  void erase_items(const Flush& flush) {
    for (Node& node : cluster_.nodes()) {
      if (!node.store) continue;
      if (!flush.erases) {
        node.store->erase_share(1, Random(0));
        continue;
      }
      std::vector<Key> keys;
      node.store->for_each_listed_key([&](Key key) {
        if (flush.erases(key)) keys.push_back(key);
      });
      for (const Key key : keys) node.store->erase(key);
    }
  }

  void schedule_slice_end() {
    const Time due = backend_.recorder.slice_end();
    scheduler_.sample_at(scheduler_.now() < end_ ? std::min(due, end_) : due, [this] { end_slice(); });
  }

  void end_slice() {
    const Time now = scheduler_.now();
    Recorder& recorder = backend_.recorder;
    if (recorder.has_ended() && now >= scheduler_.end()) return;
    if (now == end_) application_.count_losses();
    recorder.count_worker_waits(now, backend_.calls);
    recorder.end_slice(now, cluster_.nodes(), application_.in_flight(), now == end_);
    if (auto readings = recorder.take_readings()) events_.review(now, std::move(*readings));
    if (now == end_) describe_end(recorder.describe_nodes(cluster_.nodes(), cluster_.names()));
    schedule_slice_end();
  }

  void end_with_the_traces() {
    scheduler_.set_end(end_ = end_after(scheduler_.now(), model_.window));
    scheduler_.sample_at(end_, [this] { end_slice(); });
  }

  [[gnu::noinline]] void sweep_names() {
    const auto keep = [this](Key key) { cluster_.names().keep(key); };

    for (const Node& node : cluster_.nodes()) {
      std::ranges::for_each(node.keys.keys(), keep);
      if (node.store && model_.migrates(Tier::cache)) node.store->for_each_listed_key(keep);
    }
    for (const Tier tier : kTiers) cluster_.routing(tier).keep_names(cluster_.names());
    traffic_.keep_names(cluster_.names());
    hot_keys_.keep_names();
    application_.keep_names(cluster_.names());
    cluster_.names().sweep();
  }

  [[gnu::noinline]] void count_work(std::uint64_t amount) {
    if ((work_ += amount) < kCheckEvery) return;
    work_ = 0;
    if (memory_in_use() > memory_limit_ / 10 * 9) throw out_of_memory();
    if (!setup_.progress) return;
    setup_.progress(end_ == kNever ? traffic_.trace_progress()
                                   : std::min(1.0, to_seconds(scheduler_.now()) / to_seconds(end_)));
  }

  /// The clock stops at `kNever`, so a service that would end later never does.
  [[noreturn]] void refuse_unfinished() const {
    if (scheduler_.now() <= kLongestTime)
      throw std::logic_error("a request, a worker or a connection was never released");
    const auto slow = std::ranges::max_element(model_.events, {}, &EventOptions::factor);
    constexpr std::string_view kCause = "a node would need decades to serve its queue";
    if (slow != model_.events.end() && slow->factor > 1)
      throw InputError(slow->origin, fmt::format("{}; lower `factor`, or use a `crash`", kCause));
    throw InputError(fmt::format("{}; shorten its `service`", kCause));
  }

  std::runtime_error out_of_memory() {
    std::size_t items = 0;
    for (Node& node : cluster_.nodes()) {
      items += node.store ? node.store->items().size() : 0;
      node.store.reset();  // This makes room for the message.
    }
    const std::size_t requests = backend_.requests.size();
    const char* advice = requests > items ? "set a `queue_limit`, a lower `rate` or a shorter `duration`"
                                          : "set a lower `cache.capacity`, fewer `keys` or a wider `window`";
    return std::runtime_error(
        fmt::format("out of memory at {:.1f} s, with {} requests in flight and {} items cached; {}",
                    to_seconds(scheduler_.now()), requests, items, advice));
  }

  void describe_end(Recording& recording) {
    events_.report(recording);
    std::ranges::copy(hot_keys_.detections(), std::back_inserter(recording.events));
    add_spikes(setup_.model, recording);
    recording.hot_keys = hottest_keys(model_, cluster_.names(), traffic_, hot_keys_, application_.router());
    recording.trace_warnings = traffic_.warnings();
    recording.keys_requested = traffic_.keys_requested();
    recording.final_state = events_.state_at(end_ - Duration(1));
  }

  const RunSetup setup_;
  const Model initial_;
  /// The recording ends at this time, which is `kNever` until a trace has shown it.
  Time end_ = initial_.duration;
  Backend backend_;
  const Model& model_ = backend_.model;
  Scheduler& scheduler_ = backend_.scheduler;
  Cluster& cluster_ = backend_.cluster;
  Traffic traffic_;
  HotKeys hot_keys_;
  EventScheduler events_;
  std::unique_ptr<ClusterHistory> history_;
  Application application_;
  EarlyHits early_hits_;
  /// These arrivals have been drawn and not yet played.
  std::span<const Arrival> unplayed_;
  std::uint64_t work_ = 0;
  Bytes memory_limit_ = memory_limit();
};

/// A simulation that is right whether or not eviction reaches the items whose uses it left unrecorded. If it
/// does, the simulation starts again and records them all.
class SimulatedRun final : public Run {
 public:
  SimulatedRun(const RunSetup& setup, Time horizon, EarlierRates rates)
      : setup_(setup), horizon_(horizon), rates_(std::move(rates)) {
    try {
      start(setup.model.may_leave_uses_unrecorded);
    } catch (const UnrecordedItemEvicted&) {
      start(false);
    }
  }

  void advance_to(Time time) override {
    reached_ = std::max(reached_, time);
    take([&] { simulation_->advance_to(time); });
  }
  void stop() override {
    take([&] { simulation_->stop(); });
  }
  Recording so_far() override { return simulation_->so_far(); }
  bool has_settled() override { return simulation_->has_settled(); }
  Recording take_recording() override { return simulation_->take_recording(); }

  Recording run_to_end() {
    advance_to(setup_.model.duration);
    stop();
    return take_recording();
  }

 private:
  void start(bool may_leave_uses_unrecorded) {
    Model initial = setup_.model.has_trace() ? setup_.model : holding_final_load(setup_.model);
    initial.may_leave_uses_unrecorded = may_leave_uses_unrecorded;
    simulation_.reset();
    simulation_ = std::make_unique<Simulation>(setup_, std::move(initial), horizon_);
    simulation_->start(rates_);
  }

  void take(const std::function<void()>& step) try { step(); } catch (const UnrecordedItemEvicted&) {
    start(false);
    simulation_->advance_to(reached_);
    step();
  }

  const RunSetup setup_;
  Time horizon_;
  EarlierRates rates_;
  Time reached_{};
  std::unique_ptr<Simulation> simulation_;
};

EarlierRates rates_before(const RunSetup& setup) {
  if (!setup.model.starts_warm) return {};
  return settled_rates(setup.model, [&](const Model& model, const EarlierRates& rates) {
    const RunSetup trial{.model = model,
                         .key_sample = setup.key_sample,
                         .cluster_state = setup.cluster_state,
                         .records_nodes = false,
                         .measures_key_movement = false};
    return SimulatedRun(trial, model.duration, rates).run_to_end();
  });
}

}  // namespace

Recording simulate(const RunSetup& setup) {
  return SimulatedRun(setup, setup.model.duration, rates_before(setup)).run_to_end();
}

std::unique_ptr<Run> start_simulation(const RunSetup& setup) {
  return std::make_unique<SimulatedRun>(setup, setup.model.has_trace() ? setup.model.duration : kHorizon,
                                        rates_before(setup));
}

}  // namespace stampede
