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
  return html(
    "header",
    {},
    html("p", { class: "kicker" }, "stampede run ", verdictBadge(verdict)),
    first && html("h1", {}, headline(first.text, verdict)),
    expectationsList(rowsOf(data.expectations)),
    keyFigures(summary),
    findingsList(others),
  );
}

/** The finding begins with the verdict, which has a badge of its own here. */
function headline(finding, verdict) {
  return finding.replace(`${verdict}: `, "").replace(/^./, (first) => first.toUpperCase());
}

function expectationsList(expectations) {
  const items = expectations.map(({ metric, condition, value, met }) =>
    html(
      "li",
      { class: met ? "met" : "missed" },
      html("b", {}, met ? "✓ met" : "✗ missed"),
      html("code", {}, `${metric} ${condition}`),
      value == null ? "it has no value" : `it is ${amount(value)}`,
    ),
  );
  return items.length > 0 && html("ul", { class: "expectations" }, items);
}

const KEY_FIGURES = [
  ["hit_ratio_min", "Lowest hit ratio"],
  ["db_peak_per_s", "Database peak"],
  ["db_utilization_max", "Peak DB utilization"],
  ["failed_ratio", "Requests failed"],
  ["latency_p99_ms", "p99 latency"],
  ["recovery_s", "Time to recover"],
];

function keyFigures(summary) {
  const applies = (metric) =>
    summary.get(metric) != null && (metric !== "hit_ratio_min" || summary.get("hits") !== 0);
  return html(
    "dl",
    { class: "figures" },
    KEY_FIGURES.filter(([metric]) => applies(metric)).map(([metric, name]) =>
      html("div", {}, html("dt", {}, name), html("dd", {}, metricValue(metric, summary.get(metric)))),
    ),
  );
}

function eventsTable(events) {
  const dip = ({ hit_ratio_before: before, hit_ratio_min: low }) =>
    low == null || before + low === 0 ? NOTHING : `${percent(before)} → ${percent(low)}`;
  const peak = ({ db_peak_per_s: rate, db_peak_factor: factor }) =>
    UNITS.rate.value(rate) + (factor == null ? "" : ` (${UNITS.factor.value(factor)})`);
  const name = (event) => [
    html("b", {}, event.name),
    " ",
    html(
      "span",
      { class: "detail", title: event.nodes ?? "" },
      present([event.action, event.nodes]).join(" "),
    ),
  ];
  return section(
    "Events",
    null,
    table(rowsOf(events), [
      { title: "Event", isText: true, cell: name },
      { title: "Verdict", isText: true, cell: (event) => verdictBadge(event.verdict) },
      { title: "At", cell: eventTime },
      { title: "Keys moved", cell: (event) => percent(event.keys_moved) },
      { title: "Traffic moved", cell: (event) => percent(event.traffic_moved) },
      { title: "Hit ratio", cell: dip },
      { title: "Database peak", cell: peak },
      { title: "Extra queries", cell: (event) => amount(event.excess_db_queries) },
      { title: "Recovery", cell: (event) => UNITS.seconds.value(event.recovery_s) },
    ]),
    leftOutNote(events, "events", "events.csv"),
  );
}

const HOTTEST_LISTED = 10;

function hotKeysSection(excerpt) {
  const keys = rowsOf(excerpt).filter((key, rank) => rank < HOTTEST_LISTED || key.remedy);
  const most = greatest(keys.map((key) => key.share));
  const hasCache = keys.some((key) => key.node !== key.db_node);
  return section(
    "Hot keys",
    "The most requested keys, and where they are at the end of the run.",
    table(keys, [
      { title: "Key", isText: true, cell: (key) => html("code", {}, key.key) },
      { title: "Requests", cell: (key) => amount(key.requests) },
      { title: "Share", isText: true, cell: (key) => shareBar(key.share, most, COLORS.run) },
      { title: "Cache node", isText: true, cell: (key) => hasCache && key.node },
      { title: "Database node", isText: true, cell: (key) => key.db_node },
      { title: "Remedy", isText: true, cell: (key) => key.remedy },
    ]),
  );
}

function metricsSection(summary) {
  const entries = [...summary]
    .filter(([, value]) => value != null)
    .map(([metric, value]) =>
      html("div", {}, html("dt", {}, metric), html("dd", {}, metricValue(metric, value))),
    );
  return section("All metrics", null, entries.length > 0 && html("dl", { class: "metrics" }, entries));
}
