// Where the page begins. The build joins this folder's modules into one script, without their imports, and
// page.html calls `showReport`. So no two modules may give the same name to something at their top level, and a
// constant there may use only the constants of modules whose names come earlier in the alphabet.

import { comparisonPage } from "./comparison.js";
import { filled } from "./dom.js";
import { learnVocabulary } from "./format.js";
import { namedFindings } from "./header.js";
import { planPage } from "./plan.js";
import { prepareForPrinting } from "./printing.js";
import { runPage } from "./run.js";

const PAGES = { run: runPage, comparison: comparisonPage, plan: planPage };

export function showReport(data) {
  learnVocabulary(data, namedFindings(data.findings).currency);
  const { title, parts, timeline } = PAGES[data.kind](data);
  document.title = `${title} · stampede`;
  filled(document.querySelector("main"), {}, parts);
  timeline?.start();
  prepareForPrinting(timeline);
}
