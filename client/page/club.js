// The club: keeping in step with it, and the player's settings there.

import { Refusal, ask, askQuietly, fileOf, lobby } from "./api.js";
import { complain, field, formDialog, input, toast } from "./forms.js";
import { box, button, download, element, paragraph } from "./viewer/dom.js";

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
    "It will answer for your dice at once. Whoever runs it could tell an opponent his dice early, so choose one that no opponent has a hand in.";
  formDialog("Use this club?", [element("code", {}, link.split("#")[0]), paragraph(about)], {
    "Use this club": async () => {
      toast((await tellTheClub({ what: "use", link })).notes[0]);
      await refresh();
      callTheClub();
    },
  });
}

/** @param {string} game @param {() => unknown} refresh */
export function leaveClubButton(game, refresh) {
  const leave = () => tellTheClub({ what: "leave", game }).catch(complain).then(refresh);
  return button("Go on without the club", leave, {
    title: "You answer for your own dice, and turns go by mail",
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
        "A club carries your turns, and gives you dice at once. Paste a club's link on this page to use it.",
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
  const receipts = async () => {
    const file = fileOf(await ask("receipts", { game: name }));
    download(file.name, file);
  };
  const gameLink = club.link;
  const guest = club.canChoose &&
    gameLink && [
      paragraph("This club carries your turns, and you answer for dice yourself.", "quiet"),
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
    ...club.lines.map((line) => paragraph(line)),
    ...(link || []),
    box(
      "actions",
      button("Holiday", holiday),
      button("Download the receipts", () => receipts().catch(complain)),
      leaveClubButton(name, refresh),
    ),
    ...(guest || []),
  ];
}

/** @param {string} link */
export async function signUp(link) {
  const { me } = await lobby();
  const name = input({ required: true, value: me?.name ?? "", disabled: me !== null });
  formDialog(
    "Sign up for a tournament",
    [
      field(
        "Your name",
        name,
        "The director is sent this, and your card. His club will answer for your dice.",
      ),
    ],
    {
      "Sign up": async () => {
        await ask("key", { what: "make", name: name.value });
        toast((await tellTheClub({ what: "sign-up", link })).notes[0]);
        callTheClub();
      },
    },
  );
}
