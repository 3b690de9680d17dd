// Numbers as text. The spelling does not follow the reader's locale, so it agrees with the sentences.

export const NOTHING = "–";
const THREE_DIGITS = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 3 });
const WHOLE = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });
export const EXACT = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 9 });
const COMPACT = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 4 });

/** "0.0421", "12.3", "1,234". A verdict stays as it is. */
export function amount(value) {
  if (typeof value !== "number") return value ?? NOTHING;
  return (Math.abs(value) < 100 ? THREE_DIGITS : WHOLE).format(value);
}

/** With more digits close to 0% and 100%, so that neither is claimed falsely. */
export function percent(share) {
  if (share == null) return NOTHING;
  const edge = Math.min(Math.abs(share), Math.abs(1 - share));
  const decimals = edge === 0 ? 0 : Math.min(Math.max(-Math.floor(Math.log10(edge)) - 1, 1), 7);
  return `${(100 * share).toFixed(decimals)}%`;
}

function withUnit(unit) {
  return (value) => (value == null ? NOTHING : amount(value) + unit);
}

const TO_MILLISECONDS = new Intl.NumberFormat("en-US", { maximumFractionDigits: 3 });

export function moment(seconds) {
  return seconds == null
    ? NOTHING
    : `${(Math.abs(seconds) < 0.1 ? THREE_DIGITS : TO_MILLISECONDS).format(seconds)} s`;
}

/** How a quantity is spelt as a value and on an axis, and what it cannot pass. */
export const UNITS = {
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

const vocabulary = { units: {}, titles: {}, currency: null };

/** Takes each metric's unit and its name in words from the page's data, and the currency from its findings. */
export function learnVocabulary({ units, titles }, currency) {
  Object.assign(vocabulary, { units, titles, currency });
}

export function titleOf(metric) {
  return (vocabulary.titles[metric] ?? metric).replace(/^[a-z](?!\d)/, (first) => first.toUpperCase());
}

export function costText(cost) {
  return cost == null ? NOTHING : sentences(EXACT.format(cost), vocabulary.currency);
}

/** One workload's figure has the unit of the metric that its name ends in. */
export function unitOf(metric) {
  return UNITS[vocabulary.units[metric.split(".").at(-1)] ?? "count"];
}

export function metricValue(metric, value) {
  return metric === "cost" ? costText(value) : unitOf(metric).value(value);
}

/** "1 client", "4 clients" */
export function counted(count, one, many) {
  return `${amount(count)} ${count === 1 ? one : many}`;
}

/** "10 s to 11 s" */
export function timeSpan([from, to]) {
  return `${moment(from)} to ${moment(to)}`;
}

/** "30 s", "30 s to 90 s", or "30 s to the end". */
export function eventTime({ time_s, end_s = time_s }) {
  if (end_s === time_s) return moment(time_s);
  return end_s == null ? `${moment(time_s)} to the end` : timeSpan([time_s, end_s]);
}

/** Joins the sentences that are not false, null or empty. */
export function sentences(...parts) {
  return parts.filter(Boolean).join(" ");
}

/** Round values, evenly spaced and at most `most` steps apart, of which the first and the last enclose the range. */
export function roundTicks(low, high, most = 7) {
  if (!(high - low > 1e-9 * Math.abs(high))) return low <= high ? [low] : [];
  const power = 10 ** Math.floor(Math.log10((high - low) / most));
  const steps = (step) => Math.ceil(high / step) - Math.floor(low / step);
  const step = [1, 2, 5, 10, 20].map((factor) => factor * power).find((size) => steps(size) <= most);
  return Array.from({ length: steps(step) + 1 }, (_, i) => (Math.floor(low / step) + i) * step);
}
