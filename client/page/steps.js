// The next step that a message names, as a button.

import { lobby } from "./api.js";
import { callTheClub, leaveTheClub } from "./club.js";
import { takeFiles } from "./dropping.js";
import { chooseFiles, complain } from "./forms.js";
import { compareVersions } from "./inspection.js";
import { restoreKey } from "./key.js";
import { setUpMail } from "./mail.js";
import { offerOrResign } from "./offers.js";
import { send, sendAgain } from "./sending.js";
import { startGame } from "./starting.js";

/** @import { Step } from "./forms.js" */
/** @import { GamePage } from "./game.js" */

/**
 * @param {GamePage | null} page The game that is open.
 * @param {() => unknown} refresh
 * @returns {Partial<Record<NextStep, Step>>}
 */
export function nextSteps(page, refresh) {
  return {
    callTheClub: ["Try again", callTheClub],
    chooseFile: ["Choose a file", () => chooseFiles((files) => takeFiles(files).catch(complain))],
    restoreKey: ["Use my 24 words", () => restoreKey(refresh)],
    setUpMail: ["Set up mail", () => setUpMail("", refresh)],
    start: ["Start a game", async () => startGame(await lobby())],
    ...(page && {
      compare: ["Compare the versions", () => compareVersions(page.game.name)],
      leaveClub: ["Go on without the club", () => leaveTheClub(page.game.name, refresh)],
      offer: ["Offer or resign", () => offerOrResign(page)],
      send: ["Send", () => send(page)],
      sendAgain: ["Send again", () => sendAgain(page)],
      undo: ["Undo", () => page.undo(1)],
    }),
  };
}
