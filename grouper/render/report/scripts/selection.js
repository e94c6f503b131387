// Which inputs are shown, and in what order.

const collator = new Intl.Collator("en", {numeric: true});

const SHOWS = {
  all: () => true,
  failed: row => row.failure,
  warned: row => row.warnings.length,
  rejected: row => reviewOf(row).picture || reviewOf(row).parts.size,
  kept: row => row.id && !reviewOf(row).picture,
};

const nameColumn = {key: "input", name: "input", value: row => row.title};
const messageColumn = {
  key: "message",
  name: "message",
  value: row => [row.failure, ...row.warnings].filter(Boolean).join("; "),
};
const resultColumn = {key: "result", name: "result", value: row => row.result};
const keepColumn = {key: "keep", name: "keep", value: row => (row.id ? Number(!reviewOf(row).picture) : null)};
const rejectedColumn = {
  key: "rejected",
  name: "rejected",
  numeric: true,
  value: row => row.id && reviewOf(row).parts.size,
};

/** The count and the sizes lead the table. */
const placeOfFigure = figure => (figure.name === "groups" ? 0 : isAboutTheImage(figure) ? 3 : figure.unit ? 1 : 2);

const inputColumns = [
  keepColumn,
  nameColumn,
  ...[...figureColumns, rejectedColumn].sort((one, other) => placeOfFigure(one) - placeOfFigure(other)),
  ...(rows.some(messageColumn.value) ? [messageColumn] : []),
  resultColumn,
];
const columnFor = key => inputColumns.find(column => column.key === key);

/** The rows that pass all filters but the histogram's range, and those that pass all, in order. */
let candidates = [];
let shown = [];

function select() {
  candidates = searched(rows.filter(SHOWS[state.show]), state.search);
  const figure = columnFor(state.figure);
  shown = sorted(
    candidates.filter(row => isInRange(figure.value(row))),
    columnFor(state.sort?.key),
    state.sort?.down,
  );
  changed("shown");
}

function isInRange(value) {
  if (state.least === null && state.most === null) return true;
  return value >= (state.least ?? -Infinity) && value <= (state.most ?? Infinity);
}

/** Items by their values in a column. Those without one come last. */
function sorted(items, column, down) {
  if (!column) return items;
  const keyed = items.map(item => ({item, value: column.value(item)}));
  const known = keyed.filter(({value}) => isKnown(value));
  const compare = typeof known[0]?.value === "number" ? (one, other) => one - other : collator.compare;
  known.sort((one, other) => (down ? -1 : 1) * compare(one.value, other.value));
  return [...known, ...keyed.filter(({value}) => !isKnown(value))].map(({item}) => item);
}

/** Text without what people and file systems spell differently: case, accents, and the kind of slash. */
function folded(text) {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").toUpperCase().replaceAll("\\", "/");
}

/** The rows whose names fit a search, with the best fits first. */
function searched(among, text) {
  const wanted = folded(text)
    .trim()
    .replace(/^(["'])(.+)\1$/, "$2");
  if (!wanted) return among;
  const words = wanted.split(/[\s*]+/);
  const hasAll = name => words.every(word => name.includes(word));
  const tests = [
    // The whole name, with or without its folders and its ending; a longer path to it; a part; then all words.
    name => [name, name.replace(/\.[^./]*$/, "")].some(whole => `/${whole}`.endsWith(`/${wanted}`)),
    name => wanted.endsWith(`/${name}`),
    name => name.includes(wanted),
    hasAll,
  ];
  const fits = Map.groupBy(among, row => tests.findIndex(test => test((row.folded ??= folded(row.title)))));
  const found = tests.flatMap((_, fit) => fits.get(fit) ?? []);
  return found.length ? found : among.filter(row => row.result && hasAll(folded(row.result)));
}

function setUpSelection() {
  bind(byId("search"), "search");
  bind(byId("show"), "show");
  watch(["search", "show", "sort", "figure", "least", "most", "review"], select);
  watch(["shown"], drawSelection);
  byId("clear").addEventListener("click", () => {
    set(NO_FILTER);
    byId("search").focus();
  });
  byId("reject-shown").addEventListener("click", () => rejectPictures(shown, shown.some(SHOWS.kept)));

  // The browser's own search sees only the rows that are on screen.
  addEventListener("keydown", event => {
    const isSearch = (event.ctrlKey || event.metaKey) && event.key === "f";
    if (isSearch && rows.length > FEW && state.open === null && event.target !== byId("search")) {
      event.preventDefault();
      byId("search").focus();
    }
  });
}

function drawSelection() {
  const filtered = Object.entries(NO_FILTER).some(([name, value]) => state[name] !== value);
  const pictures = shown.filter(row => row.id).length;
  byId("shown").textContent = filtered ? `${formatted(shown.length)} of ${formatted(rows.length)} shown` : "";
  byId("clear").hidden = !filtered;
  byId("reject-shown").hidden = !filtered || pictures < 2;
  byId("reject-shown").textContent = `${shown.some(SHOWS.kept) ? "Reject" : "Restore"} these ${formatted(pictures)}`;
  byId("nothing").hidden = shown.length > 0 || !filtered;
}
