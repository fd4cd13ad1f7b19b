// Starting a game.

import { ask, troubleOf, upload } from "./api.js";
import {
  checkbox,
  choice,
  complain,
  field,
  fileButton,
  formDialog,
  input,
  troubleBox,
} from "./forms.js";
import { startGuided } from "./guide.js";
import { withPictures } from "./modules.js";
import { box, button, capital, element, fill, option, paragraph } from "./viewer/dom.js";

/** @param {Lobby} home @param {Upload | File[]} [scenario] A module's set-up, or the player's own files. */
export function startGame(home, scenario) {
  const starting = new Starting(home);
  if (Array.isArray(scenario)) return starting.takeScenario(scenario);
  return scenario ? starting.offerOwn(scenario, []) : starting.seat();
}

class Starting {
  /** @type {{ file: Upload, pictures: Upload[] } | null} */
  ownScenario = null;
  hasBots = false;
  /** Each player's usual side. Empty at the open table. @type {string[]} */
  usual = [];
  about = box("quiet");
  lesson = button("New to it? Play a guided opening", () =>
    startGuided(this.scenario.value).then(() => this.lesson.closest("dialog")?.close(), complain),
  );
  rows = box("seats");
  title = input({ required: true });
  isTitleTyped = false;
  opponents = choice([
    ["people", "People, by mail"],
    ["bots", "The computer"],
  ]);
  level = choice([
    ["strong", "Strong"],
    ["easy", "Easy"],
    ["idle", "Idle"],
  ]);
  levelField = field("How well it plays", this.level);
  /** For each house rule, its name and what is chosen. @type {[string, HTMLSelectElement][]} */
  rules = [];
  rulesBox = element("details");
  referee = input({ placeholder: "Nobody" });
  iReferee = checkbox("I am that referee, and do not play");
  refereeRolls = checkbox("The referee's computer rolls the dice");
  days = input({ type: "number", min: "1", max: "365", placeholder: "No limit" });

  /** @param {Lobby} home */
  constructor(home) {
    const shipped = home.scenarios.map(
      ({ name, title }) => /** @type {[string, string]} */ ([name, title]),
    );
    this.scenario = choice([...shipped, ["open", "The open table, for any game"]]);
    this.players = [seatRow(home.me?.typedName ?? ""), seatRow("")];
    this.scenario.onchange = () => this.seat();
    this.opponents.onchange = () => this.showRows();
    this.iReferee.control.onchange = () => this.showRows();
    this.title.oninput = () => (this.isTitleTyped = true);
    this.players[0].side.onchange = () => this.dealSides(this.players[0].side.value);
    this.commands = box("");
    const more = element(
      "details",
      {},
      element("summary", {}, "A referee, a time limit, commands, or a scenario of your own"),
      box("pair", field("Referee", this.referee), field("Days allowed for a move", this.days)),
      this.iReferee.node,
      this.refereeRolls.node,
      this.commands,
      fileButton("Choose a scenario file", (files) => this.takeScenario(files).catch(complain)),
    );
    const fields = [
      field("Scenario", this.scenario),
      this.about,
      this.lesson,
      box("pair", field("Title", this.title), field("Against", this.opponents)),
      this.levelField,
      this.rows,
      this.rulesBox,
      more,
    ];
    formDialog("Start a game", fields, { Start: () => this.start() });
  }

  /** A scenario may come with the pictures that it names. @param {File[]} files */
  async takeScenario(files) {
    const [{ file, pictures }] = withPictures(await Promise.all(files.map(upload)));
    await this.offerOwn(file, pictures);
  }

  /** @param {Upload} file @param {Upload[]} pictures */
  async offerOwn(file, pictures) {
    this.ownScenario = { file, pictures };
    this.scenario.querySelector("[value='']")?.remove();
    this.scenario.add(option(file.name, "", true));
    await this.seat();
  }

  source() {
    return (!this.scenario.value && this.ownScenario) || this.scenario.value;
  }

  /** Asks how the scenario seats so many, and shows that. */
  async seat() {
    const [source, players] = [this.source(), this.players.length];
    try {
      const { title, about, credits, sides, rules, hasBots } = await ask("seating", {
        scenario: source,
        players,
      });
      if (source !== this.source() || players !== this.players.length) return;
      fill(
        this.about,
        paragraph(
          about ||
            "For any game: you keep its rules yourselves, and write your moves in words. pbem rolls the dice, and keeps sealed notes.",
        ),
        element("small", {}, credits),
      );
      if (!this.isTitleTyped) this.title.value = title || "Our game";
      this.usual = sides;
      this.hasBots = hasBots;
      this.offerRules(rules);
    } catch (error) {
      fill(this.about, troubleBox(troubleOf(error)));
    }
    this.lesson.hidden = !this.hasBots || !this.scenario.value;
    this.opponents.disabled = !this.hasBots;
    if (this.opponents.disabled) this.opponents.value = "people";
    this.dealSides(this.players[0].side.value);
    this.showRows();
  }

  /** What has been chosen stays so when a player is added. @param {HouseRule[]} rules */
  offerRules(rules) {
    const before = new Map(this.rules);
    this.rules = rules.map(({ name, ours, printed, isPrinted }) => {
      const chosen = before.get(name)?.value ?? (isPrinted ? "printed" : "ours");
      return [
        name,
        choice(
          [
            ["ours", `Ours: ${ours}`],
            ["printed", `As printed: ${printed}`],
          ],
          chosen,
        ),
      ];
    });
    const allPrinted = button("All as printed", () =>
      this.rules.forEach(([, way]) => (way.value = "printed")),
    );
    fill(
      this.rulesBox,
      element("summary", {}, "Our house rules, or as printed"),
      this.rules.map(([name, way]) => field(capital(name.replaceAll("-", " ")), way)),
      allPrinted,
    );
    this.rulesBox.hidden = !rules.length;
  }

  /**
   * Gives the player the side that he wants, and the others what is left.
   * @param {string} wanted
   */
  dealSides(wanted) {
    const left = [...this.usual];
    const dealt = [...left.splice(Math.max(0, left.indexOf(wanted)), 1), ...left];
    this.players.forEach(({ side }, place) => {
      fill(
        side,
        [...new Set(this.usual)].map((name) => option(capital(name), name, name === dealt[place])),
      );
    });
  }

  showRows() {
    const againstBots = this.opponents.value === "bots";
    this.levelField.hidden = !againstBots;
    const iPlay = againstBots || !this.iReferee.control.checked;
    this.referee.required = !iPlay;
    const rows = this.players.map(({ name, side, team }, place) => {
      const who = (place || !iPlay) && `Player ${place + 1}`;
      name.disabled = againstBots && place > 0;
      name.placeholder = name.disabled ? "The computer" : place ? "Name" : "";
      // Between two, the one's side settles the other's.
      side.disabled = place > 0 && this.players.length === 2;
      const sideField = field(who ? `${who}'s side` : "Your side", this.usual.length ? side : team);
      return box("pair", field(who || "Your name", name), sideField);
    });
    const resize = (/** @type {number} */ count) => {
      this.players = [...this.players, seatRow("")].slice(0, count);
      return this.seat();
    };
    const { length } = this.players;
    fill(
      this.rows,
      rows,
      box(
        "actions",
        button("Add a player", () => resize(length + 1)),
        length > 2 && button("Remove the last", () => resize(length - 1)),
      ),
    );
    const dealt = this.players.map(({ commands }, place) =>
      field(`Commands of player ${place + 1}`, commands),
    );
    fill(this.commands, length > 2 && this.usual.length > 0 && dealt);
  }

  async start() {
    const againstBots = this.opponents.value === "bots";
    const seats = this.players.map(({ name, side, team, commands }, place) => ({
      name:
        againstBots && place ? `Computer${this.players.length > 2 ? ` ${place}` : ""}` : name.value,
      side: this.usual.length ? side.value : team.value,
      commands: commands.value,
    }));
    const referee = { name: this.referee.value, side: "referee", commands: "" };
    // Whoever starts the game comes first.
    if (referee.name.trim() && !againstBots)
      seats.splice(this.iReferee.control.checked ? 0 : seats.length, 0, referee);
    const asPrinted = Object.fromEntries(
      this.rules.map(([name, way]) => [name, way.value === "printed"]),
    );
    location.hash = await ask("start", {
      title: this.title.value,
      scenario: this.source(),
      seats,
      againstBots,
      level: /** @type {Level} */ (this.level.value),
      asPrinted,
      refereeRolls: this.refereeRolls.control.checked,
      days: Number(this.days.value) || null,
    });
  }
}

/** @param {string} name */
function seatRow(name) {
  return {
    name: input({ required: true, value: name }),
    side: choice([]),
    team: input({ placeholder: "A side of his own" }),
    commands: input({ placeholder: "As usual" }),
  };
}
