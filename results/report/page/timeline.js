// The time axis that all of a page's charts share: its zoom, its pointer and its marks.
// The synchronizer that comes with dygraphs would leave out the heat maps and the events' labels.

/** The margins of every plot, in pixels, which keep the axes in line. */
const GUTTER = { left: innerWidth < 640 ? 62 : 104, right: 6 };

const EVENT_LANES = { most: 6, height: 20 };

class Timeline {
  /**
   * `events` are rows of events.csv, with the `colors` of their options if some options lack them.
   * `shaded` are spans of time, as `[from, to]`.
   */
  constructor(end, events = [], shaded = []) {
    Object.assign(this, { end, events, shaded, range: [0, end], views: [] });
  }

  /** A view has `draw()`, and may have `point(time)`, where null means that the pointer has left. */
  add(view) {
    this.views.push(view);
  }

  /** Views measure themselves, so this is called once they are on the page. */
  start() {
    document.documentElement.style.setProperty("--gutter", `${GUTTER.left}px`);
    this.draw();
    addEventListener("resize", () => this.draw());
  }

  draw() {
    for (const view of this.views) view.draw();
  }

  zoom(range) {
    this.range = range;
    this.draw();
  }

  point(time) {
    for (const view of this.views) view.point?.(time);
  }

  /** How far across the plots a time is, from 0 to 1. */
  shareAt(time) {
    return (time - this.range[0]) / (this.range[1] - this.range[0]);
  }

  timeAt(share) {
    return this.range[0] + share * (this.range[1] - this.range[0]);
  }

  /** Paints on a canvas whose plot is `area`. */
  shade(context, area) {
    context.fillStyle = "#fcf1df";
    for (const [from, to] of this.shaded) {
      const [left, right] = [from, to].map((time) => Math.round(area.x + area.w * this.shareAt(time)));
      context.fillRect(left, area.y, Math.max(right - left, 1), area.h);
    }
  }

  /** An event with no end lasts as long as the run. */
  spanOf({ time_s, end_s = time_s }) {
    return [time_s, end_s ?? this.end];
  }

  /** A bar along the top for as long as each event lasts. */
  markSpans(context, area) {
    context.fillStyle = COLORS.span;
    for (const event of this.events) {
      const [left, right] = this.spanOf(event).map((time) => area.x + area.w * this.shareAt(time));
      context.fillRect(left, area.y, right - left, 4);
    }
  }

  /** A dashed line wherever an event begins or ends. One that only one option has takes its colour. */
  markEvents(context, area) {
    const marks = this.events.flatMap(({ time_s, end_s, colors = [COLORS.event] }) =>
      present([time_s, end_s]).map((time) => ({ time, colors })),
    );
    for (const together of groupsOf(marks, (mark) => mark.time)) {
      const colors = distinct(together.flatMap((mark) => mark.colors));
      context.fillStyle = colors.length === 1 ? colors[0] : COLORS.event;
      const x = Math.round(area.x + area.w * this.shareAt(together[0].time));
      for (let y = 0; y < area.h; y += 6) context.fillRect(x, area.y + y, 1, 3);
    }
  }

  /** Figures one above another, under a strip with the events' names. */
  stack(figures) {
    if (this.events.length === 0 || present(figures).length === 0) return figures;
    const strip = html("div", { class: "event-labels" });
    this.add({ draw: () => this.placeLabels(strip) });
    return [strip, figures];
  }

  /** Each name takes the first lane that has room for it, and is dropped if none has. */
  placeLabels(strip) {
    strip.replaceChildren();
    const width = strip.clientWidth;
    const taken = Array(EVENT_LANES.most).fill(-Infinity);
    for (const event of this.events) {
      const [from, to] = this.spanOf(event).map((time) => this.shareAt(time) * width);
      const left = Math.max(from, 0);
      const lane = taken.findIndex((right) => right <= left);
      if (to < 0 || from > width || lane < 0) continue;
      const label = strip.appendChild(eventLabel(event, left, to - left, lane));
      taken[lane] = left + label.offsetWidth + 4;
    }
    strip.style.height = `${EVENT_LANES.height * taken.filter(Number.isFinite).length}px`;
  }
}

/** The name lies on a band that is as long as the event. */
function eventLabel(event, left, length, lane) {
  const name = event.name === event.action ? event.name : present([event.name, event.action]).join(": ");
  const place = `left: ${left}px; top: ${EVENT_LANES.height * lane}px; --length: ${length}px`;
  return html(
    "div",
    { style: place, title: `${name}, ${eventTime(event)}` },
    html("span", {}, name, event.colors?.map(swatch)),
  );
}

/** "30 s", "30 s to 90 s", or "30 s to the end". */
function eventTime({ time_s, end_s = time_s }) {
  if (end_s === time_s) return moment(time_s);
  return `${moment(time_s)} to ${end_s == null ? "the end" : moment(end_s)}`;
}
