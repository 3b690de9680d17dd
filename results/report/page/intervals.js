// One metric's confidence intervals: each option's mean, and its paired difference from the first option.

function intervalsSection(options, metrics, lead) {
  return section(
    "How sure the differences are",
    "Each dot is a mean and each bar its 95% interval. Differences are from the top row, " +
      "seed by seed; one whose bar crosses zero is within noise.",
    metrics.length > 0 &&
      chooser("Metric ", metrics, metrics.indexOf(lead), (i) => intervalsTable(options, metrics[i])),
  );
}

function intervalsTable(options, metric) {
  const estimateOf = (option) => option.estimates.get(metric) ?? {};
  const mean = (option) => intervalOf(estimateOf(option), "mean", "ci_low", "ci_high");
  const difference = (option) => (option === options[0] ? null : differenceIn(estimateOf(option)));
  const panel = (title, text, intervalFor, rules) =>
    table(options, [
      { title: options[0].heading, isText: true, cell: optionName },
      { title, cell: text },
      intervalsColumn(options, intervalFor, rules, unitOf(metric)),
    ]);
  return html(
    "div",
    { class: "intervals" },
    panel("Mean", (option) => meanText(metric, estimateOf(option)), mean, []),
    options.some(difference) &&
      panel("Difference", (option) => differenceText(metric, difference(option)), difference, [0]),
  );
}

/** A single repetition has a middle and no ends. */
function intervalOf(estimate, middle, low, high) {
  return estimate[middle] == null
    ? null
    : { middle: estimate[middle], low: estimate[low], high: estimate[high] };
}

function differenceIn(estimate) {
  return intervalOf(estimate, "diff", "diff_ci_low", "diff_ci_high");
}

function meanText(metric, estimate) {
  return estimate?.n_missing > 0
    ? `no value in ${estimate.n_missing} of the runs`
    : meanAndMargin(metric, estimate);
}

function differenceText(metric, interval) {
  if (!interval) return NOTHING;
  const sign = interval.middle > 0 ? "+" : "";
  return [sign + metricValue(metric, interval.middle), html("small", {}, doubtAbout(interval, metric))];
}

function doubtAbout({ middle, low, high }, metric) {
  if (low == null || low === high) return "";
  return low <= 0 && high >= 0 ? "within noise" : `± ${metricValue(metric, high - middle)}`;
}

/** Each option's interval, under a scale that holds all of them and the `rules`. */
function intervalsColumn(options, intervalFor, rules, unit) {
  const values = [...rules, ...present(options.map(intervalFor)).flatMap(Object.values)];
  const ticks = roundTicks(least(values), greatest(values));
  const [from, to] = [ticks[0], ticks.at(-1)];
  const x = (value) => `${to > from ? (100 * (value - from)) / (to - from) : 50}%`;
  const upright = (kind) => (value) =>
    svg("line", { class: kind, x1: x(value), x2: x(value), y1: 0, y2: "100%" });
  const bar = ({ middle, low, high }) => [
    low != null && svg("line", { x1: x(low), x2: x(high), y1: "50%", y2: "50%" }),
    svg("circle", { cx: x(middle), cy: "50%", r: 4 }),
  ];
  return {
    title: svg(
      "svg",
      { class: "interval-scale" },
      ticks.map((tick) => svg("text", { x: x(tick), y: 14 }, unit.tick(tick))),
    ),
    cell: (option) =>
      ticks.length > 0 &&
      svg(
        "svg",
        { class: "interval", color: option.color },
        ticks.map(upright("tick")),
        rules.map(upright("rule")),
        present([intervalFor(option)]).map(bar),
      ),
  };
}

/** A few round values, evenly spaced, of which the first and the last enclose the range. */
function roundTicks(low, high) {
  if (!(high - low > 1e-9 * Math.abs(high))) return low <= high ? [low] : [];
  const most = innerWidth < 640 ? 3 : 7;
  const power = 10 ** Math.floor(Math.log10((high - low) / most));
  const steps = (step) => Math.ceil(high / step) - Math.floor(low / step);
  const step = [1, 2, 5, 10, 20].map((factor) => factor * power).find((size) => steps(size) <= most);
  return Array.from({ length: steps(step) + 1 }, (_, i) => (Math.floor(low / step) + i) * step);
}
