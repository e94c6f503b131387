// One figure over the batch. A bar, or the two boxes under it, filter by that figure.

const MOST_BARS = 20;
// The histogram starts with the first of these that all results have.
const FIRST_FIGURES = ["total_length", "groups"];
// No bar is lower than this share of the highest, so that one outlier among thousands can be seen.
const LEAST_HEIGHT = 0.04;

const histogramColumns = inputColumns.filter(column => column.numeric);

/** Bins of a round width that hold the values, each with its values and the range that picks just those. */
function binned(values) {
  const least = values.reduce((one, other) => Math.min(one, other));
  const most = values.reduce((one, other) => Math.max(one, other));
  const whole = values.every(Number.isInteger);
  const bars = clamp(2 * Math.ceil(Math.sqrt(values.length)), 8, MOST_BARS);
  const rough = Math.max((most - least) / bars, Math.abs(most) * 1e-9, whole ? 1 : 0);
  const power = 10 ** Math.floor(Math.log10(rough));
  const width = power * [1, 2, 5, 10].find(factor => factor * power >= rough);

  const edge = number => Number((number * width).toPrecision(12));
  const binOf = value => Math.floor(value / width) + (value >= edge(Math.floor(value / width) + 1));
  const held = Map.groupBy(values, binOf);
  return Array.from({length: binOf(most) - binOf(least) + 1}, (_, place) => {
    const number = binOf(least) + place;
    const own = held.get(number) ?? [];
    const from = own.reduce((one, other) => Math.min(one, other), edge(number));
    const to = whole ? edge(number + 1) - 1 : edge(number + 1);
    // A value on the edge belongs to the next bin.
    const last = held.get(number + 1)?.includes(to) ? own.reduce((one, other) => Math.max(one, other), from) : to;
    return {values: own, from, to, range: {least: from, most: last}};
  });
}

function barOf({values, from, to, range}, highest, unit) {
  const count = values.length;
  const isChosen = state.least === range.least && state.most === range.most;
  const isOutside = !values.some(isInRange);
  const span = from === to ? withUnit(from, unit) : `${formatted(from)} to ${withUnit(to, unit)}`;
  const words = `${span}: ${counted(count, "input")}`;
  const height = count && Math.max(count / highest, LEAST_HEIGHT);
  const attributes = {
    type: "button",
    title: words,
    "aria-label": words,
    "aria-pressed": isChosen,
    disabled: count ? null : "",
  };
  const onclick = () => set(isChosen ? {least: null, most: null} : range);
  const isCounted = count && (count < 100 || count === highest);
  const bar = html("span", {style: `height: ${100 * height}%`, "data-count": isCounted ? formatted(count) : null});
  return html("button", {...attributes, class: isOutside ? "outside" : null, onclick}, bar);
}

function drawHistogram() {
  const column = columnFor(state.figure);
  const values = candidates.map(column.value).filter(value => typeof value === "number");
  const bins = values.length ? binned(values) : [];
  const highest = Math.max(...bins.map(bin => bin.values.length));
  const focused = [...byId("bars").children].indexOf(document.activeElement);
  fill(
    byId("bars"),
    bins.map(bin => barOf(bin, highest, column.unit)),
  );
  byId("bars").children[focused]?.focus();
  const ends = bins.length ? [...new Set([bins[0].from, bins.at(-1).to])] : [];
  fill(
    byId("axis"),
    ends.map(end => html("span", {}, withUnit(end, column.unit))),
  );
}

function setUpHistogram() {
  const label = ({name, unit}) => spoken(name) + (unit ? ` (${unit})` : "");
  fill(
    byId("figure"),
    histogramColumns.map(column => html("option", {value: column.key}, label(column))),
  );
  const common = histogramColumns.filter(column => results.every(row => isKnown(column.value(row))));
  const first = FIRST_FIGURES.map(name => common.find(column => column.name === name)).find(Boolean);
  if (!columnFor(state.figure)) state.figure = (first ?? histogramColumns[0]).key;

  byId("histogram").hidden = results.length < 2;
  byId("figure").addEventListener("input", event => set({figure: event.target.value, least: null, most: null}));
  watch(["figure"], () => (byId("figure").value = state.figure));
  for (const name of ["least", "most"]) bind(byId(name), name, "value", text => (text === "" ? null : Number(text)));
  watch(["shown"], drawHistogram);
}
