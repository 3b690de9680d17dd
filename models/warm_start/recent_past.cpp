#include "models/warm_start/recent_past.hpp"

#include <cmath>

#include "models/warm_start/last_store.hpp"

namespace stampede {
namespace {

Operation draw_write(const WorkloadOptions& workload, Random& random) {
  double left = random.uniform() * workload.write_share();
  for (const Operation operation : {Operation::remove, Operation::increment, Operation::reserve}) {
    left -= workload.share_of(operation);
    if (left < 0) return operation;
  }
  return Operation::write;
}

}  // namespace

RecentPast::RecentPast(const Setup& setup, Random random)
    : setup_(setup),
      random_(random),
      row_sizes_(setup.model, setup.traffic),
      minds_sizes_(setup.model.minds_sizes()) {}

void RecentPast::play_from(Time start) {
  const double rate = setup_.demand.requests_per_second();
  for (std::int64_t left = std::llround(-to_seconds(start) * rate) - 1; left > 0; --left) {
    now_ = from_seconds(-static_cast<double>(left) / rate);
    const Use use = draw();
    const auto play = use.operation == Operation::read ? &RecentPast::read : &RecentPast::write;
    const auto reach = use.remedy != nullptr ? reach_in_cache(*use.remedy, use.operation) : Reach::original;
    if (reach == Reach::original) (this->*play)(use, use.key);
    if (reach == Reach::one)
      (this->*play)(use, use.key.copy(use.remedy->spread, random_.below(use.remedy->copies)));
    for (std::uint32_t copy = 0; reach == Reach::all && copy < use.remedy->copies; ++copy)
      (this->*play)(use, use.key.copy(use.remedy->spread, copy));
  }
}

RecentPast::Use RecentPast::draw() {
  double point = random_.uniform() * setup_.demand.requests_per_second();
  const Demand::Flow* flow = setup_.demand.flows().data();
  for (; flow != &setup_.demand.flows().back() && point >= flow->rates.requests(); ++flow)
    point -= flow->rates.requests();
  const std::uint64_t rank = flow->popularity->ranks().draw(random_);
  const Key key = flow->popularity->key_at(rank);
  const WorkloadOptions& workload = setup_.model.workloads[flow->workload];
  return {*flow,
          key,
          (flow->rates.updates + flow->rates.deletes) * flow->popularity->ranks().share(rank),
          point < flow->rates.reads ? Operation::read : draw_write(workload, random_),
          setup_.local_caches.bank_for(key, flow->workload),
          static_cast<std::uint32_t>(random_.below(setup_.model.clients.count)),
          setup_.layout.remedy(key, flow->workload)};
}

void RecentPast::read(const Use& use, Key stored) {
  if (use.bank != nullptr) {
    Store& own = use.bank->of(use.client);
    const Key row = use.remedy != nullptr && use.remedy->shares_row ? use.key : stored;
    if (const Slot slot = own.find(row, now_); slot != kNoSlot) return own.use(slot);
    Value value = value_of(use, {use.bank->options.ttl});
    value.as_of = version_in_local_cache(setup_.model, use.writes_per_second, now_, random_);
    own.put(row, value, now_);
  }
  for (const NodeId home : setup_.layout.homes(stored, use.flow.workload)) {
    Store* store = setup_.stores[home];
    if (store == nullptr) continue;
    if (const Slot slot = store->find(stored, now_); slot != kNoSlot && now_ < store->value(slot).expires) {
      use.flow.lifetime.renews ? store->set_expiry(slot, value_of(use, use.flow.lifetime).expires)
                               : store->use(slot);
    } else if (use.flow.fills) {
      store->put(stored, value_of(use, use.flow.lifetime), now_);
    }
  }
}

void RecentPast::write(const Use& use, Key stored) {
  if (use.bank != nullptr)
    use.bank->of(use.client).erase(use.remedy != nullptr && use.remedy->shares_row ? use.key : stored);
  const bool updates = setup_.model.clients.updates_cache && use.operation != Operation::remove;
  for (const NodeId home : setup_.layout.homes(stored, use.flow.workload)) {
    if (Store* store = setup_.stores[home])
      updates ? store->put(stored, value_of(use, use.flow.lifetime), now_) : store->erase(stored);
  }
}

Value RecentPast::value_of(const Use& use, const Lifetime& lifetime) {
  Value value{.query_time = setup_.model.read_service(use.flow.workload).mean()};
  if (lifetime.ttl < kNever) value.expires = now_ + lifetime.draw(lifetime.ttl, Random(random_()));
  if (!minds_sizes_) return value;
  value.size = piece_of(setup_.traffic.size_of(use.key, row_sizes_.author_of(use.key, use.flow.workload)),
                        use.remedy != nullptr ? use.remedy->pieces() : 1);
  return value;
}

}  // namespace stampede
