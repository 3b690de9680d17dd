#include "models/fluid/omissions.hpp"

#include <algorithm>

#include "models/fluid/population.hpp"
#include "models/fluid/settings.hpp"

namespace stampede {
namespace {

bool share_some_keys(const std::vector<WorkloadOptions>& workloads) {
  return std::ranges::any_of(workloads, [&](const WorkloadOptions& a) {
    return std::ranges::any_of(workloads, [&](const WorkloadOptions& b) {
      const bool may_overlap = !a.literal_keys.empty() || a.key_pattern == b.key_pattern;
      return !a.trace && !b.trace && may_overlap && !have_same_keys(a, b);
    });
  });
}

/// The items of such workloads all get the TTL and the size of the first.
bool store_same_keys_differently(const Model& model) {
  const bool minds_sizes = model.cache && model.cache->capacity && model.cache->capacity->is_bytes;
  const auto item_of = [&](WorkloadId id) {
    return std::pair(settings_of(model, id).lifetime.ttl,
                     minds_sizes ? model.workloads[id].value_bytes.mean() : 0);
  };
  const auto stores = [&](WorkloadId id) {
    return !model.workloads[id].trace && settings_of(model, id).uses_cache &&
           rates_per_request(model, id).uses() > 0;
  };
  for (WorkloadId a = 0; a < count_of(model.workloads); ++a) {
    for (WorkloadId b = 0; b < a && stores(a); ++b) {
      if (have_same_keys(model.workloads[a], model.workloads[b]) && stores(b) && item_of(a) != item_of(b))
        return true;
    }
  }
  return false;
}

/// Every item is taken to have the mean size. That is wrong if much of the mean comes from items that are
/// large beside a node.
bool has_huge_items(const Model& model) {
  if (!model.cache || !model.cache->capacity || !model.cache->capacity->is_bytes) return false;
  const double large = static_cast<double>(model.cache->capacity->amount) / 10;
  return std::ranges::any_of(model.workloads, [&](const WorkloadOptions& workload) {
    return workload.value_bytes.mean_up_to(large) < 0.9 * workload.value_bytes.mean();
  });
}

bool changes_ttl(const Model& model) {
  return model.ever([&](const Model& later) {
    for (WorkloadId id = 0; id < count_of(model.workloads); ++id) {
      if (settings_of(later, id).lifetime.ttl != settings_of(model, id).lifetime.ttl) return true;
    }
    return false;
  });
}

/// Items that are filled together must also live to the end of their TTL within the run.
bool may_expire_in_waves(const Model& model) {
  const auto fills_together = [](const EventOptions& event) { return event.tier == Tier::cache; };
  if (model.starts_warm && std::ranges::none_of(model.events, fills_together)) return false;
  for (WorkloadId id = 0; id < count_of(model.workloads); ++id) {
    if (settings_of(model, id).lifetime.ttl < model.duration) return true;
  }
  return false;
}

/// The formulas take the fills of a key as evenly spread. If every query takes the same time, they instead
/// repeat the key's absences one query later, which matters once a delete is likely within that time.
bool may_fill_in_bursts(const Model& model) {
  constexpr double kLikely = 0.25;
  if (!model.cache || model.cache->leases) return false;
  for (WorkloadId id = 0; id < count_of(model.workloads); ++id) {
    const WorkloadOptions& workload = model.workloads[id];
    const auto& query = *settings_of(model, id).read_query;
    if (workload.trace || !query.is_constant()) continue;
    const RankDistribution::Band top = workload.rank_distribution().bands().front();
    const double deletes = workload.rate.peak() * rates_per_request(model, id).deletes * top.share /
                           static_cast<double>(top.count);
    if (deletes * to_seconds(query.mean()) > kLikely) return true;
  }
  return false;
}

}  // namespace

std::vector<std::string> omissions_in(const Model& model) {
  std::vector<std::string> omissions;
  const bool never_ejects = model.clients.ejection && model.clients.ejection->failures == kNoLimit;
  const bool has_faults = std::ranges::any_of(model.events, [](const EventOptions& event) {
    return event.tier == Tier::cache && acts_on_tier(event.action) && !changes_membership(event.action) &&
           event.action != Action::flush;
  });
  for (const Feature& feature : model.features) {
    if (feature.is_preset && !has_faults) continue;
    if (never_ejects && feature.name == "clients.ejection") continue;
    if (!feature.is_estimated) omissions.push_back(feature.name);
  }
  // The features below are estimated, except for one effect that only some scenarios have.
  const auto add_if = [&](bool applies, std::string_view what) {
    if (applies) omissions.emplace_back(what);
  };
  add_if(model.cache && !model.cache->eviction->keeps_most_recent, "cache.eviction (it is taken as lru)");
  add_if(model.may_exceed_item_size() && !model.has_trace(), "cache.max_item_size");
  add_if(may_expire_in_waves(model), "the waves in which items that were filled together expire together");
  add_if(changes_ttl(model), "the time for which cached items keep their old TTL after a `set`");
  add_if(store_same_keys_differently(model),
         "the different TTLs or sizes of workloads with the same keys (those of the first are used)");
  add_if(has_huge_items(model), "the effect of items that each fill a large part of a node");
  add_if(model.has_event(Action::throttle) &&
             model.ever([](const Model& m) { return m.users.retry.attempts > 1; }),
         "the retries of users whom a throttle turns away");
  add_if(may_fill_in_bursts(model),
         "the bursts in which queries of a constant length refill a key that is often written, so its hit "
         "ratio may be a few points too high");
  add_if(model.cache && share_some_keys(model.workloads),
         "the keys that workloads of different popularity share");
  add_if(model.clients.coalesce &&
             (!model.cache ||
              std::ranges::any_of(model.workloads, [](const auto& own) { return !own.cache.is_used; })),
         "clients.coalesce for reads that use no cache");
  const auto strains_cache = [](const EventOptions& event) {
    return event.tier == Tier::cache && (event.action == Action::slow || event.action == Action::fail);
  };
  add_if(model.cache && (model.cache->copies > 1 || model.cache->gutter || model.clients.cache_tries > 1U) &&
             std::ranges::any_of(model.events, strains_cache),
         "the reads that go on to a copy or the gutter from a node that is slow or failing");
  add_if(static_cast<double>(model.clients.connections) * model.clients.count <=
             model.database.station.concurrency,
         "the chance that one client's connections are free while another's are all busy");
  add_if(
      model.has_trace(),
      "a trace's order, bursts and rarer TTLs (it is replaced by the workload that `describe` fits to it)");
  add_if(std::ranges::any_of(model.events, &EventOptions::migrates),
         "the load of a migration, and the wait of an event that comes after it");
  return omissions;
}

}  // namespace stampede
