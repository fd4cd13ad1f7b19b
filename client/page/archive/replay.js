// An archived game: the board's viewer, fed from the data in the page.

import { followAnchors } from "../viewer/anchors.js";
import { button, download } from "../viewer/dom.js";
import { edited, positionOf } from "../viewer/parts.js";
import { Viewer } from "../viewer/viewer.js";

/**
 * @typedef {[at: number, seal: number, part: number]} SecretChange
 * @typedef {object} Replay
 * @property {boolean} hasTable
 * @property {{ title: string }[]} views
 * @property {Told[]} events
 * @property {Record<number, Explanation>} explanations
 * @property {{ parts: Part[], views: { frames: Edit<number>[][], secrets: SecretChange[] }[] }}
 * positions
 */

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @returns {Promise<Replay>} */
function unpack() {
  const bytes = Uint8Array.from(atob(byId("pbem-replay").textContent ?? ""), (letter) =>
    letter.charCodeAt(0),
  );
  return new Response(
    new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")),
  ).json();
}

/**
 * Each frame in full. One with no edits is the frame before it again.
 * @param {Edit<number>[][]} frames
 */
function unfold(frames) {
  /** @type {number[]} */
  let last = [];
  return frames.map((edits) => (edits.length ? (last = edited(last, edits)) : last));
}

/**
 * Each secret as it last changed, in the order sealed.
 * @param {SecretChange[]} changes
 * @param {number} at
 */
function secretsAt(changes, at) {
  return new Map(
    changes.filter(([event]) => event <= at).map(([, seal, part]) => [seal, part]),
  ).values();
}

const replay = await unpack();
/** @type {number[][][]} */
const unfolded = [];
const archived = new Viewer(
  {
    position: async (at, view) => {
      const { frames, secrets } = replay.positions.views[view ?? 0];
      const frame = (unfolded[view ?? 0] ??= unfold(frames))[at];
      return positionOf(
        [...frame, ...secretsAt(secrets, at)].map((place) => replay.positions.parts[place]),
      );
    },
    explain: async (at) => replay.explanations[at],
  },
  replay.hasTable,
);

// A game that was played in VASSAL has no signed log, and no dice to weigh.
const logText = document.getElementById("pbem-log")?.textContent;
if (logText)
  byId("verdict").append(button("Save the game as a file", () => download("game.pbem", logText)));
for (const title of ["Luck", "Verdict"]) {
  const page = document.getElementById(title.toLowerCase());
  page?.remove();
  if (page) archived.addTab(title, page);
}
document.querySelector("h1")?.after(archived.clock);
byId("whole").replaceWith(archived.root);
addEventListener("keydown", (event) => archived.press(event));

archived.last = replay.events.length - 1;
archived.offerViews(replay.views);
archived.tell(replay.events, Infinity);
await followAnchors(archived);
