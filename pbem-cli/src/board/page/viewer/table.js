// The picture on the screen, and the marks drawn over it.

import { Camera } from "./camera.js";
import { box, fill, iconButton, shape } from "./dom.js";
import { Pointer } from "./pointer.js";

/** From the bottom up. Each is one path, styled by its name. */
const MARKS = /** @type {const} */ (["reach", "targets", "ready", "told", "held", "ghost", "strike", "lasso"]);

/** The width in pixels at which a piece can be read. */
const LEGIBLE = 34;

/** Past this many, pieces jump to their places and do not slide. */
const MOST_SLIDING = 80;

export class Table {
  svg = shape("svg", { class: "picture", role: "img", "aria-label": "The table" });
  drawn = shape("g");
  grips = shape("g", { class: "grips" });
  marks = Object.fromEntries(MARKS.map((name) => [name, shape("path", { class: `mark ${name}` })]));
  camera = new Camera(this.svg);
  /** @type {Gestures | null} */
  gestures = null;
  rootTag = "";
  /** The nodes of each part that is shown, by its text. @type {Map<string, SVGGElement[]>} */
  parts = new Map();
  /** @type {Map<string, SVGGraphicsElement>} */
  pieces = new Map();

  constructor() {
    fill(this.svg, this.drawn, Object.values(this.marks), this.grips);
    const zoom = box(
      "zoom",
      iconButton("Zoom in", "M3 8H13M8 3V13", () => this.camera.zoom(1.6)),
      iconButton("Zoom out", "M3 8H13", () => this.camera.zoom(1 / 1.6)),
      iconButton("Whole table", "M2 6V2H6M10 2H14V6M14 10V14H10M6 14H2V10", () => this.camera.showWhole()),
    );
    this.root = box("table", this.svg, zoom);
    this.pointer = new Pointer(this);
    this.camera.onChange = () => this.sizeGrips();
  }

  /** Shows a picture, drawing only the parts that the last one lacked. @param {string[]} picture */
  show([rootTag, ...texts]) {
    if (rootTag !== this.rootTag) this.lay(rootTag);
    const [old, fresh] = [this.parts, /** @type {string[]} */ ([])];
    const kept = texts.map((text) => old.get(text)?.pop() ?? void fresh.push(text));
    const gone = [...old.values()].flat();
    const from = gone.length <= MOST_SLIDING ? centresOf(gone) : new Map();
    const made = parse(rootTag, fresh);
    let taken = 0;
    const nodes = kept.map((node) => node ?? made[taken++]);
    gone.forEach((node) => node.remove());
    nodes.reduceRight((/** @type {Node | null} */ next, node) => {
      if (!node.parentNode || node.nextSibling !== next) this.drawn.insertBefore(node, next);
      return node;
    }, null);
    this.parts = new Map();
    texts.forEach((text, place) => this.parts.set(text, [nodes[place], ...(this.parts.get(text) ?? [])]));
    const pieces = /** @type {NodeListOf<SVGGraphicsElement>} */ (this.drawn.querySelectorAll("[data-unit]"));
    this.pieces = new Map([...pieces].map((piece) => [piece.dataset.unit ?? "", piece]));
    slide(made, from);
  }

  /** Takes the picture's bounds and fonts from its root tag. @param {string} rootTag */
  lay(rootTag) {
    const root = parseSvg(`${rootTag}</svg>`);
    const [x, y, width, height] = (root.getAttribute("viewBox") ?? "").split(" ").map(Number);
    this.drawn.setAttribute("font-family", root.getAttribute("font-family") ?? "sans-serif");
    const isFirst = !this.rootTag;
    this.rootTag = rootTag;
    this.camera.whole = { x, y, width, height };
    if (isFirst) this.camera.showWhole();
  }

  /** @param {typeof MARKS[number]} mark @param {string} outline */
  draw(mark, outline) {
    if (this.marks[mark].getAttribute("d") !== outline) this.marks[mark].setAttribute("d", outline);
  }

  /** @param {typeof MARKS[number]} mark @param {string[]} units */
  ring(mark, units) {
    this.draw(mark, this.cornersOf(units).map((corners) => `M${corners.join("L")}Z`).join(""));
  }

  /** The corners of each piece that is on the table, however it is turned. @param {string[]} units */
  cornersOf(units) {
    return units.flatMap((unit) => {
      const piece = this.pieces.get(unit);
      // A slide is on the part round the piece, and must not shift its mark.
      const sliding = piece?.closest(".part");
      const [outer, inner] = [/** @type {SVGGElement | null} */ (sliding)?.getScreenCTM(), piece?.getScreenCTM()];
      if (!piece || !outer || !inner) return [];
      const matrix = outer.inverse().multiply(inner);
      const { x, y, width, height } = piece.getBBox();
      const corners = [[x, y], [x + width, y], [x + width, y + height], [x, y + height]];
      return [corners.map(([x, y]) => new DOMPoint(x, y).matrixTransform(matrix)).map(({ x, y }) => [Math.round(x), Math.round(y)])];
    });
  }

  /** Brings pieces into view, at a size that can be read. @param {string[]} units */
  bring(units) {
    const pieces = this.cornersOf(units);
    if (!pieces.length) return;
    const side = Math.min(...pieces.map(widthOf));
    const [xs, ys] = [0, 1].map((axis) => pieces.flat().map((corner) => corner[axis]));
    const [x, y] = [Math.min(...xs) - side, Math.min(...ys) - side];
    this.camera.bring({ x, y, width: Math.max(...xs) + side - x, height: Math.max(...ys) + side - y }, LEGIBLE / side);
  }

  /** Comes closer to a piece that is too small to read, keeping it under the pointer. @param {string} unit @param {Spot} spot */
  approach(unit, spot) {
    const [corners] = this.cornersOf([unit]);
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
    const isInside = (/** @type {number[][]} */ corners) =>
      [0, 1].every((axis) => {
        const middle = (corners[0][axis] + corners[2][axis]) / 2;
        return (middle - from[axis]) * (middle - to[axis]) <= 0;
      });
    return [...this.pieces.keys()].filter((unit) => this.cornersOf([unit]).some(isInside));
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

/** @param {number[][]} corners */
function widthOf([first, second]) {
  return Math.max(1, Math.hypot(second[0] - first[0], second[1] - first[1]));
}

/** @param {string} text */
function parseSvg(text) {
  return new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
}

/** @param {string} rootTag @param {string[]} texts */
function parse(rootTag, texts) {
  const root = parseSvg(`${rootTag}${texts.map((text) => `<g class="part">${text}</g>`).join("")}</svg>`);
  return /** @type {SVGGElement[]} */ ([...root.children].map((part) => document.importNode(part, true)));
}

/** Where the piece in each of these parts stands. @param {SVGGElement[]} parts */
function centresOf(parts) {
  /** @type {Map<string, { part: SVGGElement, x: number, y: number }>} */
  const centres = new Map();
  for (const part of parts) {
    const unit = part.querySelector("[data-unit]")?.getAttribute("data-unit");
    if (!unit) continue;
    const { x, y, width, height } = part.getBBox();
    centres.set(unit, { part, x: x + width / 2, y: y + height / 2 });
  }
  return centres;
}

/** Has each redrawn piece slide from where it stood. @param {SVGGElement[]} parts @param {ReturnType<typeof centresOf>} before */
function slide(parts, before) {
  if (!before.size || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  for (const [unit, { part, x, y }] of centresOf(parts)) {
    const was = before.get(unit);
    if (!was || (was.x === x && was.y === y)) continue;
    const transform = [`translate(${was.x - x}px, ${was.y - y}px)`, "translate(0, 0)"];
    part.animate({ transform }, { duration: 350, easing: "ease-in-out" });
  }
}
