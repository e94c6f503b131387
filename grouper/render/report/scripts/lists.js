// A list of any length, of which only the items near the screen exist. It is one stop for the Tab key.

// A list of no more items than this is made whole. A longer one prints no more than the second number.
const FEW = 60;
const MOST_PRINTED = 300;

const lists = [];
let isPrinting = false;

/**
 * A subclass lays the items out in lines of one height. It has:
 * - `make(item)`, which gives an item's element;
 * - `layout()`, which gives the items `across` a line, its `height`, and the `top` and `span` of what is in sight;
 * - `pad(above, below)`, which makes room for the lines that do not exist;
 * - `scrollToLine(line)`.
 *
 * `actions` are `open` and `reject`, and may have `move`. Each takes an item.
 */
class List {
  items = [];
  current = undefined;
  #made = new Map();

  constructor(frame, holder, actions) {
    Object.assign(this, {frame, holder, actions});
    frame.onkeydown = event => this.#press(event);
    frame.onfocus = () => frame.matches(":focus-visible") && this.#arrive();
    holder.onclick = event => this.#click(event);
    lists.push(this);
  }

  /** Show these items. Those that are on screen are made anew. */
  show(items = this.items) {
    this.items = items;
    if (!items.includes(this.current)) this.current = undefined;
    this.#made.clear();
    this.draw();
  }

  /** Make the items that have come into sight, and drop those that have left. */
  draw() {
    const wanted = this.items.slice(...this.#window());
    // Old elements go only now. Measuring a page without them would make the browser scroll.
    if (!this.#made.size) this.holder.replaceChildren();
    const staying = new Set(wanted);
    for (const [item, element] of this.#made) {
      if (!staying.has(item)) {
        element.remove();
        this.#made.delete(item);
      }
    }
    let next = this.holder.firstChild;
    for (const item of wanted) {
      if (this.#made.has(item)) next = this.#made.get(item).nextSibling;
      else this.#made.set(item, this.holder.insertBefore(this.make(item), next));
    }
    this.#markCurrent();
  }

  /** The places of the first item to make and of the one after the last. This also pads for the others. */
  #window() {
    const count = this.items.length;
    if (isPrinting || count <= FEW) {
      this.pad(0, 0);
      return [0, MOST_PRINTED];
    }
    const {across, height, top, span} = this.layout();
    const lines = Math.ceil(count / across);
    const spare = Math.ceil(span / height / 2);
    const first = clamp(Math.floor(Math.min(top, lines * height - span) / height) - spare, 0, lines - 1);
    const stop = Math.min(first + Math.ceil(span / height) + 2 * spare + 1, lines);
    this.pad(first * height, (lines - stop) * height);
    return [first * across, stop * across];
  }

  elementOf(item) {
    return this.#made.get(item);
  }

  itemAt(target) {
    for (const [item, element] of this.#made) {
      if (element.contains(target)) return item;
    }
  }

  /** Make an item the current one, and bring it into sight. */
  goTo(item) {
    const place = this.items.indexOf(item);
    this.current = place < 0 ? undefined : item;
    if (place >= 0) this.scrollToLine(Math.floor(place / this.layout().across));
    this.draw();
  }

  /** Go some items on or back. */
  step(by) {
    if (!this.items.length) return;
    const item = this.items[clamp(this.items.indexOf(this.current) + by, 0, this.items.length - 1)];
    this.goTo(item);
    this.actions.move?.(item);
  }

  #markCurrent() {
    const id = `${this.frame.id}-current`;
    for (const [item, element] of this.#made) {
      element.classList.toggle("current", item === this.current);
      if (item === this.current) element.id = `${id}-${this.items.indexOf(item)}`;
      else element.removeAttribute("id");
    }
    this.frame.setAttribute("aria-activedescendant", this.#made.get(this.current)?.id ?? "");
  }

  #arrive() {
    if (this.current === undefined) this.step(1);
    else this.goTo(this.current);
  }

  #press(event) {
    if (event.target !== this.frame || isShortcut(event) || (event.shiftKey && event.key.length > 1)) return;
    const {across, height, span} = this.layout();
    const page = across * Math.max(1, Math.floor(span / height) - 1);
    const steps = {ArrowUp: -across, ArrowDown: across, PageUp: -page, PageDown: page, Home: -Infinity, End: Infinity};
    if (across > 1) Object.assign(steps, {ArrowLeft: -1, ArrowRight: 1});

    if (event.key in steps) this.step(steps[event.key]);
    else if (this.current === undefined) return;
    else if (event.key === "Enter") this.actions.open(this.current);
    else if (["x", "X", " ", "Delete"].includes(event.key)) this.#rejectCurrent();
    else return;
    event.preventDefault();
  }

  /** If a filter then drops the item, the next takes its place. */
  #rejectCurrent() {
    const place = this.items.indexOf(this.current);
    this.actions.reject(this.current);
    if (this.current === undefined) this.step(place + 1);
  }

  #click(event) {
    const item = this.itemAt(event.target);
    if (item === undefined) return;
    this.current = item;
    this.frame.focus({preventScroll: true});
    this.#markCurrent();
    if (event.target.closest(".rejects")) this.actions.reject(item);
    else this.actions.open(item);
  }
}

function drawLists() {
  for (const list of lists) list.draw();
}

function setUpLists() {
  addEventListener("scroll", drawLists, {capture: true, passive: true});
  addEventListener("resize", drawLists);
  for (const [name, printing] of [
    ["beforeprint", true],
    ["afterprint", false],
  ]) {
    addEventListener(name, () => {
      isPrinting = printing;
      for (const {frame, items} of lists) {
        if (items.length > MOST_PRINTED) frame.dataset.cut = `The first ${MOST_PRINTED} of ${formatted(items.length)}`;
        else delete frame.dataset.cut;
      }
      drawLists();
    });
  }
}
