// A turn at the open table: words, dice, tables, cups and sealed notes.

import { upload } from "./api.js";
import { cardEntries } from "./dealing.js";
import { checkbox, choice, complain, field, formDialog, input, openChoice } from "./forms.js";
import { post, withWords } from "./sending.js";
import { box, button, capital, element, paragraph } from "./viewer/dom.js";
import { menuButton } from "./viewer/menu.js";

/** @import { GamePage } from "./game.js" */

const USUAL_DICE = ["d6", "2d6", "3d6", "d10", "d20", "d100"];

/** @param {GamePage} page */
export function openTableTools(page) {
  const chips = (/** @type {{ label: string, run: () => unknown }[]} */ entries) =>
    box(
      "chips",
      entries.map(({ label, run }) => button(label, run)),
    );
  const named = namedRolls(page);
  return box(
    "orders",
    page.game.position.cards && [
      element("h3", {}, "Cards"),
      chips(cardEntries(page)),
      paragraph("To play a card, choose it in your hand.", "quiet"),
    ],
    element("h3", {}, "Words"),
    chips([{ label: "Write my moves", run: () => say(page) }]),
    element("h3", {}, "Dice"),
    chips(usualDice(page)),
    named.length > 0 && [element("h3", {}, "Tables and cups"), box("chips", named)],
    element("h3", {}, "Secrets"),
    roundNotice(page),
    chips(secretEntries(page)),
    paragraph("What you seal stays secret until it is revealed, and cannot be changed.", "quiet"),
  );
}

/** @param {GamePage} page */
function usualDice(page) {
  return USUAL_DICE.map((dice) => ({ label: dice, run: () => roll(page, dice) }));
}

/** @param {GamePage} page */
function namedRolls(page) {
  // A module may have several buttons for one die.
  const rolls = (page.game.turn?.rolls ?? []).filter(
    ({ roll }, place, all) => all.findIndex((it) => it.roll === roll) === place,
  );
  return rolls.map((it) =>
    button(
      it.columns ? `${capital(it.columns[0])} table` : it.roll,
      () => roll(page, it.roll, it),
      {
        title: it.about,
      },
    ),
  );
}

/** The game's own dice, tables and cups, and then the usual dice. @param {GamePage} page */
export function diceButtons(page) {
  const [named, usual] = [namedRolls(page), usualDice(page)];
  return named.length
    ? [...named, menuButton("Other dice", () => usual)]
    : usual.map(({ label, run }) => button(label, run));
}

/** @param {GamePage} page */
export function roundNotice({ game: { turn } }) {
  const notice = `Simultaneous orders for round ${turn?.round} are being sealed, and yours are due.`;
  return turn?.round ? paragraph(notice, "warning") : null;
}

/** @param {GamePage} page */
export function secretEntries(page) {
  const { position, seat } = page.game;
  const held = position.secrets.filter(
    (secret) => secret.revealed === null && secret.holders.includes(seat),
  );
  return [
    { label: "Seal a note", run: () => seal(page) },
    { label: "Simultaneous orders", run: () => simultaneous(page) },
    ...(revealable(page, held).length ? [{ label: "Reveal", run: () => reveal(page, held) }] : []),
  ];
}

/** @param {GamePage} page */
export function say(page) {
  const [text, files] = [element("textarea", { rows: 8 }), input({ type: "file", multiple: true })];
  text.required = true;
  files.onchange = () => (text.required = !files.files?.length);
  const help =
    "Such as a VASSAL log or a photo. Send by mail and Download it as a mail take up to 7 MB with them. Otherwise, attach them yourself.";
  formDialog(
    "Write my moves",
    [field("Your moves or comments", text), field("Files that go with them", files, help)],
    {
      "Add to my turn": async () =>
        page.step({
          do: "say",
          text: text.value,
          files: await Promise.all([...(files.files ?? [])].map(upload)),
        }),
    },
  );
}

/** The fields that say what is rolled, and that roll as it is typed. @param {string} typed @param {NamedRoll} [named] */
function diceFields(typed, named) {
  if (named?.columns) {
    const [table, columns] = named.columns;
    const column = openChoice(columns.map((it) => [it, it]));
    const added = input({ type: "number" });
    return {
      fields: [
        field("Column", column),
        field("Add to the dice", added, "Such as 1, or -1 to take 1 off."),
      ],
      typed: () =>
        `${table} ${column.value} ${Number(added.value) < 0 ? "" : "+"}${Number(added.value)}`,
    };
  }
  const dice = input({ value: typed, required: true });
  const how = named?.canRefill ? "" : `. Type it like "${typed}", or "${typed} +1" to add 1.`;
  return {
    fields: [field("Roll", dice, named ? named.about + how : "Such as 2d6+1, or 3 x 2d6.")],
    typed: () => dice.value,
  };
}

/** @param {GamePage} page @param {string} typed @param {NamedRoll} [named] */
function roll(page, typed, named) {
  const [dice, purpose] = [diceFields(typed, named), input()];
  const { club, seats } = page.game;
  const readers = seats.some((it) => it.side === "referee") ? "and the referee see" : "sees";
  const [secret, refill] = [
    checkbox(`In secret: only my side ${readers} it, until I reveal it`),
    checkbox("Refill: put every chit back in the cup first"),
  ];
  const fields = [
    field("What it is for", purpose),
    dice.fields,
    secret.node,
    named?.canRefill && refill.node,
    paragraph(
      "The dice fall only after your turn is sent, so that nobody can see them first.",
      "quiet",
    ),
    paragraph(
      club
        ? "Roll sends all of your turn so far, and you keep the move."
        : "The result comes with the reply.",
      "quiet",
    ),
  ];
  const add = () =>
    page.step({
      do: "roll",
      roll: dice.typed(),
      purpose: purpose.value,
      secret: secret.control.checked,
      refill: refill.control.checked,
    });
  const rollNow = () =>
    add().then(() =>
      withWords(page, () => post(page, { to: page.game.seat, signs: true }).catch(complain)),
    );
  formDialog("Ask for dice", fields, {
    ...(club && { Roll: rollNow }),
    "Add to my turn": add,
  });
}

/** @param {GamePage} page */
function seal(page) {
  const { seats, seat } = page.game;
  const [label, text] = [
    input({ required: true }),
    element("textarea", { rows: 5, required: true }),
  ];
  const side = seats.find(({ name }) => name === seat)?.side;
  const readers = seats
    .filter(({ name }) => name !== seat)
    .map((other) => ({
      name: other.name,
      ...checkbox(`${other.title} can read it`, [side, "referee"].includes(other.side)),
    }));
  const fields = [
    field("Label", label, "Everyone sees this."),
    field("The note", text, "You cannot change it, and can prove later what it said."),
    readers.map(({ node }) => node),
  ];
  formDialog("Seal a note", fields, {
    "Add to my turn": () => {
      const holders = [
        seat,
        ...readers.filter(({ control }) => control.checked).map(({ name }) => name),
      ];
      return page.step({ do: "seal", label: label.value, text: text.value, holders });
    },
  });
}

/** @param {GamePage} page */
export function simultaneous(page) {
  const text = element("textarea", { rows: 6, required: true });
  formDialog(
    "Simultaneous orders",
    [
      field(
        "Your orders",
        text,
        "They are revealed by themselves once every player has sealed his.",
      ),
    ],
    {
      "Add to my turn": () => page.step({ do: "simultaneous", text: text.value }),
    },
  );
}

/**
 * A block has a seal for each state that it has been in, and is offered once, by its name.
 * @param {GamePage} page
 * @param {SecretView[]} held
 */
function revealable(page, held) {
  /** @type {Map<string | number, [string, string]>} */
  const offered = new Map();
  for (const { seal, label } of held) {
    const unit = page.game.can.moveAnything && /^(p\d+)\/\d+(?!.* shown to )/.exec(label)?.[1];
    const lie = unit ? page.viewer.table.windows.find(unit)?.lie : null;
    if (!unit) offered.set(seal, [String(seal), label]);
    else if (lie) offered.set(unit, [String(seal), `${lie.title}, at ${lie.place}`]);
  }
  return [...offered.values()];
}

/** @param {GamePage} page @param {SecretView[]} held */
export function reveal(page, held) {
  const which = choice(revealable(page, held));
  formDialog("Reveal a secret", [field("Secret", which)], {
    "Add to my turn": () => page.step({ do: "reveal", seal: Number(which.value) }),
  });
}
