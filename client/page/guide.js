// The guided opening: a first game against the computer, in which the program says what to do next.

import { ask } from "./api.js";
import { complain } from "./forms.js";
import { box, button, element, paragraph } from "./viewer/dom.js";

/** @import { GamePage } from "./game.js" */

/** Starts the guided opening of a shipped scenario's game, and shows it. @param {string} scenario */
export async function startGuided(scenario) {
  location.hash = await ask("lesson", { scenario });
}

/**
 * The next step, and any button that takes it. They go in the banner, since a phone shows little
 * else besides the table.
 * @param {GamePage} page
 */
export function guideStep(page) {
  const { selection } = page;
  const guide = selection.held?.guide ?? selection.overview?.guide;
  if (!guide) return null;
  const { step, text, units, choice } = guide;
  const give = (/** @type {Choice} */ { order, units }) =>
    page.step({ do: "order", order }).then(() => selection.follow(units), complain);
  const look = { className: "primary once guiding" };
  return {
    words: element("span", { className: "step" }, element("b", {}, `${step}. `), text),
    button: choice
      ? button(choice.about, () => give(choice), look)
      : units.length > 0 && button("Pick up for me", () => selection.fetch(units), look),
  };
}

/** What has come of it so far, and what it is all for. @param {GamePage} page */
export function guideCard(page) {
  const guide = page.selection.overview?.guide;
  if (!guide || page.selection.held) return null;
  return box(
    "guide",
    lastFight(page, guide),
    element("p", { className: "aim" }, element("strong", {}, "Your aim. "), guide.aim),
  );
}

/**
 * What came of the player's last attack, or else the latest fight since his turn.
 * @param {GamePage} page
 * @param {Guide} guide
 */
function lastFight({ game, viewer }, { reading }) {
  const { events } = viewer.story;
  const before = events.slice(0, game.since);
  const turn = before.slice(before.findLastIndex(({ by }) => by !== game.seat) + 1);
  const orders = turn.filter(({ kind }) => kind === "act").flatMap(({ lines }) => lines);
  const fights = events
    .slice(game.since)
    .flatMap((event) => event.lines.map((line, at) => ({ event, line, next: event.lines[at + 1] })))
    .filter(({ line }) => line.working && (line.units?.length ?? 0) > 1);
  const own = orders
    // A fight's line names the attackers first.
    .map((order) => fights.find(({ line }) => order.units?.includes(line.units?.[0] ?? "")))
    .findLast(Boolean);
  const fight = own ?? fights.at(-1);
  if (!fight) return null;
  const { event, line, next } = fight;
  const isOfIt = !next?.working && next?.units?.some((unit) => line.units?.includes(unit));
  const outcome = isOfIt ? ` ${next.text}` : "";
  const heading = element("strong", {}, own ? "Your last fight. " : "The last fight. ");
  return box(
    "result",
    element("p", {}, heading, line.text + outcome),
    paragraph(reading, "quiet"),
    button("Read the result", () => viewer.explain(event, line)),
  );
}
