// Each tier's nodes down the side, time across, and utilization as colour.

const SATURATED = 0.95;
/** The darkest blue is the tier's peak, but a tier that is all but idle should not look busy. */
const LEAST_HEAT_SCALE = 0.15;

function heatMaps(timeline, map) {
  return groupsOf(map.rows, (row) => row.tier).map((rows) => heatMap(timeline, { ...map, rows }));
}

function heatMap(timeline, { times, rows, windows_per_column }) {
  const peak = greatest(rows.map((row) => greatest(row.cells)));
  const top = Math.min(Math.max(peak, LEAST_HEAT_SCALE), SATURATED);
  const canvas = html("canvas", {});
  const readout = html("b", {});
  timeline.add({ draw: () => paintHeat(canvas, timeline, times, rows, top) });
  canvas.onmousemove = ({ offsetX, offsetY }) => {
    const row = rows[Math.floor((offsetY / canvas.clientHeight) * rows.length)];
    const column = indexAt(times, timeline.timeAt(offsetX / canvas.clientWidth));
    if (row && column >= 0)
      readout.textContent = `${heatRowName(row)}, ${moment(times[column])}: ${percent(row.cells[column])}`;
  };
  canvas.onmouseleave = () => readout.replaceChildren();

  const ramp = `background: linear-gradient(to right, ${[0, 0.5, 1].map((share) => heatColor(share))})`;
  const key = html(
    "div",
    { class: "legend" },
    readout,
    html("span", {}, "0%", html("span", { class: "ramp", style: ramp }), `${amount(Math.round(100 * top))}%`),
    peak >= SATURATED && html("span", {}, swatch(COLORS.limit), "saturated"),
  );
  const names = html(
    "div",
    { class: "heat-names" },
    rows.map((row) => html("div", { title: heatRowName(row) }, heatRowName(row))),
  );
  return html(
    "figure",
    { class: "heat" },
    html("figcaption", {}, html("h3", {}, `Utilization of the ${rows[0].tier} nodes`), key),
    html("div", { class: "heat-body" }, names, html("div", { class: "heat-cells" }, canvas)),
    poolingNote(rows, windows_per_column),
  );
}

function poolingNote(rows, windowsPerColumn) {
  const sentences = [
    windowsPerColumn > 1 && `A column shows the highest of ${amount(windowsPerColumn)} windows.`,
    rows.some((row) => row.nodes > 1) &&
      "The busiest nodes come first, and a row of several shows the highest of them.",
  ];
  return note(present(sentences).join(" "));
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
