// The pictures under the table, in the table's order.

// While the file is being read, cards that lack their picture are tried again after this many milliseconds.
const PATIENCE = 200;

class Gallery extends List {
  #scenes = new WeakMap();

  constructor(frame) {
    super(frame, frame, {open: openViewer, reject: togglePicture});
    frame.addEventListener("pointermove", event => {
      const scene = this.#scenes.get(event.target.closest("svg"));
      if (scene) hover(scene, event);
      else hideTip();
    });
  }

  make(row) {
    const card = cardOf(row);
    const rejected = reviewOf(row).picture;
    const button = html("button", {type: "button", class: "rejects", tabindex: -1}, rejected ? "Restore" : "Reject");
    const caption = html(
      "figcaption",
      {},
      html("div", {class: "top"}, nameLine(row.title), row.id && button),
      messagesOf(row),
      card && [
        html("p", {}, partsLine(row)),
        figureList(cardFigures(row)),
        legendOf(row, reviewOf(row).parts.size > 0),
      ],
    );
    return html("figure", {class: rejected ? "panel rejected" : "panel"}, this.#picture(row, card), caption);
  }

  #picture(row, card) {
    if (!row.id) return html("div", {class: "frame empty", "aria-hidden": true}, "×");
    if (!card) return html("div", {class: "frame awaited"});
    const scene = new Scene(row, ROOM.card);
    this.#scenes.set(scene.element, scene);
    return html("div", {class: "frame"}, scene.element);
  }

  drawOutlines() {
    for (const element of this.frame.querySelectorAll("svg")) this.#scenes.get(element).draw();
  }

  layout() {
    const style = getComputedStyle(this.frame);
    const height = parseFloat(style.gridAutoRows) + parseFloat(style.rowGap);
    const across = style.gridTemplateColumns.split(" ").length;
    return {across, height, top: -this.frame.getBoundingClientRect().top, span: innerHeight};
  }

  pad(above, below) {
    this.frame.style.paddingBlock = `${above}px ${below}px`;
  }

  scrollToLine(line) {
    const {height, top, span} = this.layout();
    const covered = parseFloat(getComputedStyle(document.documentElement).scrollPaddingTop);
    scrollBy(0, clamp(top, (line + 1) * height - span, line * height - covered) - top);
  }
}

/** The figure that the cards are sorted by, and those that have units. */
function cardFigures(row) {
  const figures = figuresOf(row);
  const isSorted = figure => figure.key === state.sort?.key;
  const isSize = figure => figure.unit && !isAboutTheImage(figure) && figure.value !== 0;
  return [...figures.filter(isSorted), ...figures.filter(figure => isSize(figure) && !isSorted(figure))];
}

function setUpCards() {
  const gallery = new Gallery(byId("cards"));
  watch(["shown"], () => gallery.show(shown));
  watch(["salience"], () => gallery.drawOutlines());

  const fillIn = () => gallery.frame.querySelector(".awaited") && gallery.show();
  const timer = setInterval(fillIn, PATIENCE);
  loaded.then(() => {
    clearInterval(timer);
    fillIn();
  });
}
