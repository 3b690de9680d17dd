#include <fmt/core.h>

#include <array>

#include "results/summary/expectation.hpp"
#include "scenario/sections.hpp"

namespace stampede {
namespace {

struct GaugeSpec {
  std::string_view name;
  MetricUnit unit = MetricUnit::count;
  Support support = kShortcuts;
};

constexpr auto kGauges = std::to_array<GaugeSpec>({{"hit_ratio", MetricUnit::share, kBoth},
                                                   {"failed_ratio", MetricUnit::share, kBoth},
                                                   {"requests", MetricUnit::count, kBoth},
                                                   {"reads", MetricUnit::count, kBoth},
                                                   {"hits", MetricUnit::count, kBoth},
                                                   {"misses", MetricUnit::count, kBoth},
                                                   {"completed", MetricUnit::count, kBoth},
                                                   {"failed", MetricUnit::count, kBoth},
                                                   {"retries", MetricUnit::count, kBoth},
                                                   {"db_queries", MetricUnit::count, kBoth},
                                                   {"db_utilization", MetricUnit::share, kBoth},
                                                   {"cache_utilization", MetricUnit::share, kBoth},
                                                   {"latency_mean_ms", MetricUnit::milliseconds, kBoth},
                                                   {"latency_p50_ms", MetricUnit::milliseconds},
                                                   {"latency_p99_ms", MetricUnit::milliseconds},
                                                   {"db_queue_max"},
                                                   {"cache_queue_max"},
                                                   {"worker_queue_max"},
                                                   {"worker_utilization", MetricUnit::share},
                                                   {"db_wait_ms", MetricUnit::milliseconds},
                                                   {"cache_wait_ms", MetricUnit::milliseconds},
                                                   {"worker_wait_ms", MetricUnit::milliseconds},
                                                   {"connection_wait_ms", MetricUnit::milliseconds},
                                                   {"db_skew"},
                                                   {"cache_skew"},
                                                   {"db_nodes"},
                                                   {"cache_nodes"},
                                                   {"stale_reads"},
                                                   {"db_first_fills"},
                                                   {"db_duplicates"},
                                                   {"db_retries"},
                                                   {"db_writes"},
                                                   {"migrated_items"},
                                                   {"failed_hits"},
                                                   {"ejections"},
                                                   {"returns"}});

}  // namespace

std::vector<Gate> read_gates(const Field& field) {
  std::vector<KeySpec> keys;
  keys.reserve(kGauges.size());
  for (const GaugeSpec& gauge : kGauges) keys.push_back({gauge.name, "", gauge.support});
  for (const std::string& name : field.keys())
    blaming(field.origin(), [&] { row_named(kGauges, "column", name); });
  const Section table = field.table(keys);
  std::vector<Gate> gates;
  for (const GaugeSpec& gauge : kGauges) {
    const auto conditions = table.find(gauge.name);
    for (const Field& condition : conditions ? conditions->items() : std::vector<Field>()) {
      if (!condition.is_text()) condition.want(R"(a comparison in quotes, such as "> 95%")");
      const Bound bound =
          blaming(condition.origin(), [&] { return Bound(condition.path(), gauge.unit, condition.text()); });
      gates.push_back({gauge.name, [bound](double value) { return bound.admits(value); },
                       fmt::format("{} {}", gauge.name, condition.text())});
    }
  }
  if (gates.empty()) field.want(R"(at least one condition, as { hit_ratio = "> 95%" })");
  return gates;
}

}  // namespace stampede
