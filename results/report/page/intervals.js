// One metric's confidence intervals: each option's mean, and its paired difference from the winner.

import { greatest, least } from "./data.js";
import { chooser, html, present, section, svg, table } from "./dom.js";
import { differenceIn, differenceText, intervalOf, meanText, optionName } from "./estimates.js";
import { roundTicks, titleOf, unitOf } from "./format.js";
import { isMeaningful } from "./key_figures.js";
import { standingOf } from "./verdict_map.js";

/** The options are in order of rank. */
export function intervalsSection(options, metrics, telling) {
  const offered = [...telling, ...metrics];
  const names = [...telling.map(titleOf), ...metrics];
  const groups = [
    { label: "Where the options differ", choices: telling.map(titleOf) },
    { label: "Every metric", choices: metrics },
  ];
  return section(
    "How sure the differences are",
    "Each dot is a mean and each bar its 95% interval. Differences are taken seed by seed from the option that " +
      `is ranked first (${options[0]?.name}). One whose bar crosses zero is within noise.`,
    metrics.length > 0 && chooser("Metric ", groups, 0, (i) => intervalsTable(options, offered[i], names[i])),
  );
}

function intervalsTable(options, metric, name) {
  const applies = (option) => isMeaningful(metric, option.meanOf);
  const mean = (option) =>
    applies(option) ? intervalOf(option.estimates.get(metric) ?? {}, "mean", "ci_low", "ci_high") : null;
  const difference = (option) =>
    option !== options[0] && [option, options[0]].every(applies)
      ? differenceIn(option.gaps.get(metric) ?? {})
      : null;
  const panel = (title, text, intervalFor, rules) =>
    table(options, [
      { title: options[0].heading, isText: true, isName: true, cell: optionName },
      { title, cell: text },
      intervalsColumn(options, intervalFor, rules, unitOf(metric)),
    ]);
  return html(
    "div",
    { class: "intervals" },
    panel(`Mean of ${name}`, (option) => meanText(metric, option), mean, []),
    options.some(difference) &&
      panel(
        "Against the first",
        (option) => differenceText(metric, difference(option), standingOf(option) > standingOf(options[0])),
        difference,
        [0],
      ),
  );
}

/** Each option's interval, under a scale that holds all of them and the `rules`. */
function intervalsColumn(options, intervalFor, rules, unit) {
  const values = [...rules, ...present(options.map(intervalFor)).flatMap(Object.values)];
  const ticks = roundTicks(least(values), greatest(values), innerWidth < 640 ? 3 : 5);
  const [from, to] = [ticks[0], ticks.at(-1)];
  const x = (value) => `${to > from ? (100 * (value - from)) / (to - from) : 50}%`;
  const upright = (kind) => (value) =>
    svg("line", { class: kind, x1: x(value), x2: x(value), y1: 0, y2: "100%" });
  const bar = ({ middle, low, high }) => [
    low != null && svg("line", { x1: x(low), x2: x(high), y1: "50%", y2: "50%" }),
    svg("circle", { cx: x(middle), cy: "50%", r: 4 }),
  ];
  return {
    title: svg(
      "svg",
      { class: "interval-scale" },
      ticks.map((tick) => svg("text", { x: x(tick), y: 14 }, unit.tick(tick))),
    ),
    cell: (option) =>
      ticks.length > 0 &&
      svg(
        "svg",
        { class: "interval", style: `color: ${option.color}` },
        ticks.map(upright("tick")),
        rules.map(upright("rule")),
        present([intervalFor(option)]).map(bar),
      ),
  };
}
