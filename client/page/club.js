// The club: keeping in step with it, and the player's settings there.

import { Refusal, ask, askQuietly, downloadFile, lobby } from "./api.js";
import { complain, field, formDialog, input, toast } from "./forms.js";
import { box, button, details, element, paragraph } from "./viewer/dom.js";

/**
 * How long the club is asked to wait for news, and how long to rest when it has not waited, in
 * seconds.
 */
const [WAIT, REST, REST_AFTER_TROUBLE] = [7, 1, 10];

/** Whether the last call found a club of the player's down. */
export let isClubDown = false;

/** Makes one call, and says whether it went well. @type {(wait: number) => Promise<boolean>} */
let call = async () => false;

/** Makes a call now, as when a turn, a game or a club has been added. */
export function callTheClub() {
  call(0);
}

/**
 * Brings turns in as they come, for as long as the page is open.
 * @param {(news: Arrivals) => unknown} show
 */
export async function listenToTheClub(show) {
  let [told, wake] = ["", () => {}];
  call = async (wait) => {
    const news = document.hidden ? null : await askQuietly("listen", { wait }).catch(() => null);
    if (!news) return false;
    const failures = news.failures.filter(
      ({ isPassing, reason }) => !isPassing && !told.includes(reason),
    );
    told += failures.map(({ reason }) => reason).join();
    isClubDown = news.failures.some(({ isPassing }) => isPassing);
    await show({ ...news, failures });
    if (!wait && !news.failures.length) wake();
    return !news.failures.length;
  };
  addEventListener("visibilitychange", callTheClub);
  for (;;) {
    const rest = (await call(WAIT)) ? REST : REST_AFTER_TROUBLE;
    await new Promise((resolve) => {
      wake = () => resolve(null);
      setTimeout(resolve, 1000 * rest);
    });
  }
}

/**
 * Asks before trusting a club with the player's dice.
 * @param {string} link
 * @param {() => unknown} refresh
 */
export function offerClub(link, refresh) {
  const about =
    "A club is a web site that carries your turns, and rolls dice in your place so that nobody has to wait. Whoever runs it could tell an opponent his dice early, so choose one that no opponent has a hand in.";
  formDialog("Use this club?", [element("code", {}, link.split("#")[0]), paragraph(about)], {
    "Use this club": async () => {
      toast((await tellTheClub({ what: "use", link })).notes[0].reason);
      await refresh();
      callTheClub();
    },
  });
}

/** @param {string} game @param {() => unknown} refresh */
export function leaveTheClub(game, refresh) {
  return tellTheClub({ what: "leave", game }).catch(complain).then(refresh);
}

/** @param {string} game @param {() => unknown} refresh */
export function leaveClubButton(game, refresh) {
  return button("Go on without the club", () => leaveTheClub(game, refresh), {
    title: "Turns go by mail, and your own computer rolls the dice",
  });
}

/** Refuses unless the club did as it was asked. @param {ClubRequest} request */
export async function tellTheClub(request) {
  const news = await ask("club", request);
  if (news.failures.length) throw new Refusal(news.failures[0]);
  return news;
}

/** @param {Lobby} home @param {() => unknown} refresh */
export function clubCard({ club, usesAClub, me }, refresh) {
  if (!usesAClub)
    return box(
      "card",
      element("h2", {}, "Club"),
      paragraph(
        "A club is a web site that carries your turns, and rolls dice at once. Paste a club's link on this page to use it.",
        "quiet",
      ),
    );
  const about = club
    ? `Your games go through ${club}.`
    : "You are a guest at a club. To start games there, open its members' link.";
  const leave = () =>
    formDialog(
      "Leave the club?",
      [paragraph("Your games stay here, and go on by mail. Tell the others.")],
      { Leave: () => tellTheClub({ what: "leave", game: null }).then(refresh) },
    );
  const down =
    isClubDown &&
    paragraph("The club is down. Your games are safe here, and can go on by mail.", "warning");
  return box(
    "card",
    element("h2", {}, "Club"),
    paragraph(about, "quiet"),
    down,
    box(
      "actions",
      me && button("Mail me my moves", askForNotices),
      button("Leave the club", leave),
    ),
  );
}

function askForNotices() {
  const address = input({ inputMode: "email" });
  formDialog(
    "Mail me my moves",
    [field("Your address", address, "Leave it empty to stop the mails.")],
    {
      Save: async () => {
        await tellTheClub({ what: "notify", address: address.value });
        toast(
          address.value.trim()
            ? "Follow the link in the mail that the club now sends you."
            : "The club will not mail you.",
        );
      },
    },
  );
}

/** A game's standing at its club. @param {ShownGame} game @param {() => unknown} refresh */
export function clubPanel({ name, club }, refresh) {
  if (!club) return [];
  const holiday = () => {
    const days = input({ type: "number", min: "0", max: "365", required: true });
    formDialog(
      "Agree to a holiday",
      [field("Days from now", days, "The clock stops once every player has agreed.")],
      {
        Agree: () =>
          tellTheClub({ what: "holiday", game: name, days: Number(days.value) }).then(refresh),
      },
    );
  };
  const receipts = () => ask("receipts", { game: name }).then(downloadFile);
  const gameLink = club.link;
  const guest = club.canChoose &&
    gameLink && [
      paragraph(
        "Your own computer rolls the dice. The club could do that at once, in your place.",
        "quiet",
      ),
      box(
        "actions",
        button("Use this club", () => offerClub(gameLink, refresh)),
      ),
    ];
  const link = club.link && [
    paragraph("With this link anyone can read the game, or take a seat that is open:", "quiet"),
    element("code", {}, club.link),
  ];
  return [
    element("h3", {}, "Club"),
    paragraph(
      "This game goes through a club: a web site that carries the turns, so that nobody has to mail them.",
    ),
    ...(link || []),
    box("actions", button("Holiday", holiday), leaveClubButton(name, refresh)),
    ...(guest || []),
    details(
      club.lines.map((line) => paragraph(line)),
      paragraph(
        "The receipts are the club's record of when each turn arrived, for a referee.",
        "quiet",
      ),
      button("Download the receipts", () => receipts().catch(complain)),
    ),
  ];
}

/** @param {string} link */
export async function signUp(link) {
  const { me } = await lobby();
  const name = input({ required: true, value: me?.typedName ?? "", disabled: me !== null });
  formDialog(
    "Sign up for a tournament",
    [
      field(
        "Your name",
        name,
        "The director is sent this, to keep your seats for you. His club's web site will roll dice in your place.",
      ),
    ],
    {
      "Sign up": async () => {
        await ask("key", { what: "make", name: name.value });
        toast((await tellTheClub({ what: "sign-up", link })).notes[0].reason);
        callTheClub();
      },
    },
  );
}
