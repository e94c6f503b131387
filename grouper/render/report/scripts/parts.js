// The viewer's list of a picture's contours, branches, objects, regions or groups, and the one that is picked.

class Parts {
  #order = null;
  #columns = [];

  constructor(zoom) {
    this.zoom = zoom;
    this.table = new Table(byId("parts"), {
      open: part => this.pick(part, "closeIn"),
      move: part => this.pick(part, "reveal"),
      reject: part => togglePart(this.scene.row, part),
      sort: order => this.#sort(order),
      classOf: part => (reviewOf(this.scene.row).parts.has(part) ? "rejected" : null),
    });
    this.table.frame.addEventListener("pointermove", event => this.scene?.point(this.table.itemAt(event.target)));
    this.table.frame.addEventListener("pointerleave", () => this.scene?.point(undefined));
    byId("restore-parts").addEventListener("click", () => {
      restoreParts(this.scene.row);
      this.table.frame.focus();
    });
  }

  /** List the parts of a scene, or of none. */
  async show(scene) {
    this.scene = null;
    this.awaited = scene;
    this.table.show([]);
    for (const id of ["parts-head", "parts", "picked"]) byId(id).hidden = !scene;
    if (!scene) return;

    const columns = await partColumns(scene.card);
    if (this.awaited !== scene) return;
    this.scene = scene;
    this.figures = columns;
    const widened = column => (column.name === "members" ? {...column, width: 280} : column);
    this.#columns = [...this.#ownColumns(), ...columns.map(widened)];
    this.table.setColumns(this.#columns);
    this.table.frame.scrollTop = 0;
    this.#sort(this.#order);
  }

  #ownColumns() {
    const {row, card} = this.scene;
    const keep = {key: "keep", name: "keep", value: part => Number(!reviewOf(row).parts.has(part))};
    const cell = part => [mark("area", shapesOf(card)[part].colour), String(part + 1)];
    const number = {key: "number", name: row.noun, value: part => part + 1, cell, pinned: true};
    return [keepBoxes(keep, part => `${row.noun} ${part + 1}`), number];
  }

  #sort(order) {
    this.#order = order;
    this.table.setOrder(order);
    this.draw();
  }

  draw() {
    if (!this.scene) return;
    const {row, card} = this.scene;
    const listed = [...shapesOf(card).keys()].filter(part => !isFaint(shapesOf(card)[part]));
    const column = this.#columns.find(({key}) => key === this.#order?.key);
    this.table.show(sorted(listed, column, this.#order?.down));

    const faint = row.count - listed.length;
    fill(byId("parts-title"), partsLine(row), faint > 0 && `, ${formatted(faint)} hidden as faint`);
    byId("restore-parts").hidden = !reviewOf(row).parts.size;
    this.#drawPicked();
  }

  /** Pick a part, or none. `look` names the way in which the picture follows. */
  pick(part, look) {
    if (!this.scene) return;
    this.table.goTo(part);
    if (look) this.zoom[look](shapesOf(this.scene.card)[part]);
    this.#drawPicked();
  }

  /** Mark the row of the part under the pointer. */
  point(part) {
    this.table.holder.querySelector(".pointed")?.classList.remove("pointed");
    this.table.elementOf(part)?.classList.add("pointed");
  }

  rejectPicked() {
    togglePart(this.scene.row, this.table.current);
  }

  #drawPicked() {
    const {row} = this.scene;
    const part = this.table.current;
    const hadFocus = byId("picked").contains(document.activeElement);
    this.scene.choose(part);
    if (part === undefined) {
      const hint = `Click any ${row.noun} in the picture or the list to see or reject it.`;
      fill(byId("picked"), row.count > 0 && html("p", {class: "hint"}, hint));
      return;
    }
    const name = `${row.noun} ${part + 1}`;
    const verb = reviewOf(row).parts.has(part) ? "Restore" : "Reject";
    const button = html("button", {type: "button", onclick: () => this.rejectPicked()}, `${verb} ${name}`);
    const figures = this.figures.map(column => ({...column, value: column.value(part)}));
    fill(byId("picked"), html("div", {class: "top"}, html("h3", {}, name), button), figureList(figures));
    if (hadFocus) button.focus();
  }
}
