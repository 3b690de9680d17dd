// The options' verdicts and standing, and with two varied keys their grid, which shows where the cliff is.

import { distinct, groupsOf } from "./data.js";
import { html, scrolling, section } from "./dom.js";
import { metricValue } from "./format.js";
import { latencyCaveat } from "./key_figures.js";

const VERDICTS_WORST_FIRST = ["overloaded", "metastable", "degraded", "recovering", "recovered", "healthy"];

export function verdictCounts(runs) {
  return VERDICTS_WORST_FIRST.map((verdict) => ({
    verdict,
    count: runs.filter((run) => run.verdict === verdict).length,
  })).filter(({ count }) => count > 0);
}

function missesExpectations(runs) {
  return runs.some((run) => run.expectations_met === 0);
}

/**
 * 0 for an option that holds, 1 for one that misses its expectations, and 2 for one that collapses. Before
 * release 1.2 a ranking did not have it.
 */
export function standingOf({ standing, runs }) {
  if (standing) return ["holds", "misses", "collapses"].indexOf(standing);
  return runs.some((run) => VERDICTS_WORST_FIRST.slice(0, 2).includes(run.verdict))
    ? 2
    : Number(missesExpectations(runs));
}

/** An option that does not hold never has the colour of a good verdict. */
export function paintOf(verdict, option) {
  return standingOf(option) > 0 && VERDICTS_WORST_FIRST.indexOf(verdict) > 2 ? "degraded" : verdict;
}

/** `names` are "scenario" and the varied keys. */
export function verdictMapSection(options, names, metric) {
  if (names.length !== 3 || options.every((option) => option.runs.length === 0)) return null;
  const scenarios = groupsOf(options, (option) => option.values[0]);
  return section(
    "Map of verdicts",
    `Each cell has the worst verdict among its repetitions${metric ? `, and the mean of ${metric}` : ""}.`,
    scenarios.map((group) => [
      scenarios.length > 1 && html("h3", {}, group[0].values[0]),
      verdictMap(group, names, metric),
    ]),
  );
}

function verdictMap(options, names, metric) {
  const [down, across] = [1, 2].map((key) => distinct(options.map((option) => option.values[key])));
  const optionAt = (row, column) => options.find(({ values }) => values[1] === row && values[2] === column);
  return scrolling(
    html(
      "table",
      { class: "verdict-map" },
      html("tr", {}, html("td", {}), html("th", { class: "key", colspan: across.length }, names[2])),
      html(
        "tr",
        {},
        html("th", { class: "key" }, names[1]),
        across.map((value) => html("th", {}, value)),
      ),
      down.map((row) =>
        html(
          "tr",
          {},
          html("th", { class: "name" }, row),
          across.map((column) => verdictCell(optionAt(row, column), metric)),
        ),
      ),
    ),
  );
}

function verdictCell(option, metric) {
  const [worst] = verdictCounts(option?.runs ?? []);
  if (!worst) return html("td", {});
  const share = worst.count < option.runs.length ? ` in ${worst.count} of ${option.runs.length}` : "";
  return html(
    "td",
    { "data-verdict": paintOf(worst.verdict, option) },
    html("b", {}, worst.verdict),
    share,
    missesExpectations(option.runs) && html("div", {}, "✗ misses the expectations"),
    metric &&
      html("div", {}, metricValue(metric, option.meanOf(metric)), latencyCaveat(metric, option.meanOf)),
  );
}
