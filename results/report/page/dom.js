// Builds elements. Text goes in only as text nodes and attribute values, so it can never become markup.

import { NOTHING, percent } from "./format.js";

/** `html("p", {class: "note"}, "text", child, [more])`; a child that is null or false is passed over. */
export function html(tag, attributes, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  for (const child of present(children)) element.append(child);
  return element;
}

export function present(children) {
  return children.flat(Infinity).filter((child) => child != null && child !== false);
}

/** A titled part of the page; null if it has no content. */
export function section(title, explanation, ...content) {
  if (present(content).length === 0) return null;
  return html("section", {}, html("h2", {}, title), note(explanation), content);
}

export function note(text) {
  return text ? html("p", { class: "note" }, text) : null;
}

/** A note about using the page, which is left out on paper. */
export function screenNote(text) {
  return html("p", { class: "note screen-only" }, text);
}

export function swatch(color) {
  return html("span", { class: "swatch", style: `background: ${color}` });
}

export function verdictBadge(verdict) {
  return verdict ? html("span", { class: "badge", "data-verdict": verdict }, verdict) : null;
}

/** Each column is `{title, cell(row), isText, isName}`. A name stays in view as the table scrolls. A column whose cells are all empty is left out. */
export function table(rows, columns) {
  if (rows.length === 0) return null;
  const shown = columns
    .map((column) => ({ ...column, cells: rows.map((row) => column.cell(row)) }))
    .filter((column) => present(column.cells).some((cell) => cell !== "" && cell !== NOTHING));
  const alignment = (column) => ({
    class: (column.isText ? "text" : "number") + (column.isName ? " name" : ""),
  });
  const head = html(
    "tr",
    {},
    shown.map((column) => html("th", alignment(column), column.title)),
  );
  const body = rows.map((_, i) =>
    html(
      "tr",
      {},
      shown.map((column) => html("td", alignment(column), column.cells[i])),
    ),
  );
  return scrolling(html("table", {}, html("thead", {}, head), html("tbody", {}, body)));
}

/** A frame in which a table that is too wide scrolls. It then says so, and can be scrolled by keyboard. */
export function scrolling(content) {
  const frame = html("div", { class: "scrolls" }, content);
  const hint = html("p", { class: "note scroll-hint screen-only", hidden: "" }, "Scroll sideways for more →");
  const observer = new ResizeObserver(() => {
    hint.hidden = frame.scrollWidth <= frame.clientWidth;
    frame.tabIndex = hint.hidden ? -1 : 0;
  });
  observer.observe(frame);
  observer.observe(content);
  return html("div", {}, hint, frame);
}

/** A drop-down list, and below it what `show` makes of the chosen index. A choice may be a group, `{label, choices}`. */
export function chooser(label, choices, first, show) {
  // Without this attribute, Back and Forward would restore the list's choice but not the view below it.
  const list = html("select", { autocomplete: "off" }, choices.map(choiceElement));
  const view = html("div", {}, show(first));
  list.selectedIndex = first;
  list.onchange = () => view.replaceChildren(...present([show(list.selectedIndex)]));
  return [list.options.length > 1 && html("label", { class: "chooser screen-only" }, label, list), view];
}

function choiceElement(choice) {
  return choice.choices
    ? html("optgroup", { label: choice.label }, choice.choices.map(choiceElement))
    : html("option", {}, choice);
}

/** An element that appears only on paper. `make` is not called until the page is first printed. */
export function onPaper(make) {
  const element = html("div", { class: "print-only" });
  addEventListener("beforeprint", () => filled(element, {}, [make()]), { once: true });
  return element;
}

/** A share, and beside it a bar that is full at `most`. */
export function shareBar(share, most, color) {
  if (share == null) return NOTHING;
  const bar = html("i", { style: `width: ${(100 * share) / most}%; background: ${color}` });
  return html("span", { class: "share" }, html("span", {}, percent(share)), html("span", {}, bar));
}
