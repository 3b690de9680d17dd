// A figure with a row for each node and time across. The heat maps and the ejections are drawn in it.

import { surface } from "./controls.js";
import { clamp, distinct } from "./data.js";
import { html, note } from "./dom.js";
import { moment, roundTicks } from "./format.js";
import { canvasScale } from "./theme.js";

/**
 * Each row is `{name, paint(context, band), readAt(time)}`. `band` is `{y, height, width, xOf(time)}` in
 * pixels, and `readAt` gives the text that is shown under the pointer. `key` explains the colours.
 */
export function nodeRows(timeline, { title, key, rows, remark }) {
  const canvas = html("canvas", {});
  const readout = html("span", { class: "readout wide" });
  const input = surface(timeline, title, readout);
  followRow(input, timeline, rows, readout);
  timeline.add({ draw: () => paintRows(canvas, timeline, rows) });
  const labels = shortNames(
    rows.map((row) => row.name),
    innerWidth < 640 ? 8 : 15,
  );
  const names = rows.map((row, i) => html("div", { title: row.name }, html("bdi", {}, labels[i])));
  return html(
    "figure",
    { class: "node-rows" },
    html("figcaption", {}, html("h3", {}, title), html("div", { class: "legend" }, readout, key)),
    html("div", { class: "plot-frame" }, html("div", { class: "row-names" }, names), canvas, input),
    timeAxis(timeline),
    note(remark),
  );
}

/** Cuts the longest words to their initials until the names fit, as long as they stay distinct. */
function shortNames(names, room) {
  const tooLong = names.filter((name) => name.length > room);
  const words = distinct(tooLong.flatMap((name) => name.match(/[a-z]{3,}/gi) ?? [])).sort(
    (a, b) => b.length - a.length,
  );
  for (const word of words) {
    const shorter = names.map((name) => (name.length > room ? name.replaceAll(word, word[0]) : name));
    if (distinct(shorter).length === distinct(names).length) names = shorter;
  }
  return names;
}

/** The pointer, or the up and down keys, choose the row that is read. */
function followRow(input, timeline, rows, readout) {
  let chosen = null;
  const show = (time) => {
    const row = rows[chosen];
    readout.textContent = row && time != null ? `${row.name}, ${row.readAt(time)}` : "";
  };
  const choose = (index) => {
    chosen = index == null ? null : clamp(index, 0, rows.length - 1);
    show(timeline.pointer);
  };
  const chooseUnder = ({ clientY }) => {
    const box = input.getBoundingClientRect();
    choose(Math.floor(((clientY - box.top) / box.height) * rows.length));
  };
  timeline.add({ point: show });
  input.addEventListener("pointerdown", chooseUnder);
  input.addEventListener("pointermove", chooseUnder);
  input.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && choose(null));
  input.addEventListener("focus", () => choose(chosen ?? 0));
  input.addEventListener("blur", () => choose(null));
  input.addEventListener("keydown", (event) => {
    const move = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (move) event.preventDefault();
    if (move && timeline.pointer == null) timeline.step(1);
    choose((chosen ?? 0) + (move ?? 0));
  });
}

function paintRows(canvas, timeline, rows) {
  const [width, height, scale] = [canvas.clientWidth, canvas.clientHeight, canvasScale()];
  Object.assign(canvas, { width: width * scale, height: height * scale });
  const context = canvas.getContext("2d");
  context.scale(scale, scale);
  const rowHeight = height / rows.length;
  const xOf = (time) => Math.floor(timeline.shareAt(time) * width);
  rows.forEach((row, i) => row.paint(context, { y: i * rowHeight, height: rowHeight - 1, width, xOf }));
  timeline.markEvents(context, { x: 0, y: 0, w: width, h: height });
}

/** The times under the rows. */
function timeAxis(timeline) {
  const axis = html("div", { class: "time-axis" });
  timeline.add({
    draw() {
      const [from, to] = timeline.range;
      const ticks = roundTicks(from, to, Math.max(Math.floor(axis.clientWidth / 80), 3));
      const label = (time) => html("span", { style: `left: ${100 * timeline.shareAt(time)}%` }, moment(time));
      const fits = (time) => time >= from && (1 - timeline.shareAt(time)) * axis.clientWidth > 20;
      axis.replaceChildren(...ticks.filter(fits).map(label));
    },
  });
  return axis;
}
