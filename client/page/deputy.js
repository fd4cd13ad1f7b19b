// A deputy of the player's own, where no club answers for him.

import { ask, downloadFile } from "./api.js";
import { complain } from "./forms.js";
import { box, button, element, paragraph } from "./viewer/dom.js";

/** @import { GamePage } from "./game.js" */

/** @param {GamePage} page */
export function deputyPanel(page) {
  const { can, club, isSolo, seat, seats, turn, standing } = page.game;
  if (!can.nameDeputy || club || isSolo || standing.mood === "over") return [];
  const hasDeputy = seats.some((it) => it.name === seat && it.hasDeputy);
  const draft = (/** @type {string} */ title, /** @type {DeputyRequest} */ what) =>
    button(
      title,
      () => page.change("deputy", { what }, (game) => page.show(game)).catch(complain),
      { disabled: !turn?.hasMove, title: "This is part of your turn" },
    );
  const save = () => ask("deputy-file", { on: page.seen }).then(downloadFile);
  const about = hasDeputy
    ? "Another computer, your deputy, rolls dice in your place. Give it its file, for \u201cpbem deputy import\u201d, and have the others copy their turns to its mailbox. Keep the file from them: it would let them foresee their dice."
    : "A deputy is a computer that is always on, and rolls dice for the others while you are away. It can give no order and read no secret. A club, which is a web site that carries turns, does this with no set-up.";
  const actions = hasDeputy
    ? [button("Download its file", () => save().catch(complain)), draft("End the deputy", "end")]
    : [draft("Name a deputy", "appoint")];
  return [
    element(
      "details",
      { className: "more", open: hasDeputy },
      element("summary", {}, "Rolling dice while I am away"),
      paragraph(about, "quiet"),
      box("actions", actions),
    ),
  ];
}
