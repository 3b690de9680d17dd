// A run's page: the verdict first, then the evidence.

function runPage(data) {
  const summary = new Map(rowsOf(data.summary).map((row) => [row.metric, row.value]));
  const timeline = runTimeline(data);
  const parts = [
    runHeader(data, summary),
    eventsTable(data.events),
    overTimeSection(data, timeline),
    loadSection(data, timeline),
    workloadsSection(data, timeline),
    ownershipSection(data),
    hotKeysSection(data.hot_keys),
    metricsSection(summary),
    scenarioSection(data.scenario),
  ];
  return { title: summary.get("verdict") ?? "a run", parts, timeline };
}

function runHeader(data, summary) {
  const verdict = summary.get("verdict");
  const [first, ...others] = rowsOf(data.findings);
  return html("header", {},
    html("p", { class: "kicker" }, "stampede run ", verdictBadge(verdict)),
    first && html("h1", {}, sentence(first.text.replace(`${verdict}: `, ""))),
    expectationsList(rowsOf(data.expectations)),
    keyFigures(summary),
    findingsList(others));
}

function expectationsList(expectations) {
  const items = expectations.map(({ metric, condition, value, met }) =>
    html("li", { class: met ? "met" : "missed" },
      html("b", {}, met ? "✓ met" : "✗ missed"),
      html("code", {}, `${metric} ${condition}`),
      value == null ? "it has no value" : `it is ${amount(value)}`));
  return items.length > 0 && html("ul", { class: "expectations" }, items);
}

const KEY_FIGURES = [
  ["hit_ratio_min", "lowest hit ratio"],
  ["db_peak_per_s", "database peak"],
  ["db_utilization_max", "peak database utilization"],
  ["failed_ratio", "requests failed"],
  ["latency_p99_ms", "p99 latency"],
  ["recovery_s", "time to recover"],
];

function keyFigures(summary) {
  return html("dl", { class: "figures" },
    KEY_FIGURES.filter(([metric]) => summary.get(metric) != null).map(([metric, name]) =>
      html("div", {}, html("dt", {}, name), html("dd", {}, metricValue(metric, summary.get(metric))))));
}

function eventsTable(events) {
  const span = ({ time_s, end_s }) => moment(time_s) + (end_s > time_s ? ` to ${moment(end_s)}` : "");
  const dip = ({ hit_ratio_before: before, hit_ratio_min: low }) =>
    low == null ? NOTHING : `${percent(before)} → ${percent(low)}`;
  const peak = ({ db_peak_per_s: rate, db_peak_factor: factor }) =>
    UNITS.rate.value(rate) + (factor == null ? "" : ` (${UNITS.factor.value(factor)})`);
  const name = (event) => [html("b", {}, event.name), " ",
    html("span", { class: "detail", title: event.nodes ?? "" }, present([event.action, event.nodes]).join(" "))];
  return section("Events", null,
    table(rowsOf(events), [
      { title: "Event", isText: true, cell: name },
      { title: "At", cell: span },
      { title: "Keys moved", cell: (event) => percent(event.keys_moved) },
      { title: "Traffic moved", cell: (event) => percent(event.traffic_moved) },
      { title: "Hit ratio", cell: dip },
      { title: "Database peak", cell: peak },
      { title: "Extra queries", cell: (event) => amount(event.excess_db_queries) },
      { title: "Recovery", cell: (event) => UNITS.seconds.value(event.recovery_s) },
      { title: "Verdict", isText: true, cell: (event) => verdictBadge(event.verdict) },
    ]),
    leftOutNote(events, "events", "events.csv"));
}

function hotKeysSection(excerpt) {
  const keys = rowsOf(excerpt);
  const most = greatest(keys.map((key) => key.share));
  const areInDatabase = keys.every((key) => key.node === key.db_node);
  return section("Hot keys", "The most requested keys, and where they are at the end of the run.",
    table(keys, [
      { title: "Key", isText: true, cell: (key) => html("code", {}, key.key) },
      { title: "Requests", cell: (key) => amount(key.requests) },
      { title: "Share", isText: true, cell: (key) => shareBar(key.share, most, COLORS.run) },
      { title: "Cache node", isText: true, cell: (key) => !areInDatabase && key.node },
      { title: "Database node", isText: true, cell: (key) => key.db_node },
      { title: "Remedy", isText: true, cell: (key) => key.remedy },
    ]));
}

function metricsSection(summary) {
  const entries = [...summary].filter(([, value]) => value != null).map(([metric, value]) =>
    html("div", {}, html("dt", {}, metric), html("dd", {}, metricValue(metric, value))));
  return section("All metrics", null, entries.length > 0 && html("dl", { class: "metrics" }, entries));
}
