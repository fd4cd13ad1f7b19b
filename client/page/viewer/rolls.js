// A roll explained: its dice, its working, and why nobody could have chosen it.

import { box, dialog, element, fill, paragraph, shape } from "./dom.js";
import { nameOf } from "./names.js";

/** More dice than this are written as numbers. */
const MOST_DRAWN = 24;

/** A line of the story has room for so many. */
const MOST_IN_LINE = 6;

/** The pips of each face, by their places among nine. */
const PIPS = ["4", "26", "246", "0268", "02468", "023568"];

/** @param {number} face @param {number} sides */
function die(face, sides) {
  const pip = (/** @type {string} */ place) =>
    shape("circle", { cx: 1 + (Number(place) % 3), cy: 1 + Math.floor(Number(place) / 3), r: 0.4 });
  const picture =
    sides === 6
      ? fill(shape("svg", { viewBox: "0 0 4 4" }), [...PIPS[face - 1]].map(pip))
      : String(face);
  return element(
    "span",
    {
      className: "die",
      role: "img",
      ariaLabel: String(face),
      title: `${face}, on a die of ${sides} sides`,
    },
    picture,
  );
}

/**
 * The dice that decided a line. Each roll has a colour of its own, for when two are opposed.
 * @param {Line} line
 * @param {Told} [event]
 */
export function diceOf({ working }, event) {
  const rolls = (working?.rolls ?? []).map(
    (place) => event?.throws[place] ?? /** @type {[number, number[]]} */ ([0, []]),
  );
  const count = rolls.flatMap(([, faces]) => faces).length;
  if (!count || count > MOST_IN_LINE) return null;
  return element(
    "span",
    { className: "thrown" },
    rolls.map(([sides, faces]) =>
      element(
        "span",
        {},
        faces.map((face) => die(face, sides)),
      ),
    ),
  );
}

/** @param {Line} line @param {Explanation} explanation */
export function explainRoll(line, explanation) {
  const { working } = line;
  const rolls = explanation.rolls.filter((roll) => !working || working.rolls.includes(roll.place));
  const { asker, ask, answerer, seq } = explanation;
  dialog(
    `A roll in event ${seq}`,
    paragraph(line.text),
    line.detail && paragraph(line.detail, "quiet"),
    explanation.takenBack && paragraph("This roll was later taken back.", "warning"),
    box("throws", rolls.map(throwOf)),
    working && workingOf(working),
    element("h3", {}, "Why nobody could choose it"),
    paragraph(
      `${nameOf(asker)} had sent the orders, in event ${ask}, before these dice existed. ` +
        `The program of ${nameOf(answerer)} then rolled them by a method that has only one possible result, and this computer has checked that result.`,
    ),
    element(
      "details",
      {},
      element("summary", {}, "Work a die out yourself"),
      rolls.slice(0, MOST_DRAWN).map((roll) => recipe(roll, explanation)),
    ),
  );
}

/** @param {ExplainedRoll} roll */
function throwOf({ faces, sides, for: purpose }) {
  const dice = !faces
    ? "Secret until it is revealed"
    : faces.length > MOST_DRAWN
      ? faces.join(" ")
      : faces.map((face) => die(face, sides));
  return box("throw", box("dice", dice), element("span", { className: "quiet" }, purpose));
}

/** @param {Working} working */
function workingOf({ table, modifiers, result, odds }) {
  /** @type {(name: string, value: string) => HTMLElement} */
  const row = (name, value) => element("tr", {}, element("th", {}, name), element("td", {}, value));
  return element(
    "table",
    { className: "working" },
    table && row("Table", table),
    modifiers.map(([reason, value]) => row(reason, value < 0 ? `\u2212${-value}` : `+${value}`)),
    row("Result", result),
    odds &&
      row(
        "Chance of that result",
        `${odds[0]} in ${odds[1]} (${((100 * odds[0]) / odds[1]).toFixed(1)}%)`,
      ),
  );
}

/** @param {ExplainedRoll} roll @param {Explanation} explanation */
function recipe({ place, sides, faces, secret }, explanation) {
  const seed = secret ? secret.seed : explanation.seed;
  if (!faces || !seed) return null;
  return box(
    "recipe",
    element("code", {}, `printf 'pbem/1/die:${seed}:${place}:0' | sha256sum`),
    paragraph(
      `Divide the first 32 hex digits by ${sides}, and add 1 to the remainder: that is the first die, ${faces[0]}.`,
      "quiet",
    ),
  );
}
