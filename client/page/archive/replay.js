// An archived game: the board's viewer, fed from the data in the page.

import { button, download } from "../viewer/dom.js";
import { Viewer } from "../viewer/viewer.js";

/**
 * @typedef {(number | [from: number, length: number])[]} Frame
 * @typedef {[at: number, seal: number, string: number]} SecretChange
 * @typedef {object} Replay
 * @property {boolean} hasTable
 * @property {{ title: string }[]} views
 * @property {Told[]} events
 * @property {Record<number, Explanation>} explanations
 * @property {{ strings: string[], views: { frames: Frame[], secrets: SecretChange[] }[] }} positions
 */

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @returns {Promise<Replay>} */
function unpack() {
  const bytes = Uint8Array.from(atob(byId("pbem-replay").textContent ?? ""), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

/** Each frame in full, from its differences with the one before. @param {Frame[]} frames */
function unfold(frames) {
  /** @type {number[]} */
  let last = [];
  return frames.map((edits) => {
    if (edits.length) last = edits.flatMap((edit) => (typeof edit === "number" ? edit : last.slice(edit[0], edit[0] + edit[1])));
    return last;
  });
}

/** Each secret as it last changed, in the order sealed. @param {SecretChange[]} changes @param {number} at @returns {SecretView[]} */
function secretsAt(changes, at) {
  const latest = new Map(changes.filter(([event]) => event <= at).map(([, seal, string]) => [seal, string]));
  return [...latest.values()].map((string) => JSON.parse(replay.positions.strings[string]));
}

/** @param {string[]} strings @param {SecretView[]} secrets @returns {Position} */
function positionOf(strings, secrets) {
  /** @type {Position} */
  const position = { drawing: null, clock: null, sections: [], secrets, cards: null };
  for (const string of strings) {
    const [kind, rest] = [string[0], string.slice(1)];
    if (kind === "d") position.drawing = JSON.parse(rest);
    if (kind === "g") position.drawing?.ground.push(rest);
    if (kind === "m") position.drawing?.marks.push(rest);
    if (kind === "s") position.drawing?.signs.push(rest);
    if (kind === "p") position.drawing?.pieces.push(JSON.parse(rest));
    if (kind === "@") position.clock = JSON.parse(rest);
    if (kind === "w") position.cards = { piles: [], waiting: JSON.parse(rest) };
    if (kind === "c") position.cards?.piles.push(JSON.parse(rest));
    if (kind === "k") position.cards?.piles.at(-1)?.cards.push(JSON.parse(rest));
    if (kind === "#") position.sections.push({ title: rest, lines: [] });
    if (kind === "-") position.sections.at(-1)?.lines.push(rest);
  }
  return position;
}

const replay = await unpack();
/** @type {number[][][]} */
const unfolded = [];
const archived = new Viewer(
  {
    position: async (at, view) => {
      const { frames, secrets } = replay.positions.views[view ?? 0];
      const frame = (unfolded[view ?? 0] ??= unfold(frames))[at];
      return positionOf(frame.map((place) => replay.positions.strings[place]), secretsAt(secrets, at));
    },
    explain: async (at) => replay.explanations[at],
  },
  replay.hasTable,
);

const logText = byId("pbem-log").textContent ?? "";
byId("verdict").append(button("Download the log", () => download("game.pbem", logText)));
for (const [title, page] of Object.entries({ Luck: byId("luck"), Verdict: byId("verdict") })) {
  page.remove();
  archived.addTab(title, page);
}
document.querySelector("h1")?.after(archived.clock);
document.body.append(archived.root);
addEventListener("keydown", (event) => archived.press(event));

archived.last = replay.events.length - 1;
archived.offerViews(replay.views);
archived.tell(replay.events, Infinity);
await archived.goTo(archived.last);
