// What the file holds: an index with a row for each input, and further down a card for each result.

const index = JSON.parse(byId("index").textContent);
const rows = index.rows;
for (const [number, row] of rows.entries()) {
  row.number = number;
  row.title = row.plane ? `${row.name} (${row.place || `page ${row.plane}`})` : row.name;
}
const results = rows.filter(row => row.id);

/** The summary's figures as columns. Each has a key, a name, a unit, and a function from a row to its value. */
const figureColumns = index.columns
  .map(({name, unit}, number) => ({
    key: `${name} ${unit}`,
    name,
    unit,
    value: row => row.figures[number],
    numeric: results.some(row => typeof row.figures[number] === "number"),
  }))
  .filter(column => column.name !== "unit");

const figuresOf = row => figureColumns.map(column => ({...column, value: column.value(row)}));
const isAboutTheImage = figure => ["image_width", "image_height", "elements"].includes(figure.name);

// No more cards than this are kept unpacked.
const MOST_UNPACKED = 400;
const unpacked = new Map();

const isLoading = () => document.readyState === "loading";
const loaded = new Promise(resolve => document.addEventListener("DOMContentLoaded", resolve));

/** A result's card, or nothing if the browser has not yet read that far. */
function cardOf(row) {
  if (!unpacked.has(row)) {
    const element = byId(`card-${row.number}`);
    // Only the line break after a card shows that it is whole.
    if (!element?.nextSibling) return undefined;
    unpacked.set(row, JSON.parse(element.textContent));
    if (unpacked.size > MOST_UNPACKED) unpacked.delete(unpacked.keys().next().value);
  }
  return unpacked.get(row);
}

/** A card's two tables, each a list of cells for each column: the export's own, and that of its parts. */
function tablesOf(card) {
  card.inflated ??= inflate(card.tables).then(({exported, listed}) => ({exported, listed: listed ?? exported}));
  return card.inflated;
}

function inflate(base64) {
  const letters = atob(base64);
  const bytes = new Uint8Array(letters.length);
  for (let place = 0; place < bytes.length; place++) bytes[place] = letters.charCodeAt(place);
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"))).json();
}

// The figures of a part that matter most. They lead its list, and are its tooltip.
const MAIN_FIGURES = ["length", "width", "area", "mean_intensity", "size", "members"];

/** The columns of a card's parts, with the main ones first. A part is known by its place from 0. */
function partColumns(card) {
  card.columns ??= tablesOf(card).then(({listed}) => columnsOf(listed, card.units));
  return card.columns;
}

function columnsOf(listed, units) {
  // The first column only numbers the parts.
  const [, ...table] = Object.entries(listed);
  const filled = table.filter(([name, cells]) => name !== "unit" && cells.some(isKnown));
  const columns = filled.map(([name, cells]) => {
    const numeric = name !== "members" && cells.every(cell => typeof cell !== "boolean" && !Number.isNaN(Number(cell)));
    const value = part => (numeric && isKnown(cells[part]) ? Number(cells[part]) : cells[part]);
    return {key: name, name, unit: units[name], numeric, value, main: MAIN_FIGURES.includes(name)};
  });
  const place = column => (column.main ? MAIN_FIGURES.indexOf(column.name) : MAIN_FIGURES.length);
  return columns.sort((one, other) => place(one) - place(other));
}
