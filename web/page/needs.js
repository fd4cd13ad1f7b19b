// What a request needs from outside the worker: a passphrase, or a club's answer. It is dropped,
// the thing is got, and it is run again. So nothing that a club is sent can be unstored.

import { Refusal, readAnswer } from "../../client/page/api.js";
import { field, formDialog, input } from "../../client/page/forms.js";
import { choosePassphrase } from "../../client/page/key.js";

/** @import { Client } from "./client.js" */

/** @type {Trouble} */
const LOCKED = {
  reason: "your games are locked",
  hints: ["If you have forgotten the passphrase, your 24 words open them too."],
  next: "restoreKey",
};

/** @param {Client} client */
export function supplying(client) {
  /** One dialog serves every request that is waiting. @type {Promise<unknown> | null} */
  let unlocking = null;
  return async (/** @type {string} */ request, /** @type {boolean} */ isQuiet) => {
    /** @type {Given} */
    const given = { answers: [] };
    for (;;) {
      const { answer, needs } = await client.run(request, given);
      if (!needs) return answer;
      if (needs === "new") given.newPassphrase = await choose();
      else if (needs !== "old") given.answers.push(await call(needs));
      else if (isQuiet) throw new Refusal(LOCKED);
      else if (!(await (unlocking ??= unlock(client).finally(() => (unlocking = null))))) {
        // The home page then offers to restore the key.
        if (JSON.parse(request).ask === "home" && JSON.parse(answer) === null) return answer;
        throw new Refusal(LOCKED);
      }
    }
  };
}

/** @param {{ address: string, body: string, seconds: number }} call */
async function call({ address, body, seconds }) {
  const silence = new AbortController();
  let timer = setTimeout(() => silence.abort(), 1000 * seconds);
  try {
    const response = await fetch(address, {
      method: "POST",
      body,
      credentials: "omit",
      redirect: "error",
      signal: silence.signal,
    });
    clearTimeout(timer);
    timer = setTimeout(() => silence.abort(), 120_000);
    return {
      isOk: response.ok,
      text:
        response.ok || response.status === 400
          ? await response.text()
          : `it answers ${response.status}`,
    };
  } catch {
    return { isOk: false, text: "it does not answer" };
  } finally {
    clearTimeout(timer);
  }
}

function choose() {
  const about =
    "A passphrase is a password of a few words. It stops other web pages from reading your games or playing as you, and you will be asked for it once a visit.";
  const refusal = {
    reason: "nothing was done, since your games need a passphrase here",
    hints: ["Try again, and choose one."],
  };
  return answerTo((give) => choosePassphrase("Choose a passphrase", about, give, true), refusal);
}

/** Gives whether the player gave his passphrase. @param {Client} client */
function unlock(client) {
  const typed = input({ type: "password", autocomplete: "current-password", required: true });
  /** @returns {Asked} */
  const request = () => ({ ask: "unlock", passphrase: typed.value });
  const tryIt = async () =>
    readAnswer((await client.run(JSON.stringify(request()), { answers: [] })).answer);
  return answerTo(
    (give) =>
      formDialog(
        "Welcome back",
        [field("Passphrase", typed, "The one that you chose to guard your games.")],
        {
          Unlock: () => tryIt().then(() => give(typed.value)),
        },
      ),
    LOCKED,
  ).then(
    () => true,
    () => false,
  );
}

/**
 * @param {(give: (typed: string) => void) => HTMLDialogElement} show
 * @param {Trouble} refusal For a dialog that is just closed.
 * @returns {Promise<string>}
 */
function answerTo(show, refusal) {
  return new Promise((resolve, reject) =>
    show(resolve).addEventListener("close", () => reject(new Refusal(refusal))),
  );
}
