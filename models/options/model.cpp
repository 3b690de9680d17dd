#include "models/options/model.hpp"

#include "models/options/stretch.hpp"

namespace stampede {

bool Model::has_events() const {
  if (stretch) return stretch->whole.has_events();
  const auto is_spike = [](const WorkloadOptions& w) { return w.from > Time{} && w.from < kNever; };
  return !events.empty() || std::ranges::any_of(workloads, is_spike);
}

bool Model::ever(const std::function<bool(const Model&)>& holds) const {
  return holds(*this) || std::ranges::any_of(events, [&](const EventOptions& event) {
           return event.settings && holds(event.settings->changed);
         });
}

std::uint64_t Model::most_clients() const {
  std::uint64_t members = clients.count;
  for (const EventOptions& event : events)
    members += event.action == Action::add_clients ? event.nodes.count.value_or(0) : 0;
  std::uint64_t all = members;
  for (const EventOptions& event : events)
    all += event.action == Action::restart_clients ? event.nodes.count.value_or(members) : 0;
  return all;
}

bool Model::has_trace() const {
  return std::ranges::any_of(workloads, [](const WorkloadOptions& w) { return w.trace.has_value(); });
}

bool Model::has_writes() const { return std::ranges::any_of(workloads, &WorkloadOptions::may_write); }

bool Model::has_renewals() const {
  return cache && (cache->lifetime.renews || std::ranges::any_of(workloads, [](const WorkloadOptions& w) {
                     return w.cache.renew == true;
                   }));
}

bool Model::may_have_values_over(Bytes size) const {
  constexpr double kRounding = 1e-12;
  return std::ranges::any_of(workloads, [&](const WorkloadOptions& w) {
    const double kept = w.value_bytes.mean_up_to(static_cast<double>(size));
    return w.trace || kept < (1 - kRounding) * w.value_bytes.mean();
  });
}

bool Model::minds_sizes() const {
  const auto in_bytes = [](const std::optional<Capacity>& capacity) {
    return capacity && capacity->is_bytes;
  };
  return database.bandwidth || may_exceed_item_size() ||
         (cache && (cache->bandwidth || in_bytes(cache->capacity))) ||
         (clients.local_cache && in_bytes(clients.local_cache->capacity));
}

}  // namespace stampede
