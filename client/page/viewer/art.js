// A table's art. A drawing has only hashes and stand-ins, and each picture that can be had takes
// its stand-in's place.

import { shape } from "./dom.js";

/** So many are asked for at a time, so that the first are seen soon. */
const ART_AT_ONCE = 100;

/** @typedef {Record<string, string>} Art A `data:` address for each hash. */

/**
 * Where pictures come from, if the page itself lacks them.
 * @type {(hashes: string[]) => Promise<Art>}
 */
let findArt = async () => ({});

/**
 * Each hash that has been asked for, and its address if it has one.
 * @type {Map<string, string | undefined>}
 */
const gallery = new Map();

/** @type {Art | undefined} */
let pagesOwnArt;

/** @param {typeof findArt} source */
export function findArtWith(source) {
  findArt = source;
}

/** Asks again for what was missing, after an import. */
export function lookForArtAgain() {
  for (const [hash, address] of gallery) if (!address) gallery.delete(hash);
  return hangArt([document.body]);
}

/**
 * As an image, an SVG runs nothing and fetches nothing. Gives the hashes that are new.
 * @param {Element[]} parts
 */
function hangKnown(parts) {
  /** @type {Set<string>} */
  const unknown = new Set();
  for (const frame of parts.flatMap((part) => [...part.querySelectorAll("[data-art]")])) {
    const [hash, x, y, width, height] = ["data-art", "x", "y", "width", "height"].map(
      (name) => frame.getAttribute(name) ?? "",
    );
    const href =
      gallery.get(hash) ??
      (pagesOwnArt ??= JSON.parse(document.getElementById("pbem-art")?.textContent ?? "{}"))?.[
        hash
      ];
    if (!href && !gallery.has(hash)) unknown.add(hash);
    if (!href) continue;
    frame.removeAttribute("data-art");
    frame.replaceChildren(
      shape("image", {
        href,
        x,
        y,
        width,
        height,
        preserveAspectRatio: "none",
        "pointer-events": "none",
      }),
    );
  }
  return [...unknown];
}

/** @param {Element[]} parts */
export async function hangArt(parts) {
  const unknown = hangKnown(parts);
  for (const hash of unknown) gallery.set(hash, undefined);
  const lots = Array.from({ length: Math.ceil(unknown.length / ART_AT_ONCE) }, (_, lot) =>
    unknown.slice(lot * ART_AT_ONCE, (lot + 1) * ART_AT_ONCE),
  );
  const hang = async (/** @type {string[]} */ hashes) => {
    const found = await findArt(hashes).catch(() => hashes.forEach((hash) => gallery.delete(hash)));
    for (const [hash, address] of Object.entries(found ?? {})) gallery.set(hash, address);
    // Other parts may have come to want the same pictures meanwhile.
    if (Object.keys(found ?? {}).length) hangKnown([...parts, document.body]);
  };
  await Promise.all(lots.map(hang));
}
