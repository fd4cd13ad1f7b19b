// A turn at the open table: words, dice, tables, cups and sealed notes.

import { upload } from "./api.js";
import { cardTools } from "./dealing.js";
import { checkbox, choice, complain, field, formDialog, input } from "./forms.js";
import { post, withWords } from "./sending.js";
import { box, button, element, paragraph } from "./viewer/dom.js";

/** @import { GamePage } from "./game.js" */

const USUAL_DICE = ["d6", "2d6", "3d6", "d10", "d20", "d100"];

/** @param {GamePage} page */
export function openTableTools(page) {
  const { turn, position, seat } = page.game;
  const held = position.secrets.filter(
    (secret) => secret.revealed === null && secret.holders.includes(seat),
  );
  // A module may have several buttons for one die.
  const rolls = (turn?.rolls ?? []).filter(
    ({ roll }, place, all) => all.findIndex((it) => it.roll === roll) === place,
  );
  const named = rolls.map((it) =>
    button(it.roll, () => roll(page, it.roll, it), { title: it.about }),
  );
  return box(
    "orders",
    position.cards && cardTools(page),
    element("h3", {}, "Words"),
    box(
      "chips",
      button("Write my moves", () => say(page)),
    ),
    element("h3", {}, "Dice"),
    box(
      "chips",
      USUAL_DICE.map((dice) => button(dice, () => roll(page, dice))),
    ),
    named.length > 0 && [element("h3", {}, "Tables and cups"), box("chips", named)],
    element("h3", {}, "Secrets"),
    turn?.round
      ? paragraph(
          `Simultaneous orders for round ${turn.round} are being sealed, and yours are due.`,
          "warning",
        )
      : null,
    box(
      "chips",
      button("Seal a note", () => seal(page)),
      button("Simultaneous orders", () => simultaneous(page)),
      held.length > 0 && button("Reveal", () => reveal(page, held)),
    ),
  );
}

/** @param {GamePage} page */
function say(page) {
  const [text, files] = [element("textarea", { rows: 8 }), input({ type: "file", multiple: true })];
  text.required = true;
  files.onchange = () => (text.required = !files.files?.length);
  const help =
    "Such as a VASSAL log or a photo. Send by mail and a ready mail take up to 7 MB with them. Otherwise, attach them yourself.";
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

/** @param {GamePage} page @param {string} typed @param {NamedRoll} [named] */
function roll(page, typed, named) {
  const [dice, purpose] = [input({ value: typed, required: true }), input()];
  const [secret, refill] = [
    checkbox("In secret: only my side and the referee see it, until I reveal it"),
    checkbox("Refill: put every chit back in the cup first"),
  ];
  const fields = [
    field("What it is for", purpose),
    field("Roll", dice, named?.about ?? "Such as 2d6+1, or 3 x 2d6."),
    secret.node,
    named?.canRefill && refill.node,
    paragraph("The dice fall once your turn is sent, so that nobody can see them first.", "quiet"),
    page.game.club &&
      paragraph("Roll signs and sends all of your turn so far, and you keep the move.", "quiet"),
  ];
  const add = () =>
    page.step({
      do: "roll",
      roll: dice.value,
      purpose: purpose.value,
      secret: secret.control.checked,
      refill: refill.control.checked,
    });
  const rollNow = () =>
    add().then(() =>
      withWords(page, () => post(page, { to: page.game.seat, signs: true }).catch(complain)),
    );
  formDialog("Ask for dice", fields, {
    ...(page.game.club && { Roll: rollNow }),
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

/** @param {GamePage} page @param {SecretView[]} held */
export function reveal(page, held) {
  const which = choice(held.map(({ seal, label }) => [String(seal), label]));
  formDialog("Reveal a secret", [field("Secret", which)], {
    "Add to my turn": () => page.step({ do: "reveal", seal: Number(which.value) }),
  });
}
