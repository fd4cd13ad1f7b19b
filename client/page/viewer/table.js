// The picture on the screen, and the marks drawn on it.

import { Camera } from "./camera.js";
import { box, element, fill, iconButton, shape } from "./dom.js";
import { Canvas } from "./canvas.js";
import { Pointer } from "./pointer.js";
import { Spread } from "./spread.js";
import { Windows } from "./windows.js";

/**
 * From the bottom up. Each is one path, styled by its name. The first two lie under the pieces, and
 * hide none of them.
 */
const MARKS = /** @type {const} */ ([
  "reach",
  "ready",
  "targets",
  "told",
  "held",
  "ghost",
  "strike",
  "lasso",
]);

/** The width in pixels of the largest piece, at which they can all be read. */
const LEGIBLE = 44;

export class Table {
  picture = element("div", { className: "picture", role: "img", ariaLabel: "The table" });
  canvas = new Canvas();
  pieces = this.canvas.pieces;
  marks = Object.fromEntries(MARKS.map((name) => [name, shape("path", { class: `mark ${name}` })]));
  grips = shape("g", { class: "grips" });
  under = fill(shape("svg", { class: "marks under" }), this.marks.reach, this.marks.ready);
  over = fill(
    shape("svg", { class: "marks over" }),
    MARKS.slice(2).map((name) => this.marks[name]),
    this.grips,
  );
  camera = new Camera(this.picture, () => this.follow());
  /** @type {Gestures | null} */
  gestures = null;
  widest = 0;
  windows = new Windows(this);
  spread = new Spread(this);
  lifter = iconButton("Lift the pieces", "M1 8Q8 1 15 8Q8 15 1 8ZM8 7.5V8.5", () => this.lift());

  constructor() {
    const [ground, scenery, pieces] = this.canvas.layers.roots;
    fill(this.picture, ground, scenery, this.under, pieces, this.over);
    this.buttons = box(
      "zoom",
      iconButton("Zoom in", "M3 8H13M8 3V13", () => this.camera.zoom(1.6)),
      iconButton("Zoom out", "M3 8H13", () => this.camera.zoom(1 / 1.6)),
      iconButton("Whole table", "M2 6V2H6M10 2H14V6M14 10V14H10M6 14H2V10", () =>
        this.camera.showWhole(),
      ),
      this.lifter,
    );
    this.root = box("table", this.picture, this.buttons, this.spread.opened);
    this.pointer = new Pointer(this);
    this.pointer.watch(this.spread.opened);
    this.pointer.watch(this.windows.racks.root);
  }

  /** Takes all the pieces off to show the map, or puts them back. */
  lift() {
    this.lifter.ariaPressed = String(this.picture.classList.toggle("lifted"));
  }

  /** @param {Drawing} drawing */
  show(drawing) {
    this.picture.ariaLabel = ["The table", ...drawing.victory].join(". ");
    if (drawing.windows.length) {
      this.spread.close();
      return this.windows.show(drawing);
    }
    this.canvas.show(drawing);
    this.camera.frame(drawing.bounds);
    // By the time of the frame, the camera has turned to whatever is to be seen.
    requestAnimationFrame(() =>
      this.pieces.showFaces(
        (spot) => this.camera.sees(spot, 0.55) && this.camera.scale > this.legible / 4,
      ),
    );
  }

  follow() {
    const { scale, seen } = this.camera;
    this.canvas.layers.follow(this.camera);
    for (const svg of [this.under, this.over])
      svg.setAttribute("viewBox", `${seen.x} ${seen.y} ${seen.width} ${seen.height}`);
    this.over.style.setProperty("--scale", String(scale));
    this.sizeGrips();
  }

  /** @param {typeof MARKS[number]} mark @param {string} outline */
  draw(mark, outline) {
    if (this.marks[mark].getAttribute("d") !== outline) this.marks[mark].setAttribute("d", outline);
  }

  /** @param {typeof MARKS[number]} mark @param {string[]} units */
  ring(mark, units) {
    this.draw(
      mark,
      this.pieces
        .named(units)
        .map((piece) => piece.outline)
        .join(""),
    );
  }

  /**
   * The scale at which pieces are read. It is the same for all, so that the table seldom has to
   * zoom.
   */
  get legible() {
    if (this.windows.current) return LEGIBLE / this.windows.current.unit;
    if (!this.widest) {
      const widths = [...this.pieces.byUnit.values()]
        .map((piece) => piece.width)
        .sort((a, b) => a - b);
      // Cards and mats are no measure of the counters.
      this.widest = widths.findLast((width) => width <= 3 * widths[widths.length >> 1]) ?? 0;
    }
    return LEGIBLE / this.widest;
  }

  /** Brings pieces into view, at a size that can be read. @param {string[]} units */
  bring(units) {
    if (this.windows.current) return this.windows.follow(units);
    const pieces = this.pieces.named(units);
    if (!pieces.length) return;
    const side = pieces[0].width;
    const corners = pieces.flatMap((piece) => piece.corners);
    const [xs, ys] = [0, 1].map((axis) => corners.map((corner) => corner[axis]));
    const [x, y] = [Math.min(...xs) - side, Math.min(...ys) - side];
    this.camera.bring(
      { x, y, width: Math.max(...xs) + side - x, height: Math.max(...ys) + side - y },
      this.legible,
    );
  }

  /** Pans to the first of these pieces, unless one of them is in view. @param {string[]} units */
  panTo(units) {
    const pieces = this.pieces.named(units);
    if (pieces.length && !pieces.some((piece) => this.camera.sees(piece.middle)))
      this.camera.move(pieces[0].middle, this.camera.scale);
  }

  /**
   * Comes closer if pieces are too small to read, keeping a spot under the pointer.
   * @param {Spot} spot
   */
  approach(spot) {
    if (this.camera.scale < this.legible / 2)
      this.camera.zoom((this.legible * 0.8) / this.camera.scale, spot);
  }

  /** Brings a mark into view without coming any closer. @param {typeof MARKS[number]} mark */
  bringMark(mark) {
    const area = this.marks[mark].getBBox();
    if (area.width > 0) this.camera.bring(area, this.camera.scale);
  }

  /** The pieces whose middles are in a rectangle. @param {Spot} from @param {Spot} to */
  unitsBetween(from, to) {
    const isInside = (/** @type {Spot} */ spot) =>
      [0, 1].every((axis) => (spot[axis] - from[axis]) * (spot[axis] - to[axis]) <= 0);
    return [...this.pieces.byUnit.values()]
      .filter((piece) => isInside(piece.middle))
      .map((piece) => piece.unit);
  }

  /** @param {ShownSelection["grips"]} grips */
  showGrips(grips) {
    const handle = (/** @type {ShownSelection["grips"][0]} */ [name, [cx, cy]]) =>
      fill(shape("circle", { cx, cy, "data-grip": name }), fill(shape("title"), `Drag to ${name}`));
    fill(this.grips, grips.map(handle));
    this.sizeGrips();
  }

  sizeGrips() {
    const radius = matchMedia("(pointer: coarse)").matches ? 22 : 7;
    for (const grip of this.grips.children)
      grip.setAttribute("r", String(radius / this.camera.scale));
  }
}
