// A sortable table.

// A table on paper shrinks if it has more columns than this.
const PRINTED_COLUMNS = 15;

/**
 * `actions` has those of any list, `sort(order)`, and `classOf(item)`.
 * A column may have a `width` in pixels, and `cell(item)` for what its cells hold.
 */
class Table extends List {
  #head = html("thead");
  #gaps = [0, 1].map(() => html("td"));

  constructor(frame, actions) {
    super(frame, html("tbody"), actions);
    const [above, below] = this.#gaps.map(gap =>
      html("tbody", {class: "gap", "aria-hidden": true}, html("tr", {}, gap)),
    );
    this.table = frame.appendChild(html("table", {}, this.#head, above, this.holder, below));
  }

  setColumns(columns) {
    this.columns = columns;
    this.table.style.width = `${columns.reduce((sum, column) => sum + widthOf(column), 0)}px`;
    this.table.style.setProperty("--shrink", Math.min(1, PRINTED_COLUMNS / columns.length));
    fill(
      this.#head,
      html(
        "tr",
        {},
        columns.map(column => this.#heading(column)),
      ),
    );
  }

  /** Mark the column that the items are sorted by. */
  setOrder(order) {
    this.order = order;
    for (const [place, heading] of [...this.#head.querySelectorAll("th")].entries()) {
      const isSorted = this.columns[place].key === order?.key;
      heading.ariaSort = isSorted ? (order.down ? "descending" : "ascending") : null;
    }
  }

  #heading(column) {
    const {key, name, unit, numeric} = column;
    // Figures start with the largest, and a third click gives the first order back.
    const orders = [{key, down: Boolean(numeric)}, {key, down: !numeric}, null];
    const next = () => orders[this.order?.key === key ? orders.findIndex(({down}) => down === this.order.down) + 1 : 0];
    const onclick = () => {
      this.frame.scrollTop = 0;
      this.actions.sort(next());
    };
    const words = [spoken(name), unit && html("span", {class: "unit"}, ` (${unit})`)];
    const button = html("button", {type: "button", title: index.meanings[name], onclick}, words);
    return html("th", {scope: "col", class: classOfColumn(column), style: `width: ${widthOf(column)}px`}, button);
  }

  make(item) {
    const cell = column => {
      const content = column.cell ? column.cell(item) : formatted(column.value(item));
      const title = column.cell || column.numeric ? null : content;
      return html("td", {class: classOfColumn(column), title}, content);
    };
    return html("tr", {class: this.actions.classOf(item)}, this.columns.map(cell));
  }

  layout() {
    const height = parseFloat(getComputedStyle(this.frame).getPropertyValue("--row"));
    return {across: 1, height, top: this.frame.scrollTop, span: Math.max(this.frame.clientHeight, 10 * height)};
  }

  pad(...heights) {
    for (const [place, height] of heights.entries()) this.#gaps[place].style.height = `${height}px`;
  }

  scrollToLine(line) {
    const {height} = this.layout();
    const room = this.frame.clientHeight - this.#head.offsetHeight;
    this.frame.scrollTop = clamp(this.frame.scrollTop, (line + 1) * height - room, line * height);
  }
}

const classOfColumn = column => (column.numeric ? "number" : column.pinned ? "pinned" : null);

/** A heading has room for two lines. */
function widthOf({width, name, unit, numeric}) {
  const words = [...name.split("_"), ...(unit ? [`(${unit})`] : [])];
  const lineLength = cut => Math.max(words.slice(0, cut).join(" ").length, words.slice(cut).join(" ").length);
  const letters = Math.min(...words.map((_, cut) => lineLength(cut)));
  return width ?? Math.max(numeric ? 72 : 84, 32 + 8 * letters);
}

/** The column of boxes that are ticked for what is kept. */
function keepBoxes(column, nameOf) {
  const box = item => {
    const checked = column.value(item) ? "" : null;
    return html("input", {
      type: "checkbox",
      tabindex: -1,
      checked,
      class: "rejects",
      "aria-label": `Keep ${nameOf(item)}`,
    });
  };
  return {...column, width: 64, cell: item => isKnown(column.value(item)) && box(item)};
}
