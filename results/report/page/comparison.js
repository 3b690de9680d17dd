// A comparison's page: the conclusion, the options side by side, and then their runs over time.

function comparisonPage(data) {
  const findings = rowsOf(data.findings);
  const [conclusion, ...others] = findings.filter((finding) => finding.topic !== "ranked_by");
  const options = optionsOf(data);
  const metrics = distinct(
    rowsOf(data.estimates)
      .filter((row) => row.mean != null)
      .map((row) => row.metric),
  );
  const rankedBy = findings.find((finding) => finding.topic === "ranked_by")?.text;
  const lead = [rankedBy, ...KEY_FIGURES.map(([metric]) => metric), ...metrics].find((name) =>
    metrics.includes(name),
  );
  const series = data.series?.series ?? [];
  const timeline = new Timeline(greatest(series.map(endOf)));
  const parts = [
    html(
      "header",
      {},
      html("p", { class: "kicker" }, "stampede comparison"),
      conclusion && html("h1", {}, conclusion.text),
      findingsList(others),
    ),
    verdictMapSection(options, data.estimates.option_names, lead),
    optionsSection(options, data),
    intervalsSection(options, metrics, lead),
    overlaySection(options, data.series, timeline),
  ];
  return { title: "a comparison", parts, timeline };
}

/** Each has `values` (its scenario, then its varied keys' values), its estimates by metric, and its runs. */
function optionsOf(data) {
  const byOption = (excerpt) => groupsOf(rowsOf(excerpt), (row) => row.option);
  const runs = new Map(byOption(data.runs).map((rows) => [JSON.stringify(rows[0].option), rows]));
  const groups = byOption(data.estimates);
  const names = data.estimates.option_names;
  // A scenario that all the options share is no part of their names.
  const sharesScenario = names.length > 1 && distinct(groups.map((rows) => rows[0].option[0])).length === 1;
  const label = (parts) => parts.slice(sharesScenario ? 1 : 0).join(" · ");
  return groups.map((rows, i) => {
    const values = rows[0].option;
    const id = JSON.stringify(values);
    return {
      id,
      values,
      name: label(values),
      heading: label(names),
      color: colorAt(i),
      estimates: new Map(rows.map((row) => [row.metric, row])),
      runs: runs.get(id) ?? [],
    };
  });
}

function optionName(option) {
  return html("span", { class: "option" }, swatch(option.color), option.name);
}

function optionsSection(options, data) {
  const verdicts = (option) =>
    verdictCounts(option.runs).map(({ verdict, count }) =>
      html("span", { class: "badge", "data-verdict": verdict }, `${count} ${verdict}`),
    );
  return section(
    "The options",
    "Means over the repetitions, give or take the 95% interval.",
    table(options, [
      { title: options[0]?.heading, isText: true, cell: optionName },
      { title: "Verdicts", isText: true, cell: verdicts },
      { title: "Expectations met", cell: (option) => expectationsMet(option.runs) },
      ...KEY_FIGURES.map(([metric, title]) => ({
        title,
        cell: (option) => meanAndMargin(metric, option.estimates.get(metric)),
      })),
    ]),
    leftOutNote(data.estimates, "rows", "comparison.csv"),
    leftOutNote(data.runs, "runs", "runs.csv"),
  );
}

function expectationsMet(runs) {
  if (runs.every((run) => run.expectations_met == null)) return NOTHING;
  const met = runs.filter((run) => run.expectations_met).length;
  return html("b", { class: met === runs.length ? "met" : "missed" }, `${met} of ${runs.length}`);
}

function meanAndMargin(metric, estimate) {
  if (estimate?.mean == null) return NOTHING;
  const margin = estimate.ci_high == null ? 0 : estimate.ci_high - estimate.mean;
  return [
    metricValue(metric, estimate.mean),
    margin > 0 && html("small", {}, `± ${metricValue(metric, margin)}`),
  ];
}

function overlaySection(options, saved, timeline) {
  const series = saved?.series ?? [];
  const byId = new Map(options.map((option) => [option.id, option]));
  const lines = (column) =>
    series.map((one) => {
      const option = byId.get(JSON.stringify(one.label));
      return option && lineOf(one, column, { name: option.name, color: option.color });
    });
  const explanation = `A line for each ${options[0]?.heading}, as the mean of its repetitions. ${CHART_HINT}`;
  return section(
    "Over time",
    explanation + thinningNote(series[0]),
    timeline.stack([
      chart(timeline, "Hit ratio", AXES.hits, lines("hit_ratio")),
      chart(timeline, "Database load", AXES.queries, lines("db_queries_per_s")),
      chart(timeline, "Failed requests", AXES.failures, lines("failed_ratio")),
      chart(timeline, "p99 latency", AXES.latency, lines("latency_p99_ms")),
    ]),
    leftOutNote(saved, "options", "series.csv"),
  );
}
