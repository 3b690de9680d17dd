// A chart of lines over time. dygraphs is never given a name, since it writes names into the page as markup.

/**
 * Each line is from `lineOf`, with `{name, color}` and perhaps `isFaint`, `isLimit` or `isOffScale`.
 * Null ones are passed over, and with no line there is no chart.
 */
function chart(timeline, title, axis, ...someLines) {
  const lines = present(someLines);
  const isFlat = lines.every((line) => greatest(line.values) === 0);
  // A hit ratio that never leaves zero means that there is no cache, whereas no failures are worth showing.
  if (lines.length === 0 || (isFlat && axis === AXES.hits)) return null;
  const plot = html("div", { class: isFlat ? "plot flat" : "plot" });
  const legend = new Legend(lines, axis.unit, (i, isShown) =>
    graph.setVisibility(lines.length - 1 - i, isShown),
  );
  let graph;
  timeline.add({
    draw() {
      graph ??= new Dygraph(plot, stepsOf(lines), {
        ...lookOf(lines),
        ...axesOf(lines, axis),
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
  return html(
    "figure",
    { class: "chart" },
    html("figcaption", {}, html("h3", {}, title), legend.element),
    plot,
  );
}

/** A capacity far above the loads would flatten them, and is then named but not drawn. */
function withCapacities(someLoads, capacities) {
  const loads = present(someLoads);
  if (loads.length === 0) return [];
  const peak = greatest(loads.map((load) => greatest(load.values)));
  const limit = (capacity) => {
    const lowest = least(capacity.values);
    const isOffScale = lowest > 8 * peak;
    const name = capacity.name + (isOffScale ? `, off the scale at ${UNITS.rate.value(lowest)}` : "");
    return { ...capacity, name, isOffScale, isLimit: true };
  };
  return [loads, present(capacities).map(limit)];
}

/** A row for each time at which a line steps. The first line comes last, to be drawn on top. */
function stepsOf(lines) {
  const times = distinct(lines.flatMap((line) => [...line.times, line.end])).sort((a, b) => a - b);
  const backToFront = [...lines].reverse();
  return times.map((time) => [time, ...backToFront.map((line) => line.valueAt(time))]);
}

function lookOf(lines) {
  const looks = lines.map((line, i) => [
    `line ${i}`,
    {
      color: line.color,
      strokeWidth: line.isFaint || line.isLimit || line.times.length > 500 ? 1.1 : 1.7,
      ...(line.isLimit && { plotter: plotDashed }),
    },
  ]);
  return {
    labels: ["time", ...looks.map(([label]) => label).reverse()],
    series: Object.fromEntries(looks),
    stepPlot: true,
    legend: "never",
    highlightCircleSize: 0,
  };
}

/** dygraphs begins its own dashes anew in each window, so narrow windows would make a solid line. */
function plotDashed({ drawingContext: context, points, color, strokeWidth }) {
  Object.assign(context, { strokeStyle: color, lineWidth: strokeWidth });
  context.setLineDash([6, 4]);
  context.beginPath();
  points.forEach(({ canvasx, canvasy }, i) => {
    context.lineTo(canvasx, points[i - 1]?.canvasy);
    context.lineTo(canvasx, canvasy);
  });
  context.stroke();
  context.setLineDash([]);
}

function axesOf(lines, axis) {
  const { unit, mayBeLogarithmic = false } = axis;
  const values = lines.filter((line) => !line.isOffScale).flatMap((line) => line.values);
  const [low, high] = [least(values), greatest(values)];
  const logscale = mayBeLogarithmic && low > 0 && high / low > 200;
  const common = { axisLineColor: "#c5ccd6", gridLineColor: "#aab2bd", axisLabelFontSize: 11 };
  const y = {
    axisLabelWidth: GUTTER.left - 6,
    pixelsPerLabel: 19,
    axisLabelFormatter: (value) => unit.tick(value),
  };
  return {
    ...common,
    logscale,
    valueRange: logscale ? [low / 1.5, high * 1.5] : linearRange(low, high, axis),
    rightGap: GUTTER.right,
    axes: {
      x: { drawGrid: false, pixelsPerLabel: 80, axisLabelWidth: 70, axisLabelFormatter: moment },
      y: logscale ? { ...y, ticker: (from, to) => powersOfTen(from, to, unit) } : y,
    },
  };
}

/** Leaves a margin, so that no line lies on the plot's edge. */
function linearRange(low, high, { unit, floor, leastSpan }) {
  const span = Math.max(high - (floor ?? low), leastSpan);
  const bottom = floor ?? Math.max(high - span * 1.15, 0);
  const top = Math.min(Math.max(high, bottom + span) + span / 10, unit.most ?? Infinity);
  return [bottom - span / 30, top + span / 30];
}

function powersOfTen(from, to, unit) {
  const ticks = [];
  for (let power = Math.ceil(Math.log10(from)); 10 ** power <= to; ++power) {
    ticks.push({ v: 10 ** power, label: unit.tick(10 ** power) });
  }
  return ticks;
}

function linksTo(timeline) {
  const { mousedown, willDestroyContextMyself } = Dygraph.defaultInteractionModel;
  return {
    // No panning, which would move one chart alone, and no touch, which would trap a phone's scrolling.
    interactionModel: {
      mousedown: (event, ...rest) => !event.shiftKey && !event.altKey && mousedown(event, ...rest),
      dblclick: () => timeline.zoom([0, timeline.end]),
      willDestroyContextMyself,
    },
    underlayCallback(context, area) {
      timeline.shade(context, area);
      timeline.markSpans(context, area);
      timeline.markEvents(context, area);
    },
    zoomCallback: (from, to) => timeline.zoom([from, to]),
    highlightCallback: (_, time) => timeline.point(time),
    unhighlightCallback: () => timeline.point(null),
  };
}
