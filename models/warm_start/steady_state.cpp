#include "models/warm_start/steady_state.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "models/warm_start/last_store.hpp"

namespace stampede {
namespace {

/// Returns the part of a workload's requests for a key that reaches one of the items that a remedy makes of
/// it.
KeyRates for_one_item(const Remedy& remedy, const WorkloadOptions& workload, const KeyRates& key) {
  const auto share_reaching = [&](std::initializer_list<Operation> operations) {
    double all = 0;
    double reaching = 0;
    for (const Operation operation : operations) {
      const auto reach = reach_in_cache(remedy, operation);
      all += workload.share_of(operation);
      if (reach) reaching += workload.share_of(operation) / (reach == Reach::one ? remedy.copies : 1);
    }
    return all > 0 ? reaching / all : 0;
  };
  using enum Operation;
  KeyRates item{key.reads * share_reaching({read}), key.updates * share_reaching({write, increment, reserve}),
                key.deletes * (key.updates > 0 ? share_reaching({remove})
                                               : share_reaching({write, increment, reserve, remove}))};
  if (const double counts = workload.share_of(increment) + workload.share_of(reserve);
      remedy.flush_every && counts > 0) {
    // Write-behind stores the sum after each period in which the counter has changed.
    const double changes = (key.updates + key.deletes) * counts / (1 - workload.share_of(read));
    item.updates +=
        changes * decayed(changes, to_seconds(*remedy.flush_every)) / to_seconds(*remedy.flush_every);
  }
  return item;
}

const PastTraffic& past_of(const LastUses::LastUse& last) { return last.parts.front().flow->past; }

}  // namespace

SteadyState::SteadyState(Setup setup, Demand demand, std::size_t homes, Random random)
    : setup_(std::move(setup)),
      minds_sizes_(setup_.model.minds_sizes()),
      may_be_stale_(setup_.history != nullptr && setup_.history->may_serve_stale() &&
                    setup_.model.has_writes()),
      row_sizes_(setup_.model, setup_.traffic),
      lives_(random(), "lives"),
      writes_(setup_.model.seed, "earlier writes"),
      last_uses_(std::move(demand), random),
      horizons_(homes, kEternity),
      undisturbed_(homes, kEternity) {
  for (NodeId home = 0; setup_.history != nullptr && home < homes; ++home)
    undisturbed_[home] = age_at(setup_.history->undisturbed_since(home));
  if (setup_.layout->is_of_tier() && setup_.model.may_exceed_item_size())
    max_item_size_ = setup_.model.cache->max_item_size;
}

template <class Visit>
void SteadyState::trace(Key stored, const LastUse& last, Requests requests, double oldest,
                        Visit visit) const {
  const PastTraffic& past = past_of(last);
  const auto request_before = [&](Time time) {
    const double age =
        past.age_of(past.span_within(age_at(time)) + requests.random.exponential() / requests.per_second);
    return age < kEternity ? time_at(age) : -kNever;
  };
  const bool is_pinned = setup_.layout->is_isolated(stored, last.workload);
  setup_.history->trace(
      stored, is_pinned ? setup_.layout->homes(stored, last.workload) : std::span<const NodeId>(),
      time_at(requests.last), time_at(oldest), std::ref(request_before),
      [&](const ClusterHistory::Trace& left) {
        return visit(Use{left.home, std::max(requests.last, age_at(left.used)), left.is_latest, left.kept});
      });
}

template <class Visit>
void SteadyState::for_each_use(Key stored, const LastUse& last, double oldest, Visit visit) {
  if (setup_.history != nullptr)
    return trace(stored, last, {last.age, total_of(last.parts).uses(), lives_[~stored.bits()]}, oldest,
                 visit);
  for (const NodeId home : setup_.layout->homes(stored, last.workload)) {
    if (!visit(Use{home, last.age})) return;
  }
}

std::optional<SteadyState::Use> SteadyState::last_seen_by(NodeId home, Key stored, const LastUse& last,
                                                          const Requests& requests) const {
  std::optional<Use> seen;
  trace(stored, last, requests, kEternity, [&](const Use& use) {
    if (use.home == home) seen = use;
    return !seen;
  });
  return seen;
}

void SteadyState::sample(double oldest, std::uint64_t stride, const Visitor& visit) {
  last_uses_.sample(oldest, stride, [&](Key key, const LastUse& of_key, double keys) {
    const LastUse last = seen_by_item(key, of_key);
    if (!(last.age < oldest)) return;
    const Remedy* remedy = setup_.layout->copying(key, last.workload);
    for (std::uint32_t i = 0; i < (remedy != nullptr ? remedy->copies : 1); ++i) {
      const Key stored = remedy != nullptr ? key.copy(remedy->spread, i) : key;
      for_each_use(stored, last, oldest, [&](const Use& use) {
        if (const auto found = item_of(use, stored, last, keys)) visit(use.home, *found);
        return true;
      });
    }
  });
}

/// An exponential time that is divided by a share is that of this share of the requests.
SteadyState::LastUse SteadyState::seen_by_item(Key key, LastUse last) const {
  if (setup_.shields.empty() && setup_.model.hot_keys.empty()) return last;
  const KeyRates of_key = total_of(last.parts);
  const auto shield =
      std::ranges::find(setup_.shields, setup_.layout->local_rule(key, last.workload), &Shield::rule);
  double let_through = 1;
  if (shield != setup_.shields.end()) {
    const KeyRates of_client =
        KeyRates{of_key.reads, 0, of_key.updates + of_key.deletes} * (1.0 / setup_.model.clients.count);
    let_through /= 1 + of_client.reads * Stay(of_client, shield->horizon).mean(shield->ttl);
  }
  const Remedy* remedy = setup_.layout->remedy(key, last.workload);
  for (Demand::Part& part : last.parts) {
    part.rates.reads *= let_through;
    if (remedy != nullptr)
      part.rates = for_one_item(*remedy, setup_.model.workloads[part.flow->workload], part.rates);
  }
  last.age *= of_key.uses() / total_of(last.parts).uses();
  return last;
}

/// The gutter has a TTL of its own, and a store that has had the key for a short time filled it lately.
double SteadyState::ttl_left(const LastStore& store, Key stored, const LastUse& last, const Use& use,
                             Random& random) const {
  Lifetime lifetime = store.flow->lifetime;
  const bool is_gutter = setup_.history != nullptr && setup_.history->is_gutter(use.home);
  if (is_gutter) lifetime.ttl = std::min(lifetime.ttl, setup_.model.cache->gutter->ttl);
  if (lifetime.ttl == kNever) return kEternity;
  double held = store.flow->past.first_request_age();
  if (setup_.history != nullptr)
    held = std::min(held, age_at(setup_.history->served_since(stored, use.home, time_at(use.age))));
  const auto lately = held < kEternity && !lifetime.renews
                          ? ttl_left_since(held, last.parts, lifetime, use.age, horizons_[use.home], random)
                          : std::nullopt;
  if (lately) return *lately;
  return is_gutter ? to_seconds(lifetime.ttl) * random.uniform() - use.age : store.ttl_left;
}

/// Copies that are read together are filled together, so they share their draws.
std::optional<SteadyState::Candidate> SteadyState::candidate(const Use& use, Key stored, const LastUse& last,
                                                             double items) const {
  const Remedy* remedy = setup_.layout->copying(stored.base(), last.workload);
  Random random = lives_[(remedy != nullptr && remedy->reads == Reach::one ? stored : stored.base()).bits()];
  const double span = use.has_met_no_delete ? 0 : past_of(last).span_within(use.age);
  const auto store = last_store(last.parts, use.age, span, horizons_[use.home], random);
  if (setup_.versions != nullptr &&
      use.age > age_at(setup_.versions->renamed_before_start(stored.base(), last.workload)))
    return std::nullopt;
  if (!store || (use.kept < 1 && random.uniform() >= use.kept)) return std::nullopt;
  const double left = ttl_left(*store, stored, last, use, random);
  const WorkloadId storer = store->flow->workload;
  const Time expires = left < kEternity ? setup_.now + from_seconds(left) : kNever;
  Candidate found{stored,
                  {.expires = expires, .query_time = setup_.model.read_service(storer).mean()},
                  static_cast<float>(use.age),
                  static_cast<float>(items),
                  expires + store->flow->lifetime.grace};
  if (found.gone <= setup_.now) return std::nullopt;
  if (!minds_sizes_) return found;
  const WorkloadId author = row_sizes_.author_of(stored, storer);
  const double mean_bytes = std::clamp(setup_.model.workloads[author].value_bytes.mean(), 1.0, 0x1p32 - 1);
  const std::uint32_t bytes = items > 1 && !max_item_size_
                                  ? static_cast<std::uint32_t>(std::lround(mean_bytes))
                                  : setup_.traffic.size_of(stored, author);
  found.value.size = piece_of(bytes, remedy != nullptr ? remedy->pieces() : 1);
  return max_item_size_ && found.value.size > *max_item_size_ ? std::nullopt : std::optional(found);
}

std::optional<SteadyState::Candidate> SteadyState::item_of(const Use& use, Key stored, const LastUse& last,
                                                           double items) const {
  const KeyRates key = total_of(last.parts);
  const bool is_settled = use.is_latest && use.age < undisturbed_[use.home] && !may_be_stale_;
  if (setup_.history != nullptr && !is_settled && key.updates + key.deletes > 0)
    return item_in_tier(use, stored, last, items);
  std::optional<Candidate> item = candidate(use, stored, last, items);
  if (item && !setup_.layout->is_of_tier() && setup_.model.origin > Time{})
    item->value.as_of = version_in_client(*item, last);
  return item;
}

/// The item is stale if another store served the key's last write, and this one had it from before then.
std::optional<SteadyState::Candidate> SteadyState::item_in_tier(Use use, Key stored, const LastUse& last,
                                                                double items) const {
  const KeyRates key = total_of(last.parts);
  const PastTraffic& past = past_of(last);
  const double writes = key.updates + key.deletes;
  Random random = writes_[stored.base().bits()];
  const double written = past.age_of(random.exponential() / writes);
  const auto seen = use.is_latest && written < undisturbed_[use.home]
                        ? Use{use.home, written}
                        : last_seen_by(use.home, stored, last, {written, writes, Random(random())});
  if (seen && seen->age < use.age && random.uniform() * writes < key.deletes) return std::nullopt;
  use.has_met_no_delete = true;
  std::optional<Candidate> item = candidate(use, stored, last, items);
  if (!item || (seen && seen->is_latest)) return item;

  if (written > use.age) {
    const double used = past.age_of(past.span_within(written) + random.exponential() / key.uses());
    const auto earlier = last_seen_by(use.home, stored, last, {used, key.uses(), Random(random())});
    if (!earlier || (seen && seen->age < earlier->age && key.updates == 0) ||
        earlier->age - written > horizons_[use.home])
      return item;
    use.age = earlier->age;
    use.kept = earlier->kept;
    const std::optional<Candidate> old = candidate(use, stored, last, items);
    if (!old) return item;
    item->value.expires = old->value.expires;
    item->gone = old->gone;
  }
  item->value.as_of = time_at(std::max(written, use.age - random.exponential() / writes)) - Duration(1);
  return item;
}

Time SteadyState::version_in_client(const Candidate& item, const LastUse& last) const {
  const KeyRates own = total_of(last.parts);
  const Duration ttl = last.parts.front().flow->lifetime.ttl;
  Random random = lives_[~item.key.bits()];
  const Time stored = ttl < kNever
                          ? item.value.expires - ttl
                          : time_at(std::min(past_of(last).first_request_age(),
                                             item.age + Stay(own, horizons_[0]).draw_age(kEternity, random)));
  return version_in_local_cache(setup_.model, own.deletes * setup_.model.clients.count, stored, random);
}

std::optional<InitialItems::Found> SteadyState::find(std::size_t home, Key key, double oldest) {
  LastUse last = last_uses_.of(key.base());
  if (static_cast<float>(last.age) > oldest) return std::nullopt;
  last = seen_by_item(key.base(), std::move(last));
  if (!(static_cast<float>(last.age) <= oldest)) return std::nullopt;
  const Remedy* remedy = setup_.layout->copying(key.base(), last.workload);
  const bool is_stored = remedy != nullptr
                             ? key.spread() == remedy->spread && key.copy_index() < remedy->copies
                             : key == key.base();
  std::optional<Candidate> found;
  if (!is_stored) return std::nullopt;
  for_each_use(key, last, oldest * (1 + 1e-6), [&](const Use& use) {
    if (use.home == home && static_cast<float>(use.age) <= oldest) found = item_of(use, key, last, 1);
    return use.home != home;
  });
  return found ? std::optional(Found{found->age, found->value}) : std::nullopt;
}

bool SteadyState::is_plain() const {
  const Model& model = setup_.model;
  return setup_.layout->is_of_tier() && setup_.shields.empty() && model.hot_keys.empty() &&
         model.copies(Tier::cache) == 1 && !max_item_size_ && setup_.now == Time{} && !may_be_stale_;
}

[[gnu::flatten]] bool SteadyState::surely_has(std::size_t home, Key key, double oldest, Time until) {
  assert(is_plain());
  const LastUses::AgeBound bound = last_uses_.bound_of(key);
  if (bound.flow == nullptr || bound.age >= std::min(oldest, undisturbed_[home])) return false;
  // The expiry of an item that a store has had for a limited time has no quick bound.
  if (bound.flow->lifetime.ttl < kNever &&
      std::min(undisturbed_[home], bound.flow->past.first_request_age()) < kEternity)
    return false;
  return least_ttl_left(*bound.flow, bound.age, bound.uses, horizons_[home], lives_[key.bits()]) >
             to_seconds(until) &&
         setup_.layout->owner(key) == home;
}

InitialItems::Found SteadyState::sure_item(Key key) {
  const LastUses::AgeBound bound = last_uses_.bound_of(key);
  if (!minds_sizes_) return {bound.age};
  return {bound.age, {.size = setup_.traffic.size_of(key, row_sizes_.author_of(key, bound.flow->workload))}};
}

}  // namespace stampede
