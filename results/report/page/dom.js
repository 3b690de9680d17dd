// Builds elements. Text goes in only as text nodes and attribute values, so it can never become markup.

/** `html("p", {class: "note"}, "text", child, [more])`; a child that is null or false is passed over. */
function html(tag, attributes, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

function svg(tag, attributes, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  for (const child of present(children)) element.append(child);
  return element;
}

function present(children) {
  return children.flat(Infinity).filter((child) => child != null && child !== false);
}

/** A titled part of the page; null if it has no content. */
function section(title, explanation, ...content) {
  if (present(content).length === 0) return null;
  return html("section", {}, html("h2", {}, title), note(explanation), content);
}

function note(text) {
  return text ? html("p", { class: "note" }, text) : null;
}

function swatch(color) {
  return html("span", { class: "swatch", style: `background: ${color}` });
}

function verdictBadge(verdict) {
  return verdict ? html("span", { class: "badge", "data-verdict": verdict }, verdict) : null;
}

/** Each column is `{title, cell(row), isText}`. One whose cells are all empty is left out. */
function table(rows, columns) {
  if (rows.length === 0) return null;
  const shown = columns
    .map((column) => ({ ...column, cells: rows.map((row) => column.cell(row)) }))
    .filter((column) => present(column.cells).some((cell) => cell !== "" && cell !== NOTHING));
  const alignment = (column) => ({ class: column.isText ? "text" : "number" });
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
  return html(
    "div",
    { class: "scrolls" },
    html("table", {}, html("thead", {}, head), html("tbody", {}, body)),
  );
}

/** A drop-down list, and below it what `show` makes of the chosen index. */
function chooser(label, choices, first, show) {
  const list = html(
    "select",
    {},
    choices.map((choice) => html("option", {}, choice)),
  );
  const view = html("div", {}, show(first));
  list.selectedIndex = first;
  list.onchange = () => view.replaceChildren(...present([show(list.selectedIndex)]));
  return [choices.length > 1 && html("label", { class: "chooser" }, label, list), view];
}
