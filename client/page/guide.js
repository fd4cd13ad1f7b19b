// The guided opening: a first game against the computer, in which the program says what to do next.

import { ask } from "./api.js";
import { box, button, element, paragraph } from "./viewer/dom.js";

/** @import { GamePage } from "./game.js" */

/** Starts the guided opening of a shipped scenario's game, and shows it. @param {string} scenario */
export async function startGuided(scenario) {
  location.hash = await ask("lesson", { scenario });
}

/** With pieces in hand it gives way to their orders, and keeps only the step. @param {GamePage} page */
export function guideCard(page) {
  const { selection } = page;
  const guide = selection.overview?.guide;
  if (!guide) return null;
  const step = element("p", {}, element("strong", {}, `${guide.step}. `), guide.text);
  if (selection.held) return box("guide", step);
  const pickUp = () => selection.fetch(guide.units);
  return box(
    "guide",
    step,
    guide.units.length > 0 && button("Pick up for me", pickUp, { className: "primary" }),
    lastFight(page, guide),
    element("p", { className: "aim" }, element("strong", {}, "Your aim. "), guide.aim),
  );
}

/** The latest fight since the player's last turn. @param {GamePage} page @param {Guide} guide */
function lastFight({ game, viewer }, { reading }) {
  const fights = viewer.story.events
    .filter((event) => event.seq >= game.since)
    .flatMap((event) => event.lines.map((line) => ({ event, line })))
    .filter(({ line }) => line.working && (line.units?.length ?? 0) > 1);
  const fight = fights.at(-1);
  if (!fight) return null;
  return box(
    "result",
    element("p", {}, element("strong", {}, "The last fight. "), fight.line.text),
    paragraph(reading, "quiet"),
    button("Read the result", () => viewer.explain(fight.event, fight.line)),
  );
}
