// A picture as elements of the page, kept from one position to the next.

import { box, shape } from "./dom.js";

/** Past this many, pieces jump to their places and do not slide. */
const MOST_SLIDING = 40;

/** A piece is placed by its own transform alone. */
const PLACING = /(?<= data-unit="[^"]*") transform="([^"]*)"/;

/**
 * The picture is in three layers, which a browser paints and keeps apart. So the thousands of shapes
 * in the ground are painted once, however often the pieces move.
 */
export class Drawing {
  ground = new Parts();
  /** What lies between the ground and the pieces, such as damage. */
  scenery = new Parts();
  pieces = new Pieces();
  /** What lies on the pieces, such as the arrows of attacks. */
  signs = new Parts();
  layers = [box("layer", this.ground.root), box("layer", this.scenery.root), box("layer", this.pieces.root, this.signs.root)];

  /** Draws only what the last picture lacked, and gives the bounds. @param {string[]} picture @returns {Box} */
  show([rootTag, ...parts]) {
    const root = parseSvg(`${rootTag}</svg>`);
    for (const layer of this.layers) layer.style.fontFamily = root.getAttribute("font-family") ?? "";
    /** @type {string[][]} */
    const [ground, scenery, pieces, signs] = [parts.splice(0, parts.findIndex((part) => part.startsWith("<g data-ground")) + 1), [], [], []];
    for (const part of parts) (part.includes(' data-unit="') ? pieces : pieces.length ? signs : scenery).push(part);
    this.ground.show(ground);
    this.scenery.show(scenery);
    this.pieces.show(pieces);
    this.signs.show(signs);
    const [x, y, width, height] = (root.getAttribute("viewBox") ?? "").split(" ").map(Number);
    return { x, y, width, height };
  }
}

/** Parts of a picture, in their order. */
class Parts {
  root = shape("svg");
  /** The elements of each part that is shown, by its text. @type {Map<string, Element[]>} */
  shown = new Map();

  /** @param {string[]} texts */
  show(texts) {
    const kept = texts.map((text) => this.shown.get(text)?.shift());
    const made = parseParts(texts.filter((_, place) => !kept[place]));
    for (const gone of [...this.shown.values()].flat()) gone.remove();
    this.shown = new Map();
    let [next, taken] = [this.root.firstElementChild, 0];
    texts.forEach((text, place) => {
      const part = kept[place] ?? made[taken++];
      if (part === next) next = part.nextElementSibling;
      else this.root.insertBefore(part, next);
      this.shown.set(text, [...(this.shown.get(text) ?? []), part]);
    });
  }
}

/** Pieces do not overlap, so they keep no order. One that looks the same is moved, which costs a fifth of drawing it. */
class Pieces {
  root = box("");
  /** A browser repaints all of an SVG if any of it changes, so each formation has its own. @type {Map<string, SVGSVGElement>} */
  formations = new Map();
  /** @type {Map<string, Piece>} */
  byLook = new Map();
  /** @type {Map<string, Piece>} */
  byUnit = new Map();

  /** @param {string[]} texts */
  show(texts) {
    const placings = new Map(texts.map((text) => [text.replace(PLACING, ""), PLACING.exec(text)?.[1] ?? ""]));
    const { byLook, byUnit } = this;
    for (const [look, { part }] of byLook) if (!placings.has(look) && byLook.delete(look)) part.remove();
    const fresh = [...placings.keys()].filter((look) => !byLook.has(look));
    parseParts(fresh).forEach((part, place) => byLook.set(fresh[place], this.add(new Piece(part))));
    const moves = [...byLook].flatMap(([look, piece]) => {
      const [from, placing] = [byUnit.get(piece.unit)?.placing, placings.get(look) ?? ""];
      piece.place(placing);
      return from && from !== placing ? [{ piece, from }] : [];
    });
    this.byUnit = new Map([...byLook.values()].map((piece) => [piece.unit, piece]));
    if (moves.length > MOST_SLIDING || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    for (const { piece, from } of moves) piece.slideFrom(from);
  }

  /** @param {Piece} piece */
  add(piece) {
    const initials = piece.unit.replace(/[^a-z].*/i, "");
    const formation = this.formations.get(initials) ?? this.root.appendChild(shape("svg"));
    this.formations.set(initials, formation);
    formation.append(piece.part);
    return piece;
  }

  /** Those of these units that are in the picture. @param {string[]} units */
  named(units) {
    return units.flatMap((unit) => this.byUnit.get(unit) ?? []);
  }
}

class Piece {
  placing = "";
  /** @type {Box | null} */
  bounds = null;

  /** @param {Element} part The piece, in the groups that it inherits from. */
  constructor(part) {
    this.part = part;
    this.group = /** @type {SVGGElement} */ (part.querySelector("[data-unit]"));
    this.unit = this.group.getAttribute("data-unit") ?? "";
  }

  /** Whether it waits beside the map to be put on it. */
  get isInTray() {
    return this.group.closest("[data-tray]") !== null;
  }

  /** @param {string} placing */
  place(placing) {
    if (placing !== this.placing) this.group.setAttribute("transform", placing);
    this.placing = placing;
  }

  /** @param {string} before An earlier placing. Each starts with a translation. */
  slideFrom(before) {
    const [from, to] = [before, this.placing].map((placing) => placing.split(/[(, )]/).slice(1, 3).map(Number));
    // Animating `transform` would give each piece a layer, and have all those round it drawn again.
    this.part.animate({ translate: [`${from[0] - to[0]}px ${from[1] - to[1]}px`, "0 0"] }, { duration: 350, easing: "ease-in-out" });
  }

  /** However it is turned, from its front left. @returns {Spot[]} */
  get corners() {
    const { x, y, width, height } = (this.bounds ??= this.group.getBBox());
    const { a, b, c, d, e, f } = [...this.group.transform.baseVal].reduce((all, { matrix }) => all.multiply(matrix), new DOMMatrix());
    const corners = [[x, y], [x + width, y], [x + width, y + height], [x, y + height]];
    return corners.map(([x, y]) => [a * x + c * y + e, b * x + d * y + f]);
  }

  /** @returns {Spot} */
  get middle() {
    const [first, , third] = this.corners;
    return [(first[0] + third[0]) / 2, (first[1] + third[1]) / 2];
  }

  get width() {
    const [first, second] = this.corners;
    return Math.max(1, Math.hypot(second[0] - first[0], second[1] - first[1]));
  }

  /** As path data. */
  get outline() {
    const corners = this.group.firstElementChild?.tagName === "circle" ? circle(this.middle, this.width / 2) : this.corners;
    return `M${corners.map((corner) => corner.map(Math.round)).join("L")}Z`;
  }
}

/** @param {Spot} middle @param {number} radius */
function circle([x, y], radius) {
  const angles = Array.from({ length: 24 }, (_, step) => (step * Math.PI) / 12);
  return angles.map((angle) => [x + radius * Math.cos(angle), y + radius * Math.sin(angle)]);
}

/** @param {string} text */
function parseSvg(text) {
  return new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
}

/** Gives a group round each part. @param {string[]} texts */
function parseParts(texts) {
  const parts = texts.map((text) => `<g>${text}</g>`);
  return parts.length ? [...parseSvg(`<svg xmlns="http://www.w3.org/2000/svg">${parts.join("")}</svg>`).children] : [];
}
