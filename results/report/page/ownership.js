// Who owned the keys before and after each change of membership.

const MOST_OWNERS_LISTED = 24;

function ownershipSection(data) {
  const changes = ownershipChanges(data);
  const names = changes.map(({ after }) => `${after.event} at ${moment(after.time)} (${after.tier})`);
  return section("Who owns the keys",
    changes.length === 1 && `Before and after ${names[0]}.`,
    changes.length > 0 && chooser("Before and after ", names, 0, (i) => ownershipChange(changes[i])),
    leftOutNote(data.ownership, "rows", "ownership.csv"));
}

/** Each state of a tier, with the one before it. */
function ownershipChanges(data) {
  const rings = new Map(statesIn(data.ring).map((state) => [state.id, state.rows]));
  const states = statesIn(data.ownership).map((state) => ({ ...state, arcs: rings.get(state.id) }));
  return groupsOf(states, (state) => state.tier)
    .flatMap((tier) => tier.slice(1).map((after, i) => ({ before: tier[i], after })))
    .sort((a, b) => a.after.time - b.after.time);
}

/** Where the excerpt is cut short, its last state may be too, and is dropped. */
function statesIn(excerpt) {
  const idOf = (row) => JSON.stringify([row.time_s, row.event, row.tier]);
  const states = groupsOf(rowsOf(excerpt), idOf).map((rows) => {
    return { id: idOf(rows[0]), time: rows[0].time_s, event: rows[0].event, tier: rows[0].tier, rows };
  });
  return excerpt?.left_out > 0 ? states.slice(0, -1) : states;
}

function ownershipChange({ before, after }) {
  const nodes = distinct([...before.rows, ...after.rows].map((row) => row.node));
  const colors = new Map(nodes.map((node, i) => [node, colorAt(i)]));
  return html("div", { class: "ownership" }, ringPicture(before.arcs, after.arcs, colors), sharesTable(before, after, colors));
}

function sharesTable(before, after, colors) {
  const [was, is] = [before, after].map((state) => new Map(state.rows.map((row) => [row.node, row])));
  const change = (node) => Math.abs((is.get(node)?.key_share ?? 0) - (was.get(node)?.key_share ?? 0));
  const nodes = [...colors.keys()];
  const isCut = nodes.length > MOST_OWNERS_LISTED;
  const listed = isCut ? nodes.sort((a, b) => change(b) - change(a)).slice(0, MOST_OWNERS_LISTED) : nodes;
  const most = greatest([...before.rows, ...after.rows].flatMap((row) => [row.key_share, row.traffic_share]));
  const column = (title, state, share) => ({
    title,
    isText: true,
    cell: (node) => shareBar(state.get(node)?.[share], most, state === was ? COLORS.control : colors.get(node)),
  });
  return html("div", { class: "shares" },
    table(listed, [
      { title: "Node", isText: true, cell: (node) => [swatch(colors.get(node)), node] },
      column("Keys before", was, "key_share"),
      column("Keys after", is, "key_share"),
      column("Traffic before", was, "traffic_share"),
      column("Traffic after", is, "traffic_share"),
    ]),
    isCut && note(`The ${listed.length} of ${amount(nodes.length)} nodes whose share of the keys changed most.`));
}

function shareBar(share, most, color) {
  if (share == null) return NOTHING;
  const bar = html("i", { style: `width: ${(100 * share) / most}%; background: ${color}` });
  return html("span", { class: "share" }, html("span", {}, percent(share)), html("span", {}, bar));
}
