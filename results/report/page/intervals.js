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
  const difference = (option) =>
    option === options[0] ? null : intervalOf(estimateOf(option), "diff", "diff_ci_low", "diff_ci_high");
  const signed = (value) => (value > 0 ? "+" : "") + metricValue(metric, value);
  const missing = ({ n_missing }) => (n_missing > 0 ? `no value in ${n_missing} of the runs` : NOTHING);
  const meanText = (option) =>
    mean(option) ? meanAndMargin(metric, estimateOf(option)) : missing(estimateOf(option));
  const differenceText = (option) => {
    const interval = difference(option);
    return interval ? [signed(interval.middle), html("small", {}, doubtAbout(interval, metric))] : NOTHING;
  };
  return html(
    "div",
    { class: "intervals" },
    table(options, [
      { title: options[0].heading, isText: true, cell: optionName },
      { title: "Mean", cell: meanText },
      { title: "", cell: intervalBars(options, mean, []) },
      { title: "Paired difference", cell: differenceText },
      { title: "", cell: intervalBars(options, difference, [0]) },
    ]),
  );
}

/** A single repetition has a middle and no ends. */
function intervalOf(estimate, middle, low, high) {
  return estimate[middle] == null
    ? null
    : { middle: estimate[middle], low: estimate[low], high: estimate[high] };
}

function doubtAbout({ middle, low, high }, metric) {
  if (low == null || low === high) return "";
  return low <= 0 && high >= 0 ? "within noise" : `± ${metricValue(metric, high - middle)}`;
}

/** Gives what draws an option's interval, on a scale that holds all of them and the `rules`. */
function intervalBars(options, intervalFor, rules) {
  const values = [...rules, ...present(options.map(intervalFor)).flatMap(Object.values)];
  const [from, to] = [least(values), greatest(values)];
  const x = (value) => `${to > from ? 3 + (94 * (value - from)) / (to - from) : 50}%`;
  return (option) => {
    const interval = intervalFor(option);
    return (
      interval &&
      svg(
        "svg",
        { class: "interval", color: option.color },
        rules.map((value) => svg("line", { class: "rule", x1: x(value), x2: x(value), y1: 0, y2: "100%" })),
        interval.low != null &&
          svg("line", { x1: x(interval.low), x2: x(interval.high), y1: "50%", y2: "50%" }),
        svg("circle", { cx: x(interval.middle), cy: "50%", r: 4 }),
      )
    );
  };
}
