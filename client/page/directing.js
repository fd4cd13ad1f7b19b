// The forms on which a director opens a tournament, and makes his decisions in it.

import { ask, lobby, upload } from "./api.js";
import {
  checkbox,
  choice,
  complain,
  field,
  formDialog,
  input,
  openChoice,
  toast,
} from "./forms.js";
import { areImports, withPictures } from "./modules.js";
import { box, element, fill, option, paragraph } from "./viewer/dom.js";
import { nameOf } from "./viewer/names.js";

/** @typedef {(direction: Direction) => Promise<unknown>} Direct */

/** @param {string[]} names @returns {[string, string][]} */
function named(names) {
  return names.map((name) => [name, nameOf(name)]);
}

/** @param {Person[]} friends @returns {[string, string][]} */
function listed(friends) {
  return friends.map(({ name, typedName }) => [name, typedName]);
}

/** @param {HTMLInputElement} chooser */
async function chosenFile({ files }) {
  return files?.length ? upload(files[0]) : null;
}

/** A choice among the shipped scenarios, to which a file adds its own. */
class ScenarioChoice {
  /** @type {Map<string, { file: Upload, pictures: Upload[] }>} */
  own = new Map();
  chooser = input({ type: "file", multiple: true });
  warnings = box("");

  /** @param {Lobby} home @param {[string, string][]} [first] */
  constructor({ scenarios }, first = []) {
    const shipped = [...scenarios, { name: "open", title: "The open table" }];
    this.select = choice([
      ...first,
      ...shipped.map(({ name, title }) => /** @type {[string, string]} */ ([name, title])),
    ]);
    this.chooser.onchange = () => this.add([...(this.chooser.files ?? [])]).catch(complain);
    const own = field("Or a module or scenario file", this.chooser);
    this.node = box("", box("pair", field("Scenario", this.select), own), this.warnings);
  }

  /** @param {File[]} files */
  async add(files) {
    const uploads = await Promise.all(files.map(upload));
    const module = areImports(files) ? await ask("module", { files: uploads }) : null;
    const found =
      module?.scenarios.map((it) => ({ ...it, pictures: [] })) ??
      withPictures(uploads).map((it) => ({ ...it, title: it.file.name }));
    fill(
      this.warnings,
      module?.secrets.map((line) => paragraph(line, "warning")),
    );
    for (const [place, { file, title, pictures }] of found.entries()) {
      const key = `own ${this.own.size}`;
      this.own.set(key, { file, pictures });
      this.select.add(option(title, key, place === 0));
    }
    this.select.dispatchEvent(new Event("change"));
  }

  source() {
    return this.own.get(this.select.value) ?? this.select.value;
  }
}

/** @param {Lobby} home @param {(name: string) => void} onOpen */
export function openTournament(home, onOpen) {
  const { friends, me, club } = home;
  const [title, scenario] = [input({ required: true }), new ScenarioChoice(home)];
  const system = choice([
    ["swiss", "Swiss"],
    ["round-robin", "Round robin"],
    ["knockout", "Knockout"],
    ["double-elimination", "Double elimination"],
  ]);
  const sides = choice([
    ["", "As the pairing gives them"],
    ["both", "Two games, with the sides swapped"],
    ["open", "By open bids"],
    ["sealed", "By sealed bids"],
  ]);
  const [rounds, days] = ["As needed", "No limit"].map((placeholder) =>
    input({ type: "number", min: "1", max: "255", placeholder }),
  );
  const [drawsTo, sheet, printed] = [choice([]), input({ type: "file" }), box("")];
  const signsUp = checkbox("Players sign up at my club", club !== null);
  const players = friends.map(({ name, typedName }) => ({ name, ...checkbox(typedName, true) }));
  const assistant = choice([["", "Nobody: I do not play"], ...listed(friends)]);
  /** @type {{ name: string, control: HTMLInputElement, node: HTMLElement }[]} */
  let rules = [];
  const offerItsTerms = async () => {
    const source = scenario.source();
    const seating = await ask("seating", { scenario: source, players: 2 });
    if (source !== scenario.source()) return;
    const wins = seating.sides.map((side) => option(`A win for ${side}`, side));
    fill(drawsTo, option("Half a point each", ""), wins);
    rules = seating.rules.map(({ name, printed, isPrinted }) => ({
      name,
      ...checkbox(printed, isPrinted),
    }));
    const summary = element("summary", {}, "Rules to play as printed");
    fill(
      printed,
      rules.length > 0 && element("details", {}, summary, ...rules.map((it) => it.node)),
    );
  };
  scenario.select.onchange = () => offerItsTerms().catch(complain);
  offerItsTerms().catch(complain);
  const fields = [
    box("pair", field("Title", title), field("System", system)),
    scenario.node,
    box("pair", field("Sides", sides), field("A draw is", drawsTo)),
    box("pair", field("Rounds of a Swiss", rounds), field("Days allowed for a move", days)),
    box(
      "pair",
      field("Who referees my own games", assistant),
      field(
        "Ratings and addresses",
        sheet,
        "A spreadsheet, saved as CSV. Ratings seed the players.",
      ),
    ),
    printed,
    club && signsUp.node,
    paragraph(
      "The players are those whose calling cards you have dropped on this page. Each saves his with Save my calling card, and mails it to you.",
      "quiet",
    ),
    ...players.map(({ node }) => node),
  ];
  formDialog("Direct a tournament", fields, {
    Open: async () => {
      const entered = players
        .filter(({ name, control }) => control.checked && name !== assistant.value)
        .map(({ name }) => name);
      const [name, passedOver] = await ask("open-tournament", {
        title: title.value,
        scenario: scenario.source(),
        system: /** @type {Opening["system"]} */ (system.value),
        rounds: Number(rounds.value) || null,
        days: Number(days.value) || null,
        bothSides: sides.value === "both",
        bids: sides.value === "open" || sides.value === "sealed" ? sides.value : null,
        drawsTo: drawsTo.value || null,
        asPrinted: rules.map(({ name, control }) => [name, control.checked]),
        players: assistant.value && me ? [...entered, me.name] : entered,
        sheet: await chosenFile(sheet),
        assistant: assistant.value || null,
        signsUp: signsUp.control.checked,
      });
      if (passedOver.length) toast(passedOver.join(" "));
      onOpen(name);
    },
  });
}

/** @param {Direct} direct @param {string[]} playing */
export async function nextRound(direct, playing) {
  const [first, second, bye] = [0, 1, 2].map(() =>
    choice([["", "As it falls"], ...named(playing)]),
  );
  const [closes, list] = [input({ type: "date" }), input({ type: "file" })];
  const scenario = new ScenarioChoice(await lobby(), [["", "The tournament's"]]);
  const own = element(
    "details",
    {},
    element("summary", {}, "Choose a pairing or the bye myself"),
    box("pair", field("On the first side", first), field("Against", second)),
    box(
      "pair",
      field("Bye", bye),
      field("Or my own list of the whole round", list, "A spreadsheet, saved as CSV."),
    ),
    paragraph("The site says what you chose.", "quiet"),
  );
  const fields = [
    paragraph("This pairs the round, and starts its games."),
    field(
      "Closing date",
      closes,
      "If you give one, games still open after it are listed for adjudication.",
    ),
    scenario.node,
    own,
  ];
  formDialog("Next round", fields, {
    Start: async () =>
      direct({
        what: "next",
        wishes: {
          pairs: first.value && second.value ? [[first.value, second.value]] : [],
          byes: bye.value ? [bye.value] : [],
          closes: closes.value || null,
        },
        list: await chosenFile(list),
        scenario: scenario.source() || null,
      }),
  });
}

/** @param {Direct} direct @param {Progress} progress */
export function award(direct, { game, players, result, isAwarded, notes }) {
  // No player's name has a space in it.
  const winner = openChoice([...named(players), ["a draw", "A draw"], ["no one", "Nobody"]]);
  const [why, isReport] = [
    input({ required: true }),
    checkbox("It was played elsewhere, and I only report it"),
  ];
  const fields = [
    notes.map((note) => paragraph(note)),
    result &&
      !isAwarded &&
      paragraph(
        `As it was played, the result is ${result}. If you overrule that, the site says so.`,
        "warning",
      ),
    field("Winner", winner),
    field(
      "Your reasons",
      why,
      "They are published. An open game ends with them when you next send.",
    ),
    isReport.node,
  ];
  formDialog("Award the game", fields, {
    Award: () =>
      direct({
        what: "award",
        game,
        winner: players.includes(winner.value) ? winner.value : null,
        isDraw: winner.value === "a draw",
        isReport: isReport.control.checked && winner.value !== "no one",
        why: why.value,
      }),
  });
}

/** @param {Direct} direct */
export async function addPlayer(direct) {
  const player = openChoice(listed((await lobby()).friends));
  const rating = input({ type: "number", min: "0", max: "99999", placeholder: "None" });
  const fields = [
    field("Player", player, "It counts from the next round on."),
    field("Rating", rating),
  ];
  formDialog("Add a player", fields, {
    "Add a player": () =>
      direct({
        what: "enter",
        player: player.value,
        rating: rating.value ? Number(rating.value) : null,
      }),
  });
}

/** @param {Direct} direct @param {string[]} playing */
export function withdraw(direct, playing) {
  const player = openChoice(named(playing));
  formDialog("Withdraw a player", [field("Player", player, "It counts from the next round on.")], {
    "Withdraw a player": () => direct({ what: "withdraw", player: player.value }),
  });
}

/** @param {Direct} direct @param {string[]} playing */
export function rekey(direct, playing) {
  const [player, card] = [openChoice(named(playing)), input({ type: "file", required: true })];
  const help =
    "This is for one who has lost his key and his 24 words. He plays on in his open games once you next send, and in every later round.";
  formDialog(
    "A player's new key",
    [field("Player", player), field("His new calling card", card, help)],
    {
      "Use this key": async () =>
        direct({
          what: "rekey",
          player: player.value,
          card: /** @type {Upload} */ (await chosenFile(card)),
        }),
    },
  );
}

/** @param {Direct} direct */
export function setClosingDate(direct) {
  const date = input({ type: "date", required: true });
  const help = "Games still open when that day ends, in UTC, are listed for adjudication.";
  formDialog("This round's closing date", [field("Closing date", date, help)], {
    "Set the date": () => direct({ what: "closes", date: date.value }),
  });
}
