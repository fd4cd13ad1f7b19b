// An invitation, and taking a seat.

import { ask } from "./api.js";
import { refreshPage } from "./arrivals.js";
import { choice, field, formDialog } from "./forms.js";
import { markTerms } from "./manual.js";
import { details, element, paragraph } from "./viewer/dom.js";

/** Wherever another player has got the chosen seat first. Gives whether there is any such game. */
export async function offerOtherSeats() {
  const { invitations } = await ask("lost-seats");
  if (!document.querySelector("dialog[open] .lost-seat"))
    invitations.forEach((it) => offerSeat(it, null));
  return invitations.length > 0;
}

/**
 * The seat that is kept for the player's key, or has its name, or else is the only one open.
 * @param {ShownInvitation} invitation
 * @param {Lobby["me"]} me
 */
function likelySeat({ seats, open }, me) {
  const mine =
    me &&
    (seats.find(({ words }) => words === me.words) ?? seats.find(({ name }) => name === me.name));
  return mine?.name ?? (open.length === 1 ? open[0] : "");
}

/** @param {ShownInvitation} invitation @param {Lobby["me"]} me */
export function offerSeat(invitation, me) {
  const { file, introduction, cautions, heading, seats, open, lost, missingArt } = invitation;
  const labelled = seats
    .filter(({ name }) => open.includes(name))
    .map(
      ({ name, typedName, side }) =>
        /** @type {[string, string]} */ ([
          name,
          name === side ? typedName : `${typedName} (${side})`,
        ]),
    );
  const seat = choice([["", "Choose your name"], ...labelled], likelySeat(invitation, me));
  seat.required = true;
  const taken = seats.find(({ name }) => name === lost)?.typedName;
  const fields = [
    taken &&
      paragraph(`Another player took ${taken} first. Choose another seat.`, "warning lost-seat"),
    introduction.map((line) => paragraph(line)),
    cautions.map((line) => paragraph(line, "warning")),
    missingArt && paragraph(`${missingArt} You can join first, and do that afterwards.`, "needs"),
    field("Your seat", seat, "Which of the players you are."),
    details(particulars(heading, seats)),
  ];
  const shown = formDialog(lost ? "That seat is taken" : "You are invited", fields, {
    Join: async () => {
      const game = await ask("join", { file, seat: seat.value });
      if (location.hash === `#${game}`) refreshPage();
      else location.hash = game;
    },
  });
  markTerms(invitation.manual, shown);
}

/** A game's terms, and each player's check words. @param {string[]} heading @param {ShownSeat[]} seats */
export function particulars(heading, seats) {
  const row = (/** @type {ShownSeat} */ { title, words }) =>
    element(
      "li",
      {},
      element("strong", {}, title),
      paragraph(words ?? "Open to whoever answers", "quiet"),
    );
  return [
    ...heading.map((line) => paragraph(line)),
    paragraph(
      "Each player has eight check words. If he reads you the same by phone, you know that his turns are his.",
    ),
    element("ul", { className: "players" }, seats.map(row)),
  ];
}
