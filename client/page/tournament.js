// The director's page: one tournament's standings and games.

import { ask, fileOf, lobby } from "./api.js";
import { arrivalButtons } from "./arrivals.js";
import { checkbox, choice, complain, field, formDialog, input, showPage, toast } from "./forms.js";
import { box, button, download, element, paragraph } from "./viewer/dom.js";

/** What a tournament's address has before its name. */
export const TOURNAMENT = "tournament=";

/** @param {string[]} names @param {string} [nobody] */
function people(names, nobody) {
  return choice([...(nobody ? [""] : []), ...names].map((name) => [name, name || String(nobody)]));
}

/** @param {Lobby} home */
export function tournamentsCard(home) {
  const links = home.tournaments.map((name) =>
    element("a", { className: "game", href: `#${TOURNAMENT}${name}` }, name),
  );
  return box(
    "card",
    element("h2", {}, "Tournaments"),
    links,
    box(
      "actions",
      button("Direct a tournament", () => openTournament(home)),
    ),
  );
}

/** @param {Lobby} home */
function openTournament({ scenarios, friends, me, club }) {
  const [title, system] = [
    input({ required: true }),
    choice([
      ["swiss", "Swiss"],
      ["round-robin", "Round robin"],
      ["knockout", "Knockout"],
    ]),
  ];
  const scenario = choice(
    [...scenarios, { name: "open", title: "The open table" }].map(({ name, title }) => [
      name,
      title,
    ]),
  );
  const [rounds, days] = ["As needed", "No limit"].map((placeholder) =>
    input({ type: "number", min: "1", max: "255", placeholder }),
  );
  const [bothSides, signsUp] = [
    checkbox("Each pairing is two games, with the sides swapped"),
    checkbox("Players sign up at my club", club !== null),
  ];
  const players = friends.map(({ name }) => ({ name, ...checkbox(name, true) }));
  const assistant = people(
    friends.map(({ name }) => name),
    "Nobody: I do not play",
  );
  const fields = [
    box("pair", field("Title", title), field("Scenario", scenario)),
    box("pair", field("System", system), field("Rounds of a Swiss", rounds)),
    box(
      "pair",
      field("Days allowed for a move", days),
      field("Who referees my own games", assistant),
    ),
    bothSides.node,
    club && signsUp.node,
    paragraph("The players are those whose cards you have dropped on this page.", "quiet"),
    ...players.map(({ node }) => node),
  ];
  formDialog("Direct a tournament", fields, {
    Open: async () => {
      const entered = players
        .filter(({ name, control }) => control.checked && name !== assistant.value)
        .map(({ name }) => name);
      const terms = {
        title: title.value,
        scenario: scenario.value,
        system: /** @type {System} */ (system.value),
        rounds: Number(rounds.value) || null,
        days: Number(days.value) || null,
      };
      const field = {
        players: assistant.value && me ? [...entered, me.name] : entered,
        assistant: assistant.value || null,
      };
      const name = await ask("open-tournament", {
        ...terms,
        ...field,
        bothSides: bothSides.control.checked,
        signsUp: signsUp.control.checked,
      });
      location.hash = TOURNAMENT + name;
    },
  });
}

/** @param {string} name */
export async function showTournament(name) {
  await direct({ what: "show", name });
  await direct({ what: "take-entries", name }).catch(complain);
}

/**
 * Does something, and shows what comes of it.
 * @param {Direction & { name: string }} request
 */
async function direct({ name, ...direction }) {
  const shown = await ask("tournament", { name, direction });
  if (location.hash === `#${TOURNAMENT}${name}`) draw(shown);
  return shown;
}

/** @param {string} tournament @param {"owed-files" | "publish"} what */
async function save(tournament, what) {
  const zip = fileOf(await ask(what, { tournament }));
  download(zip.name, zip);
}

/** The club takes what it can, and the rest is downloaded. @param {string} name */
async function sendAll(name) {
  await direct({ what: "sign", name });
  if (!(await direct({ what: "take-entries", name })).games.some((game) => game.isOwed))
    return toast("Everything has gone.");
  await save(name, "owed-files");
  await direct({ what: "show", name });
  toast(
    "The zip in your downloads has a file for each game. Mail each to its two players, unless they get it from the club.",
  );
}

/** @param {ShownTournament} tournament */
function draw({ name, title, round, signUp, standings, games, byes, notes }) {
  const playing = standings.filter(({ withdrawn }) => !withdrawn).map(({ name }) => name);
  const act = (/** @type {string} */ label, /** @type {() => unknown} */ work) =>
    button(label, async () => Promise.resolve().then(work).catch(complain));
  const cells = (/** @type {"td" | "th"} */ tag, /** @type {unknown[]} */ values) =>
    element(
      "tr",
      {},
      values.map((value) => element(tag, {}, String(value))),
    );
  const rows = standings.map((it) =>
    cells("td", [
      it.place,
      it.name + (it.withdrawn ? " (withdrawn)" : ""),
      it.points,
      it.buchholz,
      it.sonnebornBerger,
      it.headToHead,
    ]),
  );
  const actions = [
    button("Next round", () => nextRound(name, playing), { className: "primary" }),
    act("Send what I owe", () => sendAll(name)),
    act("Add a player", async () =>
      pick(
        name,
        "enter",
        "Add a player",
        (await lobby()).friends.map(({ name }) => name),
      ),
    ),
    act("Withdraw a player", () => pick(name, "withdraw", "Withdraw a player", playing)),
    act("Publish", () => save(name, "publish")),
  ];
  document.title = title;
  showPage(
    element(
      "header",
      { className: "bar" },
      element("a", { href: "#" }, "\u2039 My games"),
      element("h1", {}, title),
    ),
    element(
      "main",
      { className: "tournament" },
      box("actions", actions, arrivalButtons(false)),
      notes.map((note) => paragraph(note)),
      signUp && element("p", {}, "Players sign up at ", element("code", {}, signUp)),
      round > 0 && element("h3", {}, `Round ${round}`),
      games
        .filter((game) => game.round === round || !game.result)
        .map((game) => gameRow(name, game)),
      byes.length > 0 && paragraph(`Bye: ${byes.join(", ")}`),
      element("h3", {}, "Standings"),
      box(
        "wide",
        element(
          "table",
          {},
          cells("th", ["", "Player", "Points", "Buchholz", "S-B", "Head to head"]),
          rows,
        ),
      ),
    ),
  );
}

/** @param {string} name @param {Progress} progress */
function gameRow(name, { game, players, result, state, unscored, late, forkedBy: forker, isOwed }) {
  const troubles = [
    unscored,
    ...late.map((seat) => `${seat} is late.`),
    forker && `In dispute: ${forker} has signed two versions of a turn.`,
    isOwed && "It waits for you to send.",
  ];
  const award = () => {
    const [winner, why] = [people(players, "Nobody"), input({ required: true })];
    formDialog(
      "Award the game",
      [
        field("Winner", winner),
        field("Your reasons", why, "They are published. To end the game itself, open it and rule."),
      ],
      {
        Award: () =>
          direct({ what: "award", name, game, winner: winner.value || null, why: why.value }),
      },
    );
  };
  const about = box(
    "",
    element("h3", {}, players.join(" v ")),
    troubles.map((trouble) => trouble && paragraph(trouble, "warning")),
  );
  return box(
    "listed",
    element(
      "a",
      { className: "game", href: `#${game}` },
      about,
      element("span", { className: "mood" }, result ?? state),
    ),
    button("Award", award),
  );
}

/**
 * @param {string} name
 * @param {"enter" | "withdraw"} what
 * @param {string} title
 * @param {string[]} names
 */
function pick(name, what, title, names) {
  const player = Object.assign(people(names), { required: true });
  formDialog(title, [field("Player", player, "It counts from the next round on.")], {
    [title]: () => direct({ what, name, player: player.value }),
  });
}

/** @param {string} name @param {string[]} playing */
function nextRound(name, playing) {
  const [first, second, bye] = [0, 1, 2].map(() => people(playing, "As it falls"));
  const own = element(
    "details",
    {},
    element("summary", {}, "Choose a pairing or the bye myself"),
    box("pair", field("On the first side", first), field("Against", second)),
    field("Bye", bye),
  );
  formDialog("Next round", [paragraph("This pairs the round, and starts its games."), own], {
    Start: async () => {
      await direct({
        what: "next",
        name,
        wishes: {
          pairs: first.value && second.value ? [[first.value, second.value]] : [],
          byes: bye.value ? [bye.value] : [],
        },
      });
      await sendAll(name).catch(complain);
    },
  });
}
