// The director's page: one tournament's standings and games.

import { ask, downloadFile } from "./api.js";
import { arrivalButtons } from "./arrivals.js";
import {
  addPlayer,
  award,
  nextRound,
  openTournament,
  rekey,
  setClosingDate,
  withdraw,
} from "./directing.js";
import { bar, complain, showPage, toast } from "./forms.js";
import { standingsTable } from "./standings.js";
import { box, button, element, paragraph } from "./viewer/dom.js";
import { learnNames, nameOf, namesOf } from "./viewer/names.js";

/** What a tournament's address has before its name. */
export const TOURNAMENT = "tournament=";

/** @param {Lobby} home */
export function tournamentsCard(home) {
  const links = home.tournaments.map((name) =>
    element("a", { className: "game", href: `#${TOURNAMENT}${name}` }, name),
  );
  const open = () => openTournament(home, (name) => (location.hash = TOURNAMENT + name));
  return box(
    "card",
    element("h2", {}, "Tournaments"),
    links,
    box("actions", button("Direct a tournament", open)),
  );
}

/** @param {string} name */
export async function showTournament(name) {
  await direct(name, { what: "show" });
  await direct(name, { what: "take-entries" }).catch(complain);
}

/**
 * Does something, and shows what comes of it.
 * @param {string} name
 * @param {Direction} direction
 * @param {string[]} [earlier] Notes that are to stay.
 */
async function direct(name, direction, earlier = []) {
  const shown = await ask("tournament", { name, direction });
  shown.notes.unshift(...earlier);
  if (location.hash === `#${TOURNAMENT}${name}`) draw(shown);
  return shown;
}

/** @param {string} name @param {WantedFile} wanted */
async function save(name, wanted) {
  downloadFile(await ask("tournament-file", { name, wanted }));
}

/** The page that stands alone has the checker in it, until something is shown in its place. */
const checker = [...document.querySelectorAll("#pbem-program, #pbem-style, #pbem-format")]
  .map(({ localName, id, textContent }) => `<${localName} id="${id}">${textContent}</${localName}>`)
  .join("");

/** @param {string} name @param {boolean} hasArt */
async function publish(name, hasArt) {
  await save(name, { what: "site", checker: checker || null, hasArt });
  toast(
    "The zip in your downloads is the tournament's web site. Put its files on the web, or mail it: anyone can check it with Check a game.",
  );
}

/**
 * The club takes what it can, and the rest is downloaded.
 * @param {string} name
 * @param {string[]} [earlier]
 */
async function sendAll(name, earlier) {
  const signed = await direct(name, { what: "sign" }, earlier);
  const { games, notes } = await direct(name, { what: "take-entries" }, signed.notes);
  if (!games.some((game) => game.isOwed))
    return toast("You owe nothing: the players have all that they need.");
  await save(name, { what: "owed" });
  await direct(name, { what: "show" }, notes);
  toast(
    "The zip in your downloads has a file for each game. Mail each to the two players in its name, unless they get it from the club.",
  );
}

/** @param {string} label @param {() => unknown} work @param {Partial<HTMLButtonElement>} [properties] */
function act(label, work, properties) {
  return button(label, () => Promise.resolve().then(work).catch(complain), properties);
}

/** @param {ShownTournament} tournament */
function actions({ name, standings, rounds, ending }) {
  const playing = standings.filter(({ withdrawn }) => !withdrawn).map(({ name }) => name);
  const decide = (/** @type {Direction} */ direction) => direct(name, direction);
  const start = async (/** @type {Direction} */ direction) =>
    sendAll(name, (await decide(direction)).notes).catch(complain);
  const withArt = {
    title: "Puts in the pictures that you have imported, if their makers allow that.",
  };
  return [
    box(
      "actions",
      act("Next round", () => nextRound(start, playing), { className: ending ? "" : "primary" }),
      act("Send what I owe", () => sendAll(name)),
      arrivalButtons(false),
      act("Publish", () => publish(name, false), { className: ending ? "primary" : "" }),
      act("Publish with art", () => publish(name, true), withArt),
      act("Results for a spreadsheet", () => save(name, { what: "results" })),
    ),
    box(
      "actions",
      act("Add a player", () => addPlayer(decide)),
      act("Withdraw a player", () => withdraw(decide, playing)),
      act("A player's new key", () => rekey(decide, playing)),
      act("Closing date", () => setClosingDate(decide), { disabled: !rounds.length }),
    ),
  ];
}

/** @param {ShownTournament} tournament */
function draw(tournament) {
  const { title, terms, ending, rounds, signUp, standings, games, notes } = tournament;
  learnNames(standings);
  const shownRounds = rounds.map(([about, byes], place) => {
    const its = games.filter(({ round }) => round === place + 1);
    return element(
      "details",
      {
        className: "round",
        open: place === rounds.length - 1 || its.some((it) => !it.result || it.isOwed),
      },
      element("summary", {}, element("h3", {}, `Round ${place + 1}`)),
      paragraph(about, "quiet"),
      its.map((game) => gameRow(tournament, game)),
      byes.length > 0 && paragraph(`Bye: ${namesOf(byes)}`),
    );
  });
  showPage(
    bar(title, "#", "My games"),
    element(
      "main",
      { className: "tournament" },
      ending && element("h2", {}, ending),
      paragraph(terms, "quiet"),
      actions(tournament),
      notes.map((note) => paragraph(note)),
      signUp && element("p", {}, "Players sign up at ", element("code", {}, signUp)),
      shownRounds.reverse(),
      element("h3", {}, "Standings"),
      standingsTable(standings),
    ),
  );
}

/** @param {ShownTournament} tournament @param {Progress} progress */
function gameRow({ name, addresses }, progress) {
  const { game, players, result, state, unscored, late, forkedBy, isOwed, isAwarded } = progress;
  const troubles = [
    unscored,
    ...late.map((seat) => `${nameOf(seat)} is late.`),
    forkedBy &&
      `In dispute: ${nameOf(forkedBy)} has sent two versions of a turn. Open the game to compare them.`,
    progress.needsAdjudication &&
      "The round has closed, so it is due for adjudication: press Award.",
    isOwed && "It waits for you: press Send what I owe.",
  ];
  const to = players.map((player) => addresses[player] ?? nameOf(player)).join(", ");
  const about = box(
    "",
    element("h3", {}, players.map(nameOf).join(" v ")),
    troubles.map((trouble) => trouble && paragraph(trouble, "warning")),
    progress.notes.length > 0 && paragraph(progress.notes.join(" ")),
    paragraph(`${game}, whose file goes to ${to}`, "quiet"),
  );
  const mood = element(
    "span",
    { className: "mood" },
    (result ?? state) + (isAwarded ? ", by your word" : ""),
  );
  const decide = (/** @type {Direction} */ direction) => direct(name, direction);
  return box(
    "listed",
    element("a", { className: "game", href: `#${game}` }, about, mood),
    act("Save its file", () => save(name, { what: "game", game }), { disabled: !progress.isHere }),
    button(isAwarded ? "Correct" : "Award", () => award(decide, progress)),
  );
}
