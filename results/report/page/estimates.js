// An option's name, means and differences, as a comparison's tables show them, and the metrics to offer.

import { distinct, greatest, least } from "./data.js";
import { html, present, swatch } from "./dom.js";
import { counted, metricValue, NOTHING } from "./format.js";
import { isMeaningful, latencyCaveat, recoveryText } from "./key_figures.js";

export function optionName(option) {
  return html("span", { class: "option" }, swatch(option.color), html("span", {}, option.name));
}

/** The mean and its margin, or the reason why there is no mean. */
export function meanText(metric, option) {
  const estimate = option.estimates.get(metric);
  if (!isMeaningful(metric, option.meanOf)) return "no cache";
  if (estimate?.n_missing > 0) return missingText(metric, estimate, option.runs);
  if (estimate?.mean == null) return NOTHING;
  const margin = estimate.ci_high == null ? 0 : estimate.ci_high - estimate.mean;
  return [
    metricValue(metric, estimate.mean),
    margin > 0 && html("small", {}, `± ${metricValue(metric, margin)}`),
    latencyCaveat(metric, option.meanOf),
  ];
}

function missingText(metric, { n, n_missing }, runs) {
  const inSome = html("small", {}, `in ${n_missing} of ${counted(n, "run", "runs")}`);
  if (metric !== "recovery_s") return n_missing < n ? ["no value", inSome] : NOTHING;
  return runs.every((run) => run.verdict === "healthy")
    ? recoveryText(null, "healthy")
    : ["no recovery", inSome];
}

/** A single repetition has a middle and no ends. */
export function intervalOf(estimate, middle, low, high) {
  return estimate[middle] == null
    ? null
    : { middle: estimate[middle], low: estimate[low], high: estimate[high] };
}

export function differenceIn(estimate) {
  return intervalOf(estimate, "diff", "diff_ci_low", "diff_ci_high");
}

/** An option that `isSetBack` is worse than the first, however near its figure is. */
export function differenceText(metric, interval, isSetBack) {
  if (!interval) return NOTHING;
  const sign = interval.middle > 0 ? "+" : "";
  return [
    sign + metricValue(metric, interval.middle),
    html("small", {}, doubtAbout(interval, metric, isSetBack)),
  ];
}

function doubtAbout({ middle, low, high }, metric, isSetBack) {
  if (low == null || low === high) return "";
  return low <= 0 && high >= 0 && !isSetBack ? "within noise" : `± ${metricValue(metric, high - middle)}`;
}

/** These are offered first, as far as the options differ in them. */
const TELLING_METRICS = [
  "keys_moved",
  "cache_key_skew",
  "excess_db_queries",
  "failed_ratio",
  "db_peak_per_s",
  "recovery_s",
  "latency_p99_ms",
  "hit_ratio_min",
  "hit_ratio",
  "db_utilization_max",
  "cache_utilization_max",
  "stale_reads",
  "cost",
];
const MOST_TELLING = 8;

/** The lead, and then the few metrics in which the options differ by more than 2%. */
export function tellingMetrics(options, metrics, lead) {
  const differs = (metric) => {
    const means = options.map((option) => option.meanOf(metric));
    return means.includes(null) || greatest(means) - least(means) > 0.02 * Math.abs(greatest(means));
  };
  const telling = TELLING_METRICS.filter((metric) => metrics.includes(metric) && differs(metric));
  return distinct(present([lead, telling])).slice(0, MOST_TELLING);
}
