// Taking in what the others send, and saying what came of it.

import { ask, awaiting, fileOf, lobby, upload } from "./api.js";
import { offerClub, signUp } from "./club.js";
import { takeFiles } from "./dropping.js";
import {
  clearToast,
  complain,
  field,
  fileButton,
  formDialog,
  messageBox,
  toast,
  troubleBox,
} from "./forms.js";
import { ASK_FOR_IT, offerAnswer, showRequest } from "./gaps.js";
import { checkGame, lay } from "./inspection.js";
import { offerOtherSeats, offerSeat } from "./joining.js";
import { withLogin } from "./mail.js";
import { importModule } from "./modules.js";
import { box, button, dialog, element, paragraph } from "./viewer/dom.js";

/** @import { Step } from "./forms.js" */

/** What a game's link at a club is called, once it has been opened. */
export const GAMES_LINK = "the game's link";

/**
 * Shows a game, or with none the present page afresh.
 * @type {(game: string | null, hasNews: boolean) => Promise<void>}
 */
let show = async () => {};

/** @param {typeof show} onArrival */
export function showArrivalsWith(onArrival) {
  show = onArrival;
}

export function refreshPage() {
  return show(null, false);
}

/** @param {string} text */
export function receiveText(text, name = "the pasted text") {
  return receive([new File([text], name)]);
}

/** @param {boolean} hasMail */
export function arrivalButtons(hasMail) {
  const text = element("textarea", { rows: 10, required: true });
  const paste = () =>
    formDialog(
      "Paste a turn or an invitation",
      [field("The text of the mail", text, "Paste all of it, or just its link.")],
      {
        "Open it": () => receiveText(text.value),
      },
    );
  const fetchMail = button("Fetch mail", async () => {
    fetchMail.disabled = true;
    await withLogin(async () => report(await ask("fetch"), [])).catch(complain);
    fetchMail.disabled = false;
  });
  return [
    hasMail && fetchMail,
    fileButton("Choose a file", (files) => takeFiles(files).catch(complain)),
    button("Paste text", paste),
  ];
}

/** @param {File[]} files */
export async function receive(files) {
  const uploads = await Promise.all(files.map(upload));
  const post = await ask("receive", { files: uploads, settle: false });
  if (!post.looksOn) return report(post, uploads);
  await lay(null, files[0].name);
  toast(messageBox(LOOKING_ON));
}

/** What a game needs and this home lacks, with a way to bring it. @param {string} words */
export function missingArt(words) {
  const bring = fileButton("Bring the module", (files) =>
    importModule(files, true).catch(complain),
  );
  return box("missing-art", paragraph(words, "quiet"), bring);
}

/** It holds a key, so it is never taken in unasked. @param {File} file */
export function offerImport(file) {
  const about = `${file.name} has all of one player's games, saved from another computer or browser. Bring them in only if you saved it yourself: whoever did can play as you afterwards.`;
  formDialog("Bring in your games?", [paragraph(about)], {
    "Bring them in": async () => report(await ask("import", { file: await upload(file) }), []),
  });
}

/** @param {Arrivals} post @param {Upload[]} files */
async function report(
  { arrivals, invitations, clubs, signUps, requests, askedFor, notes, failures },
  files,
) {
  const fresh = arrivals.filter((arrival) => arrival.isFresh);
  // What has gone wrong with one game is mended on its own page.
  const concerned = fresh.length || !failures.length ? fresh : arrivals;
  clearToast();
  // Or he might take his last turn's link for his next.
  if (fresh.length)
    /** @type {HTMLDialogElement | null} */ (document.querySelector("dialog.outgoing"))?.close();
  const showing = show(concerned.length === 1 ? concerned[0].game : null, fresh.length === 1);
  if (files.length === 1 && files[0].name === GAMES_LINK && failures.some((it) => it.canInspect)) {
    toast(messageBox(LOOKING_ON));
    checkGame(files.map(fileOf)).catch(complain);
  } else if (failures.length && failures.every(({ canChangeSeat }) => canChangeSeat)) {
    offerOtherSeats().catch(complain);
  } else if (notes.length + failures.length) {
    if (failures.length) await awaiting(showing);
    /** @type {Step[]} */
    const asking = requests.length ? [[ASK_FOR_IT, () => showRequest(requests)]] : [];
    const said = [
      ...failures.map((failure) =>
        troubleBox(failure, stepsAfter(failure, files, asking.splice(0))),
      ),
      ...notes.map((note) => messageBox(note, asking.splice(0))),
    ];
    dialog(failures.length ? "That could not be used" : "Received", said);
  } else if (fresh.length > 1) {
    toast(`There is news in ${fresh.map((arrival) => arrival.title).join(" and in ")}.`);
  } else if (![fresh, invitations, clubs, signUps, askedFor].flat().length) {
    toast("Nothing new for any of your games.");
  }
  clubs.forEach((link) => offerClub(link, refreshPage));
  signUps.forEach((link) => signUp(link).catch(complain));
  askedFor.forEach((game) => offerAnswer(game).catch(complain));
  if (invitations.length)
    lobby().then(({ me }) => invitations.forEach((it) => offerSeat(it, me)), complain);
}

/** @type {Trouble} */
const LOOKING_ON = {
  reason: "You are looking on. If this is a game of your own, your 24 words let you play on here.",
  hints: [],
  next: "restoreKey",
};

/**
 * The steps that need the files themselves.
 * @param {Rejection} failure
 * @param {Upload[]} files
 * @param {Step[]} steps Any that come first.
 */
function stepsAfter({ canSettle, canReplace, canInspect }, files, steps) {
  if (canSettle && files.length === 1)
    steps.push(["Play on from this file", () => confirmSettling(files)]);
  if (canReplace && files.length === 1) steps.push(["Replace the card", () => insist(files)]);
  if (canInspect && files.length) steps.push(["Check a game", () => checkGame(files.map(fileOf))]);
  return steps;
}

/** @param {Upload[]} files */
async function insist(files) {
  await report(await ask("receive", { files, settle: true }), []);
}

/** @param {Upload[]} files */
function confirmSettling(files) {
  const warning =
    "Do this only if all the players have agreed on that file. Your own version is kept, for a referee to look at.";
  formDialog("Leave your own version of the game?", [paragraph(warning)], {
    "Play on from the file": () => insist(files),
  });
}
