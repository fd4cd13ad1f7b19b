// Asking for the part of a game that the player lacks, and answering another who asks.

import { ask } from "./api.js";
import { formDialog } from "./forms.js";
import { handOver, showText } from "./handing.js";
import { button, paragraph } from "./viewer/dom.js";

export const ASK_FOR_IT = "Ask for what I lack";

/** @param {string[]} links One for each game. */
export function showRequest(links) {
  const text = `I lack part of our game. Please open this link, or give this text to pbem, and send me what that gives you.\n\n${links.join("\n")}\n`;
  showText("Your request", text, { others: "another player", notes: [], shared: null });
}

/**
 * For a copy that is older than one that has been sent.
 * @param {ShownGame} game
 * @param {() => unknown} refresh
 */
export function gapButtons({ name, request }, refresh) {
  const warning =
    "Do this only if nobody has a later copy, or you have all agreed. If you have already moved in a later one, to move again here forks the game.";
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
    `A player lacks part of ${title}`,
    [
      paragraph(
        "The whole log brings him up to date. It signs nothing, and shows none of your secrets.",
      ),
    ],
    { "Give the whole log": answer },
  );
}
