// A chart of lines over time. dygraphs is never given a name, since it writes names into the page as markup.

/**
 * Each line is from `lineOf`, with `{name, color}` and perhaps `isFaint` or `isLimit`. Null ones are passed
 * over, and with no line there is no chart. `floor` is where the axis begins; without it the axis fits the data.
 */
function chart(timeline, { title, unit, lines, floor = null, mayBeLogarithmic = false }) {
  lines = present(lines);
  if (lines.length === 0) return null;
  const plot = html("div", { class: "plot" });
  const legend = new Legend(lines, unit);
  let graph;
  timeline.add({
    draw() {
      graph ??= new Dygraph(plot, stepsOf(lines), {
        ...lookOfLines(lines),
        ...axesOf(lines, unit, floor, mayBeLogarithmic),
        ...linksTo(timeline),
      });
      graph.resize();
      graph.updateOptions({ dateWindow: timeline.range });
    },
    point(time) {
      legend.show(time);
      plot.style.setProperty("--pointer", time == null ? "-9999px" : `${graph.toDomXCoord(time)}px`);
    },
  });
  legend.onToggle = (index, isShown) => graph.setVisibility(lines.length - 1 - index, isShown);
  return html("figure", { class: "chart" }, html("figcaption", {}, html("h3", {}, title), legend.element), plot);
}

/** A row for each time at which a line steps. The first line comes last, to be drawn on top. */
function stepsOf(lines) {
  const times = distinct(lines.flatMap((line) => [...line.times, line.end])).sort((a, b) => a - b);
  const backToFront = [...lines].reverse();
  return times.map((time) => [time, ...backToFront.map((line) => line.valueAt(time))]);
}

function lookOfLines(lines) {
  const looks = lines.map((line, i) => [
    `line ${i}`,
    { color: line.color, strokeWidth: line.isFaint || line.isLimit ? 1.2 : 1.7, strokePattern: line.isLimit ? [6, 4] : null },
  ]);
  return {
    labels: ["time", ...looks.map(([label]) => label).reverse()],
    series: Object.fromEntries(looks),
    stepPlot: true,
    legend: "never",
    highlightCircleSize: 0,
  };
}

function axesOf(lines, unit, floor, mayBeLogarithmic) {
  const values = lines.filter((line) => !line.isOffScale).flatMap((line) => line.values);
  const [low, high] = [least(values), greatest(values)];
  const logscale = mayBeLogarithmic && low > 0 && high / low > 200;
  const common = { axisLineColor: "#c5ccd6", gridLineColor: "#dfe4ea", axisLabelFontSize: 11 };
  const y = { axisLabelWidth: GUTTER.left - 6, pixelsPerLabel: 26, axisLabelFormatter: (value) => unit.tick(value) };
  return {
    ...common,
    logscale,
    valueRange: logscale ? [low / 1.5, high * 1.5] : linearRange(low, high, floor, unit),
    rightGap: GUTTER.right,
    axes: {
      x: { drawGrid: false, pixelsPerLabel: 80, axisLabelWidth: 70, axisLabelFormatter: moment },
      y: logscale ? { ...y, ticker: (from, to) => powersOfTen(from, to, unit) } : y,
    },
  };
}

/** Leaves a margin, so that no line lies on the plot's edge, and does not blow noise up to fill the plot. */
function linearRange(low, high, floor, unit) {
  const bottom = floor ?? low;
  const span = Math.max(high - bottom, floor == null ? high / 20 : 0) || (unit.most ? 0.01 : 1);
  const below = floor == null ? Math.max(low - span / 5, 0) : floor;
  return [below - span / 30, Math.min(bottom + span * 1.12, (unit.most ?? Infinity) + span / 12)];
}

function powersOfTen(from, to, unit) {
  const ticks = [];
  for (let power = Math.ceil(Math.log10(from)); 10 ** power <= to; ++power) {
    ticks.push({ v: 10 ** power, label: unit.tick(10 ** power) });
  }
  return ticks;
}

function linksTo(timeline) {
  return {
    underlayCallback(context, area) {
      timeline.shade(context, area);
      timeline.markEvents(context, area);
    },
    zoomCallback: (from, to) => timeline.zoom([from, to]),
    highlightCallback: (_, time) => timeline.point(time),
    unhighlightCallback: () => timeline.point(null),
  };
}
