// The board as `pbem board` serves it.

import { Refusal, askQuietly, connect } from "./api.js";
import { openBoard } from "./board.js";
import { CANCELLED, showingProgress } from "./progress.js";

/** These store nothing, so to cancel one it is enough to stop waiting for it. */
const LOOKING = /^\{"ask":"(check|evidence|inspect)"/;

/** @param {string} body @param {AbortSignal} signal */
async function post(body, signal) {
  const response = await fetch("api", { method: "POST", body, signal }).catch(() => null);
  if (signal.aborted) throw new Refusal(CANCELLED);
  if (response?.ok) return response.text();
  const hint = "Start pbem board again, and use the page that it opens. Your unsent turn is kept.";
  throw new Refusal({ reason: "the board has been closed", hints: [hint] });
}

connect((body, isQuiet) => {
  const waiting = new AbortController();
  const answer = post(body, waiting.signal);
  const cancel = () => {
    if (LOOKING.test(body)) waiting.abort();
    askQuietly("cancel", {}).catch(() => {});
  };
  const look = async () => {
    const headway = await askQuietly("headway", {}).catch(() => null);
    return { headway, cancel: headway || LOOKING.test(body) ? cancel : undefined };
  };
  return isQuiet ? answer : showingProgress(answer, look);
});
openBoard();
