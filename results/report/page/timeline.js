// The time axis that all of a page's charts share: its zoom, its pointer and its marks.
// The synchronizer that comes with dygraphs would leave out the heat maps and the events' labels.

/** The margins of every plot, in pixels, which keep the axes in line. */
const GUTTER = { left: innerWidth < 640 ? 62 : 104, right: 6 };

class Timeline {
  /** `events` are rows of events.csv; `shaded` are spans of time, as `[from, to]`. */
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

  markEvents(context, area) {
    context.fillStyle = "#39424e";
    for (const time of distinct(
      this.events.flatMap((event) => [event.time_s, event.end_s ?? event.time_s]),
    )) {
      const x = Math.round(area.x + area.w * this.shareAt(time));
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

  /** A name that would cover another is dropped. */
  placeLabels(strip) {
    strip.replaceChildren();
    const width = strip.clientWidth;
    let free = 0;
    for (const event of this.events) {
      const x = this.shareAt(event.time_s) * width;
      if (x < free || x > width) continue;
      const name = event.name === event.action ? event.name : present([event.name, event.action]).join(": ");
      const label = strip.appendChild(html("span", { style: `left: ${x}px`, title: name }, name));
      free = x + label.offsetWidth + 4;
    }
  }
}
