// Each tier's nodes down the side, time across, and utilization as colour.

const SATURATED = 0.95;

function heatMaps(timeline, map) {
  return groupsOf(map.rows, (row) => row.tier).map((rows) => heatMap(timeline, map.times, rows));
}

function heatMap(timeline, times, rows) {
  const peak = greatest(rows.map((row) => greatest(row.cells)));
  const top = Math.min(peak, SATURATED) || SATURATED;
  const canvas = html("canvas", {});
  const readout = html("b", {});
  timeline.add({ draw: () => paintHeat(canvas, timeline, times, rows, top) });
  canvas.onmousemove = ({ offsetX, offsetY }) => {
    const row = rows[Math.floor((offsetY / canvas.clientHeight) * rows.length)];
    const column = indexAt(times, timeline.timeAt(offsetX / canvas.clientWidth));
    if (row && column >= 0) readout.textContent = `${heatRowName(row)}, ${moment(times[column])}: ${percent(row.cells[column])}`;
  };
  canvas.onmouseleave = () => readout.replaceChildren();

  const ramp = `background: linear-gradient(to right, ${[0, 0.5, 1].map((share) => heatColor(share))})`;
  const key = html("div", { class: "legend" }, readout,
    html("span", {}, "0%", html("span", { class: "ramp", style: ramp }), percent(top)),
    peak >= SATURATED && html("span", {}, swatch(COLORS.limit), "saturated"));
  const names = html("div", { class: "heat-names" },
    rows.map((row) => html("div", { title: heatRowName(row) }, heatRowName(row))));
  return html("figure", { class: "heat" },
    html("figcaption", {}, html("h3", {}, `Utilization of the ${rows[0].tier} nodes`), key),
    html("div", { class: "heat-body" }, names, html("div", { class: "heat-cells" }, canvas)),
    rows.some((row) => row.nodes > 1) && note("The busiest come first. A row of several nodes shows the highest of them."));
}

function heatRowName(row) {
  return row.nodes > 1 ? `${amount(row.nodes)} more` : row.node;
}

function heatColor(share) {
  return `hsl(213, 70%, ${96 - 66 * share}%)`;
}

/** Columns that share a pixel are painted as the highest of them. */
function paintHeat(canvas, timeline, times, rows, top) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight];
  Object.assign(canvas, { width, height });
  const context = canvas.getContext("2d");
  const rowHeight = height / rows.length;
  const edges = [...times, timeline.end].map((time) => Math.floor(timeline.shareAt(time) * width));
  rows.forEach((row, r) => {
    let highest = null;
    row.cells.forEach((cell, i) => {
      if (cell != null) highest = Math.max(highest, cell);
      if (edges[i + 1] === edges[i] || highest == null) return;
      context.fillStyle = highest >= SATURATED ? COLORS.limit : heatColor(highest / top);
      context.fillRect(edges[i], r * rowHeight, edges[i + 1] - edges[i], rowHeight - 1);
      highest = null;
    });
  });
  timeline.markEvents(context, { x: 0, y: 0, w: width, h: height });
}
