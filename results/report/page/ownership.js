// Who owned the keys and who got the traffic, before and after each change.

import { distinct, greatest, groupsOf, leftOutNote, rowsOf } from "./data.js";
import { chooser, html, note, onPaper, present, section, shareBar, swatch, table } from "./dom.js";
import { amount, eventTime, moment, timeSpan } from "./format.js";
import { ringPicture } from "./ring.js";
import { colorAt, COLORS } from "./theme.js";

const MOST_OWNERS_LISTED = 24;

/** These move traffic from node to node, although every key keeps its owner. */
const TRAFFIC_SHIFTS = ["spike", "detect", "remedy"];
/** node_traffic.cpp measures the traffic around this many of them. */
const MOST_SHIFTS_SHOWN = 16;

export function ownershipSection(data, timeline) {
  const views = ownershipViews(data, timeline);
  const titles = views.map((view) => view.title);
  const show = (i) => ownershipView(views[i]);
  return section(
    "Who owns the keys",
    views.length === 1 && `${titles[0]}.`,
    views.length === 1 && show(0),
    views.length > 1 && [
      html("div", { class: "screen-only" }, chooser("Show ", titles, 0, show)),
      onPaper(() => titles.map((title, i) => html("div", { class: "step" }, html("h3", {}, title), show(i)))),
    ],
    leftOutNote(data.ownership, "rows", "ownership.csv"),
  );
}

/**
 * A view is `{title, time, rings, columns, remark}`. Each column is `{title, shares, isBefore}`, with the
 * shares by node. A tier that nothing changes has one view, of its only state.
 */
function ownershipViews(data, timeline) {
  const rings = new Map(statesIn(data.ring).map((state) => [state.id, state.rows]));
  const states = statesIn(data.ownership).map((state) => ({ ...state, arcs: rings.get(state.id) }));
  const shifts = timeline.events.filter((event) => TRAFFIC_SHIFTS.includes(event.action));
  const views = groupsOf(states, (state) => state.tier).flatMap((tier) => {
    const changes = present([
      tier.slice(1).map((after, i) => changeView(tier[i], after, timeline.events, shifts)),
      groupsOf(shifts, (shift) => shift.time_s)
        .slice(0, MOST_SHIFTS_SHOWN)
        .map((together) => shiftView(tier, together, data.traffic, timeline.end)),
    ]);
    return changes.length > 0 || tier[0].rows.length === 1 ? changes : [steadyView(tier[0], shifts)];
  });
  return views.sort((a, b) => a.time - b.time);
}

function sharesIn(state, column) {
  return new Map(state.rows.map((row) => [row.node, row[column]]));
}

function steadyView(state, shifts) {
  return {
    title: `How the ${state.tier}'s nodes share the keys`,
    time: Number.MAX_VALUE,
    rings: [state.arcs],
    columns: [
      { title: "Keys", shares: sharesIn(state, "key_share") },
      { title: `Traffic at ${moment(state.time)}`, shares: sharesIn(state, "traffic_share") },
    ],
    remark: earlyTrafficRemark(state, shifts),
  };
}

function changeView(before, after, events, shifts) {
  // A state has the time at which its event ended, and a spike may bear the same name.
  const event = events.find(({ name, tier }) => name === after.event && tier === after.tier);
  const both = (headingOf, column) =>
    [before, after].map((state) => ({
      title: headingOf(state),
      shares: sharesIn(state, column),
      isBefore: state === before,
    }));
  return {
    title: `The ${after.tier}, before and after ${event?.action === "failover" ? "the failover of " : ""}${after.event} (${eventTime(event ?? { time_s: after.time })})`,
    time: after.time,
    rings: [before.arcs, after.arcs],
    columns: [
      ...both((state) => (state === before ? "Keys before" : "Keys after"), "key_share"),
      ...both((state) => `Traffic at ${moment(state.time)}`, "traffic_share"),
    ],
    remark: earlyTrafficRemark(before, shifts),
  };
}

/** ownership.csv gives the traffic of one moment, which may not be the traffic that matters. */
function earlyTrafficRemark(state, shifts) {
  const next = shifts.find((shift) => shift.time_s > state.time);
  return (
    next &&
    `The traffic at ${moment(state.time)} is from before ${shiftName(next)}, at ${moment(next.time_s)}.`
  );
}

function shiftName({ name, action }) {
  return { spike: `the spike ${name}`, detect: `the remedy for ${name}`, remedy: `the remedy ${name}` }[
    action
  ];
}

/** The requests that each node got, in the periods on either side of shifts that happen at the same time. */
function shiftView(states, shifts, traffic, end) {
  const time = shifts[0].time_s;
  const state = states.findLast((one) => one.time <= time);
  const after = traffic?.starts.findIndex((start) => start >= time);
  if (!(after > 0 && state?.rows.length > 1)) return null;
  const rows = traffic.rows.filter((row) => row.tier === state.tier);
  const measured = (period) => {
    const total = rows.reduce((sum, row) => sum + row.requests[period], 0);
    return {
      title: `Traffic, ${timeSpan([...traffic.starts, end].slice(period, period + 2))}`,
      shares: new Map(rows.map((row) => [row.node, total > 0 ? row.requests[period] / total : 0])),
      isBefore: period < after,
    };
  };
  const name = shiftName(shifts[0]) + (shifts.length > 1 ? ` and ${shifts.length - 1} more` : "");
  return {
    title: `The ${state.tier}, before and after ${name} (${moment(time)})`,
    time,
    rings: [state.arcs],
    columns: [{ title: "Keys", shares: sharesIn(state, "key_share") }, measured(after - 1), measured(after)],
  };
}

/** Where the excerpt is cut short, its last state may be too, and is dropped. */
function statesIn(excerpt) {
  const idOf = (row) => JSON.stringify([row.time_s, row.event, row.tier]);
  const states = groupsOf(rowsOf(excerpt), idOf).map((rows) => {
    return { id: idOf(rows[0]), time: rows[0].time_s, event: rows[0].event, tier: rows[0].tier, rows };
  });
  return excerpt?.left_out > 0 ? states.slice(0, -1) : states;
}

function ownershipView({ rings, columns, remark }) {
  const nodes = distinct(columns.flatMap((column) => [...column.shares.keys()]));
  const colors = new Map(nodes.map((node, i) => [node, colorAt(i)]));
  const shares = html("div", { class: "shares" }, sharesTable(columns, colors), note(remark));
  return html("div", { class: "ownership" }, ringPicture(rings, colors), shares);
}

function sharesTable(columns, colors) {
  const shareOf = (column, node) => column.shares.get(node) ?? 0;
  const before = columns.findIndex((column) => column.isBefore);
  const weight = (node) =>
    before < 0
      ? shareOf(columns[0], node)
      : Math.abs(shareOf(columns[before + 1], node) - shareOf(columns[before], node));
  const nodes = [...colors.keys()];
  const isCut = nodes.length > MOST_OWNERS_LISTED;
  const listed = isCut ? nodes.sort((a, b) => weight(b) - weight(a)).slice(0, MOST_OWNERS_LISTED) : nodes;
  const most = greatest(columns.flatMap((column) => [...column.shares.values()]));
  const bars = (column) => ({
    title: column.title,
    isText: true,
    cell: (node) =>
      shareBar(shareOf(column, node), most, column.isBefore ? COLORS.control : colors.get(node)),
  });
  const chosen = before < 0 ? "that own the most keys" : "whose share changed most";
  return [
    table(listed, [
      { title: "Node", isText: true, cell: (node) => [swatch(colors.get(node)), node] },
      ...columns.map(bars),
    ]),
    isCut && note(`These are the ${listed.length} of ${amount(nodes.length)} nodes ${chosen}.`),
  ];
}
