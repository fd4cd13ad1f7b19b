// Signing a turn, and getting it to the others.

import { Refusal, ask, troubleOf } from "./api.js";
import { callTheClub, isClubDown, tellTheClub } from "./club.js";
import {
  choice,
  complain,
  field,
  formDialog,
  input,
  sentence,
  toast,
  troubleBox,
} from "./forms.js";
import { handOver } from "./handing.js";
import { offerOtherSeats } from "./joining.js";
import { keepWords } from "./key.js";
import { withLogin } from "./mail.js";
import { element, paragraph } from "./viewer/dom.js";
import { nameOf, namesOf } from "./viewer/names.js";

/** @import { GamePage } from "./game.js" */

/** @typedef {Pick<SendRequest, "to" | "signs">} Signing */

/** What each way of sending does. @type {Record<string, string>} */
const WAYS = {
  "Send by mail": "mails it from your own account.",
  Share: "hands it to your mail or messages app.",
  "Copy a link": "gives you a link to paste into a mail or a message.",
  "Download the file": "saves a file, for you to attach to a mail.",
  "Download it as a mail": "saves a whole mail, to open and send in a program such as Outlook.",
  "Copy as text": "gives you a block of letters, for a forum or a chat that takes no files.",
};

/** @param {GamePage} page */
export async function send(page) {
  const { selection } = page;
  const { begun } = selection;
  const goOn = () => withWords(page, () => confirmTurn(page));
  const aim = begun && (await selection.aim(begun.from, begun.to).catch(() => null));
  if (!aim) return goOn();
  const { about, cost } = aim.choice;
  formDialog(
    "This order is not given yet",
    [
      element("strong", {}, selection.held?.title),
      ...about.split("\n").map((line) => paragraph(sentence(line))),
      cost && paragraph(`It costs ${cost}.`),
    ],
    {
      "Give the order": () => selection.order(begun.from, begun.to),
      "Send without it": () => selection.pick([]).then(goOn),
    },
  );
}

/**
 * Has the player keep his key's words before his first turn goes.
 * @param {GamePage} page
 * @param {() => unknown} then
 */
export function withWords(page, then) {
  if (!page.game.needsWords || page.game.isSolo) return then();
  return keepWords(() => {
    page.game.needsWords = false;
    then();
  }).catch(complain);
}

/** @param {GamePage} page */
function confirmTurn(page) {
  const { turn, can, isSolo, seats, seat, events } = page.game;
  const isInvitation = events === 1 && page.game.standing.mood === "unsent" && !page.game.steps;
  const next = choice([
    ["", "The next player"],
    ...seats.map(
      ({ name, title }) =>
        /** @type {[string, string]} */ ([name, name === seat ? "I keep the move" : title]),
    ),
  ]);
  const isDeciding = turn?.stage === "orders";
  const closing = page.selection.overview?.onClosing;
  const fields = [
    // He who does as the guide says is told what follows, and not warned.
    closing && paragraph(closing, page.selection.overview?.guide ? "" : "warning"),
    ...page.game.asked.map((cards) =>
      paragraph(`You have not unlocked ${cards}. It will wait for you.`, "warning"),
    ),
    turn &&
      !isInvitation &&
      paragraph(`Once your turn is ${isSolo ? "ended" : "sent"}, it cannot be undone.`),
    (!turn || isInvitation) &&
      paragraph(
        `${isInvitation ? "The invitation" : "Your turn"} is ready for ${othersIn(page.game)}.`,
      ),
    isInvitation &&
      paragraph(
        page.game.hasLink
          ? "He needs nothing installed. A link opens this page for him; with a file, tell him the page's address too."
          : page.game.page
            ? `He needs nothing installed. This game is too large to start from a link, so send him the file, and this address to open it at: ${page.game.page}`
            : "To join, a player needs pbem too. He drops the invitation on it, and sends you his answer.",
      ),
    isDeciding && can.chooseNext && field("Who moves next, after any dice", next),
  ];
  const details = () => ({ to: next.value || null, signs: true });
  if (isSolo)
    formDialog("End your turn", fields, { "End my turn": () => deliver(page, "file", details()) });
  else if (page.game.club && turn)
    formDialog("Send your turn", fields, { Send: () => post(page, details()) });
  else if (page.game.club) post(page, details()).catch(complain);
  else
    offerCarriers(page, isInvitation ? "Send the invitation" : "Send your turn", fields, details);
}

/**
 * Signs the turn and gives it to the club, which may answer with dice. Whoever cannot get it there
 * is sent it by hand.
 * @param {GamePage} page
 * @param {Signing} details
 */
export async function post(page, details) {
  await page.selection.keepLot();
  const { name } = page.game;
  const trouble = await page.change(
    "send",
    { by: "club", addresses: {}, ...details },
    async ({ signed }) => {
      const failure = await tellTheClub({ what: "sync", game: name }).then(() => null, troubleOf);
      await page.show(await ask("game", { game: name }), signed);
      return failure;
    },
  );
  callTheClub();
  if (await offerOtherSeats()) return;
  const absent = page.game.club?.absent ?? [];
  if (trouble)
    offerCarriers(
      page,
      "Send it by hand",
      [troubleBox({ ...trouble, hints: ["Nothing is lost."], next: null })],
      () => ({ to: null, signs: false }),
      false,
    );
  else if (absent.length)
    offerCarriers(
      page,
      "Pass it on",
      [
        paragraph(
          `The club has it, but ${namesOf(absent)} cannot get it there yet. Pass on the link: nothing else is needed.`,
        ),
      ],
      () => ({ to: null, signs: false }),
    );
  else if (page.game.standing.mood === "waiting") toast("Sent.");
}

/** @param {ShownGame} game */
function othersIn({ seats, seat }) {
  return namesOf(seats.map(({ name }) => name).filter((name) => name !== seat));
}

/**
 * Signs nothing, and gives the same log again.
 * @param {GamePage} page
 * @param {Carrier} [carrier]
 */
export function sendAgain(page, carrier) {
  const details = () => ({ to: null, signs: false });
  if (carrier) deliver(page, carrier, details()).catch(complain);
  else
    offerCarriers(
      page,
      "Send again",
      [paragraph("This makes no new move. It sends the whole game, with the same turn as before.")],
      details,
      !(page.game.club && isClubDown),
    );
}

/**
 * @param {GamePage} page
 * @param {string} title
 * @param {import("./viewer/dom.js").Child[]} fields
 * @param {() => Signing} details
 * @param {boolean} [mayLink] Not while the club is down, since a link may lead there.
 */
function offerCarriers(page, title, fields, details, mayLink = true) {
  const addresses = Object.entries(page.game.mail ?? {}).map(([seat, value]) => ({
    seat,
    address: input({ value, inputMode: "email" }),
  }));
  const by = (/** @type {Carrier | "share"} */ carrier) => () =>
    deliver(
      page,
      carrier,
      details(),
      Object.fromEntries(addresses.map(({ seat, address }) => [seat, address.value])),
    );
  const canShare = navigator.canShare?.({
    files: [new File(["."], "turn.txt", { type: "text/plain" })],
  });
  const link = mayLink && { "Copy a link": by("link") };
  const carriers = {
    ...(page.game.club?.isPosted && link),
    ...(canShare && { Share: by("share") }),
    ...(page.game.hasLink && link),
    "Download the file": by("file"),
    "Download it as a mail": by("eml"),
    "Copy as text": by("text"),
  };
  const byMail = async () => {
    let isSignedIn = false;
    await withLogin(() => {
      isSignedIn = true;
      return by("mail")();
    });
    if (!isSignedIn)
      throw new Refusal({ reason: "nothing was sent, since you did not sign in", hints: [] });
  };
  const ways = page.game.mail ? { "Send by mail": byMail, ...carriers } : carriers;
  const [first, ...rest] = Object.keys(ways).map((way) =>
    element("p", { className: "quiet" }, element("strong", {}, way), ` ${WAYS[way]}`),
  );
  formDialog(
    title,
    [
      fields,
      addresses.map(({ seat, address }) => field(`${nameOf(seat)}'s address`, address)),
      first,
      element(
        "details",
        { className: "more" },
        element("summary", {}, "What the other ways do"),
        rest,
      ),
    ],
    ways,
  );
}

/**
 * @param {GamePage} page
 * @param {Carrier | "share"} carrier
 * @param {Signing} details
 * @param {SendRequest["addresses"]} [addresses]
 */
async function deliver(page, carrier, details, addresses = {}) {
  await page.selection.keepLot();
  const shares = carrier === "share";
  return page.change(
    "send",
    { by: shares ? "file" : carrier, addresses, ...details },
    async ({ parcel, signed, first, notes, game }) => {
      const attached = game.files.filter(({ seq, isHere }) => shares && seq >= first && isHere);
      const files = await Promise.all(attached.map((file) => page.copyOf(file)));
      if (parcel)
        handOver(parcel, {
          others: othersIn(game),
          notes,
          shared: shares ? files : null,
          isReadyMail: carrier === "eml",
        });
      await page.show(game, signed);
    },
  );
}
