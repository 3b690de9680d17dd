// A comparison's page: the conclusion, the options side by side, and then their runs over time.

import { chart } from "./chart.js";
import { CHART_HINT } from "./controls.js";
import { distinct, groupsOf, leftOutNote, lineOf, rowsOf, thinningNote, windowsOf } from "./data.js";
import { html, present, screenNote, section, table } from "./dom.js";
import { differenceIn, differenceText, meanText, optionName, tellingMetrics } from "./estimates.js";
import { costText, NOTHING, sentences } from "./format.js";
import { findingsList, namedFindings, pageHeader } from "./header.js";
import { intervalsSection } from "./intervals.js";
import { isMeaningful, isWorthShowing, KEY_FIGURES } from "./key_figures.js";
import { stack } from "./stack.js";
import { sweepSection } from "./sweep.js";
import { colorAt, COLORS } from "./theme.js";
import { Timeline } from "./timeline.js";
import { paintOf, standingOf, verdictCounts, verdictMapSection } from "./verdict_map.js";
import { AXES } from "./y_axis.js";

export function comparisonPage(data) {
  const { name: description, rankedBy, findings } = namedFindings(data.findings);
  const [conclusion, ...others] = findings;
  const options = optionsOf(data);
  const metrics = distinct(rowsOf(data.estimates).map((row) => row.metric)).filter((metric) =>
    options.some(({ meanOf }) => meanOf(metric) != null && isMeaningful(metric, meanOf)),
  );

  const lead = [rankedBy, ...KEY_FIGURES.map(({ metric }) => metric), ...metrics].find((name) =>
    metrics.includes(name),
  );
  const events = eventsAcross(options, data.events);
  const timeline = new Timeline(windowsOf(data.series?.series ?? []), events);
  const name = description ?? someScenarios(distinct(options.map((option) => option.values[0])));
  const keys = data.estimates.option_names.slice(1);
  const title = keys.length > 0 ? `${name}, by ${keys.join(", ")}` : name;
  const ranked = inOrderOfRank(options, data.ranking);
  const telling = tellingMetrics(options, metrics, lead);
  const parts = [
    pageHeader({ kind: "comparison", name: title, conclusion: conclusion?.text }, findingsList(others)),
    rankingSection(options, data.ranking),
    sweepSection(options, data.estimates.option_names, telling),
    verdictMapSection(options, data.estimates.option_names, lead),
    optionsSection(ranked, data),
    intervalsSection(ranked, metrics, telling),
    overlaySection(options, data.series, timeline),
  ];
  return { title: `Comparison of ${title}`, parts, timeline };
}

const MOST_SCENARIOS_NAMED = 4;

function someScenarios(names) {
  const more = names.length - MOST_SCENARIOS_NAMED;
  return names.slice(0, MOST_SCENARIOS_NAMED).join(", ") + (more > 0 ? ` and ${more} more` : "");
}

/**
 * Each option has `values` (its scenario, then its varied keys' values), its `runs` and its `standing`. By
 * metric, it has its `estimates`, and its `gaps` from the option that is ranked first.
 */
function optionsOf(data) {
  const byOption = (excerpt) =>
    new Map(
      groupsOf(rowsOf(excerpt), (row) => row.option).map((rows) => [JSON.stringify(rows[0].option), rows]),
    );
  const byMetric = (rows = []) => new Map(rows.map((row) => [row.metric, row]));
  const [runs, gaps, groups, places] = [data.runs, data.gaps, data.estimates, data.ranking].map(byOption);
  const allValues = [...groups.values()].map((rows) => rows[0].option);
  const { heading, nameOf } = namingOf(data.estimates.option_names, allValues);
  return [...groups].map(([id, rows], i) => {
    const estimates = byMetric(rows);
    return {
      id,
      values: allValues[i],
      name: nameOf(allValues[i]),
      heading,
      color: colorAt(i),
      estimates,
      meanOf: (metric) => estimates.get(metric)?.mean,
      gaps: byMetric(gaps.get(id)),
      runs: runs.get(id) ?? [],
      standing: places.get(id)?.[0].standing,
    };
  });
}

/** If one thing varies, it heads the column and its value is the name. Otherwise a name has each key too. */
function namingOf(keys, allValues) {
  const sharesScenario = keys.length > 1 && distinct(allValues.map(([scenario]) => scenario)).length === 1;
  const first = sharesScenario ? 1 : 0;
  if (keys.length - first === 1) return { heading: keys[first], nameOf: (values) => values[first] };
  const part = (value, i) =>
    i === 0 ? value : `${keys[i].replace(/^choice\./, "").replace(/[._]/g, " ")} ${value}`;
  return { heading: "Option", nameOf: (values) => values.map(part).slice(first).join(", ") };
}

function inOrderOfRank(options, ranking) {
  const places = new Map(rowsOf(ranking).map((row, place) => [JSON.stringify(row.option), place]));
  const placeOf = (option) => places.get(option.id) ?? places.size;
  return [...options].sort((a, b) => placeOf(a) - placeOf(b));
}

/** One for each event that began, however many options have it just so. */
function eventsAcross(options, excerpt) {
  const colors = new Map(options.map((option) => [option.id, option.color]));
  const begun = rowsOf(excerpt).filter((event) => event.time_s != null);
  const events = groupsOf(begun, ({ option, ...event }) => event).map((rows) =>
    rows.length < options.length
      ? { ...rows[0], colors: rows.map((row) => colors.get(JSON.stringify(row.option))) }
      : rows[0],
  );
  return events.sort((a, b) => a.time_s - b.time_s);
}

function rankingSection(options, excerpt) {
  const byId = new Map(options.map((option) => [option.id, option]));
  const places = rowsOf(excerpt)
    .map((row) => ({ ...row, option: byId.get(JSON.stringify(row.option)) }))
    .filter((place) => place.option);
  const metric = places[0]?.metric;
  const verdicts = ({ option }) =>
    verdictCounts(option.runs).map(({ verdict, count }) =>
      html("span", { class: "badge", "data-verdict": paintOf(verdict, option) }, `${count} ${verdict}`),
    );
  const gap = (place) =>
    place.rank === 1
      ? "the same"
      : differenceText(metric, differenceIn(place), standingOf(place.option) > standingOf(places[0].option));
  return section(
    "The ranking",
    `By the mean of ${metric}, give or take the 95% interval. Differences are taken seed by seed. ` +
      "An option that collapses or misses the expectations in any run comes after those that do not.",
    table(places, [
      { title: "Rank", isText: true, cell: (place) => html("b", {}, place.rank ?? NOTHING) },
      { title: options[0]?.heading, isText: true, isName: true, cell: (place) => optionName(place.option) },
      { title: metric, cell: (place) => meanText(metric, place.option) },
      { title: "Against the first", cell: (place) => (place === places[0] ? NOTHING : gap(place)) },
      { title: "Cost", cell: (place) => metric !== "cost" && costText(place.option.meanOf("cost")) },
      { title: "Expectations met", cell: (place) => expectationsMet(place.option.runs) },
      { title: "Worst case", isText: true, cell: (place) => usualWorstCase(place.option.runs) },
      { title: "Verdicts", isText: true, cell: verdicts },
    ]),
  );
}

function optionsSection(options, data) {
  const figures = KEY_FIGURES.filter((figure) =>
    options.some(({ meanOf }) => isWorthShowing(figure, meanOf)),
  );
  return section(
    "Key figures",
    "Means over the repetitions, give or take the 95% interval. Latency counts only the requests that completed.",
    table(options, [
      { title: options[0]?.heading, isText: true, isName: true, cell: optionName },
      ...figures.map(({ metric, title }) => ({ title, cell: (option) => meanText(metric, option) })),
    ]),
    leftOutNote(data.estimates, "rows", "comparison.csv"),
    leftOutNote(data.runs, "runs", "runs.csv"),
  );
}

function usualWorstCase(runs) {
  return groupsOf(runs, (run) => run.worst_case).sort((a, b) => b.length - a.length)[0]?.[0].worst_case;
}

function expectationsMet(runs) {
  if (runs.every((run) => run.expectations_met == null)) return NOTHING;
  const met = runs.filter((run) => run.expectations_met).length;
  return html("b", { class: met === runs.length ? "met" : "missed" }, `${met} of ${runs.length}`);
}

/** Options with the same capacity share the line of the first of them. */
function distinctCapacities(lines) {
  const groups = groupsOf(lines, (line) => line.values);
  if (groups.length === 1) return [{ ...lines[0], name: "capacity", color: COLORS.limit, isLimit: true }];
  return groups.map(([line, ...others]) => ({
    ...line,
    isLimit: true,
    name: `capacity with ${line.name}${others.length > 0 ? ` and ${others.length} more` : ""}`,
  }));
}

function overlaySection(options, saved, timeline) {
  const series = saved?.series ?? [];
  const byId = new Map(options.map((option) => [option.id, option]));
  const lines = (column) =>
    series.map((one) => {
      const option = byId.get(JSON.stringify(one.label));
      const isDrawn = option && isMeaningful(column, option.meanOf);
      return isDrawn ? lineOf(one, column, { name: option.name, color: option.color }) : null;
    });
  const capacities = distinctCapacities(present(lines("db_capacity_per_s")));
  const charts = stack(
    timeline,
    chart(timeline, "Hit ratio", AXES.hits, lines("hit_ratio")),
    chart(timeline, "Database load", AXES.rate, lines("db_queries_per_s"), capacities),
    chart(timeline, "Failed requests", AXES.failures, lines("failed_ratio")),
    chart(timeline, "p99 latency of completed requests", AXES.latency, lines("latency_p99_ms")),
  );
  return section(
    "Over time",
    sentences("Each line is one option, as the mean of its repetitions.", thinningNote(series[0])),
    charts && screenNote(CHART_HINT),
    charts,
    leftOutNote(saved, "options", "series.csv"),
  );
}
