#include "models/rebalance/migration.hpp"

#include <algorithm>
#include <utility>

namespace stampede {

Migration::Migration(const HandoverSetup& setup)
    : scheduler_(setup.scheduler),
      cluster_(setup.cluster),
      jobs_(setup.jobs),
      recorder_(setup.recorder),
      pace_(setup.pace),
      rate_(setup.options.number("rate")),
      start_(scheduler_.now()),
      planned_end_(start_),
      rehearsed_until_(setup.rehearsal.until) {
  if (start_ >= rehearsed_until_) return;
  for (const Transfer& transfer : setup.transfers) rehearsed_items_ += transfer.rows;
  if (setup.tier == Tier::cache)
    rehearsed_items_ *= setup.rehearsal.cached_share ? setup.rehearsal.cached_share(start_) : 0;
}

void Migration::begin(std::function<void()> done) {
  done_ = std::move(done);
  if (start_ < rehearsed_until_) return rehearse();
  prepare(0);
  tick();
}

/// What is left of the migration at the end of the rehearsal is carried out.
void Migration::rehearse() {
  const auto end = [this] {
    prepare(1);
    done_();
  };
  if (rehearsed_items_ == 0) return end();
  planned_end_ = pace_.take_turns(start_, rate_, rehearsed_items_);
  if (planned_end_ <= rehearsed_until_) return scheduler_.at(planned_end_, end);
  scheduler_.at(rehearsed_until_, [this] {
    pace_ = {};
    prepare(to_seconds(rehearsed_until_ - start_) / to_seconds(planned_end_ - start_));
    tick();
  });
}

void Migration::tick() {
  // While it only waits for its last copies, a very fast migration looks no more often than this.
  constexpr Duration kShortestWait = std::chrono::microseconds(10);
  Time earliest = scheduler_.now();
  if (!to_repeat_.empty()) {
    launch(to_repeat_.front());
    to_repeat_.pop_front();
  } else if (const auto copy = next_copy()) {
    launch(*copy);
  } else if (under_way_ == 0) {
    return done_();
  } else {
    earliest += kShortestWait;
  }
  scheduler_.at(std::max(earliest, pace_.take_turns(scheduler_.now(), rate_)), [this] { tick(); });
}

void Migration::launch(Copy copy) {
  copy.from = cluster_.primary_of(copy.from);
  copy.to = cluster_.primary_of(copy.to);
  ++under_way_;
  jobs_.run(copy.from, copy.bytes, [this, copy](bool was_read) {
    if (!was_read) return end_copy(copy, false);
    jobs_.run(copy.to, copy.bytes, [this, copy](bool was_written) { end_copy(copy, was_written); });
  });
}

void Migration::end_copy(Copy copy, bool was_made) {
  --under_way_;
  if (was_made) {
    ++recorder_.counts(scheduler_.now(), 0)[Count::migrated];
    return on_copied(copy);
  }
  const bool are_up = cluster_[copy.from].health == Health::up && cluster_[copy.to].health == Health::up;
  if (are_up || on_unreachable(copy)) to_repeat_.push_back(copy);
}

}  // namespace stampede
