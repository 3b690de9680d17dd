// A plan's page: the choice in one sentence, what more money buys, and every option that was tried.

import { greatest, least, leftOutNote, rowsOf } from "./data.js";
import { html, section, svg, table } from "./dom.js";
import { costText, EXACT, NOTHING, roundTicks } from "./format.js";
import { findingsList, namedFindings, pageHeader } from "./header.js";

export function planPage(data) {
  const { name, findings } = namedFindings(data.findings);
  const [answer, ...others] = findings;
  const isTested = (finding) => TESTED_TOPICS.includes(finding.topic);
  const steps = rowsOf(data.options);
  const parts = [
    pageHeader(
      { kind: "plan", name, conclusion: answer?.text },
      findingsList(others.filter((finding) => !isTested(finding))),
    ),
    section("What was tested", null, findingsList(others.filter(isTested))),
    headroomSection(rowsOf(data.headroom)),
    planStepsSection(steps, data.options),
  ];
  return { title: name ? `Plan for ${name}` : "A plan", parts };
}

const TESTED_TOPICS = ["nodes", "cost", "traffic", "events", "limits"];

function signedPercent(share) {
  const whole = Math.round(100 * share);
  return `${whole > 0 ? "+" : ""}${whole}%`;
}

function headroomText({ headroom, at_least: isBound }) {
  if (headroom == null) return "fails even at a quarter of the load";
  return `${isBound ? "at least " : ""}${signedPercent(headroom)}`;
}

function planOptionName(row) {
  return row.chosen ? html("b", {}, `${row.option} (the choice)`) : row.option;
}

function headroomSection(options) {
  const numbered = options.map((option, i) => ({ ...option, number: i + 1 }));
  return section(
    "Cost against headroom",
    "Headroom is how much more traffic an option takes before it misses the expectations. " +
      (options[0]?.fresh_runs > 0
        ? `Each figure has held in ${options[0].fresh_runs} fresh runs. They were tried in steps of about 4%.`
        : "It was measured on one seed only, so other runs may miss at that load."),
    headroomChart(numbered.filter((option) => option.headroom != null)),
    table(numbered, [
      { title: "Point", isText: true, cell: (option) => option.number },
      { title: "Option", isText: true, isName: true, cell: planOptionName },
      { title: "Cost", cell: (option) => costText(option.cost) },
      { title: "Headroom", cell: headroomText },
    ]),
  );
}

/** Returns round ticks around the values, and a function that places a value between `from` and `to`. */
function planAxis(values, leastSpan, from, to) {
  const margin = Math.max(greatest(values) - least(values), leastSpan) / 20;
  const ticks = roundTicks(least(values) - margin, greatest(values) + margin);
  return { ticks, at: (value) => from + ((to - from) * (value - ticks[0])) / (ticks.at(-1) - ticks[0]) };
}

function headroomChart(points) {
  if (points.length === 0) return null;
  const [left, right, top, bottom] = [64, 690, 16, 270];
  const costs = points.map((point) => point.cost);
  const x = planAxis(costs, Math.max(greatest(costs) / 10, 1), left, right);
  const y = planAxis([0, ...points.map((point) => point.headroom)], 0.2, bottom, top);
  const level = (kind, value) =>
    svg("line", { class: kind, x1: left, x2: right, y1: y.at(value), y2: y.at(value) });
  const dot = (point) =>
    svg(
      "g",
      {
        class: `point ${point.chosen ? "chosen" : ""} ${point.headroom < 0 ? "short" : ""}`,
        transform: `translate(${x.at(point.cost)} ${y.at(point.headroom)})`,
      },
      svg("title", {}, `${point.option}: ${costText(point.cost)}, ${headroomText(point)}`),
      svg("circle", { r: 11 }),
      svg("text", { y: 4 }, point.number),
    );
  return svg(
    "svg",
    { class: "headroom", viewBox: "0 0 720 320", role: "img", "aria-label": "Cost against headroom" },
    y.ticks.map((tick) => [
      level("tick", tick),
      svg("text", { class: "level", x: left - 8, y: y.at(tick) + 4 }, signedPercent(tick)),
    ]),
    x.ticks.map((tick) => svg("text", { x: x.at(tick), y: bottom + 20 }, EXACT.format(tick))),
    svg("text", { x: (left + right) / 2, y: bottom + 42 }, "Cost"),
    level("rule", 0),
    svg("text", { class: "level", x: right, y: y.at(0) - 6 }, "the planned load"),
    points.map(dot),
  );
}

function planStepsSection(steps, excerpt) {
  const passed = (step) =>
    step.runs === 0
      ? NOTHING
      : html(
          "b",
          { class: step.runs_passed === step.runs ? "met" : "missed" },
          `${step.runs_passed} of ${step.runs}${step.fresh_seeds ? " fresh" : ""}`,
        );
  return section(
    "What was tried",
    "The last step comes first. Fresh runs use seeds that had no part in the search.",
    table([...steps].reverse(), [
      { title: "Option", isText: true, isName: true, cell: planOptionName },
      { title: "Cost", cell: (step) => costText(step.cost) },
      { title: "Runs that pass", cell: passed },
      { title: "Why not", isText: true, cell: (step) => step.shortfall },
    ]),
    leftOutNote(excerpt, "steps", "plan_options.csv"),
  );
}
