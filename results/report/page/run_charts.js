// The sections of a run's page that lie on its time axis.

import { chart } from "./chart.js";
import { CHART_HINT } from "./controls.js";
import {
  aboveZero,
  endOf,
  greatest,
  groupsOf,
  leftOutNote,
  lineOf,
  rowsOf,
  thinningNote,
  windowsOf,
} from "./data.js";
import { present, screenNote, section, table } from "./dom.js";
import { metricValue, percent, sentences } from "./format.js";
import { heatMaps } from "./heat_map.js";
import { hasCache, latencyCaveat } from "./key_figures.js";
import { stack } from "./stack.js";
import { colorAt, COLORS } from "./theme.js";
import { Timeline } from "./timeline.js";
import { AXES } from "./y_axis.js";

export function runTimeline(data) {
  const run = data.run?.series[0];
  const impaired = [];
  run?.curves.impaired?.forEach((isImpaired, i) => {
    if (!isImpaired) return;
    const [from, to] = [run.times[i], run.times[i + 1] ?? endOf(run)];
    if (impaired.at(-1)?.[1] === from) impaired.at(-1)[1] = to;
    else impaired.push([from, to]);
  });
  const events = [...rowsOf(data.events), ...remedyStarts(data)].sort((a, b) => a.time_s - b.time_s);
  return new Timeline(windowsOf([run ?? { times: [0, ...data.heat_map.times] }]), events, impaired);
}

/** The remedies that begin during the run, as events. A detector's remedy is already one of the events. */
function remedyStarts(data) {
  const detections = rowsOf(data.events).filter((event) => event.action === "detect");
  const begun = rowsOf(data.hot_keys).filter(
    ({ remedy_from_s: from }) => from > 0 && !detections.some((event) => event.time_s === from),
  );
  return groupsOf(begun, (key) => [key.remedy, key.remedy_from_s]).map(([key]) => ({
    name: key.remedy,
    action: "remedy",
    time_s: key.remedy_from_s,
  }));
}

export function overTimeSection(data, timeline, valueOf) {
  const [run, control] = [data.run?.series[0], data.control?.series[0]];
  const line = (column, name, color) => lineOf(run, column, { name, color });
  const paired = (column, name) => [
    line(column, name, COLORS.run),
    lineOf(control, column, { name: "control", color: COLORS.control, isFaint: true }),
  ];
  const capacity = lineOf(run, "db_capacity_per_s", { name: "capacity", color: COLORS.limit, isLimit: true });
  const queues = [
    paired("db_queue_max", "database"),
    line("cache_queue_max", "cache", COLORS.second),
    aboveZero([line("worker_queue_max", "workers", COLORS.third)]),
  ];
  const latencies = [paired("latency_p99_ms", "p99"), line("latency_p50_ms", "median", COLORS.second)];
  const retries = [
    line("retries", "retries", COLORS.run),
    line("db_retries", "database queries that they make", COLORS.second),
  ];
  const failedHits = [line("failed_hits", "failed hits", COLORS.run)];
  const charts = stack(
    timeline,
    hasCache(valueOf) && chart(timeline, "Hit ratio", AXES.hits, paired("hit_ratio", "run")),
    chart(timeline, "Database load", AXES.rate, paired("db_queries", "queries"), capacity),
    chart(timeline, "Workers in use", AXES.utilization, paired("worker_utilization", "run")),
    chart(timeline, "Longest queue", AXES.queue, queues),
    chart(timeline, "Failed requests", AXES.failures, paired("failed_ratio", "run")),
    chart(timeline, "Requests that failed although their key was cached", AXES.rate, aboveZero(failedHits)),
    chart(timeline, "Retries", AXES.rate, aboveZero(retries)),
    chart(timeline, "Latency of completed requests", AXES.latency, latencies),
    chart(timeline, "Where a request waits, on average", AXES.wait, waitsOf(run)),
    hasCache(valueOf) && chart(timeline, "Why the database is asked", AXES.rate, reasonsForQueries(run)),
  );
  const explanation = sentences(
    control && "The control is the same traffic without the events.",
    timeline.shaded.length > 0 && "Shaded windows are impaired.",
    thinningNote(run),
  );
  return section("Over time", explanation, charts && screenNote(CHART_HINT), charts);
}

/** `columns` are pairs of a column and its line's name. */
function linesFor(run, columns) {
  return present(columns.map(([column, name], i) => lineOf(run, column, { name, color: colorAt(i) })));
}

const WAITS = [
  ["db_wait_ms", "in the database"],
  ["cache_wait_ms", "in the cache"],
  ["worker_wait_ms", "for a worker"],
  ["connection_wait_ms", "for a connection"],
];

/** A wait that is too short to rise from the axis is left out. */
function waitsOf(run) {
  return linesFor(run, WAITS).filter((line) => greatest(line.values) > AXES.wait.leastSpan);
}

const QUERY_REASONS = [
  ["db_first_fills", "first fills"],
  ["db_duplicates", "duplicates"],
  ["db_retries", "retries"],
  ["db_writes", "writes"],
];

/** There are no lines unless at least two reasons are large enough to see. */
function reasonsForQueries(run) {
  const lines = linesFor(run, QUERY_REASONS);
  const peak = greatest(lines.map((line) => greatest(line.values)));
  const visible = lines.filter((line) => greatest(line.values) > peak / 50);
  return visible.length > 1 ? visible : [];
}

export function loadSection(data, timeline) {
  const run = data.run?.series[0];
  const skews = [
    lineOf(run, "cache_skew", { name: "cache", color: COLORS.second }),
    lineOf(run, "db_skew", { name: "database", color: COLORS.run }),
  ].filter((line) => line && greatest(line.values) > 1);
  return section(
    "Load on each node",
    null,
    stack(
      timeline,
      heatMaps(timeline, data.heat_map),
      chart(timeline, "Skew: the busiest node over the mean", AXES.skew, skews),
    ),
  );
}

export function workloadsSection(data, timeline, valueOf) {
  const workloads = rowsOf(data.workloads);
  if (workloads.length < 2) return null;
  const series = data.workload_series?.series ?? [];
  const lines = (column) =>
    series.map((one, i) => lineOf(one, column, { name: one.label[0], color: colorAt(i) }));
  const column = (title, metric) => ({
    title,
    cell: (row) => [metricValue(metric, row[metric]), latencyCaveat(metric, (name) => row[name])],
  });
  return section(
    "Workloads",
    "Each workload on its own, which shows the harm that one does to the others.",
    table(workloads, [
      { title: "Workload", isText: true, cell: (row) => row.workload },
      column("Requests", "requests"),
      { title: "Hit ratio", cell: (row) => hasCache(valueOf) && percent(row.hit_ratio) },
      column("Failed", "failed_ratio"),
      column("Median latency", "latency_p50_ms"),
      column("p99 latency", "latency_p99_ms"),
    ]),
    stack(
      timeline,
      hasCache(valueOf) && chart(timeline, "Hit ratio", AXES.hits, lines("hit_ratio")),
      chart(timeline, "Failed requests", AXES.failures, lines("failed_ratio")),
      chart(timeline, "p99 latency of completed requests", AXES.latency, lines("latency_p99_ms")),
    ),
    leftOutNote(data.workload_series, "workloads", "workload_timeseries.csv"),
  );
}
