// Taking in what the others send: dropped, pasted, chosen or fetched.

import { ask, awaiting, fileOf, lobby, upload } from "./api.js";
import { offerClub, signUp } from "./club.js";
import {
  choice,
  clearToast,
  complain,
  field,
  fileButton,
  formDialog,
  toast,
  troubleBox,
} from "./forms.js";
import { ASK_FOR_IT, offerAnswer, showRequest } from "./gaps.js";
import { checkGame } from "./inspection.js";
import { withLogin } from "./mail.js";
import { areImports, importModule } from "./modules.js";
import { box, button, dialog, element, paragraph } from "./viewer/dom.js";
import { isTyping } from "./viewer/viewer.js";

/** What a game's link at a club is called, once it has been opened. */
export const GAMES_LINK = "the game's link";

/** Shows a game that has news, or the present page afresh. @type {(game: string | null) => void} */
let show = () => {};

/** @param {typeof show} onArrival */
export function listenForArrivals(onArrival) {
  show = onArrival;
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
  if (!files.length && (!text || isTyping(event))) return;
  event.preventDefault();
  (files.length ? receive(files) : receiveText(text ?? "")).catch(complain);
}

/** @param {string} text */
export function receiveText(text, name = "the pasted text") {
  return receive([new File([text], name)]);
}

/** @param {boolean} hasMail */
export function arrivalButtons(hasMail) {
  const text = element("textarea", { rows: 10, required: true });
  const paste = () =>
    formDialog("Paste a turn", [field("The text of the mail", text)], {
      "Take it in": () => receiveText(text.value),
    });
  const fetchMail = button("Fetch mail", async () => {
    fetchMail.disabled = true;
    await withLogin(async () => report(await ask("fetch"), [])).catch(complain);
    fetchMail.disabled = false;
  });
  return [
    hasMail && fetchMail,
    fileButton("Choose a file", (files) => receive(files).catch(complain)),
    button("Paste text", paste),
  ];
}

/** @param {File[]} files */
async function receive(files) {
  // An archived page is dropped to be checked, even by one who played in it.
  if (
    files.length === 1 &&
    (
      await awaiting(
        files[0]
          .slice(0, 200)
          .text()
          .catch(() => ""),
      )
    ).includes('data-pbem="archive"')
  )
    return checkGame(files);
  if (areImports(files)) return takeModule(files);
  const uploads = await Promise.all(files.map(upload));
  report(await ask("receive", { files: uploads, settle: false }), uploads);
}

/** @param {File[]} files */
export function takeModule(files) {
  return importModule(files, () => show(null));
}

/** What a game needs and this home lacks, with a way to bring it. @param {string} words */
export function missingArt(words) {
  const bring = fileButton("Bring the module", (files) => takeModule(files).catch(complain));
  return box("missing-art", paragraph(words, "quiet"), bring);
}

/** @param {File} file */
export async function importHome(file) {
  report(await ask("import", { file: await upload(file) }), []);
}

/** @param {Arrivals} post @param {Upload[]} files */
function report(
  { arrivals, invitations, clubs, signUps, requests, askedFor, notes, failures },
  files,
) {
  const fresh = arrivals.filter((arrival) => arrival.isFresh);
  const said = [...notes.map((note) => paragraph(note)), ...failures.map(troubleBox)];
  const offers = (/** @type {"canSettle" | "canReplace" | "canInspect"} */ what) =>
    files.length === 1 && failures.some((failure) => failure[what]);
  clearToast();
  show(fresh.length === 1 ? fresh[0].game : null);
  if (offers("canInspect") && files[0].name === GAMES_LINK) {
    toast(
      "You have no seat here, so you are looking on. To play on in a game of your own, first use Restore a key.",
    );
    checkGame(files.map(fileOf)).catch(complain);
  } else if (failures.length && failures.every(({ canChangeSeat }) => canChangeSeat)) {
    offerOtherSeats().catch(complain);
  } else if (said.length) {
    const way = (/** @type {string} */ label, /** @type {() => Promise<unknown>} */ then) =>
      button(label, () => {
        shown.close();
        then().catch(complain);
      });
    const ways = [
      requests.length > 0 && way(ASK_FOR_IT, async () => showRequest(requests)),
      offers("canSettle") &&
        way("Play on from this file instead", async () => confirmSettling(files)),
      offers("canReplace") && way("Replace the card", () => insist(files)),
      files.length > 0 &&
        failures.some(({ canInspect }) => canInspect) &&
        way("Check a game", () => checkGame(files.map(fileOf))),
    ];
    const shown = dialog(
      failures.length ? "That could not be taken in" : "Taken in",
      said,
      box("actions", ways),
    );
  } else if (fresh.length > 1) {
    toast(`There is news in ${fresh.map((arrival) => arrival.title).join(" and in ")}.`);
  } else if (![fresh, invitations, clubs, signUps, askedFor].flat().length) {
    toast("Nothing new for any of your games.");
  }
  clubs.forEach((link) => offerClub(link, () => show(null)));
  signUps.forEach((link) => signUp(link).catch(complain));
  askedFor.forEach((game) => offerAnswer(game).catch(complain));
  if (invitations.length)
    lobby().then(({ me }) => invitations.forEach((it) => offerSeat(it, me)), complain);
}

/** @param {Upload[]} files */
async function insist(files) {
  report(await ask("receive", { files, settle: true }), []);
}

/** @param {Upload[]} files */
function confirmSettling(files) {
  const warning =
    "Do this only if all the players have agreed on that file. The branch that you leave is kept as evidence.";
  formDialog("Leave your own branch?", [paragraph(warning)], {
    "Play on from the file": () => insist(files),
  });
}

/** Wherever another player has got the chosen seat first. Gives whether there is any such game. */
export async function offerOtherSeats() {
  const { invitations } = await ask("lost-seats");
  if (!document.querySelector("dialog[open] .lost-seat"))
    invitations.forEach((it) => offerSeat(it, null));
  return invitations.length > 0;
}

/**
 * The seat that is kept for the player's key, or has its name, or else is the only one open.
 * @param {ShownInvitation} invitation
 * @param {Lobby["me"]} me
 */
function likelySeat({ seats, open }, me) {
  const mine =
    me &&
    (seats.find(({ words }) => words === me.words) ??
      seats.find(({ name }) => name === me.name.toLowerCase()));
  return mine?.name ?? (open.length === 1 ? open[0] : "");
}

/** @param {ShownInvitation} invitation @param {Lobby["me"]} me */
function offerSeat(invitation, me) {
  const { file, heading, seats, open, lost } = invitation;
  const offered = seats.filter(({ name }) => open.includes(name));
  const labelled = offered.map(
    ({ name, side }) =>
      /** @type {[string, string]} */ ([name, name === side ? name : `${name} (${side})`]),
  );
  const seat = choice([["", "Choose your seat"], ...labelled], likelySeat(invitation, me));
  seat.required = true;
  const needs =
    invitation.missingArt &&
    paragraph(`${invitation.missingArt} You can join first, and do that afterwards.`, "needs");
  const sorry =
    lost &&
    paragraph(`Another player took ${lost} first. Choose another seat.`, "warning lost-seat");
  formDialog(
    lost ? "That seat is taken" : "You are invited",
    [
      sorry,
      heading.map((line) => paragraph(line)),
      needs,
      seatList(seats),
      field("Your seat", seat),
    ],
    {
      Join: async () => {
        const game = await ask("join", { file, seat: seat.value });
        if (location.hash === `#${game}`) show(null);
        else location.hash = game;
      },
    },
  );
}

/** Each seat with its key's words, for checking over the phone. @param {ShownSeat[]} seats */
export function seatList(seats) {
  const row = (/** @type {ShownSeat} */ { title, words }) =>
    element(
      "li",
      {},
      element("strong", {}, title),
      paragraph(
        words ? `Key's fingerprint, to check by phone: ${words}` : "Open to whoever answers",
        "quiet",
      ),
    );
  return element("ul", { className: "players" }, seats.map(row));
}
