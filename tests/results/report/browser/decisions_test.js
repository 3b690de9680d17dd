// What the pages say about cases, costs and plans.

import assert from "node:assert/strict";
import { test } from "node:test";

import { results, withReport } from "./harness.js";
import { keyFigures, section, tableRows, text, texts } from "./reader.js";
import { MARKUP, ONE_HOT_SHARD } from "./scenarios.js";

test("a run with cases lists them with the worst first, and gives its cost", () =>
  withReport(results("run", ONE_HOT_SHARD), async (page) => {
    const cases = await tableRows(await section(page, "Cases"));
    assert.deepEqual(
      cases.map((row) => row.Expectations.replace(/with [\d.]+%$/, "with N%")),
      ["✗ missed failed requests under 1%, with N%", "✓ met", "✓ met"],
    );
    assert.match(cases[0].Case, /^db-\d \(the worst\)$/);
    assert.equal((await keyFigures(page)).Cost, "7,200");
  }));

test("a comparison gives each option's cost", () =>
  withReport(
    results("compare", ONE_HOT_SHARD, "--repeat", "1", "--vary", "database.nodes=2,3"),
    async (page) => {
      const rows = await tableRows(await section(page, "The ranking"));
      assert.deepEqual(Object.fromEntries(rows.map((row) => [row["database.nodes"], row.Cost])), {
        2: "4,800",
        3: "7,200",
      });
    },
  ));

test("a plan's page names its scenario and draws its options, and a user's names stay text", () => {
  const prices = ["--set", "cache.price=1", "--set", "database.price=5"];
  const varied = ["--vary", "database.nodes=1,2", "--vary", 'event.1.name="<img src=a>"'];
  return withReport(
    results("plan", MARKUP, "--cheapest", "--confirm", "1", ...prices, ...varied),
    async (page) => {
      assert.equal(await text(page, "h1"), MARKUP.name);
      assert.deepEqual(await texts(page, "h2"), [
        "What was tested",
        "Cost against headroom",
        "What was tried",
      ]);
      assert.equal((await page.$$(".headroom .point")).length, 2);
      assert.match(await text(page, "td"), /<img src=a>/);
      assert.equal(await page.$("img"), null);
    },
  );
});

test("a plan's page says what is bought, against which failure, and how sure it is", () => {
  const toml = `
description = "The <b>shop</b>"
currency = "EUR a month"
duration = "6s"
workload = [{ rate = 150, arrivals = "constant", keys = 1000, zipf = 0 }]
cache = { nodes = 2, zones = ["east", "west"], partitioner = "jump", price = 10 }
database = { service = "10ms", queue_limit = 20, concurrency = 1, price = 100 }
event = [{ at = "2s", action = "crash", each = "zone" }]
expect.failed_ratio = "< 0.001"
[choice.size]
small = { database.service = "40ms" }
large = { database.service = "2ms", database.price = 250 }
`;
  const flags = ["--cheapest", "--vary", "choice.size=small,large", "--confirm", "4"];
  return withReport(results("plan", { name: "shop", toml }, ...flags), async (page) => {
    assert.equal(await text(page, "h1"), "The <b>shop</b>");
    const all = (await text(page, "body")).replace(/\s+/g, " ");
    for (const words of [
      /in 4 of 4 runs is size large, at a cost of 270 EUR a month/,
      /2 cache nodes at 10 EUR a month and 1 database node at 250 EUR a month/,
      /150 requests a second/,
      /a crash of every cache node in one zone, which every run tries for each zone \(east, west\)/,
      /failed requests under 0\.1%, with \d\d\.\d%/,
      /fails for 2 of the 2 zones/,
      /verdicts of its runs are 4 /,
      /headroom is .* confirmed in 4 of 4 fresh runs/,
    ])
      assert.match(all, words);
  });
});
