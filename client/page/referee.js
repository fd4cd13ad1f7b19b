// A referee's rulings, which he may make in anyone's move.

import { Refusal, lobby } from "./api.js";
import { complain, field, formDialog, input, openChoice } from "./forms.js";
import { reveal } from "./open-table.js";
import { box, button, element, paragraph } from "./viewer/dom.js";
import { nameOf } from "./viewer/names.js";

/** @import { GamePage } from "./game.js" */

/** No side has such a name. */
const DRAW = "a draw";

/** @param {GamePage} page */
export function refereeTools(page) {
  const { seats, seat, events, position, can } = page.game;
  const playing = seats.filter(({ isPlaying }) => isPlaying);
  const sealed = position.secrets.filter(
    ({ revealed, waived }) => revealed === null && waived === null,
  );
  const held = sealed.filter(({ holders }) => holders.includes(seat));
  const forfeit = () => {
    const loser = openChoice(playing.map(({ name, title }) => [name, title]));
    rule(
      page,
      "Forfeit a seat",
      [field("Seat", loser, "A side loses with its last seat.")],
      () => ({ what: "forfeit", seat: loser.value }),
    );
  };
  const takeBack = () => {
    const to = input({ type: "number", min: "0", max: String(events - 1), required: true });
    const help =
      "The story gives each event's number. Later dice are void, and what was revealed stays known.";
    rule(page, "Take back", [field("The last event that is to stand", to, help)], () => ({
      what: "takeback",
      to: Number(to.value),
    }));
  };
  const waive = () => {
    const secret = openChoice(
      sealed.map(({ seal, label, by }) => [String(seal), `${label} (${nameOf(by)})`]),
    );
    rule(
      page,
      "Waive a secret",
      [field("Secret", secret, "The game may then finish without its being shown.")],
      () => ({ what: "waive", seal: Number(secret.value) }),
    );
  };
  const pass = () => {
    const silent = openChoice(playing.map(({ name, title }) => [name, title]));
    const help =
      "It loses this round's orders if they are due, and else its move. It keeps its place.";
    withReasons(page, "Pass a seat", [field("Seat", silent, help)], () => ({
      do: "pass",
      seat: silent.value,
    }));
  };
  const close = () => {
    const about = paragraph(
      "This takes each player's latest orders, passes those who have given none, and reveals all.",
    );
    withReasons(page, "Close the round", [about], () => ({ do: "close-round" }));
  };
  const result = () => {
    const wins = [...new Set(playing.map(({ side }) => side))].map(
      (side) => /** @type {[string, string]} */ ([side, `A win for ${nameOf(side)}`]),
    );
    const winner = openChoice([[DRAW, "A draw"], ...wins]);
    rule(page, "End the game", [field("Result", winner)], () => ({
      what: "result",
      winner: winner.value === DRAW ? null : winner.value,
    }));
  };
  const rulings = [
    can.passSeats && button("Close the round", close),
    can.passSeats && button("Pass", pass),
    button("Note", () => rule(page, "Put a note on the record", [], () => ({ what: "note" }))),
    button("Forfeit", forfeit),
    can.ruleResult && button("Result", result),
    button("Take back", takeBack),
    button("Substitute", () => substitute(page).catch(complain)),
    button("Waive a secret", waive, { disabled: !sealed.length }),
    button("Reveal for a player", () => reveal(page, held), { disabled: !held.length }),
  ];
  return box(
    "orders",
    element("h3", {}, "Rulings"),
    paragraph("No ruling can change a die or a secret.", "quiet"),
    box("chips", rulings),
  );
}

/** @param {GamePage} page */
async function substitute(page) {
  const { friends } = await lobby();
  if (!friends.length)
    throw new Refusal({
      reason: "you have nobody's calling card",
      hints: ["Ask the newcomer for his, from Save my calling card, and drop it on this page."],
    });
  const [seat, friend] = [page.game.seats, friends].map((all) =>
    openChoice(all.map(({ name, typedName }) => [name, typedName])),
  );
  /** @returns {Decision} */
  const decision = () => ({
    what: "substitute",
    seat: seat.value,
    card: friends[friend.selectedIndex - 1].card,
    display: friends[friend.selectedIndex - 1].typedName,
  });
  rule(
    page,
    "Put in a substitute",
    [
      box(
        "pair",
        field("Seat", seat, "The substitute can be given its secrets."),
        field("Who takes it", friend),
      ),
    ],
    decision,
  );
}

/**
 * @param {GamePage} page
 * @param {string} title
 * @param {HTMLElement[]} fields
 * @param {() => Decision} decision
 */
function rule(page, title, fields, decision) {
  withReasons(page, title, fields, () => ({ do: "rule", decision: decision() }));
}

/**
 * @param {GamePage} page
 * @param {string} title
 * @param {HTMLElement[]} fields
 * @param {() => Without<Extract<StepRequest, { text: string }>, "text">} step
 */
function withReasons(page, title, fields, step) {
  const text = element("textarea", { rows: 3, required: !fields.length });
  formDialog(title, [fields, field("Your reasons", text, "Nothing counts until you press Send.")], {
    "Add to my turn": () => page.step({ ...step(), text: text.value }),
  });
}
