// Metrics against a varied key that is a number, as one figure that can be saved.

import { distinct, greatest, groupsOf, least } from "./data.js";
import { html, present, scrolling, section, svg } from "./dom.js";
import { roundTicks, titleOf, unitOf } from "./format.js";
import { standingOf } from "./verdict_map.js";

const SWEEP_UNITS = { "": 1, ns: 1e-9, us: 1e-6, ms: 1e-3, s: 1, m: 60, h: 3600, d: 86400, B: 1 };
const SWEEP_PANEL = { width: 330, height: 250, left: 62, right: 14, top: 28, bottom: 44 };
const PANELS_ACROSS = 3;
/** The figure is the same in both themes and on paper. These are Okabe and Ito's colours for colour-blind readers. */
const SWEEP_COLORS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"];

/** A number, a time or a size as a scenario spells it; NaN for anything else. */
function magnitudeOf(text) {
  const [, digits, unit] = /^(\d[\d.]*(?:e[+-]?\d+)?)([a-zA-Z]*)$/.exec(text.replace(/["'_ ]/g, "")) ?? [];
  const [, prefix, isBinary] = /^([kKMGT])(i?)B$/.exec(unit) ?? [];
  return (
    digits *
    (prefix ? (isBinary ? 1024 : 1000) ** ("KMGT".indexOf(prefix.toUpperCase()) + 1) : SWEEP_UNITS[unit])
  );
}

/** `names` are "scenario" and the varied keys. The number with the most values goes across. */
export function sweepSection(options, names, metrics) {
  const valuesOf = (key) => distinct(options.map((option) => option.values[key]));
  const isNumeric = (key) =>
    key > 0 && valuesOf(key).length > 2 && valuesOf(key).every((value) => magnitudeOf(value) >= 0);
  const [key] = [...names.keys()].filter(isNumeric).sort((a, b) => valuesOf(b).length - valuesOf(a).length);
  if (key == null || metrics.length === 0) return null;
  const others = [...names.keys()].filter((other) => other !== key && valuesOf(other).length > 1);
  const lines = groupsOf(options, (option) => others.map((other) => option.values[other])).map(
    (group, i) => ({
      name: others
        .map((other) => (others.length > 1 ? `${names[other]} ` : "") + group[0].values[other])
        .join(", "),
      color: SWEEP_COLORS[i % SWEEP_COLORS.length],
      dashes: ["none", "6 3", "2 2"][Math.floor(i / SWEEP_COLORS.length) % 3],
      points: group
        .map((option) => ({ option, x: magnitudeOf(option.values[key]) }))
        .sort((a, b) => a.x - b.x),
    }),
  );
  return section(
    `Against ${names[key]}`,
    "Each line is a mean, and its band the 95% interval. A hollow point collapses or misses the expectations in some run.",
    sweepControls(metrics, (chosen) =>
      sweepFigure(lines, { name: names[key], values: valuesOf(key) }, chosen),
    ),
  );
}

function sweepControls(metrics, draw) {
  const boxes = metrics.map((_, i) =>
    Object.assign(html("input", { type: "checkbox", autocomplete: "off" }), { checked: i < PANELS_ACROSS }),
  );
  const save = html("a", { download: "figure.svg" }, "Save as SVG");
  const view = html("div", {});
  const show = () => {
    const figure = draw(metrics.filter((_, i) => boxes[i].checked));
    view.replaceChildren(figure);
    save.href = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(new XMLSerializer().serializeToString(figure))}`;
  };
  for (const box of boxes) box.onchange = show;
  show();
  const labels = metrics.map((metric, i) => html("label", {}, boxes[i], titleOf(metric)));
  return [html("div", { class: "sweep-controls screen-only" }, labels, save), scrolling(view)];
}

function sweepFigure(lines, key, metrics) {
  const { width, height } = SWEEP_PANEL;
  const across = Math.min(Math.max(metrics.length, 1), PANELS_ACROSS);
  const legendTop = height * Math.ceil(metrics.length / across);
  const named = lines.filter((line) => line.name);
  const entryWidth = Math.min(
    50 + 6.5 * greatest([0, ...named.map((line) => line.name.length)]),
    across * width,
  );
  const inRow = Math.floor((across * width) / entryWidth);
  const size = { width: across * width, height: legendTop + 18 * Math.ceil(named.length / inRow) + 6 };
  const placed = (x, y, ...content) => svg("g", { transform: `translate(${x} ${y})` }, content);
  return svg(
    "svg",
    {
      class: "sweep",
      ...size,
      viewBox: `0 0 ${size.width} ${size.height}`,
      role: "img",
      "aria-label": `Metrics against ${key.name}`,
      "font-family": "Helvetica, Arial, sans-serif",
      "font-size": 11,
    },
    svg("rect", { ...size, fill: "white" }),
    metrics.map((metric, i) =>
      placed(width * (i % across), height * Math.floor(i / across), sweepPanel(lines, key, metric)),
    ),
    named.map((line, i) =>
      placed(
        12 + entryWidth * (i % inRow),
        legendTop + 10 + 18 * Math.floor(i / inRow),
        svg("line", { x2: 22, ...strokeOf(line) }),
        svg("text", { x: 28, y: 4 }, line.name),
      ),
    ),
  );
}

function strokeOf(line) {
  return { stroke: line.color, "stroke-width": 1.8, "stroke-dasharray": line.dashes, fill: "none" };
}

/** Values that span a factor of ten get a logarithmic axis. Labels that would touch are left out. */
function sweepAxis(values, from, to) {
  const ticks = values
    .map((text) => ({ text: text.replace(/"/g, ""), value: magnitudeOf(text) }))
    .sort((a, b) => a.value - b.value);
  const scaled =
    ticks[0].value > 0 && ticks.at(-1).value >= 10 * ticks[0].value ? Math.log : (value) => value;
  const [low, high] = [ticks[0], ticks.at(-1)].map((tick) => scaled(tick.value));
  const at = (value) => from + ((to - from) * (scaled(value) - low)) / (high - low || 1);
  let free = -Infinity;
  const fits = (tick) =>
    at(tick.value) - 3.5 * tick.text.length > free && (free = at(tick.value) + 3.5 * tick.text.length + 4);
  return { at, ticks: ticks.filter(fits) };
}

function sweepPanel(lines, key, metric) {
  const { width, height, left, right, top, bottom } = SWEEP_PANEL;
  const estimates = lines.flatMap((line) => line.points.map((point) => point.option.estimates.get(metric)));
  const values = present(estimates.map((one) => [one?.mean, one?.ci_high]));
  const floor = metric.endsWith("_skew") ? 1 : 0;
  const ticks = roundTicks(Math.min(floor, least(values)), greatest(values) || 1, 5);
  const x = sweepAxis(key.values, left + 8, width - right - 8);
  const y = (value) =>
    height -
    bottom -
    ((height - bottom - top) * (Math.max(value, ticks[0]) - ticks[0])) / (ticks.at(-1) - ticks[0] || 1);
  const label = (attributes, text) => svg("text", { "text-anchor": "middle", ...attributes }, text);
  return [
    svg("text", { x: left, y: 16, "font-size": 13, "font-weight": "bold" }, titleOf(metric)),
    ticks.map((tick) => [
      svg("line", { x1: left, x2: width - right, y1: y(tick), y2: y(tick), stroke: "#dddddd" }),
      label({ x: left - 6, y: y(tick) + 4, "text-anchor": "end" }, unitOf(metric).tick(tick)),
    ]),
    x.ticks.map((tick) => label({ x: x.at(tick.value), y: height - bottom + 15 }, tick.text)),
    label({ x: (left + width - right) / 2, y: height - bottom + 31 }, key.name),
    lines.map((line) => sweepLine(line, metric, x.at, y)),
  ];
}

function sweepLine(line, metric, x, y) {
  const points = line.points
    .map((point) => ({ ...point, ...point.option.estimates.get(metric), option: point.option }))
    .filter((point) => point.mean != null);
  const through = (some, field) =>
    some.map((point) => `${x(point.x)},${y(point[field] ?? point.mean)}`).join(" ");
  return [
    svg("polygon", {
      points: `${through(points, "ci_high")} ${through([...points].reverse(), "ci_low")}`,
      fill: line.color,
      "fill-opacity": 0.15,
    }),
    svg("polyline", { points: through(points, "mean"), ...strokeOf(line) }),
    points.map((point) =>
      svg("circle", {
        cx: x(point.x),
        cy: y(point.mean),
        r: 3,
        stroke: line.color,
        fill: standingOf(point.option) > 0 ? "white" : line.color,
      }),
    ),
  ];
}
