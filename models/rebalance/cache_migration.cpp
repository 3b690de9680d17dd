#include "models/rebalance/cache_migration.hpp"

#include <algorithm>

namespace stampede {

void CacheMigration::prepare(double progress) {
  open_batch_ = finished_batches_ =
      static_cast<std::size_t>(progress * static_cast<double>(order_.batches()));
  if (order_.is_slotted()) known_batches_.assign(cluster_.clients().most_ids(), finished_batches_);
  if (progress == 1) return;
  batches_.resize(order_.batches());
  if (std::ranges::any_of(cluster_.nodes(),
                          [](const Node& node) { return node.store && node.store->untouched(); })) {
    auto items = std::make_unique<MovedItems>(cluster_, before_, after_, key_sample_, progress);
    untouched_ = items.get();
    cluster_.moved_items.push_back(std::move(items));
  }
  for (NodeId id = 0; id < node_count(cluster_.nodes()); ++id) {
    const std::shared_ptr<Store>& store = cluster_[id].store;
    if (!store || cluster_[id].role == Role::replica) continue;
    store->for_each_listed_key([&](Key key) {
      if (order_.batch_of(key) >= open_batch_ && source_of(key) == id &&
          store->find(key, scheduler_.now()) != kNoSlot)
        enlist(key);
    });
  }
  for (Batch& batch : batches_) std::ranges::sort(batch.keys, {}, ScanOrder::within_batch);
}

NodeId CacheMigration::source_of(Key key) {
  return cluster_.primary_of(routing().source(*this, key, scheduler_.now()));
}

/// Returns the key's new owner. If the owner is unchanged, it returns a node that should hold a copy
/// and has none.
std::optional<NodeId> CacheMigration::target_of(Key key) {
  const auto [from, to] = routing().move_of(*this, key);
  if (from != to) return to;
  std::optional<NodeId> target;
  if (std::uint32_t left = model_.copies(Tier::cache); left > 1) {
    routing().placement_after(*this).walk(key, [&](NodeId holder) {
      if (cluster_[holder].store->find(key, scheduler_.now()) == kNoSlot) target = holder;
      return --left > 0;
    });
  }
  return target;
}

void CacheMigration::enlist(Key key) {
  if (waiting_.contains(key.bits()) || !target_of(key)) return;
  if (untouched_ != nullptr) untouched_->leave_out(key);
  Batch& batch = batches_[waiting_[key.bits()] = order_.batch_of(key)];
  batch.keys.push_back(key);
  ++batch.waiting;
}

void CacheMigration::let_switch(Key key) {
  if (const std::size_t* batch = waiting_.find(key.bits())) --batches_[*batch].waiting;
  waiting_.erase(key.bits());
  finish_batches();
}

void CacheMigration::finish_batches() {
  while (finished_batches_ < open_batch_ && batches_[finished_batches_].waiting == 0)
    batches_[finished_batches_++] = {};
}

std::optional<Migration::Copy> CacheMigration::next_copy() {
  for (; open_batch_ < batches_.size(); ++open_batch_) {
    for (Batch& batch = batches_[open_batch_];;) {
      const bool has_listed = batch.launched < batch.keys.size();
      const double next =
          has_listed ? order_.position_of(batch.keys[batch.launched]) : order_.start_of(open_batch_ + 1);
      if (const MovedItems::Flow* flow =
              untouched_ != nullptr ? untouched_->next_before(next, scheduler_.now()) : nullptr)
        return Copy{flow->from, flow->to, flow->bytes};
      if (!has_listed) break;
      const Key key = batch.keys[batch.launched++];
      const NodeId from = source_of(key);
      Store& store = *cluster_[from].store;
      const Slot slot = store.find(key, scheduler_.now());
      const auto to = slot != kNoSlot && waiting_.contains(key.bits()) ? target_of(key) : std::nullopt;
      if (to) return Copy{from, *to, store.value(slot).size, key};
      let_switch(key);
    }
  }
  return std::nullopt;
}

/// The source's current item is the one that arrives, so no write made during the copy is lost.
void CacheMigration::on_copied(const Copy& copy) {
  if (!copy.key) return finish_batches();
  const Key key = *copy.key;
  Store& source = *cluster_[source_of(key)].store;
  if (const Slot slot = source.find(key, scheduler_.now());
      slot != kNoSlot && waiting_.contains(key.bits())) {
    const Value value = source.value(slot);
    if (order_.is_slotted()) source.erase(key);
    std::uint32_t left = model_.copies(Tier::cache);
    routing().placement_after(*this).walk(key, [&](NodeId holder) {
      const Node& node = cluster_[cluster_.primary_of(holder)];
      if (node.health == Health::up) node.store->put(key, value, scheduler_.now());
      return --left > 0;
    });
  }
  let_switch(key);
}

bool CacheMigration::on_unreachable(Copy& copy) {
  if (copy.key) let_switch(*copy.key);
  return false;
}

bool CacheMigration::has_switched(Key key, Time /*seen*/) {
  return !waiting_.contains(key.bits()) && order_.batch_of(key) <= open_batch_ &&
         (untouched_ == nullptr || !untouched_->is_waiting(key, scheduler_.now()));
}

/// Redis answers ASK while the slot is moving. After that it answers MOVED once, and the client then fetches
/// the whole map.
bool CacheMigration::redirects(Key key, std::uint32_t client) {
  if (!order_.is_slotted() || !has_switched(key, scheduler_.now())) return false;
  const std::size_t batch = order_.batch_of(key);
  if (batch < known_batches_[client]) return false;
  if (batch < finished_batches_) known_batches_[client] = finished_batches_;
  return true;
}

/// A write makes the old item worthless, so if its batch is moving, the key switches without the item.
void CacheMigration::note_write(Key key) {
  if (untouched_ != nullptr) untouched_->leave_out(key);
  order_.batch_of(key) <= open_batch_ ? let_switch(key) : enlist(key);
}

void CacheMigration::note_fill(Key key) {
  if (order_.batch_of(key) > open_batch_) enlist(key);
}

void CacheMigration::keep_names(KeyNames& names) const {
  for (const Batch& batch : batches_) {
    for (const Key key : batch.keys) names.keep(key);
  }
}

}  // namespace stampede
