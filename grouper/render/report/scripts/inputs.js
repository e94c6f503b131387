// The table of inputs.

class InputsTable extends Table {
  /** An input without figures has the cause in their place. */
  make(row) {
    const line = super.make(row);
    if (!row.id) {
      const [keep, name, ...rest] = line.children;
      fill(line, keep, name, html("td", {colspan: rest.length}, `failed: ${visible(row.failure)}`));
    }
    return line;
  }
}

function setUpInputs() {
  const classOf = row =>
    (row.failure ? "failed" : row.warnings.length ? "warned" : "") + (reviewOf(row).picture ? " rejected" : "");
  const sort = order => {
    const isNewFigure = columnFor(order?.key)?.numeric && state.least === null && state.most === null;
    set(isNewFigure ? {sort: order, figure: order.key} : {sort: order});
  };
  const table = new InputsTable(byId("inputs"), {open: openViewer, reject: togglePicture, sort, classOf});

  const longest = rows.reduce((most, row) => Math.max(most, row.title.length), 0);
  const nameWidth = clamp(24 + 7.5 * longest, 120, Math.min(380, 0.45 * innerWidth));
  const looks = {
    keep: keepBoxes(keepColumn, row => row.title),
    input: {width: nameWidth, pinned: true, cell: row => nameLine(row.title)},
    message: {width: 420},
    result: {width: 320, cell: row => nameLine(row.result ?? "")},
  };
  table.setColumns(inputColumns.map(column => ({...column, ...looks[column.key]})));

  watch(["sort"], () => table.setOrder(state.sort));
  watch(["shown"], () => table.show(shown));
  watch(["search", "show", "least", "most"], () => (table.frame.scrollTop = 0));
}
