#include "models/warm_start/warm_start.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/memory.hpp"
#include "models/warm_start/earlier_rates.hpp"
#include "models/warm_start/recent_past.hpp"
#include "models/warm_start/warmer.hpp"

namespace stampede {
namespace {

void check_fits(double items, std::string_view advice) {
  const auto limit = static_cast<double>(memory_limit());
  if (items * kBytesPerListedItem <= limit) return;
  throw InputError(
      fmt::format("a warm start would list {:.3g} items, which needs {:.1f} GiB of memory where there is "
                  "{:.1f}; {}, fewer `keys`, or start = \"cold\"",
                  items, items * kBytesPerListedItem / 0x1p30, limit / 0x1p30, advice));
}

/// A remedy that covers a whole workload may copy most of the items.
std::uint32_t items_per_key(const Model& model) {
  std::uint32_t most = 1;
  for (const HotKeyOptions& hot : model.hot_keys) {
    if (hot.workload && hot.from == Time{} && hot.remedy.reads != Reach::original)
      most = std::max(most, hot.remedy.copies);
  }
  return most * model.cache->copies;
}

/// What the events before 0 s have done. A pointer is null if they have done nothing of its kind.
struct EarlierChanges {
  ClusterHistory* history = nullptr;
  const KeyVersions* versions = nullptr;
  /// This is the last time at which the cache tier, the keys' names or the clients changed.
  Time last = -kNever;
};

EarlierChanges earlier_changes(Cluster& cluster, ClusterHistory* history) {
  EarlierChanges changes;
  if (history != nullptr && history->last_change() > -kNever)
    changes = {.history = history, .last = history->last_change()};
  if (!cluster.versions().changes().empty()) {
    changes.versions = &cluster.versions();
    changes.last = std::max(changes.last, cluster.versions().changes().back().at);
  }
  for (ClientFleet::Id client = 0; client < cluster.clients().count_up(); ++client)
    changes.last = std::max(changes.last, cluster.clients().started_at(client));
  return changes;
}

/// Says how the caches get into the steady state: by formulas up to some time, and from then on by a replay.
class WarmStart {
 public:
  WarmStart(const Model& model, const Traffic& traffic, const EarlierRates& rates, std::size_t members,
            const EarlierChanges& changes)
      : model_(model), traffic_(traffic), rates_(rates), changes_(changes) {
    constexpr double kLeastSamples = 32'000;
    if (model.clients.local_cache) add_local_work(*model.clients.local_cache);
    if (model.cache) demand_ = Demand::on_tier(model, traffic, rates);
    if (!demand_ || demand_->empty()) return;
    tier_.emplace(Warmer::Setup{*demand_, model.cache->capacity, model.cache->eviction, members,
                                items_per_key(model), kLeastSamples, model.may_start_lazily});
    const WarmStartWork tier = tier_->work();
    check_fits(
        tier.listed_items,
        tier.is_slowed_by_eviction
            ? "only `cache.eviction = \"lru\"` can start without a list; set that, a lower `cache.capacity`"
            : "set a lower `cache.capacity`");
    work_ = {work_.listed_items + tier.listed_items, work_.sampled_items + tier.sampled_items,
             work_.untouched_items + tier.untouched_items, std::max(replay_for_tier(), replay_for_clients()),
             tier.is_slowed_by_eviction};
    start_ = -std::min(kLongestTime, from_seconds(work_.replayed_requests / demand_->requests_per_second()));
    // A replay knows only the cluster and the workloads of 0 s.
    start_ = std::max(start_, changes.last);
    for (const Demand::Flow& flow : demand_->flows()) {
      start_ = std::max(start_, -from_seconds(flow.past.first_request_age()));
      if (model.workloads[flow.workload].rate_at(Time{}, model.least_latency()) == 0) start_ = Time{};
    }
  }

  const WarmStartWork& work() const { return work_; }

  void fill(Cluster& cluster, const HotKeys& hot_keys, std::span<Store* const> stores,
            LocalCaches& local_caches) const {
    SteadyState::Setup items{model_, traffic_, nullptr, start_, {}, changes_.history, changes_.versions};
    for (LocalCaches::Bank& bank : local_caches.banks())
      items.shields.push_back(fill_bank(cluster, hot_keys, bank));
    if (!tier_) return;
    items.layout = std::make_shared<InitialLayout>(cluster, traffic_, hot_keys);
    const Stream draws(model_.seed, "warm start");
    tier_->warm(stores, items, draws[0]);
    RecentPast({model_, *demand_, traffic_, *items.layout, stores, local_caches}, draws[1]).play_from(start_);
  }

 private:
  /// A replay makes this many requests for each item that it is to settle, and the second number in all, at
  /// most.
  static constexpr double kReplayedPerItem = 200;
  static constexpr double kMostReplayed = 200e6;

  std::optional<Warmer> local_warmer(const LocalCacheOptions& options, Time started = -kNever) const {
    const Demand demand = Demand::on_client(model_, traffic_, rates_, options.ttl, started);
    if (demand.empty()) return std::nullopt;
    return Warmer(
        {.demand = demand, .capacity = options.capacity, .may_start_lazily = model_.may_start_lazily});
  }

  void add_local_work(const LocalCacheOptions& options) {
    const auto warmer = local_warmer(options);
    const WarmStartWork one = warmer ? warmer->work() : WarmStartWork{};
    const double clients = model_.clients.count;
    work_ = {one.listed_items * clients, one.sampled_items * clients, one.untouched_items * clients};
    check_fits(work_.listed_items, "set a lower `clients.local_cache.capacity`");
  }

  SteadyState::Shield fill_bank(Cluster& cluster, const HotKeys& hot_keys, LocalCaches::Bank& bank) const {
    const SteadyState::Setup items{
        model_,           traffic_, std::make_shared<InitialLayout>(cluster, traffic_, hot_keys, bank.rule),
        start_,           {},       nullptr,
        changes_.versions};
    const auto of_old_clients = local_warmer(bank.options);
    const Stream draws(model_.seed, "warm clients");
    double turnover = 0;
    for (std::uint32_t client = 0; of_old_clients && client < cluster.clients().count_up(); ++client) {
      const Time started = cluster.clients().started_at(client);
      const auto own = started > -kNever ? local_warmer(bank.options, started - start_) : std::nullopt;
      turnover += 1 / (own ? *own : *of_old_clients).warm(std::array{&bank.of(client)}, items, draws[client]);
    }
    return {bank.rule != nullptr ? &bank.rule->options : nullptr,
            std::min(kEternity, model_.clients.count / turnover), seconds_or_eternity(bank.options.ttl)};
  }

  /// A policy other than LRU has to replace LRU's items many times over, and to spread their expiries. And
  /// copies that are read together are in step only as far as writes and jitter let them be.
  double replay_for_tier() const {
    constexpr double kTurnovers = 30;
    const auto reads_all_copies = [](const HotKeyOptions& hot) {
      return hot.workload && hot.from == Time{} && hot.remedy.reads == Reach::all;
    };
    const bool evicts_otherwise = tier_ && !model_.cache->eviction->keeps_most_recent && tier_->may_evict();
    if (!evicts_otherwise && std::ranges::none_of(model_.hot_keys, reads_all_copies)) return 0;
    const double life = demand_->longest_life();
    const double turnover = life < kEternity ? life : tier_->memory();
    const double rate = demand_->requests_per_second();
    const double for_items =
        std::min(kTurnovers * turnover * rate, kReplayedPerItem * tier_->work().listed_items);
    const double for_counts =
        std::min(to_seconds(model_.cache->eviction->settling_time), kTurnovers * life) * rate;
    return std::min(std::max(for_items, for_counts), kMostReplayed);
  }

  /// The formulas take the misses of the clients' own caches as independent. Each client's are not, which
  /// changes the tier's misses by up to one part in the number of clients.
  double replay_for_clients() const {
    constexpr std::uint32_t kManyClients = 50;
    constexpr double kLeastTurnovers = 3;
    constexpr double kMostTurnovers = 30;
    constexpr double kCheap = 4e6;
    std::optional<LocalCacheOptions> options = model_.clients.local_cache;
    for (const HotKeyOptions& hot : model_.hot_keys) {
      if (!options && hot.workload && hot.remedy.effect == Effect::local_cache)
        options = {.ttl = hot.remedy.local_ttl};
    }
    const auto warmer =
        options && model_.clients.count < kManyClients ? local_warmer(*options) : std::nullopt;
    if (!warmer) return 0;
    const double turnover = warmer->memory() * demand_->requests_per_second();
    const double items =
        (warmer->work().listed_items + warmer->work().untouched_items) * model_.clients.count;
    return std::min({std::clamp(kCheap, kLeastTurnovers * turnover, kMostTurnovers * turnover),
                     kReplayedPerItem * items, kMostReplayed});
  }

  const Model& model_;
  const Traffic& traffic_;
  const EarlierRates& rates_;
  EarlierChanges changes_;
  std::optional<Demand> demand_;
  /// This is empty if the traffic leaves nothing in the cache tier.
  std::optional<Warmer> tier_;
  WarmStartWork work_;
  Time start_{};
};

}  // namespace

WarmStartWork warm_start_work(const Model& model) {
  if (!model.starts_warm) return {};
  KeyNames names = key_names_for(model.workloads);
  const Traffic traffic(model.workloads, model.seed, model.duration, names);
  return WarmStart(model, traffic, fastest_rates(model), model.cache ? model.cache->members.size() : 0, {})
      .work();
}

void start_warm(Cluster& cluster, const Traffic& traffic, const HotKeys& hot_keys, LocalCaches& local_caches,
                const EarlierRates& rates, ClusterHistory* history) {
  const EarlierChanges changes = earlier_changes(cluster, history);
  std::vector<Store*> stores;
  std::size_t members = 0;
  for (Node& node : cluster.nodes()) {
    const bool is_used = node.health == Health::up &&
                         (node.role == Role::member ? node.is_listed : node.role == Role::isolated);
    stores.push_back(is_used ? node.store.get() : nullptr);
    members += stores.back() != nullptr && node.role == Role::member ? 1 : 0;
  }
  if (changes.history != nullptr) stores = history->stores();
  WarmStart(cluster.model(), traffic, rates, std::max<std::size_t>(members, 1), changes)
      .fill(cluster, hot_keys, stores, local_caches);
}

}  // namespace stampede
