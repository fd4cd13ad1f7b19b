// Asking the program behind the page.

import { download } from "./viewer/dom.js";
import { edited, positionOf } from "./viewer/parts.js";

/** What the program would not do, and why. */
export class Refusal extends Error {
  /** @param {Trouble} trouble */
  constructor(trouble) {
    super(trouble.reason);
    this.trouble = trouble;
  }
}

let asking = 0;

/** The page shows how many answers it awaits. @param {number} more */
function count(more) {
  asking += more;
  document.documentElement.dataset.asking = String(asking);
}

/**
 * Carries a request's JSON to the program, and gives its answer's.
 * @type {(request: string, isQuiet: boolean) => Promise<string>}
 */
let carry;

/** @param {typeof carry} transport */
export function connect(transport) {
  carry = transport;
}

/**
 * @template {Ask} What
 * @param {What} what
 * @param {{} extends Details<What> ? [] : [Details<What>]} details
 * @returns {Promise<Answers[What]>}
 */
export function ask(what, ...details) {
  return awaiting(exchange({ ask: what, ...details[0] }, false));
}

/**
 * For what the player is not waiting on, and is not to be asked for his passphrase for.
 * @template {Ask} What
 * @param {What} what
 * @param {Details<What>} details
 * @returns {Promise<Answers[What]>}
 */
export function askQuietly(what, details) {
  return exchange({ ask: what, ...details }, true);
}

/**
 * The last position that came. The next is sent as changes to it.
 * @type {{ id: Frame["id"], parts: Part[] }}
 */
let last = { id: null, parts: [] };

/** @param {object} request @param {boolean} isQuiet */
async function exchange(request, isQuiet) {
  const before = last;
  const answer = readAnswer(await carry(JSON.stringify({ ...request, has: before.id }), isQuiet));
  const holder = answer?.game?.position ? answer.game : answer;
  /** @type {Frame | undefined} */
  const frame = holder?.position;
  if (frame) {
    last = { id: frame.id, parts: edited(before.parts, frame.edits) };
    holder.position = positionOf(last.parts);
  }
  return answer;
}

/** For where the key must be open already. */
export async function lobby() {
  const home = await ask("home");
  if (home) return home;
  throw new Refusal({
    reason: "your games are locked",
    hints: ["Reload the page, and give your passphrase."],
  });
}

/** @template Result @param {Promise<Result>} work */
export function awaiting(work) {
  count(1);
  // Whatever follows from the answer has begun by the time that it is counted off.
  return work.finally(() => setTimeout(count, 0, -1));
}

/** @param {string} text */
export function readAnswer(text) {
  const answer = JSON.parse(text);
  if (answer?.refused) throw new Refusal(answer.refused);
  return answer;
}

/** @param {unknown} error @returns {Trouble} */
export function troubleOf(error) {
  return error instanceof Refusal ? error.trouble : { reason: String(error), hints: [] };
}

/** No log is larger, so anything that is can be refused unread. */
const LARGEST_FILE = 180 * 2 ** 20;

/** @param {File} file @returns {Promise<Upload>} */
export function upload(file) {
  return awaiting(
    new Promise((resolve, reject) => {
      const refuse = (/** @type {string} */ why) =>
        reject(new Refusal({ reason: `${file.name} ${why}`, hints: [] }));
      if (file.size > LARGEST_FILE)
        return refuse("is too large for the board, which takes 180 MB at most");
      const reader = new FileReader();
      reader.onload = () =>
        resolve({ name: file.name, base64: String(reader.result).split("base64,")[1] ?? "" });
      reader.onerror = () => refuse("cannot be read; if it is a folder, drop the files in it");
      reader.readAsDataURL(file);
    }),
  );
}

/** @param {Upload} sent */
export function fileOf({ name, base64 }) {
  return new File([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))], name);
}

/** @param {Upload} sent */
export function downloadFile(sent) {
  download(sent.name, fileOf(sent));
}
