// The few metrics that head a page, and what must be said beside them so that they do not mislead.

import { html } from "./dom.js";
import { NOTHING, percent, UNITS } from "./format.js";

export const KEY_FIGURES = [
  { metric: "hit_ratio_min", title: "Lowest hit ratio" },
  { metric: "db_peak_per_s", title: "Database peak" },
  { metric: "db_utilization_max", title: "Peak DB utilization" },
  { metric: "worker_utilization_max", title: "Peak worker utilization" },
  { metric: "failed_ratio", title: "Requests failed" },
  { metric: "latency_p99_ms", title: "p99 latency" },
  { metric: "recovery_s", title: "Time to recover" },
  { metric: "failovers", title: "Failovers", isRare: true },
  { metric: "lost_writes", title: "Writes lost", isRare: true },
  { metric: "cost", title: "Cost" },
  { metric: "collapse_chance", title: "Chance of a collapse" },
];

/** From this share of failed requests on, they could have changed the p99 had they been counted. */
const FAILURES_THAT_SKEW_LATENCY = 0.01;

/** `valueOf(metric)` gives a run's value or an option's mean, here and below. */
export function hasCache(valueOf) {
  return valueOf("cache_utilization_max") != null || valueOf("hits") > 0;
}

/** Without a cache, the files hold a hit ratio of 0, which would look like a cache that fails. */
export function isMeaningful(metric, valueOf) {
  return !metric.startsWith("hit_ratio") || hasCache(valueOf);
}

/** Whether a key figure is worth its place. The time to recover always is, most of all when there is none. */
export function isWorthShowing({ metric, isRare }, valueOf) {
  if (metric === "recovery_s") return true;
  return isMeaningful(metric, valueOf) && (isRare ? valueOf(metric) > 0 : valueOf(metric) != null);
}

/** Latency counts only the requests that completed, so a collapse can make it look good. */
export function latencyCaveat(metric, valueOf) {
  const failed = valueOf("failed_ratio");
  const isSkewed = metric.startsWith("latency_") && valueOf(metric) != null;
  return (
    isSkewed &&
    failed >= FAILURES_THAT_SKEW_LATENCY &&
    html("small", { class: "caveat" }, `of the ${percent(1 - failed)} that completed`)
  );
}

/** The time to recover of a run or an event, or the reason why it has none. */
export function recoveryText(seconds, verdict) {
  if (seconds != null) return UNITS.seconds.value(seconds);
  if (verdict === "healthy") return "not impaired";
  if (verdict === "recovering") return "not yet";
  if (verdict === "overlapped") return "counted with the next event";
  if (verdict === "stopped") return NOTHING;
  return verdict && verdict !== "recovered" ? "no recovery" : NOTHING;
}
