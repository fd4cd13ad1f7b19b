// What can be done on the table, and the rules of the game.

import { ruleSections } from "./manual.js";
import { dialog, element } from "./viewer/dom.js";

/** What for; with a mouse and keys; and with a finger. */
const GESTURES = [
  [
    "Pick up a group or a stack",
    "Click a piece. Under enforced rules, those that can move are ringed in green",
    "Tap it",
  ],
  ["Pick up just one piece", "Click it again", "Tap it again"],
  ["Add a piece, or leave it out", "Shift-click it", "Touch and hold it"],
  ["Pick up all in a rectangle", "Hold Shift, and drag", "Touch and hold, then drag"],
  ["See the cost and the odds", "Point at a place, with pieces in hand", "Tap the place once"],
  ["Move, place or attack", "Click there, or drag the pieces there", "Tap it again, or drag"],
  ["Turn one element", "R, or Shift+R", "Turn left, Turn right"],
  ["Deselect the pieces", "Esc, or right-click", "Deselect"],
  ["Take an order back, and give it again", "Ctrl+Z, Ctrl+Y", "Undo, Redo"],
  ["Look round", "Drag the table, and turn the wheel", "Drag, and pinch"],
  [
    "See an earlier position",
    "\u2190 and \u2192, or click a line of the story",
    "The arrows under the table",
  ],
  ["See how a roll was made", "Click its blue line in the story", "Tap that line"],
];

/** The same at a table with pieces, where anything may go anywhere. */
const FREE_GESTURES = [
  ["See a stack or a card large", "Rest the pointer on it", "Tap it"],
  ["Move a stack, a card, or the top of a pile", "Drag it to a map, a pile or a hand", "Drag it"],
  ["Take one piece of a stack", "Click the stack, and drag from what is spread out", "The same"],
  [
    "Join a stack that is far off",
    "Click yours, then right-click that one",
    "Tap yours, then touch and hold that one",
  ],
  ["Carry it to another map", "Drag it to that map's tab", "The same"],
  ["Flip, label, conceal, discard or draw", "Right-click for its menu", "Touch and hold it"],
  ["Pick up several stacks", "Hold Shift, and click or drag", "Touch and hold the map, then drag"],
  ["Bring in a counter", "Drag it from the Tray tab", "Tap it there, and its place twice"],
  ["Find a piece or a place", "Search the Forces tab", "The same"],
  ["See the map under the pieces", "H, or the eye", "The eye"],
  ...GESTURES.slice(-5),
];

/** @param {boolean} isFree Whether anything may go anywhere. */
export function showHelp(isFree) {
  const row = (/** @type {string[]} */ [aim, ...ways]) =>
    element(
      "tr",
      {},
      element("th", {}, aim),
      ways.map((way) => element("td", {}, way)),
    );
  const table = element(
    "table",
    { className: "gestures" },
    [["", "Mouse", "Touch"], ...(isFree ? FREE_GESTURES : GESTURES)].map(row),
  );
  const using = [
    table,
    element("p", {}, "Nothing is final, and no die falls, until you press Send."),
    element(
      "p",
      {},
      "With no mouse, press Tab until a crosshair shows on the table. It lists its own keys.",
    ),
  ];
  const rules = ruleSections();
  const folded = () =>
    element("details", { className: "rules" }, element("summary", {}, "Using the table"), using);
  if (rules.length) dialog("Help and rules", folded(), rules);
  else dialog("Using the table", using);
}
