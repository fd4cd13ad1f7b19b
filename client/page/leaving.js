// Putting a game away, and withdrawing a join that is not yet signed.

import { ask } from "./api.js";
import { formDialog, toast } from "./forms.js";
import { button, paragraph } from "./viewer/dom.js";

/**
 * @param {{ name: string, title?: string, isJoining?: boolean, standing?: Banner }} game
 * @param {() => unknown} then
 */
export function leaveButton({ name, title, isJoining, standing }, then) {
  const label = isJoining ? "Do not join" : "Put away";
  const about = isJoining
    ? "You have sent nothing, so your seat stays open. Any orders that you have given are dropped. To join again, in any seat, drop the invitation on the page."
    : "It leaves your list of games, and nothing of it is lost. You can bring it back from \u201cGames put away\u201d.";
  const isLive = !isJoining && standing && standing.mood !== "over";
  const warning =
    isLive &&
    paragraph(
      "This game is not over. Putting it away does not resign it, and the others are not told.",
      "warning",
    );
  const leave = async () => {
    const kept = await ask("forget", { game: name });
    toast(kept ? "It is put away." : "You have not joined.");
    await then();
  };
  return button(label, () =>
    formDialog(
      isJoining ? `Stay out of ${title || name}?` : `Put ${title || name} away?`,
      [paragraph(about), warning],
      { [label]: leave },
    ),
  );
}
