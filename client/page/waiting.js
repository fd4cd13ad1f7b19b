// What the game waits for besides the move, and what a player can do about it out of turn.

import { requestPanels } from "./dealing.js";
import { simultaneous } from "./open-table.js";
import { box, button, paragraph } from "./viewer/dom.js";

/** @import { GamePage } from "./game.js" */

/** @param {GamePage} page */
export function waitingPanel(page) {
  const { waits, roundAside, position } = page.game;
  // The cards say for themselves what they wait for.
  const lines = waits.filter((line) => !position.cards?.waiting.includes(line));
  const actions = [
    roundAside !== null &&
      button(`My orders for round ${roundAside}`, () => simultaneous(page), {
        title: "Simultaneous orders need not wait for your move.",
      }),
  ].filter(Boolean);
  const questions = requestPanels(page).filter(Boolean);
  return (
    lines.length + actions.length + questions.length > 0 &&
    box(
      "orders waiting-on",
      lines.map((line) => paragraph(line)),
      questions,
      box("chips", actions),
    )
  );
}
