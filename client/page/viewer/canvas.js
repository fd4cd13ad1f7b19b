// A drawing as elements of the page, kept from one position to the next.

import { hangArt } from "./art.js";
import { parseParts, shape } from "./dom.js";
import { Layers } from "./layers.js";
import { Pieces } from "./pieces.js";

/** So many copies of small print are put in at a time, with so many milliseconds between. */
const SMALL_PRINT = { lot: 20, pause: 50 };

/**
 * The picture is in three layers, which a browser paints and keeps apart. So the thousands of
 * shapes in the ground are painted once, however often the pieces move.
 */
export class Canvas {
  ground = new Parts();
  /** What lies between the ground and the pieces, such as damage. */
  marks = new Parts();
  pieces = new Pieces();
  /** What lies on the pieces, such as the arrows of attacks. */
  signs = new Parts();
  layers = new Layers([this.ground.root], [this.marks.root], [this.pieces.root, this.signs.root]);

  /** Draws only what the last drawing lacked. @param {Drawing} drawing */
  show({ bounds, font, ground, marks, pieces, signs }) {
    this.ground.show(ground);
    this.marks.show(marks);
    this.pieces.show(pieces);
    this.signs.show(signs);
    this.layers.fit(bounds.width, font);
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
    hangArt(made);
    made.forEach(putOffSmallPrint);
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

/**
 * Rows of text that are repeated, as the names of hexes are, take longer to lay out than all the
 * rest of a map. So the map is shown first.
 * @param {Element} part
 */
function putOffSmallPrint(part) {
  const isRow = (/** @type {Element} */ it) => it.firstElementChild?.localName === "text";
  const rows = [...part.querySelectorAll("g[id]")].filter(isRow).map(({ id }) => `#${id}`);
  const copies = [...part.querySelectorAll("use")]
    .map(({ href }) => ({ href, row: href.baseVal }))
    .filter(({ row }) => rows.includes(row));
  for (const { href } of copies) href.baseVal = "";
  const putIn = () => {
    for (const { href, row } of copies.splice(0, SMALL_PRINT.lot)) href.baseVal = row;
    later();
  };
  const later = () =>
    copies.length && requestAnimationFrame(() => setTimeout(putIn, SMALL_PRINT.pause));
  later();
}
