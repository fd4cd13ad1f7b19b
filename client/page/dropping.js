// Any file, dropped anywhere, pasted or chosen: what kind it is, and where it goes.

import { Refusal, awaiting, lobby } from "./api.js";
import { offerImport, receive, receiveText, refreshPage } from "./arrivals.js";
import { complain } from "./forms.js";
import { checkGame } from "./inspection.js";
import { restoreKey } from "./key.js";
import { areImports, importModule } from "./modules.js";
import { startGame } from "./starting.js";
import { gameShown, isALog, isMyLog, takeLogs } from "./vassal.js";
import { isTyping } from "./viewer/viewer.js";

/**
 * @typedef {object} FileKind
 * @property {(file: File, start: string, all: File[]) => boolean} fits `start` has a letter for
 * each of its first bytes.
 * @property {(files: File[]) => unknown} take It is given all that fit.
 * @property {boolean} [hasPictures] Whether pictures that come with it are its own.
 */

/** A club's receipts are checked against the game that is dropped with them. @type {FileKind} */
const RECEIPTS = {
  fits: (_, start) => /^\W*\[\W*"(text|by)":[^]*arrived/.test(start),
  take: checkGame,
};

/**
 * A file is of the first kind that fits. All the rest go to the program, as turns, invitations,
 * calling cards, tournaments' records and the files that turns attach.
 * @type {FileKind[]}
 */
const KINDS = [
  RECEIPTS,
  // An archived page is dropped to be checked, even by one who played in it.
  { fits: (_, start) => /data-pbem="archive"|^\W*"pbem_proof"/.test(start), take: checkGame },
  {
    // A log that comes with a turn is that turn's, and one that is dropped on a game is that game's.
    fits: (file, _, all) => (isALog(file) ? !gameShown() && areImports(all) : areImports([file])),
    take: importModule,
    hasPictures: true,
  },
  { fits: (file, _, all) => isMyLog(file) && areImports(all), take: takeLogs },
  {
    fits: (_, start) => /^PK[^]{28}(home\.json|keys\/my\.)/.test(start),
    take: ([zip]) => offerImport(zip),
  },
  {
    fits: (_, start) => /^(\W*"pbem_key"|-----BEGIN AGE|(\W*\d+\.\s+[a-z]+){24}\s*$)/.test(start),
    take: async ([file]) => restoreKey(refreshPage, await awaiting(file.text())),
  },
  {
    fits: ({ name }, start) =>
      /\.toml$/i.test(name) ||
      (/\.json$/i.test(name) && /^(?!\W*"seq")[^]*"(rules|extends|counters)"/.test(start)),
    take: async (files) => startGame(await lobby(), files),
    hasPictures: true,
  },
  {
    fits: (_, start) => /^\W*"pbem_deputy"/.test(start),
    take: ([{ name }]) => {
      throw new Refusal({
        reason: `${name} is for the computer that is to roll dice while you are away`,
        hints: ["There, run: pbem deputy import FILE"],
      });
    },
  },
];

/** @param {File[]} files */
export async function takeFiles(files) {
  const kinds = await awaiting(Promise.all(files.map((file) => kindOf(file, files))));
  if (kinds.includes(RECEIPTS)) return checkGame(files);
  const illustrated = kinds.find((kind) => kind?.hasPictures);
  const isPicture = (/** @type {File} */ { name }) => /\.(png|jpe?g|gif|svg)$/i.test(name);
  const ofKind = (/** @type {FileKind | undefined} */ kind) =>
    files.filter((file, at) => (isPicture(file) ? illustrated : kinds[at]) === kind);
  for (const kind of KINDS) if (kinds.includes(kind)) await kind.take(ofKind(kind));
  if (ofKind(undefined).length) await receive(ofKind(undefined));
}

/** @param {File} file @param {File[]} all */
async function kindOf(file, all) {
  const bytes = await file
    .slice(0, 4096)
    .arrayBuffer()
    .catch(() => undefined);
  const start = new TextDecoder("latin1").decode(bytes);
  return KINDS.find(({ fits }) => fits(file, start, all));
}

export function listenForFiles() {
  const glow = (/** @type {boolean} */ on) => document.body.classList.toggle("dropping", on);
  const welcome = (/** @type {DragEvent} */ event) => {
    // Left to itself a browser may answer "move", and then Outlook deletes the mail.
    if (event.dataTransfer) event.dataTransfer.dropEffect = "copy";
    if (isTyping(event) && !event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    glow(true);
  };
  addEventListener("dragenter", welcome);
  addEventListener("dragover", welcome);
  addEventListener("dragleave", (event) => event.relatedTarget ?? glow(false));
  addEventListener("drop", (event) => {
    glow(false);
    takeTransfer(event, event.dataTransfer);
  });
  addEventListener("paste", (event) => isTyping(event) || takeTransfer(event, event.clipboardData));
}

/** @param {Event} event @param {DataTransfer | null} transfer */
function takeTransfer(event, transfer) {
  const [files, text] = [[...(transfer?.files ?? [])], transfer?.getData("text/plain")];
  const isForAField = event.target instanceof HTMLInputElement && event.target.type === "file";
  if (isForAField || (!files.length && (!text || isTyping(event)))) return;
  event.preventDefault();
  (files.length ? takeFiles(files) : receiveText(text ?? "")).catch(complain);
}
