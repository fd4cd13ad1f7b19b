// The side panel in a turn at a table with pieces.

import { buttonsOf, giveChoice, linesOf } from "./choosing.js";
import { cardEntries } from "./dealing.js";
import { diceButtons, roundNotice, say, secretEntries } from "./open-table.js";
import { companyOf, heldHeading } from "./orders.js";
import { box, button, element, paragraph } from "./viewer/dom.js";
import { menuButton } from "./viewer/menu.js";
import { diceOf } from "./viewer/rolls.js";
import { wordsOf } from "./viewer/story.js";

/** @import { GamePage } from "./game.js" */
/** @import { Handling } from "./handling.js" */

/** So many of a piece's orders have buttons. Its menu has them all. */
const MOST_BUTTONS = 5;

/** Earlier rolls are left to the story. */
const MOST_ROLLS = 6;

/** @param {GamePage} page @param {Handling} handling */
export function tablePanel(page, handling) {
  const { held, overview } = handling;
  if (held) return heldPanel(held, handling);
  return box(
    "orders",
    latestDice(page),
    page.game.isJoining &&
      page.game.position.drawing?.papers.some(({ title }) => title === "Rules") &&
      paragraph("This game's rules are under Charts, above the map.", "quiet"),
    box("chips dice-row", element("strong", {}, "Dice"), diceButtons(page)),
    box(
      "chips",
      buttonsOf(overview?.toolbar ?? [], (choice) => giveChoice(page, choice)),
      page.game.position.cards && menuButton("Cards", () => cardEntries(page)),
      menuButton("Secrets", () => secretEntries(page)),
      button("Write my moves", () => say(page)),
    ),
    roundNotice(page),
  );
}

/** The player has their results to carry out, and a small screen has the story out of sight. @param {GamePage} page */
function latestDice({ game, viewer }) {
  const news = viewer.story.events.slice(game.since);
  const rolls = news
    .filter(({ kind, isTakenBack }) => kind === "dice" && !isTakenBack)
    .flatMap((event) =>
      event.lines.filter(({ working }) => working).map((line) => ({ line, event })),
    );
  return box(
    "latest-dice",
    rolls
      .slice(-MOST_ROLLS)
      .map(({ line, event }) => element("p", {}, diceOf(line, event), wordsOf(line))),
  );
}

/** @param {ShownSelection} held @param {Handling} handling */
function heldPanel({ title, notes, company, menus }, handling) {
  const give = (/** @type {Choice} */ choice) => handling.giveAndKeep(choice);
  const plain = menus.filter((menu) => !menu.title).map((menu) => ({ ...menu, menus: [] }));
  const lines = linesOf(menus, give);
  return box(
    "orders",
    heldHeading(title, handling),
    box(
      "chips",
      buttonsOf(plain, give).slice(0, MOST_BUTTONS),
      lines.length > 0 && menuButton("All its orders", () => lines),
    ),
    notes.map((line) => paragraph(line, "quiet")),
    companyOf(company, handling),
  );
}
