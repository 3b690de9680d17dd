// The sections of a run's page that lie on its time axis.

function runTimeline(data) {
  const run = data.run?.series[0];
  const impaired = [];
  run?.curves.impaired?.forEach((isImpaired, i) => {
    if (!isImpaired) return;
    const [from, to] = [run.times[i], run.times[i + 1] ?? endOf(run)];
    if (impaired.at(-1)?.[1] === from) impaired.at(-1)[1] = to;
    else impaired.push([from, to]);
  });
  const end = endOf(run ?? { times: [0, ...data.heat_map.times] });
  return new Timeline(end, rowsOf(data.events), impaired);
}

function overTimeSection(data, timeline) {
  const [run, control] = [data.run?.series[0], data.control?.series[0]];
  const paired = (column, name) => [
    lineOf(run, column, { name, color: COLORS.run }),
    lineOf(control, column, { name: "control", color: COLORS.control, isFaint: true }),
  ];
  const beside = (column, name) => lineOf(run, column, { name, color: COLORS.second });
  const capacity = lineOf(run, "db_capacity_per_s", { name: "capacity", color: COLORS.limit });
  const charts = [
    chart(timeline, "Hit ratio", AXES.hits, paired("hit_ratio", "run")),
    chart(
      timeline,
      "Database load",
      AXES.queries,
      withCapacities(paired("db_queries", "queries"), [capacity]),
    ),
    chart(
      timeline,
      "Longest queue",
      AXES.queue,
      paired("db_queue_max", "database"),
      beside("cache_queue_max", "cache"),
    ),
    chart(timeline, "Failed requests", AXES.failures, paired("failed_ratio", "run")),
    chart(
      timeline,
      "Latency of completed requests",
      AXES.latency,
      paired("latency_p99_ms", "p99"),
      beside("latency_p50_ms", "median"),
    ),
    chart(timeline, "Why the database is asked", AXES.queries, reasonsForQueries(run)),
  ];
  const explanation = [
    control && "The control is the same traffic without the events.",
    timeline.shaded.length > 0 && "Shaded windows are impaired.",
    CHART_HINT,
  ];
  return section("Over time", present(explanation).join(" ") + thinningNote(run), timeline.stack(charts));
}

const QUERY_REASONS = [
  ["db_first_fills", "first fills"],
  ["db_duplicates", "duplicates"],
  ["db_retries", "retries"],
  ["db_writes", "writes"],
];

/** None, unless there is a cache to fill and two reasons are large enough to see. */
function reasonsForQueries(run) {
  if (greatest(run?.curves.hit_ratio ?? []) === 0) return [];
  const lines = present(
    QUERY_REASONS.map(([column, name], i) => lineOf(run, column, { name, color: colorAt(i) })),
  );
  const peak = greatest(lines.map((line) => greatest(line.values)));
  const visible = lines.filter((line) => greatest(line.values) > peak / 50);
  return visible.length > 1 ? visible : [];
}

function loadSection(data, timeline) {
  const run = data.run?.series[0];
  const skews = [
    lineOf(run, "cache_skew", { name: "cache", color: COLORS.second }),
    lineOf(run, "db_skew", { name: "database", color: COLORS.run }),
  ].filter((line) => line && greatest(line.values) > 1);
  return section(
    "Load on each node",
    null,
    timeline.stack([
      heatMaps(timeline, data.heat_map),
      chart(timeline, "Skew: the busiest node over the mean", AXES.skew, skews),
    ]),
  );
}

function workloadsSection(data, timeline) {
  const workloads = rowsOf(data.workloads);
  if (workloads.length < 2) return null;
  const series = data.workload_series?.series ?? [];
  const lines = (column) =>
    series.map((one, i) => lineOf(one, column, { name: one.label[0], color: colorAt(i) }));
  const column = (title, metric) => ({ title, cell: (row) => metricValue(metric, row[metric]) });
  return section(
    "Workloads",
    "Each workload on its own, which shows the harm that one does to the others.",
    table(workloads, [
      { title: "Workload", isText: true, cell: (row) => row.workload },
      column("Requests", "requests"),
      column("Hit ratio", "hit_ratio"),
      column("Failed", "failed_ratio"),
      column("Median latency", "latency_p50_ms"),
      column("p99 latency", "latency_p99_ms"),
    ]),
    timeline.stack([
      chart(timeline, "Hit ratio", AXES.hits, lines("hit_ratio")),
      chart(timeline, "Failed requests", AXES.failures, lines("failed_ratio")),
      chart(timeline, "p99 latency", AXES.latency, lines("latency_p99_ms")),
    ]),
    leftOutNote(data.workload_series, "workloads", "workload_timeseries.csv"),
  );
}
