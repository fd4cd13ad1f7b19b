// Asking for the part of a game that the player lacks, and answering another who asks.

import { ask } from "./api.js";
import { formDialog } from "./forms.js";
import { handOver, showText } from "./handing.js";
import { button, paragraph } from "./viewer/dom.js";

export const ASK_FOR_IT = "Ask for the missing turns";

/** @param {string[]} links One for each game. */
export function showRequest(links) {
  const text = `Some turns of our game have not reached me. Please open this link, or paste this text on pbem's page, and send me what that gives you.\n\n${links.join("\n")}\n`;
  showText("Your request", text, { others: "another player", notes: [], shared: null });
}

/**
 * For a copy that is older than one that has been sent.
 * @param {ShownGame} game
 * @param {() => unknown} refresh
 */
export function gapButtons({ name, request }, refresh) {
  const warning =
    "Do this only if nobody has a later copy, or you have all agreed. If you have already moved in a later one, to move again here gives the game two versions.";
  const settle = () =>
    formDialog("Play on from here?", [paragraph(warning)], {
      "Play on": () => ask("settle", { game: name }).then(refresh),
    });
  return request
    ? [
        button(ASK_FOR_IT, () => showRequest([request]), { className: "primary" }),
        button("Play on from this file", settle),
      ]
    : null;
}

/** @param {string} name The game whose whole log another player asks for. */
export async function offerAnswer(name) {
  const { title, hasLink, club } = await ask("game", { game: name });
  const answer = async () => {
    const { stamp } = await ask("stamp", { game: name });
    // A club's own link is no use to one who cannot reach the club.
    const { parcel, notes } = await ask("send", {
      on: { game: name, stamp },
      by: hasLink && !club ? "link" : "file",
      signs: false,
      to: null,
      addresses: {},
    });
    if (parcel) handOver(parcel, { others: "the player who asked", notes, shared: null });
  };
  formDialog(
    `A player is missing some turns of ${title}`,
    [
      paragraph(
        "The whole game brings him up to date. Sending it makes no move, and shows none of your secrets.",
      ),
    ],
    { "Send the whole game": answer },
  );
}
