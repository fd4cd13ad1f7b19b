// The counters and elements of a picture.

import { hangArt } from "./art.js";
import { box, parseParts, shape } from "./dom.js";

/** Past this many, pieces jump to their places and do not slide. */
const MOST_SLIDING = 40;

/**
 * The delay lets the rest of the position reach the screen, before the slide's frames compete with
 * it.
 * @type {KeyframeAnimationOptions}
 */
const SLIDE = { delay: 70, duration: 280, fill: "backwards", easing: "ease-out" };

/**
 * Past this many new pieces, those that cannot be read just now start as blanks, and get their
 * faces in lots of this size.
 */
const FACES_AT_ONCE = 60;

/** How long the screen is left to itself between one lot of faces and the next, in milliseconds. */
const BREATH = 50;

/** A browser repaints all of an SVG if any of it changes, so one holds no more pieces than this. */
const BATCH = 50;

/**
 * Within a level, pieces keep no order unless they have heights. One that looks the same is moved, which costs far less than
 * drawing it.
 */
export class Pieces {
  root = box("");
  /** @type {Map<string, SVGSVGElement>} */
  batches = new Map();
  /**
   * The order in which pieces first came, which keeps a formation together.
   * @type {Map<string, number>}
   */
  order = new Map();
  /** @type {Map<string, Piece>} */
  byUnit = new Map();
  /** The place of each batch, and of each piece in one. @type {WeakMap<Element, number>} */
  places = new WeakMap();
  /** Whether those that move have been dragged there, and so need not slide. */
  areCarried = false;
  timer = 0;

  /** @param {DrawnPiece[]} wanted */
  show(wanted) {
    const { byUnit } = this;
    const changed = wanted.filter((drawn) => byUnit.get(drawn.unit)?.drawn !== drawn);
    const fresh = changed.filter((drawn) => !byUnit.get(drawn.unit)?.looksLike(drawn));
    // At a table of windows a blank would be invisible.
    const areBlank = fresh.length > FACES_AT_ONCE && !fresh[0].lie;
    const groups = parseParts(
      fresh.map(({ base, face }) => `<g>${base}${areBlank ? "" : face}</g>`),
    );
    hangArt(groups);
    const made = new Map(
      fresh.map((drawn, place) => [
        drawn.unit,
        this.add(new Piece(drawn, groups[place], areBlank)),
      ]),
    );
    const moves = changed.flatMap((drawn) => {
      const before = byUnit.get(drawn.unit);
      const [from, piece] = [before?.drawn, /** @type {Piece} */ (made.get(drawn.unit) ?? before)];
      if (piece !== before) before?.part.remove();
      byUnit.set(drawn.unit, piece.place(drawn));
      return from && from.transform !== drawn.transform ? [{ piece, from: from.placing }] : [];
    });
    if (byUnit.size > wanted.length) {
      const units = new Set(wanted.map(({ unit }) => unit));
      for (const [unit, { part }] of byUnit)
        if (!units.has(unit) && byUnit.delete(unit)) part.remove();
    }
    for (const [name, batch] of this.batches)
      if (!batch.firstChild && this.batches.delete(name)) batch.remove();
    const isStill = this.areCarried || matchMedia("(prefers-reduced-motion: reduce)").matches;
    if (isStill || moves.length > MOST_SLIDING) return;
    for (const { piece, from } of moves) piece.slideFrom(from);
  }

  /** @param {Piece} piece */
  add(piece) {
    const { unit, level, lie } = piece.drawn;
    const place = lie?.height ?? this.order.get(unit) ?? this.order.size;
    if (!lie) this.order.set(unit, place);
    const run = Math.floor(place / BATCH);
    const name = `${level} ${run}`;
    const batch =
      this.batches.get(name) ??
      this.putInPlace(this.root, shape("svg", { "text-anchor": "middle" }), run);
    batch.style.zIndex = level ? String(level) : "";
    this.batches.set(name, batch);
    this.putInPlace(batch, piece.part, place);
    return piece;
  }

  /**
   * @template {Element} Child
   * @param {Element} parent
   * @param {Child} child
   * @param {number} place
   */
  putInPlace(parent, child, place) {
    let under = parent.lastElementChild;
    while (under && (this.places.get(under) ?? 0) > place) under = under.previousElementSibling;
    this.places.set(child, place);
    return parent.insertBefore(child, under ? under.nextSibling : parent.firstChild);
  }

  /**
   * Fills in the blanks that can be read, and then the rest bit by bit.
   * @param {(spot: Spot) => boolean} isReadable
   */
  showFaces(isReadable) {
    clearTimeout(this.timer);
    this.fillIn(this.blanks.filter((piece) => isReadable(piece.middle)));
  }

  get blanks() {
    return [...this.byUnit.values()].filter((piece) => piece.isBlank);
  }

  /** @param {Piece[]} blanks */
  fillIn(blanks) {
    parseParts(blanks.map((piece) => `<g>${piece.drawn.face}</g>`)).forEach((face, place) =>
      blanks[place].takeFace(face),
    );
    hangArt(blanks.map((piece) => piece.group));
    if (this.blanks.length)
      this.timer = setTimeout(() => this.fillIn(this.blanks.slice(0, FACES_AT_ONCE)), BREATH);
  }

  /** Those that cover a spot, from the top. @param {Spot} spot */
  at(spot) {
    const there = [...this.byUnit.values()].filter((piece) => piece.covers(spot));
    return there.map((piece) => piece.drawn).sort(fromTheTop);
  }

  /** Those of these units that are in the picture. @param {string[]} units */
  named(units) {
    return units.flatMap((unit) => this.byUnit.get(unit) ?? []);
  }
}

/** @param {DrawnPiece} one @param {DrawnPiece} other */
export function fromTheTop(one, other) {
  return other.level - one.level || (other.lie?.height ?? 0) - (one.lie?.height ?? 0);
}

class Piece {
  /** It slides, while the group in it is placed. */
  part = shape("g");

  /** @param {DrawnPiece} drawn @param {Element} group @param {boolean} isBlank */
  constructor(drawn, group, isBlank) {
    this.drawn = drawn;
    this.group = this.part.appendChild(group);
    this.isBlank = isBlank;
    this.part.toggleAttribute("data-tray", drawn.inTray);
    group.setAttribute("data-unit", drawn.unit);
    group.setAttribute("transform", drawn.transform);
    group.setAttribute("data-side", drawn.side);
    if (drawn.opacity < 100) group.setAttribute("opacity", String(drawn.opacity / 100));
  }

  get unit() {
    return this.drawn.unit;
  }

  /** @param {DrawnPiece} other */
  looksLike(other) {
    if (other.lie?.height !== this.drawn.lie?.height) return false;
    return /** @type {const} */ (["base", "face", "opacity", "level"]).every(
      (member) => this.drawn[member] === other[member],
    );
  }

  /** @param {Element} face */
  takeFace(face) {
    this.group.append(...face.children);
    this.isBlank = false;
  }

  /** @param {DrawnPiece} drawn */
  place(drawn) {
    if (drawn.transform !== this.drawn.transform)
      this.group.setAttribute("transform", drawn.transform);
    this.part.toggleAttribute("data-tray", drawn.inTray);
    this.drawn = drawn;
    return this;
  }

  /** @param {Placing} from */
  slideFrom(from) {
    const to = this.drawn.placing;
    // Animating `transform` would give each piece a layer, and have all those round it drawn again.
    this.part.animate({ translate: [`${from.x - to.x}px ${from.y - to.y}px`, "0 0"] }, SLIDE);
  }

  /** @param {Spot} spot */
  covers([spotX, spotY]) {
    const { bounds, placing } = this.drawn;
    const [dx, dy, angle] = [
      spotX - placing.x,
      spotY - placing.y,
      (placing.facing * Math.PI) / 180,
    ];
    const x = dx * Math.cos(angle) + dy * Math.sin(angle) - bounds.x;
    const y = dy * Math.cos(angle) - dx * Math.sin(angle) - bounds.y;
    return x >= 0 && y >= 0 && x <= bounds.width && y <= bounds.height;
  }

  /** However it is turned, from its front left. @returns {Spot[]} */
  get corners() {
    const {
      bounds: { x, y, width, height },
      placing,
    } = this.drawn;
    const [cos, sin] = [Math.cos, Math.sin].map(
      (part) => (part((placing.facing * Math.PI) / 180) * placing.percent) / 100,
    );
    const corners = [
      [x, y],
      [x + width, y],
      [x + width, y + height],
      [x, y + height],
    ];
    return corners.map(([x, y]) => [placing.x + cos * x - sin * y, placing.y + sin * x + cos * y]);
  }

  /** @returns {Spot} */
  get middle() {
    const [first, , third] = this.corners;
    return [(first[0] + third[0]) / 2, (first[1] + third[1]) / 2];
  }

  get width() {
    return Math.max(1, (this.drawn.bounds.width * this.drawn.placing.percent) / 100);
  }

  /** As path data. */
  get outline() {
    const corners = this.drawn.isRound ? circle(this.middle, this.width / 2) : this.corners;
    return `M${corners.map((corner) => corner.map(Math.round)).join("L")}Z`;
  }
}

/** @param {Spot} middle @param {number} radius */
function circle([x, y], radius) {
  const angles = Array.from({ length: 24 }, (_, step) => (step * Math.PI) / 12);
  return angles.map((angle) => [x + radius * Math.cos(angle), y + radius * Math.sin(angle)]);
}
