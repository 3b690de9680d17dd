// The top of a page, which says what was run and what came of it.

import { rowsOf } from "./data.js";
import { html, verdictBadge } from "./dom.js";

/** `kind` is "run", "comparison" or "plan". `name` names the scenario; a run that release 1.0 stored has none. */
export function pageHeader({ kind, name, verdict, conclusion }, ...details) {
  return html(
    "header",
    {},
    html("p", { class: "kicker" }, `stampede ${kind}`),
    html("h1", {}, html("span", {}, name ?? `A ${kind}`), " ", verdictBadge(verdict)),
    conclusion && html("p", { class: "conclusion" }, conclusion),
    details,
  );
}

const LABEL_TOPICS = ["scenario", "description", "currency", "ranked_by"];

/** Some rows of findings.csv are labels. The page's name is the scenario's description, or else its file's name. */
export function namedFindings(excerpt) {
  const rows = rowsOf(excerpt);
  const [scenario, description, currency, rankedBy] = LABEL_TOPICS.map(
    (topic) => rows.find((row) => row.topic === topic)?.text,
  );
  return {
    name: description ?? scenario,
    currency,
    rankedBy,
    findings: rows.filter((row) => !LABEL_TOPICS.includes(row.topic)),
  };
}

export function findingsList(findings) {
  const items = findings.map(({ topic, text }) => html("li", { "data-topic": topic }, text));
  return items.length > 0 && html("ul", { class: "findings" }, items);
}
