// What a comparison's page says.

import assert from "node:assert/strict";
import { test } from "node:test";

import { csvRows, PHONE, results, withReport } from "./harness.js";
import { assertNear, choose, drawnFigures, section, tableRows, text, texts } from "./reader.js";
import { FLUSH, LATE_SLOWDOWN, MARKUP } from "./scenarios.js";

/** The option that is listed first collapses, and the other is hardly slowed. */
const slowdowns = results("compare", LATE_SLOWDOWN, "--repeat", "3", "--vary", "event.1.factor=10,1.1");

test("every section is drawn, and a user's names stay text", () => {
  const varied = ["--vary", "cache.partitioner=modulo,ring", "--vary", 'event.1.name="<img src=a>","=b"'];
  return withReport(results("compare", MARKUP, "--repeat", "2", ...varied), async (page) => {
    assert.deepEqual(await texts(page, "h2"), [
      "The ranking",
      "Map of verdicts",
      "Key figures",
      "How sure the differences are",
      "Over time",
    ]);
    assert.equal((await drawnFigures(page)).length, 4);
    assert.equal((await page.$$(".verdict-map [data-verdict]")).length, 4);
    // An event's name changes nothing, so the options tie in pairs.
    const ranks = (await tableRows(await section(page, "The ranking"))).map((row) => row.Rank);
    assert.deepEqual(ranks, ["1", "1", "3", "3"]);
    // There are four means, and three differences from the first.
    assert.equal((await page.$$(".interval circle")).length, 7);
    assert.ok((await texts(page, ".event-labels span")).includes("=b: join"));
    for (const metric of await texts(page, "option")) await choose(page, metric);
    assert.match(await text(page, ".option"), /cache partitioner ring, event 1 name "<img src=a>"/);
    assert.equal(await page.$("img"), null);
  });
});

test("the page names the scenario and the winner, and its headline agrees with its table", () => {
  const flags = ["--repeat", "3", "--vary", "event.1.factor=2,1.1", "--rank-by", "latency_mean_ms"];
  return withReport(results("compare", LATE_SLOWDOWN, ...flags), async (page) => {
    assert.equal(await text(page, "h1"), "late-slowdown, by event.1.factor");
    assert.match(await page.title(), /late-slowdown/);
    const [winner, loser] = await tableRows(await section(page, "The ranking"));
    const headline = await text(page, ".conclusion");
    assert.match(headline, /^event.1.factor=1.1 has the lowest latency_mean_ms/);
    const gap = parseFloat(/ by ([\d.]+) /.exec(headline)[1]);
    assertNear(gap, parseFloat(loser.latency_mean_ms) - parseFloat(winner.latency_mean_ms), 0.11);
  });
});

test("an option that collapses does not share the first rank, even where its figure is as good", () => {
  // Both options are sent the same requests.
  const flags = ["--repeat", "2", "--vary", "event.1.factor=10,1.1", "--rank-by", "requests"];
  return withReport(results("compare", LATE_SLOWDOWN, ...flags), async (page) => {
    const rows = await tableRows(await section(page, "The ranking"));
    assert.deepEqual(
      rows.map((row) => [row.Rank, row["event.1.factor"]]),
      [
        ["1", "1.1"],
        ["2", "10"],
      ],
    );
    assert.doesNotMatch(await text(page, ".conclusion"), /within noise/);
  });
});

test("a varied number gives a line for each other option, in a figure that can be saved", () => {
  const varied = ["--vary", "cache.nodes=2,4,8", "--vary", "cache.partitioner=modulo,jump"];
  const join = ["--set", 'event=[{at="2s",action="join",nodes=1}]', "--set", "duration=4s"];
  const flags = [...varied, ...join, "--repeat", "2", "--rank-by", "keys_moved"];
  return withReport(results("compare", FLUSH, ...flags), async (page) => {
    const figure = await section(page, "Against cache.nodes");
    const heights = await figure.$$eval("svg > g:first-of-type polyline", (lines) =>
      lines.map((line) => [...line.points].map((point) => point.y)),
    );
    // Of the keys, modulo moves n / (n + 1), which rises, and jump 1 / (n + 1), which falls.
    assert.deepEqual(heights.map(([first, , last]) => last < first).sort(), [false, true]);
    const saved = decodeURIComponent(await figure.$eval("a[download]", (link) => link.href));
    assert.match(saved, /^data:image\/svg\+xml.*xmlns="http:\/\/www.w3.org\/2000\/svg".*>jump</s);
  });
});

test("the differences in any metric are from the winner", () =>
  withReport(slowdowns, async (page) => {
    await choose(page, "db_queries");
    const means = csvRows(slowdowns, "comparison.csv").filter((row) => row.metric === "db_queries");
    const [, differences] = await page.$$(".intervals .scrolls");
    const [first, second] = await tableRows(differences);
    assert.deepEqual([first["event.1.factor"], first["Against the first"]], ["1.1", "–"]);
    assertNear(parseFloat(second["Against the first"]), means[0].mean - means[1].mean, 0.51);
  }));

test("a collapsed option's latency and recovery are explained, and no cache means no hit ratio", () =>
  withReport(slowdowns, async (page) => {
    const [, collapsed] = await tableRows(await section(page, "Key figures"));
    assert.match(collapsed["p99 latency"], /of the [\d.]+% that completed/);
    assert.equal(collapsed["Time to recover"], "no recovery in 3 of 3 runs");
    assert.doesNotMatch(await text(page, "main"), /hit.ratio/i);
  }));

test("long names that differ only at the end are shown whole", () => {
  const names = ["a", "b"].map((end) => `${"a-very-long-name-".repeat(6)}${end}`);
  const folder = results("compare", MARKUP, "--repeat", "1", "--vary", `event.1.name=${names}`);
  const check = async (page) => {
    const areWhole = await page.$$eval(".option, .legend button", (all) =>
      all.map((name) => name.scrollWidth <= name.clientWidth + 1),
    );
    assert.ok(areWhole.length > 0 && areWhole.every(Boolean));
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  };
  return withReport(folder, check, { screen: PHONE });
});

test("after Back, the drop-down names the metric that is shown", () =>
  withReport(slowdowns, async (page) => {
    await choose(page, "db_peak_per_s");
    await page.goto("about:blank");
    await page.goBack();
    const chosen = await page.$eval("select", (list) => list.value);
    assert.ok((await texts(page, ".intervals th")).includes(`Mean of ${chosen}`));
  }));
