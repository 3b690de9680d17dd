// The time axis that all of a page's figures share: its zoom, its pointer and its marks.
// The synchronizer that comes with dygraphs would leave out the heat maps and the events' labels.

import { clamp, distinct, groupsOf, indexAt } from "./data.js";
import { present } from "./dom.js";
import { COLORS, resolved } from "./theme.js";

export class Timeline {
  #views = [];
  #zoomed;

  /**
   * `windows` are the times at which the windows begin, followed by the time at which the last one ends.
   * `events` are rows of events.csv, with the `colors` of their options if some options lack them.
   * `shaded` are spans of time, as `[from, to]`.
   */
  constructor(windows, events = [], shaded = []) {
    Object.assign(this, { windows, events, shaded, begin: windows[0], end: windows.at(-1) });
    /** The time that is being read, or null. */
    this.pointer = null;
    /** While this is set, the zoom is ignored and hidden lines are drawn. */
    this.showsEverything = false;
    this.#zoomed = [this.begin, this.end];
  }

  /** The span of time that is drawn, as `[from, to]`. */
  get range() {
    return this.showsEverything ? [this.begin, this.end] : this.#zoomed;
  }

  get length() {
    return this.range[1] - this.range[0];
  }

  /** A view may have `draw()`, and `point(time)`, where a time of null means that the pointer has left. */
  add(view) {
    this.#views.push(view);
  }

  /** Views measure themselves, so this is called once they are on the page. */
  start() {
    this.draw();
    // A phone's browser changes the height whenever it scrolls, which needs no new drawing.
    let width = innerWidth;
    addEventListener("resize", () => {
      if (width !== innerWidth) this.draw();
      width = innerWidth;
    });
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.draw());
  }

  draw() {
    for (const view of this.#views) view.draw?.();
    this.point(this.pointer);
  }

  showEverything(isOn) {
    this.showsEverything = isOn;
    this.draw();
  }

  /** The range is moved to lie within the run, and widened to hold at least two windows. */
  zoom(from, to) {
    const length = clamp(to - from, 2 * (this.windows[1] - this.windows[0]), this.end - this.begin);
    const start = clamp((from + to - length) / 2, this.begin, this.end - length);
    this.#zoomed = [start, start + length];
    this.draw();
  }

  /** A factor above 1 zooms in. `center` becomes the middle of the range. */
  zoomBy(factor, center = this.timeAt(0.5)) {
    const half = this.length / factor / 2;
    this.zoom(center - half, center + half);
  }

  /** Moves the range by a share of its own length. */
  pan(share) {
    this.zoomBy(1, this.timeAt(0.5 + share));
  }

  showWholeRun() {
    this.zoom(this.begin, this.end);
  }

  point(time) {
    this.pointer = time;
    for (const view of this.#views) view.point?.(time);
  }

  /** Moves the pointer by a number of windows, and the range with it if it would leave the range. */
  step(count) {
    const from = this.pointer == null ? this.#indexAt(this.range[0]) - 1 : this.#indexAt(this.pointer);
    const index = clamp(from + count, 0, this.windows.length - 2);
    const time = (this.windows[index] + this.windows[index + 1]) / 2;
    if (time < this.range[0] || time > this.range[1]) this.zoomBy(1, time);
    this.point(time);
  }

  /** The window that holds a time, as `[from, to]`. */
  windowAt(time) {
    const index = this.#indexAt(time);
    return this.windows.slice(index, index + 2);
  }

  #indexAt(time) {
    return clamp(indexAt(this.windows, time), 0, this.windows.length - 2);
  }

  /** How far across the plots a time is, from 0 to 1. */
  shareAt(time) {
    return (time - this.range[0]) / this.length;
  }

  timeAt(share) {
    return this.range[0] + share * this.length;
  }

  /** An event with no end lasts as long as the run. */
  spanOf({ time_s, end_s = time_s }) {
    return [time_s, end_s ?? this.end];
  }

  /** Paints the shaded spans on a canvas, whose plot is `area`. */
  shade(context, area) {
    context.fillStyle = resolved(COLORS.impaired);
    for (const [from, to] of this.shaded) {
      const [left, right] = [from, to].map((time) => Math.round(area.x + area.w * this.shareAt(time)));
      context.fillRect(left, area.y, Math.max(right - left, 1), area.h);
    }
  }

  /** Paints a bar along the top for as long as each event lasts. */
  markSpans(context, area) {
    context.fillStyle = resolved(COLORS.span);
    for (const event of this.events) {
      const [left, right] = this.spanOf(event).map((time) => area.x + area.w * this.shareAt(time));
      context.fillRect(left, area.y, right - left, 4);
    }
  }

  /** Paints a dashed line wherever an event begins or ends. An event of one option takes that option's colour. */
  markEvents(context, area) {
    const marks = this.events.flatMap(({ time_s, end_s, colors = [COLORS.event] }) =>
      present([time_s, end_s]).map((time) => ({ time, colors })),
    );
    const pixelOf = ({ time }) => Math.round(area.x + area.w * this.shareAt(time));
    for (const together of groupsOf(marks, pixelOf)) {
      const colors = distinct(together.flatMap((mark) => mark.colors));
      context.fillStyle = resolved(colors.length === 1 ? colors[0] : COLORS.event);
      for (let y = 0; y < area.h; y += 6) context.fillRect(pixelOf(together[0]), area.y + y, 1, 3);
    }
  }
}
