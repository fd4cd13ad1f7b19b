// The picture on the screen, and the marks drawn on it.

import { Camera } from "./camera.js";
import { box, element, fill, iconButton, shape } from "./dom.js";
import { Drawing } from "./drawing.js";
import { Pointer } from "./pointer.js";

/** From the bottom up. Each is one path, styled by its name. The first lies under the pieces, and hides none of them. */
const MARKS = /** @type {const} */ (["ready", "reach", "targets", "told", "held", "ghost", "strike", "lasso"]);

/** The width in pixels at which a piece can be read. */
const LEGIBLE = 34;

export class Table {
  picture = element("div", { className: "picture", role: "img", ariaLabel: "The table" });
  drawing = new Drawing();
  marks = Object.fromEntries(MARKS.map((name) => [name, shape("path", { class: `mark ${name}` })]));
  grips = shape("g", { class: "grips" });
  under = fill(shape("svg", { class: "marks under" }), this.marks.ready);
  over = fill(shape("svg", { class: "marks over" }), MARKS.slice(1).map((name) => this.marks[name]), this.grips);
  camera = new Camera(this.picture, () => this.follow());
  /** @type {Gestures | null} */
  gestures = null;

  constructor() {
    const { ground, scenery, troops } = this.drawing;
    fill(this.picture, ground.svg, scenery.svg, this.under, troops.svg, this.over);
    const zoom = box(
      "zoom",
      iconButton("Zoom in", "M3 8H13M8 3V13", () => this.camera.zoom(1.6)),
      iconButton("Zoom out", "M3 8H13", () => this.camera.zoom(1 / 1.6)),
      iconButton("Whole table", "M2 6V2H6M10 2H14V6M14 10V14H10M6 14H2V10", () => this.camera.showWhole()),
    );
    this.root = box("table", this.picture, zoom);
    this.pointer = new Pointer(this);
  }

  /** @param {string[]} picture */
  show(picture) {
    this.camera.frame(this.drawing.show(picture));
  }

  /** The picture follows the camera by a transform, which costs it no layout and no painting. */
  follow() {
    const { scale, seen } = this.camera;
    const transform = `scale(${scale}) translate(${-seen.x}px, ${-seen.y}px)`;
    for (const { svg } of this.drawing.layers) svg.style.transform = transform;
    for (const svg of [this.under, this.over]) svg.setAttribute("viewBox", `${seen.x} ${seen.y} ${seen.width} ${seen.height}`);
    this.over.style.setProperty("--scale", String(scale));
    this.sizeGrips();
  }

  /** @param {typeof MARKS[number]} mark @param {string} outline */
  draw(mark, outline) {
    if (this.marks[mark].getAttribute("d") !== outline) this.marks[mark].setAttribute("d", outline);
  }

  /** @param {typeof MARKS[number]} mark @param {string[]} units */
  ring(mark, units) {
    const outline = (/** @type {string} */ unit) => this.drawing.cornersOf([unit]).map((corners) => (this.drawing.isRound(unit) ? rounded(corners) : corners));
    this.draw(mark, units.flatMap(outline).map((corners) => `M${corners.join("L")}Z`).join(""));
  }

  /** Brings pieces into view, at a size that can be read. @param {string[]} units */
  bring(units) {
    const pieces = this.drawing.cornersOf(units);
    if (!pieces.length) return;
    const side = Math.min(...pieces.map(widthOf));
    const [xs, ys] = [0, 1].map((axis) => pieces.flat().map((corner) => corner[axis]));
    const [x, y] = [Math.min(...xs) - side, Math.min(...ys) - side];
    this.camera.bring({ x, y, width: Math.max(...xs) + side - x, height: Math.max(...ys) + side - y }, LEGIBLE / side);
  }

  /** Comes closer to a piece that is too small to read, keeping it under the pointer. @param {string} unit @param {Spot} spot */
  approach(unit, spot) {
    const [corners] = this.drawing.cornersOf([unit]);
    const pixels = corners ? widthOf(corners) * this.camera.scale : Infinity;
    if (pixels < LEGIBLE / 2) this.camera.zoom((LEGIBLE * 0.7) / pixels, spot);
  }

  /** Brings a mark into view without coming any closer. @param {typeof MARKS[number]} mark */
  bringMark(mark) {
    const area = this.marks[mark].getBBox();
    if (area.width > 0) this.camera.bring(area, this.camera.scale);
  }

  /** The pieces whose middles are in a rectangle. @param {Spot} from @param {Spot} to */
  unitsBetween(from, to) {
    const isInside = (/** @type {Spot[]} */ corners) =>
      [0, 1].every((axis) => {
        const middle = (corners[0][axis] + corners[2][axis]) / 2;
        return (middle - from[axis]) * (middle - to[axis]) <= 0;
      });
    return [...this.drawing.pieces.keys()].filter((unit) => this.drawing.cornersOf([unit]).some(isInside));
  }

  /** @param {Handling["grips"]} grips */
  showGrips(grips) {
    const handle = (/** @type {Handling["grips"][0]} */ [name, [cx, cy]]) =>
      fill(shape("circle", { cx, cy, "data-grip": name }), fill(shape("title"), `Drag to ${name}`));
    fill(this.grips, grips.map(handle));
    this.sizeGrips();
  }

  sizeGrips() {
    for (const grip of this.grips.children) grip.setAttribute("r", String(7 / this.camera.scale));
  }
}

/** @param {Spot[]} corners */
function widthOf([first, second]) {
  return Math.max(1, Math.hypot(second[0] - first[0], second[1] - first[1]));
}

/** The circle in a square, as a polygon. @param {Spot[]} square */
function rounded(square) {
  const [x, y] = [0, 1].map((axis) => (square[0][axis] + square[2][axis]) / 2);
  const angles = Array.from({ length: 24 }, (_, step) => (step * Math.PI) / 12);
  return angles.map((angle) => [x + (Math.cos(angle) * widthOf(square)) / 2, y + (Math.sin(angle) * widthOf(square)) / 2].map(Math.round));
}
