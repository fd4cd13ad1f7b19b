// Comments, offers and resigning.

import { lobby } from "./api.js";
import { choice, field, formDialog, input } from "./forms.js";
import { box, element, paragraph } from "./viewer/dom.js";
import { nameOf } from "./viewer/names.js";

/** @import { GamePage } from "./game.js" */

/** @param {GamePage} page */
export function comment(page) {
  const text = element("textarea", { rows: 4, required: true });
  formDialog(
    "Comment",
    [field("Your words", text, "Everyone sees them, and they stay in the game's record.")],
    {
      "Add to my turn": () => page.step({ do: "say", text: text.value, files: [] }),
    },
  );
}

/** @param {GamePage} page */
export async function offerOrResign(page) {
  const { friends } = await lobby();
  const { seats, can, events } = page.game;
  const sides = [...new Set(seats.filter((seat) => seat.isPlaying).map((seat) => seat.side))];
  /** @param {Terms} terms @returns {StepRequest} */
  const offer = (terms) => ({ do: "offer", terms });
  const to = input({ type: "number", min: "0", max: String(events - 1), value: "0" });
  const [seat, friend] = [seats, friends].map((all) =>
    choice(all.map(({ name, typedName }) => [name, typedName])),
  );
  const substitute = () =>
    offer({
      what: "substitute",
      seat: seat.value,
      card: friends[friend.selectedIndex].card,
      display: friends[friend.selectedIndex].typedName,
    });
  const goBack = () => offer({ what: "takeback", to: Number(to.value) });
  const endings = can.nameWinner
    ? sides.map((winner) => [
        `Offer to end the game, as a win for ${nameOf(winner)}`,
        () => offer({ what: "end", winner }),
      ])
    : [["Offer to end the game, scored as it stands", () => offer({ what: "end", winner: null })]];
  /** @type {Record<string, () => StepRequest>} */
  const steps = {
    "Offer a draw": () => offer({ what: "draw" }),
    ...Object.fromEntries(endings),
    "Ask to take back my last turn": () => ({ do: "offer-last-turn" }),
    "Ask to go back to an event": goBack,
    ...(friends.length ? { "Propose a substitute": substitute } : {}),
    Resign: () => ({ do: "resign" }),
  };
  const what = choice(Object.keys(steps).map((name) => [name, name]));
  const event = field(
    "The last event that is to stand",
    to,
    "The story gives each event's number.",
  );
  const newcomer = box("pair", field("Seat", seat), field("Who takes it", friend));
  const showFields = () => {
    event.hidden = steps[what.value] !== goBack;
    newcomer.hidden = steps[what.value] !== substitute;
  };
  what.onchange = showFields;
  showFields();
  const note = paragraph(
    "Every other player must accept an offer. Nothing counts until you press Send, and Undo takes it back.",
    "quiet",
  );
  const unsealed =
    page.game.turn?.hasSketch &&
    paragraph(
      "An offer closes your turn before your sites are sealed, so you would have to place them again.",
      "warning",
    );
  formDialog("Offer or resign", [field("What", what), event, newcomer, unsealed, note], {
    "Add to my turn": () => page.step(steps[what.value]()),
  });
}
