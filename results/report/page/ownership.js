// Who owned the keys before and after each change of membership.

const MOST_OWNERS_LISTED = 24;

function ownershipSection(data) {
  const views = ownershipViews(data);
  const events = rowsOf(data.events);
  // A state has the time at which its event ended, and a spike may bear the same name.
  const timeOf = (state) =>
    eventTime(
      events.find(({ name, tier }) => name === state.event && tier === state.tier) ?? { time_s: state.time },
    );
  const names = views.map(([first, after]) =>
    after ? `The ${after.tier}, before and after ${after.event} (${timeOf(after)})` : `The ${first.tier}`,
  );
  return section(
    "Who owns the keys",
    views.length === 1 && `${names[0]}.`,
    views.length > 0 && chooser("Show ", names, 0, (i) => ownershipView(views[i])),
    leftOutNote(data.ownership, "rows", "ownership.csv"),
  );
}

/** A view is a tier's states before and after a change, or the one state of a tier that never changes. */
function ownershipViews(data) {
  const rings = new Map(statesIn(data.ring).map((state) => [state.id, state.rows]));
  const states = statesIn(data.ownership).map((state) => ({ ...state, arcs: rings.get(state.id) }));
  const tiers = groupsOf(states, (state) => state.tier);
  const changes = tiers.flatMap((tier) => tier.slice(1).map((after, i) => [tier[i], after]));
  const unchanged = tiers.filter((tier) => tier.length === 1 && tier[0].rows.length > 1);
  return [...changes.sort((a, b) => a[1].time - b[1].time), ...unchanged];
}

/** Where the excerpt is cut short, its last state may be too, and is dropped. */
function statesIn(excerpt) {
  const idOf = (row) => JSON.stringify([row.time_s, row.event, row.tier]);
  const states = groupsOf(rowsOf(excerpt), idOf).map((rows) => {
    return { id: idOf(rows[0]), time: rows[0].time_s, event: rows[0].event, tier: rows[0].tier, rows };
  });
  return excerpt?.left_out > 0 ? states.slice(0, -1) : states;
}

function ownershipView(states) {
  const nodes = distinct(states.flatMap((state) => state.rows.map((row) => row.node)));
  const colors = new Map(nodes.map((node, i) => [node, colorAt(i)]));
  const rings = states.map((state) => state.arcs);
  return html("div", { class: "ownership" }, ringPicture(rings, colors), sharesTable(states, colors));
}

function sharesTable(states, colors) {
  const shares = states.map((state) => new Map(state.rows.map((row) => [row.node, row])));
  const isChange = states.length > 1;
  const keysOf = (node, state) => shares[state]?.get(node)?.key_share ?? 0;
  const weight = (node) => Math.abs(keysOf(node, 1) - keysOf(node, 0));
  const nodes = [...colors.keys()];
  const isCut = nodes.length > MOST_OWNERS_LISTED;
  const listed = isCut ? nodes.sort((a, b) => weight(b) - weight(a)).slice(0, MOST_OWNERS_LISTED) : nodes;
  const most = greatest(
    states.flatMap((state) => state.rows).flatMap((row) => [row.key_share, row.traffic_share]),
  );
  const columns = (title, share) =>
    shares.map((byNode, i) => ({
      title: isChange ? `${title} ${["before", "after"][i]}` : title,
      isText: true,
      cell: (node) =>
        shareBar(
          byNode.has(node) ? byNode.get(node)[share] : 0,
          most,
          isChange && i === 0 ? COLORS.control : colors.get(node),
        ),
    }));
  const chosen = isChange ? "whose share of the keys changed most" : "that own the most keys";
  return html(
    "div",
    { class: "shares" },
    table(listed, [
      { title: "Node", isText: true, cell: (node) => [swatch(colors.get(node)), node] },
      ...columns("Keys", "key_share"),
      ...columns("Traffic", "traffic_share"),
    ]),
    isCut && note(`The ${listed.length} of ${amount(nodes.length)} nodes ${chosen}.`),
  );
}

function shareBar(share, most, color) {
  if (share == null) return NOTHING;
  const bar = html("i", { style: `width: ${(100 * share) / most}%; background: ${color}` });
  return html("span", { class: "share" }, html("span", {}, percent(share)), html("span", {}, bar));
}
