// A run's page: the verdict first, then the evidence.

import { casesSection } from "./cases.js";
import { greatest, leftOutNote, rowsOf } from "./data.js";
import { html, present, section, shareBar, table, verdictBadge } from "./dom.js";
import { ejectionsSection } from "./ejections.js";
import { forecastSection } from "./forecast.js";
import { amount, eventTime, metricValue, moment, NOTHING, percent, unitOf, UNITS } from "./format.js";
import { findingsList, namedFindings, pageHeader } from "./header.js";
import {
  hasCache,
  isMeaningful,
  isWorthShowing,
  KEY_FIGURES,
  latencyCaveat,
  recoveryText,
} from "./key_figures.js";
import { ownershipSection } from "./ownership.js";
import { loadSection, overTimeSection, runTimeline, workloadsSection } from "./run_charts.js";
import { scenarioSection } from "./scenario.js";
import { COLORS } from "./theme.js";

export function runPage(data) {
  const summary = new Map(rowsOf(data.summary).map((row) => [row.metric, row.value]));
  const valueOf = (metric) => summary.get(metric);
  const { name, findings } = namedFindings(data.findings);
  const timeline = runTimeline(data);
  const parts = [
    runHeader(name, findings, rowsOf(data.expectations), valueOf),
    forecastSection(data.forecast, timeline, valueOf),
    casesSection(data.cases),
    eventsSection(data.events, valueOf),
    overTimeSection(data, timeline, valueOf),
    loadSection(data, timeline),
    ejectionsSection(data, timeline),
    workloadsSection(data, timeline, valueOf),
    ownershipSection(data, timeline),
    hotKeysSection(data.hot_keys, valueOf),
    metricsSection([...summary.keys()], valueOf),
    scenarioSection(data.scenario),
  ];
  return { title: present([name ?? "A run", valueOf("verdict")]).join(": "), parts, timeline };
}

function runHeader(name, findings, expectations, valueOf) {
  const verdict = valueOf("verdict");
  const first = findings.find((finding) => finding.topic === "verdict");
  return pageHeader(
    { kind: "run", name, verdict, conclusion: first && headline(first.text, verdict) },
    expectationsList(expectations),
    keyFigures(valueOf),
    findingsList(findings.filter((finding) => finding !== first)),
  );
}

/** The finding begins with the verdict, which has a badge of its own here. */
function headline(finding, verdict) {
  return finding.replace(`${verdict}: `, "").replace(/^./, (first) => first.toUpperCase());
}

function expectationsList(expectations) {
  const items = expectations.map(({ metric, condition, value, met, words, pass_chance: chance }) =>
    html(
      "li",
      { class: met ? "met" : "missed" },
      html("b", {}, met ? "✓ met" : "✗ missed"),
      html("code", { title: `${metric} ${condition}` }, words ?? `${metric} ${condition}`),
      value == null
        ? "it has no value"
        : `it is ${words ? metricValue(metric, value) : valueBeside(condition, metric, value)}`,
      chance != null && `, and holds in ${percent(chance)} of the draws`,
    ),
  );
  return items.length > 0 && html("ul", { class: "expectations" }, items);
}

/** A folder from before release 1.2 has no words, so a share is spelt as its condition spells it. */
function valueBeside(condition, metric, value) {
  if (unitOf(metric) !== UNITS.share) return metricValue(metric, value);
  return condition.endsWith("%") ? percent(value) : `${amount(value)} (${percent(value)})`;
}

function keyFigures(valueOf) {
  const text = (metric) =>
    metric === "recovery_s"
      ? recoveryText(valueOf(metric), valueOf("verdict"))
      : [metricValue(metric, valueOf(metric)), latencyCaveat(metric, valueOf)];
  return html(
    "dl",
    { class: "figures" },
    KEY_FIGURES.filter((figure) => isWorthShowing(figure, valueOf)).map(({ metric, title }) =>
      html("div", {}, html("dt", {}, title), html("dd", {}, text(metric))),
    ),
  );
}

function eventsSection(events, valueOf) {
  const dip = ({ hit_ratio_before: before, hit_ratio_min: low }) =>
    low == null || !hasCache(valueOf) ? NOTHING : `${percent(before)} → ${percent(low)}`;
  const peak = ({ db_peak_per_s: rate, db_peak_factor: factor }) =>
    UNITS.rate.value(rate) + (factor == null ? "" : ` (${UNITS.factor.value(factor)})`);
  const name = (event) => [
    html("b", {}, event.name),
    " ",
    html("span", { class: "detail" }, present([event.action, someNodes(event.nodes)]).join(" ")),
  ];
  return section(
    "Events",
    null,
    table(rowsOf(events), [
      { title: "Event", isText: true, cell: name },
      { title: "Verdict", isText: true, cell: (event) => verdictBadge(event.verdict) },
      { title: "At", cell: eventTime },
      { title: "Waited", cell: (event) => event.waited_s > 0 && moment(event.waited_s) },
      { title: "Keys moved", cell: (event) => percent(event.keys_moved) },
      { title: "Traffic moved", cell: (event) => percent(event.traffic_moved) },
      { title: "Hit ratio", cell: dip },
      { title: "Database peak", cell: peak },
      { title: "Extra queries", cell: (event) => amount(event.excess_db_queries) },
      { title: "Recovery", cell: (event) => recoveryText(event.recovery_s, event.verdict) },
    ]),
    leftOutNote(events, "events", "events.csv"),
  );
}

const MOST_NODES_NAMED = 4;

/** "a b c d and 5 more", from names that are separated by spaces. */
function someNodes(names) {
  const all = names?.split(" ") ?? [];
  const more = all.length - MOST_NODES_NAMED;
  return more > 0 ? `${all.slice(0, MOST_NODES_NAMED).join(" ")} and ${amount(more)} more` : names;
}

const HOTTEST_LISTED = 10;

function hotKeysSection(excerpt, valueOf) {
  const keys = rowsOf(excerpt).filter((key, rank) => rank < HOTTEST_LISTED || key.remedy);
  const most = greatest(keys.map((key) => key.share));
  return section(
    "Hot keys",
    "The most requested keys, and where they are at the end of the run.",
    table(keys, [
      { title: "Key", isText: true, cell: (key) => html("code", {}, key.key) },
      { title: "Requests", cell: (key) => amount(key.requests) },
      { title: "Share", isText: true, cell: (key) => shareBar(key.share, most, COLORS.run) },
      { title: "Cache node", isText: true, cell: (key) => hasCache(valueOf) && someNodes(key.node) },
      { title: "Database node", isText: true, cell: (key) => someNodes(key.db_node) },
      { title: "Remedy", isText: true, cell: (key) => key.remedy },
      { title: "Remedy from", cell: (key) => moment(key.remedy_from_s) },
    ]),
  );
}

function metricsSection(metrics, valueOf) {
  const entries = metrics
    .filter((metric) => valueOf(metric) != null && isMeaningful(metric, valueOf))
    .map((metric) =>
      html("div", {}, html("dt", {}, metric), html("dd", {}, metricValue(metric, valueOf(metric)))),
    );
  return section("All metrics", null, entries.length > 0 && html("dl", { class: "metrics" }, entries));
}
