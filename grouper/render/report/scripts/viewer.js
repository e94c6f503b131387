// One picture in the whole window. It has a place in the browser's history, so Back closes it.

const ZOOM_STEP = 1.5;
const PAN_STEP = 80;

function openViewer(row) {
  history.pushState({viewer: true}, "");
  set({open: row.number});
}

class Viewer {
  dialog = byId("viewer");
  zoom = new Zoom(byId("stage"), event => this.parts.pick(this.scene.partAt(event)));
  parts = new Parts(this.zoom);
  scene = null;
  // The inputs to step through. They stay as they were on opening, even if a rejection drops one from the table.
  tour = [];

  constructor() {
    const buttons = {
      previous: () => this.step(-1),
      next: () => this.step(1),
      close: () => this.dialog.close(),
      "reject-picture": () => togglePicture(this.row),
      "zoom-in": () => this.zoom.by(ZOOM_STEP),
      "zoom-out": () => this.zoom.by(1 / ZOOM_STEP),
      fit: () => this.zoom.fit(),
    };
    for (const [id, action] of Object.entries(buttons)) byId(id).addEventListener("click", action);
    byId("stage").addEventListener("pointermove", event => this.#hover(event));
    byId("stage").addEventListener("pointerleave", () => this.parts.point(undefined));
    addEventListener("keydown", event => this.#press(event));
    addEventListener("resize", () => this.dialog.open && this.scene && this.zoom.by(1));
    this.dialog.addEventListener("close", () => this.#closed());
  }

  get row() {
    return rows[state.open];
  }

  /** Show the input that the state names, or close. */
  show() {
    if (!this.row) {
      this.dialog.close();
      return;
    }
    this.lastRow = this.row;
    const card = cardOf(this.row);
    this.scene = card ? new Scene(this.row, ROOM.viewer) : null;
    fill(byId("stage"), this.scene?.element);
    byId("scene").hidden = !card;
    this.dialog.querySelector(".salience").hidden = !hasSalience(this.row);
    if (!this.dialog.open) {
      this.tour = shown.includes(this.row) ? shown : [this.row];
      this.dialog.showModal();
    }
    if (card) this.zoom.show(this.scene);
    else if (this.row.id && isLoading()) setTimeout(() => this.scene || this.show(), PATIENCE);
    this.parts.show(this.scene);
    this.#describe();
  }

  /** Follow a change to the review or the least salience. */
  draw() {
    if (!this.dialog.open) return;
    this.scene?.draw();
    this.parts.draw();
    this.#describe();
  }

  step(by) {
    const row = this.tour[this.tour.indexOf(this.row) + by];
    if (row) set({open: row.number});
  }

  #describe() {
    const {row, scene, tour} = this;
    const place = tour.indexOf(row);
    const rejected = reviewOf(row).picture;
    fill(byId("viewer-name"), visible(row.title));
    fill(byId("place"), `${formatted(place + 1)} of ${formatted(tour.length)}`);
    byId("previous").ariaDisabled = place === 0;
    byId("next").ariaDisabled = place === tour.length - 1;
    fill(byId("reject-picture"), rejected ? "Restore picture" : "Reject picture");
    byId("reject-picture").hidden = byId("viewer-recipe").hidden = !row.id;
    this.dialog.classList.toggle("rejected", rejected);

    const about = scene && [html("p", {}, scene.card.words), legendOf(row, true), figureList(figuresOf(row))];
    fill(byId("viewer-about"), messagesOf(row), about);
    if (row.id) fill(byId("viewer-recipe").lastChild, recipeList(index.recipes[row.recipe], [row]));
  }

  #closed() {
    // The event comes late, and the viewer may have been opened again since.
    if (this.dialog.open) return;
    if (history.state?.viewer) history.back();
    set({open: null});
    lists.find(list => list.frame === document.activeElement)?.goTo(this.lastRow);
  }

  #hover(event) {
    if (this.zoom.isDragging) return;
    const part = hover(this.scene, event);
    byId("stage").classList.toggle("over", part !== undefined);
    this.parts.point(part);
  }

  #press(event) {
    if (!this.dialog.open || event.defaultPrevented || isShortcut(event) || event.target.type === "range") return;
    const isArrow = event.key.startsWith("Arrow");
    const key = isArrow ? (event.shiftKey ? "Shift" : "") + event.key : event.key.toLowerCase();
    const action = {ArrowLeft: () => this.step(-1), ArrowRight: () => this.step(1), ...this.#sceneKeys()}[key];
    if (action) {
      event.preventDefault();
      action();
    }
  }

  #sceneKeys() {
    const {zoom, parts} = this;
    const reject = () => (parts.table.current === undefined ? togglePicture(this.row) : parts.rejectPicked());
    return (
      this.scene && {
        ArrowUp: () => parts.table.step(-1),
        ArrowDown: () => parts.table.step(1),
        ShiftArrowLeft: () => zoom.pan(PAN_STEP, 0),
        ShiftArrowRight: () => zoom.pan(-PAN_STEP, 0),
        ShiftArrowUp: () => zoom.pan(0, PAN_STEP),
        ShiftArrowDown: () => zoom.pan(0, -PAN_STEP),
        "+": () => zoom.by(ZOOM_STEP),
        "=": () => zoom.by(ZOOM_STEP),
        "-": () => zoom.by(1 / ZOOM_STEP),
        0: () => zoom.fit(),
        o: () => set({outlines: !state.outlines}),
        x: reject,
        delete: reject,
      }
    );
  }
}

function setUpViewer() {
  const viewer = new Viewer();
  viewer.lastRow = viewer.row;
  if (!history.state?.viewer) state.open = null;
  watch(["open"], () => viewer.show());
  watch(["review", "salience"], () => viewer.draw());
  addEventListener("popstate", () => set({open: (history.state?.viewer ? viewer.lastRow?.number : null) ?? null}));
}
