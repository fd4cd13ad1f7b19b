// A piece or a card by itself, off the map.

import { hangArt } from "./art.js";
import { element, fill, parseParts, shape } from "./dom.js";

/** @param {DrawnPiece} drawn */
export function isCard({ lie }) {
  return lie?.sort === "card" || lie?.sort === "back";
}

/** Upright, and as large as its style makes it. @param {DrawnPiece} drawn */
export function miniature(drawn) {
  const { x, y, width, height } = drawn.bounds;
  const viewBox = `${x} ${y} ${width} ${height}`;
  const picture = shape("svg", { class: "miniature", viewBox, "text-anchor": "middle" });
  picture.style.aspectRatio = `${width} / ${height}`;
  fill(picture, parseParts([`<g>${drawn.base}${drawn.face}</g>`]));
  hangArt([picture]);
  return picture;
}

/** With its name, and whatever else is known of it. @param {DrawnPiece} drawn */
export function captioned(drawn) {
  const { title, text } = drawn.lie ?? {};
  // A name that was a file's would be broken in the middle of a word.
  const words = title?.replaceAll("_", " ");
  return element(
    "figure",
    { className: isCard(drawn) ? "of-card" : "" },
    miniature(drawn),
    element("figcaption", {}, element("strong", {}, words), text && element("small", {}, text)),
  );
}
