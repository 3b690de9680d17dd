// Numbers and colours. The spelling does not follow the reader's locale, so it agrees with the sentences.

const NOTHING = "–";
const THREE_DIGITS = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 3 });
const WHOLE = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });
const EXACT = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 9 });
const COMPACT = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 4 });

/** "0.0421", "12.3", "1,234". A verdict stays as it is. */
function amount(value) {
  if (typeof value !== "number") return value ?? NOTHING;
  return (Math.abs(value) < 100 ? THREE_DIGITS : WHOLE).format(value);
}

/** With more digits close to 0% and 100%, so that neither is claimed falsely. */
function percent(share) {
  if (share == null) return NOTHING;
  const edge = Math.min(Math.abs(share), Math.abs(1 - share));
  const decimals = edge === 0 ? 0 : Math.min(Math.max(-Math.floor(Math.log10(edge)) - 1, 1), 7);
  return `${(100 * share).toFixed(decimals)}%`;
}

function withUnit(unit) {
  return (value) => (value == null ? NOTHING : amount(value) + unit);
}

function moment(seconds) {
  return seconds == null ? NOTHING : `${EXACT.format(seconds)} s`;
}

/** How a quantity is spelt as a value and on an axis, and what it cannot pass. */
const UNITS = {
  share: { value: percent, tick: (share) => `${EXACT.format(100 * share)}%`, most: 1 },
  count: { value: amount, tick: COMPACT.format },
  rate: { value: withUnit("/s"), tick: (rate) => `${COMPACT.format(rate)}/s` },
  factor: { value: withUnit("×"), tick: (factor) => `${EXACT.format(factor)}×` },
  seconds: { value: withUnit(" s"), tick: moment },
  milliseconds: {
    value: withUnit(" ms"),
    tick: (ms) => (ms < 1000 ? `${EXACT.format(ms)} ms` : moment(ms / 1000)),
  },
};

/**
 * The kinds of y-axis. Each begins at its `floor`, or fits the data if it has none, and covers at least its
 * `leastSpan`, so that noise is not blown up to fill the plot.
 */
const AXES = {
  hits: { unit: UNITS.share, leastSpan: 0.05 },
  failures: { unit: UNITS.share, floor: 0, leastSpan: 0.001 },
  queries: { unit: UNITS.rate, floor: 0, leastSpan: 1 },
  queue: { unit: UNITS.count, floor: 0, leastSpan: 5 },
  skew: { unit: UNITS.factor, floor: 1, leastSpan: 1 },
  latency: { unit: UNITS.milliseconds, floor: 0, leastSpan: 0.01, mayBeLogarithmic: true },
};

/** A metric's name gives its unit. */
function unitOf(metric) {
  if (/ratio|utilization/.test(metric)) return UNITS.share;
  if (metric.endsWith("_per_s")) return UNITS.rate;
  if (metric.endsWith("_ms")) return UNITS.milliseconds;
  return metric.endsWith("_s") ? UNITS.seconds : UNITS.count;
}

function metricValue(metric, value) {
  return unitOf(metric).value(value);
}

const COLORS = {
  run: "#1f63b5",
  second: "#d9770b",
  control: "#aab2bd",
  limit: "#c62f2f",
  event: "#39424e",
  span: "#c5ccd6",
};
const PALETTE = ["#1f63b5", "#d9770b", "#1a9170", "#b8478f", "#6b52c4", "#4aa8d8", "#8c6239", "#8a9a1b"];

/** Past the palette, each hue is a golden angle from the last, so that neighbours differ. */
function colorAt(index) {
  return PALETTE[index] ?? `hsl(${Math.round(index * 137.5) % 360}, 55%, ${index % 2 ? 42 : 58}%)`;
}
