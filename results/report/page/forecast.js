// How sure a run's result is: the bands of its draws, and the inputs that decide them.

import { chart } from "./chart.js";
import { lineOf, rowsOf } from "./data.js";
import { html, section, shareBar, table } from "./dom.js";
import { amount, metricValue, UNITS } from "./format.js";
import { hasCache, KEY_FIGURES } from "./key_figures.js";
import { stack } from "./stack.js";
import { COLORS } from "./theme.js";
import { AXES } from "./y_axis.js";

export function forecastSection(forecast, timeline, valueOf) {
  if (!forecast) return null;
  const series = forecast.series?.series[0];
  const band = (curve) => [
    lineOf(series, `${curve}_p50`, { name: "median", color: COLORS.run }),
    lineOf(series, `${curve}_p5`, { name: "5th percentile", color: COLORS.third, isFaint: true }),
    lineOf(series, `${curve}_p95`, { name: "95th percentile", color: COLORS.second, isFaint: true }),
  ];
  return section(
    "How sure it is",
    "Each draw has a seed of its own, and one value from each uncertain range. Nine draws in ten lie between the two percentiles.",
    inputsTable(rowsOf(forecast.sensitivity)),
    bandsTable(rowsOf(forecast.bands), valueOf),
    stack(
      timeline,
      hasCache(valueOf) && chart(timeline, "Hit ratio of the draws", AXES.hits, band("hit_ratio")),
      chart(timeline, "Database load of the draws", AXES.rate, band("db_queries_per_s")),
      chart(timeline, "Failed requests of the draws", AXES.failures, band("failed_ratio")),
    ),
  );
}

function inputsTable(inputs) {
  const turn = ({ threshold, unit, worse }) => {
    if (threshold == null) return null;
    const value =
      unit === "s" ? UNITS.milliseconds.value(1000 * threshold) : `${amount(threshold)} ${unit ?? ""}`;
    return `${worse === "higher" ? "above" : "below"} ${value}`;
  };
  return table(inputs, [
    { title: "Uncertain input", isText: true, cell: (input) => html("code", {}, input.key) },
    {
      title: "Share of the outcome that it explains",
      isText: true,
      cell: (input) => shareBar(input.effect, 1, COLORS.run),
    },
    { title: "The answer changes", isText: true, cell: turn },
    { title: "Narrowed by", isText: true, cell: (input) => input.narrowed_by },
  ]);
}

function bandsTable(bands, valueOf) {
  const rows = KEY_FIGURES.map((figure) => ({
    ...figure,
    ...bands.find((band) => band.metric === figure.metric),
  }));
  const column = (title, percentile) => ({ title, cell: (row) => metricValue(row.metric, row[percentile]) });
  return table(
    rows.filter((row) => row.p95 > 0),
    [
      { title: "Figure", isText: true, cell: (row) => row.title },
      { title: "As written", cell: (row) => metricValue(row.metric, valueOf(row.metric)) },
      column("5th percentile", "p5"),
      column("Median", "p50"),
      column("95th percentile", "p95"),
    ],
  );
}
