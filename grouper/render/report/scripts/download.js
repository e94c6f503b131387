// Tables without what was rejected. The rows are those of `grouper export`, with the input's name in front.

// This many cards are unpacked at once.
const AT_ONCE = 100;
// The column of each format that holds the number of a row's part.
const PART_COLUMN = {table: "label", branches: "branch", csv: "label"};

const formulaUnless = new RegExp(`^(?:${index.formula.unless})$`);

/** Text that a spreadsheet will not run. */
function inert(text) {
  const trimmed = text.replace(/^ +| +$/g, "");
  const isFormula = index.formula.starts.some(start => trimmed.startsWith(start)) && !formulaUnless.test(trimmed);
  return isFormula ? `'${text}` : text;
}

const quoted = text => (/[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);
const csvCells = values => values.map(value => quoted(inert(String(value ?? "")))).join(",");
const csvLine = values => `${csvCells(values)}\r\n`;

function save(name, header, pieces) {
  const address = URL.createObjectURL(new Blob(["\ufeff", csvLine(header), ...pieces], {type: "text/csv"}));
  html("a", {href: address, download: name}).click();
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
}

/** For each of these results in turn: its row, its export, and the places of the export's rows that are kept. */
async function* keptRows(chosen, progress) {
  await loaded;
  for (let start = 0; start < chosen.length; start += AT_ONCE) {
    progress(start / chosen.length);
    const some = chosen.slice(start, start + AT_ONCE);
    const tables = await Promise.all(some.map(row => tablesOf(cardOf(row))));
    for (const [place, row] of some.entries()) {
      const {exported} = tables[place];
      const numbers = exported[PART_COLUMN[row.format]];
      const rejected = reviewOf(row).parts;
      yield {row, exported, kept: [...numbers.keys()].filter(line => !rejected.has(numbers[line] - 1))};
    }
  }
}

/** The columns that tell which input a row is of. An input with several results needs the result's name too. */
function nameColumns(chosen) {
  const columns = {file: row => row.name, plane: row => row.plane ?? 1};
  if (chosen.some(row => row.place)) columns.place = row => row.place;
  if (new Set(chosen.map(row => row.title)).size < chosen.length) columns.result = row => row.result;
  return columns;
}

async function downloadParts(name, ofKind, progress) {
  const names = nameColumns(ofKind);
  const header = new Set();
  const pieces = [];
  for await (const {row, exported, kept} of keptRows(ofKind, progress)) {
    for (const column of Object.keys(exported)) header.add(column);
    if (reviewOf(row).picture) continue;
    const front = csvCells(Object.values(names).map(value => value(row)));
    // The export has made its own cells inert.
    const columns = [...header].map(column => exported[column]?.map(quoted));
    const lines = kept.map(line => `${front},${columns.map(cells => cells?.[line]).join(",")}`);
    pieces.push({lines, width: header.size});
  }
  // A later result may have brought more columns, such as those of a second channel.
  const text = ({lines, width}) => lines.map(line => `${line}${",".repeat(header.size - width)}\r\n`).join("");
  save(`${name}.csv`, [...Object.keys(names), ...header], pieces.map(text));
}

/** The summary's figures for each picture that is kept, and the count and size of the parts that are kept in it. */
async function downloadSummary(progress) {
  const names = nameColumns(results);
  const figures = [...new Set(index.columns.map(column => column.name))];
  const lines = [];
  for await (const {row, exported, kept} of keptRows(results.filter(SHOWS.kept), progress)) {
    const own = new Map(Object.entries(row.figures).map(([number, value]) => [index.columns[number].name, value]));
    const total = cells => cells && Number(kept.reduce((sum, line) => sum + Number(cells[line]), 0).toPrecision(10));
    const rejected = reviewOf(row).parts.size;
    const front = Object.values(names).map(value => value(row));
    const review = [row.count - rejected, total(exported.length), total(exported.area), rejected];
    lines.push(csvLine([...front, ...review, ...figures.map(name => own.get(name)), messageColumn.value(row)]));
  }
  const header = [...Object.keys(names), "kept", "kept_length", "kept_area", "rejected", ...figures, "message"];
  save("summary.csv", header, lines);
}

function downloadButton(name, download, look) {
  const label = `Download ${name}`;
  const button = html("button", {type: "button", class: look}, label);
  button.addEventListener("click", async () => {
    if (button.ariaDisabled) return;
    button.ariaDisabled = true;
    try {
      await download(share => fill(button, `${label}: ${Math.floor(100 * share)}%`));
    } catch (error) {
      notify(`The table could not be made: ${error.message}`);
    }
    button.ariaDisabled = null;
    fill(button, label);
  });
  return button;
}

function drawLeftOut() {
  const pictures = results.filter(row => reviewOf(row).picture).length;
  const words = pictures ? [counted(pictures, "picture")] : [];
  for (const own of Map.groupBy(results.filter(SHOWS.kept), row => row.noun).values()) {
    const parts = own.reduce((sum, row) => sum + reviewOf(row).parts.size, 0);
    if (parts) words.push(counted(parts, own[0].noun, own[0].plural));
  }
  const list = new Intl.ListFormat("en").format(words);
  fill(byId("left-out"), words.length ? `Without the ${list} that you rejected` : "Nothing is rejected yet");
}

function setUpDownloads() {
  const kinds = Map.groupBy(results, row => (row.format === "csv" ? "members" : row.plural));
  const buttons = [...kinds].map(([name, own]) =>
    downloadButton(name, progress => downloadParts(name, own, progress), "main"),
  );
  fill(byId("download-buttons"), buttons, downloadButton("summary", downloadSummary));
  byId("downloads").hidden = !results.length;
  watch(["review"], drawLeftOut);
}
