// The cases of an event that was tried on each node or zone in turn.

import { leftOutNote, rowsOf } from "./data.js";
import { html, section, table, verdictBadge } from "./dom.js";
import { metricValue, NOTHING } from "./format.js";
import { latencyCaveat, recoveryText } from "./key_figures.js";

export function casesSection(excerpt) {
  const isMissed = (row) => row.expectations_met === 0;
  const cases = rowsOf(excerpt).sort((a, b) => b.worst - a.worst || isMissed(b) - isMissed(a));
  const figure = (title, metric) => ({
    title,
    cell: (row) =>
      row[metric] == null
        ? NOTHING
        : [metricValue(metric, row[metric]), latencyCaveat(metric, (name) => row[name])],
  });
  const outcome = ({ expectations_met: met, missed }) =>
    met != null && [
      html("b", { class: met ? "met" : "missed" }, met ? "✓ met" : "✗ missed"),
      missed && html("small", {}, missed),
    ];
  return section(
    "Cases",
    "Each case is a run of its own. The rest of this page shows the worst one.",
    table(cases, [
      {
        title: "Case",
        isText: true,
        isName: true,
        cell: (row) => [html("b", {}, row.case), row.worst ? " (the worst)" : ""],
      },
      { title: "Verdict", isText: true, cell: (row) => verdictBadge(row.verdict) },
      { title: "Expectations", isText: true, cell: outcome },
      figure("Requests failed", "failed_ratio"),
      figure("Database peak", "db_peak_per_s"),
      figure("Extra queries", "excess_db_queries"),
      figure("p99 latency", "latency_p99_ms"),
      { title: "Recovery", cell: (row) => recoveryText(row.recovery_s, row.verdict) },
    ]),
    leftOutNote(excerpt, "cases", "cases.csv"),
  );
}
