// Reads what page_data.cpp wrote. Any file, column or value may be missing.

/** An excerpt's rows, as objects. */
function rowsOf(excerpt) {
  return (excerpt?.rows ?? []).map((row) =>
    Object.fromEntries(excerpt.columns.map((name, i) => [name, row[i]])),
  );
}

function leftOutNote(part, things, file) {
  return part?.left_out > 0 ? note(`${file} has ${amount(part.left_out)} more ${things}.`) : null;
}

/** The items in lists, one for each key, in order of first appearance. */
function groupsOf(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = JSON.stringify(keyOf(item));
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return [...groups.values()];
}

function distinct(items) {
  return [...new Set(items)];
}

function greatest(values) {
  return values.reduce((most, value) => (value != null && value > most ? value : most), -Infinity);
}

function least(values) {
  return values.reduce((most, value) => (value != null && value < most ? value : most), Infinity);
}

/** The index of the last of the ascending `times` that is not after `time`; -1 if all are. */
function indexAt(times, time) {
  let [low, high] = [0, times.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (times[middle] <= time) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/** A series of one window may not know where that ends. */
function endOf(series) {
  return series.end ?? series.times.at(-1) + 1;
}

/** One curve of a series, as a line to draw; null if it has no value. */
function lineOf(series, column, look) {
  const values = series?.curves[column];
  if (!values?.some((value) => value != null)) return null;
  const valueAt = (time) => (time > endOf(series) ? null : (values[indexAt(series.times, time)] ?? null));
  return { times: series.times, end: endOf(series), values, valueAt, ...look };
}

function thinningNote(series) {
  if (!(series?.windows_per_pair > 2)) return "";
  return ` Of every ${amount(series.windows_per_pair)} windows, the lowest and the highest are drawn.`;
}
