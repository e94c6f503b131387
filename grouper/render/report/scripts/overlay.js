// A card's picture with the shapes of its parts. All shapes of one colour are one path, so that many stay quick.

// The pointer is on a line if it is within this many pixels of the screen.
const REACH = 7;
// A card and the viewer have room for this many shapes. More get thin lines, which hide less and are drawn far quicker.
const ROOM = {card: 150, viewer: 800};

/** A card's shapes, each with its colour, its salience and its lines of steps. */
function shapesOf(card) {
  card.parts ??= card.shapes.map(([colour, salience, ...lines]) => ({colour: card.palette[colour], salience, lines}));
  return card.parts;
}

const isFaint = shape => shape.salience < state.salience;

function pathOf(shape) {
  shape.path ??= shape.lines.map(([x, y, ...steps]) => `M${x} ${y}l${steps.join(" ")}`).join("");
  return shape.path;
}

/** Each step of a shape, as the x and y of its start and of its way. */
function* segmentsOf(shape) {
  for (const line of shape.lines) {
    let [x, y] = line;
    for (let place = 2; place < line.length; place += 2) {
      yield [x, y, line[place], line[place + 1]];
      x += line[place];
      y += line[place + 1];
    }
  }
}

function boundsOf(shape) {
  if (!shape.bounds) {
    const bounds = {left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity};
    for (const [x, y, dx, dy] of segmentsOf(shape)) {
      bounds.left = Math.min(bounds.left, x, x + dx);
      bounds.right = Math.max(bounds.right, x, x + dx);
      bounds.top = Math.min(bounds.top, y, y + dy);
      bounds.bottom = Math.max(bounds.bottom, y, y + dy);
    }
    shape.bounds = bounds;
  }
  return shape.bounds;
}

/** Whether a shape's bounds reach into a box round a point, of this half width and half height. */
function reaches(shape, {x, y}, across, down) {
  const {left, top, right, bottom} = boundsOf(shape);
  return right > x - across && left < x + across && bottom > y - down && top < y + down;
}

/** How far a point is from a shape: from its lines or, if it is filled, from its inside. */
function distanceTo(shape, point, filled) {
  let least = Infinity;
  let inside = false;
  for (const [x, y, dx, dy] of segmentsOf(shape)) {
    const [u, v] = [point.x - x, point.y - y];
    const along = clamp((u * dx + v * dy) / (dx * dx + dy * dy || 1), 0, 1);
    least = Math.min(least, Math.hypot(u - along * dx, v - along * dy));
    // A point is inside if a ray from it crosses an odd number of steps.
    const isLevel = Math.min(0, dy) <= v && v < Math.max(0, dy);
    if (isLevel && u < (v * dx) / dy) inside = !inside;
  }
  return filled && inside ? 0 : least;
}

class Scene {
  #shapes = svg("g");
  #pointer = svg("path", {class: "pointer"});
  #choice = ["choice-casing", "choice"].map(name => svg("path", {class: name}));
  #isInSight = () => true;

  constructor(row, room) {
    this.row = row;
    this.room = room;
    this.card = cardOf(row);
    const {
      picture,
      photograph,
      tint,
      size: [width, height],
    } = this.card;
    this.element = svg(
      "svg",
      {viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": `${row.title}: ${partsLine(row)}`},
      svg("image", {
        href: picture,
        width,
        height,
        preserveAspectRatio: "none",
        class: photograph ? "photograph" : null,
      }),
      svg("g", {class: "overlay", style: `--share: ${tint ?? 0}`}, this.#shapes, this.#pointer, this.#choice),
    );
    this.draw();
  }

  draw() {
    const rejected = reviewOf(this.row).parts;
    const drawn = shapesOf(this.card)
      .map((shape, part) => ({shape, part}))
      .filter(({shape}) => !isFaint(shape) && this.#isInSight(shape));
    this.#shapes.classList.toggle("crowded", drawn.length > this.room);
    const byColour = Map.groupBy(drawn, ({shape, part}) => (rejected.has(part) ? "" : shape.colour));
    // The first parts are the nearest or the clearest, so they lie on top.
    const paths = [...byColour]
      .reverse()
      .map(([color, own]) => ({color, d: own.map(({shape}) => pathOf(shape)).join("")}));
    const dots = this.card.dots.map(([x, y]) => `M${x} ${y}h0`).join("");
    fill(
      this.#shapes,
      svg("path", {class: "casing", d: paths.map(({d}) => d).join("")}),
      paths.map(({color, d}) => svg("path", color ? {class: "kept", color, d} : {class: "dropped", d})),
      ["dot-casing", "dot"].map(name => svg("path", {class: name, d: dots})),
    );
  }

  /** Tell a crowded scene what is in sight, so that it draws no more. */
  narrowTo(middle, across, down) {
    if (this.row.count <= this.room) return;
    this.#isInSight = shape => reaches(shape, middle, across, down);
    this.draw();
  }

  /** Mark the part under the pointer, or none. */
  point(part) {
    this.#pointer.setAttribute("d", this.#pathOf(part));
  }

  /** Mark the part that is picked, or none. */
  choose(part) {
    for (const path of this.#choice) path.setAttribute("d", this.#pathOf(part));
  }

  #pathOf(part) {
    return part === undefined ? "" : pathOf(shapesOf(this.card)[part]);
  }

  /** Where on the picture a pointer is. */
  placeOf({clientX, clientY}) {
    return new DOMPoint(clientX, clientY).matrixTransform(this.element.getScreenCTM().inverse());
  }

  /** The part that a pointer is on, if any. */
  partAt(event) {
    if (!state.outlines) return undefined;
    const point = this.placeOf(event);
    const reach = (event.pointerType === "touch" ? 2 * REACH : REACH) / this.element.getScreenCTM().a;
    let [nearest, least] = [undefined, reach];
    for (const [part, shape] of shapesOf(this.card).entries()) {
      const isNear = reaches(shape, point, reach, reach) && !isFaint(shape);
      const distance = isNear ? distanceTo(shape, point, this.card.tint !== null) : Infinity;
      if (distance < least) [nearest, least] = [part, distance];
    }
    return nearest;
  }
}

const hasSalience = row => ["contour", "branch"].includes(row.noun);

function setUpOverlays() {
  for (const box of document.querySelectorAll(".outlines")) bind(box, "outlines", "checked");
  watch(["outlines"], () => document.body.classList.toggle("bare", !state.outlines));
  for (const label of document.querySelectorAll(".salience")) {
    label.hidden = !results.some(hasSalience);
    bind(label.querySelector("input"), "salience", "valueAsNumber");
    watch(["salience"], () => fill(label.querySelector(".level"), state.salience.toFixed(2)));
  }
}
