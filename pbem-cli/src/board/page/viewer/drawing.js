// A picture as elements of the page, kept from one position to the next.

import { shape } from "./dom.js";

/** Past this many, pieces jump to their places and do not slide. */
const MOST_SLIDING = 40;

/**
 * The picture is in three layers, which a browser paints and keeps apart. So the thousands of shapes
 * in the ground are painted once, however often the pieces move.
 */
export class Drawing {
  ground = new Layer();
  /** What lies between the ground and the first piece, such as damage and names. */
  scenery = new Layer();
  troops = new Layer();
  layers = [this.ground, this.scenery, this.troops];
  /** @type {Map<string, SVGGraphicsElement>} */
  pieces = new Map();
  /** A piece's element is replaced and never changed, so it is measured once. @type {WeakMap<Element, Spot[]>} */
  measured = new WeakMap();

  /** Draws only the parts that the last picture lacked, and gives the bounds. @param {string[]} picture @returns {Box} */
  show([rootTag, ...parts]) {
    const root = parseSvg(`${rootTag}</svg>`);
    const pastGround = parts.findIndex((part) => part.startsWith("<g data-ground")) + 1;
    const found = parts.findIndex((part, place) => place >= pastGround && part.includes(" data-unit=\""));
    const firstPiece = found < 0 ? parts.length : found;
    for (const { svg } of this.layers) svg.style.fontFamily = root.getAttribute("font-family") ?? "";
    this.ground.show(parts.slice(0, pastGround));
    this.scenery.show(parts.slice(pastGround, firstPiece));
    const made = this.troops.show(parts.slice(firstPiece));
    const before = this.pieces;
    this.pieces = piecesIn([this.troops.svg]);
    this.slide(piecesIn(made), before);
    const [x, y, width, height] = (root.getAttribute("viewBox") ?? "").split(" ").map(Number);
    return { x, y, width, height };
  }

  /** Has each redrawn piece slide from where it stood. @param {Drawing["pieces"]} redrawn @param {Drawing["pieces"]} before */
  slide(redrawn, before) {
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    const moves = [...redrawn].flatMap(([unit, piece]) => {
      const [from, to] = [placeOf(before.get(unit) ?? piece), placeOf(piece)];
      return from.e === to.e && from.f === to.f ? [] : [{ piece, start: `translate(${from.e - to.e}px, ${from.f - to.f}px)` }];
    });
    for (const { piece, start } of moves.length <= MOST_SLIDING ? moves : []) {
      piece.closest(".part")?.animate({ transform: [start, "none"] }, { duration: 350, easing: "ease-in-out" });
    }
  }

  /** Whether a piece waits beside the map to be put on it. @param {string} unit */
  isInTray(unit) {
    return Boolean(this.pieces.get(unit)?.closest("[data-tray]"));
  }

  /** @param {string} unit */
  isRound(unit) {
    return this.pieces.get(unit)?.firstElementChild?.tagName === "circle";
  }

  /** The corners of each piece that is on the table, however it is turned. @param {string[]} units */
  cornersOf(units) {
    return units.flatMap((unit) => {
      const piece = this.pieces.get(unit);
      if (!piece) return [];
      const corners = this.measured.get(piece) ?? measure(piece);
      this.measured.set(piece, corners);
      return [corners];
    });
  }
}

class Layer {
  svg = shape("svg", { class: "layer" });
  /** The elements of each part that is shown, by its text. @type {Map<string, Element[]>} */
  parts = new Map();

  /** Gives the elements that it had to make. @param {string[]} texts */
  show(texts) {
    const kept = texts.map((text) => this.parts.get(text)?.shift());
    const made = parseParts(texts.filter((_, place) => !kept[place]));
    for (const gone of [...this.parts.values()].flat()) gone.remove();
    this.parts = new Map();
    let [next, taken] = [this.svg.firstElementChild, 0];
    texts.forEach((text, place) => {
      const part = kept[place] ?? made[taken++];
      if (part === next) next = part.nextElementSibling;
      else this.svg.insertBefore(part, next);
      this.parts.set(text, [...(this.parts.get(text) ?? []), part]);
    });
    return made;
  }
}

/** @param {string} text */
function parseSvg(text) {
  return new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
}

/** @param {string[]} texts */
function parseParts(texts) {
  const parts = texts.map((text) => `<g class="part">${text}</g>`);
  return parts.length ? [...parseSvg(`<svg xmlns="http://www.w3.org/2000/svg">${parts.join("")}</svg>`).children] : [];
}

/** @param {Element[]} parts @returns {Drawing["pieces"]} */
function piecesIn(parts) {
  const pieces = /** @type {SVGGraphicsElement[]} */ (parts.flatMap((part) => [...part.querySelectorAll("[data-unit]")]));
  return new Map(pieces.map((piece) => [piece.getAttribute("data-unit") ?? "", piece]));
}

/** A piece is placed by its own transform alone, which can be read with no layout. @param {SVGGraphicsElement} piece */
function placeOf(piece) {
  return [...piece.transform.baseVal].reduce((place, { matrix }) => place.multiply(matrix), new DOMMatrix());
}

/** @param {SVGGraphicsElement} piece @returns {Spot[]} */
function measure(piece) {
  const [place, { x, y, width, height }] = [placeOf(piece), piece.getBBox()];
  const corners = [[x, y], [x + width, y], [x + width, y + height], [x, y + height]];
  return corners.map(([x, y]) => place.transformPoint({ x, y })).map(({ x, y }) => [Math.round(x), Math.round(y)]);
}
