// Zooming and panning a scene with the wheel, by dragging, with two fingers, or from the keys and buttons.

const MOST_ZOOM = 64;
// A press that moves no further than this many pixels is a click.
const STILL = 4;

class Zoom {
  #pointers = new Map();
  #travel = 0;

  /** `click` gets each press that was no drag. */
  constructor(stage, click) {
    this.stage = stage;
    stage.addEventListener("wheel", event => this.#turn(event), {passive: false});
    stage.addEventListener("pointerdown", event => this.#press(event));
    stage.addEventListener("pointermove", event => this.#drag(event));
    stage.addEventListener("pointercancel", event => this.#pointers.delete(event.pointerId));
    stage.addEventListener("pointerup", event => {
      if (this.#pointers.delete(event.pointerId) && this.#travel <= STILL) click(event);
    });
  }

  get isDragging() {
    return this.#pointers.size > 0;
  }

  show(scene) {
    this.scene = scene;
    this.fit();
  }

  fit() {
    const [width, height] = this.scene.card.size;
    this.#look(width / 2, height / 2, 1);
  }

  /** Zoom by a factor. A pointer's place stays where it is, or else the middle. */
  by(factor, pointer) {
    const zoom = clamp(this.zoom * factor, 1, MOST_ZOOM);
    const fixed = pointer ? this.scene.placeOf(pointer) : this;
    const share = this.zoom / zoom;
    this.#look(fixed.x + share * (this.x - fixed.x), fixed.y + share * (this.y - fixed.y), zoom);
  }

  /** Move the picture by some pixels of the screen. */
  pan(right, down) {
    this.#look(this.x - right / this.#scale(this.zoom), this.y - down / this.#scale(this.zoom), this.zoom);
  }

  /** Bring a shape into sight, if it is not. */
  reveal(shape) {
    if (!shape.lines.length) return;
    const {left, top, right, bottom} = boundsOf(shape);
    const [across, down] = this.#sight(this.zoom);
    const isSeen =
      left >= this.x - across && right <= this.x + across && top >= this.y - down && bottom <= this.y + down;
    if (!isSeen) this.#centre(shape, Math.min(this.zoom, this.#filling(shape)));
  }

  /** Zoom to a shape, with some of its surroundings. */
  closeIn(shape) {
    if (shape.lines.length) this.#centre(shape, Math.min(this.#filling(shape) / 2, MOST_ZOOM / 8));
  }

  #centre(shape, zoom) {
    const {left, top, right, bottom} = boundsOf(shape);
    this.#look((left + right) / 2, (top + bottom) / 2, Math.max(zoom, 1));
  }

  /** The zoom at which a shape nearly fills the stage. */
  #filling(shape) {
    const {left, top, right, bottom} = boundsOf(shape);
    const [across, down] = this.#sight(1);
    return 1.8 * Math.min(across / (right - left), down / (bottom - top));
  }

  /** The screen's pixels to one cell of the picture. */
  #scale(zoom) {
    const [width, height] = this.scene.card.size;
    return zoom * Math.min(this.stage.clientWidth / width, this.stage.clientHeight / height);
  }

  /** How many cells are in sight to each side of the middle, and above and below it. */
  #sight(zoom) {
    return [this.stage.clientWidth, this.stage.clientHeight].map(side => side / 2 / this.#scale(zoom));
  }

  /** Put a point in the middle, as far as that leaves no needless margin. */
  #look(x, y, zoom) {
    const [width, height] = this.scene.card.size;
    const [across, down] = this.#sight(zoom);
    const within = (value, half, side) => (2 * half < side ? clamp(value, half, side - half) : side / 2);
    Object.assign(this, {x: within(x, across, width), y: within(y, down, height), zoom});
    const box = [this.x - width / zoom / 2, this.y - height / zoom / 2, width / zoom, height / zoom];
    this.scene.element.setAttribute("viewBox", box.join(" "));
    this.scene.narrowTo({x: this.x, y: this.y}, across, down);
  }

  #turn(event) {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
    // A pinch on a touchpad comes as small turns with Ctrl.
    this.by(2 ** clamp(-pixels / (event.ctrlKey ? 70 : 300), -1, 1), event);
  }

  #press(event) {
    if (event.button !== 0) return;
    this.#travel = this.isDragging ? Infinity : 0;
    this.#pointers.set(event.pointerId, event);
    this.stage.setPointerCapture(event.pointerId);
  }

  #drag(event) {
    const before = this.#pointers.get(event.pointerId);
    if (!before) return;
    const other = [...this.#pointers.values()].find(pointer => pointer !== before);
    const apart = (one, two) => Math.hypot(one.clientX - two.clientX, one.clientY - two.clientY);
    this.#pointers.set(event.pointerId, event);
    this.#travel += apart(event, before);
    if (other) this.by(apart(event, other) / (apart(before, other) || 1), other);
    else this.pan(event.clientX - before.clientX, event.clientY - before.clientY);
  }
}
