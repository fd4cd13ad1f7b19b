// The home page: my games, and whose move it is in each.

import { ask, downloadFile } from "./api.js";
import { arrivalButtons, offerImport, receiveText } from "./arrivals.js";
import { callTheClub, clubCard, isClubDown } from "./club.js";
import { complain, field, fileButton, form, input, showPage, toast, troubleBox } from "./forms.js";
import { checkButton } from "./inspection.js";
import { friendsCard, keyCard, restoreKey } from "./key.js";
import { leaveButton } from "./leaving.js";
import { mailCard } from "./mail.js";
import { importModule } from "./modules.js";
import { startGame } from "./starting.js";
import { tournamentsCard } from "./tournament.js";
import { box, button, element, paragraph } from "./viewer/dom.js";
import { isNewcomer, tryButton, welcome } from "./welcome.js";

/** The games that need the player come first. */
const MOODS = ["mine", "unsent", "waiting", "over"];

/** What the home page was last drawn from. */
let shown = "";

/**
 * @param {unknown} [ifChanged] `true` leaves it be unless there is news, and it is still on the
 * screen.
 */
export async function showHome(ifChanged) {
  const home = await ask("home");
  if (ifChanged === true && (shown === JSON.stringify([home, isClubDown]) || location.hash)) return;
  shown = JSON.stringify([home, isClubDown]);
  if (ifChanged !== true) callTheClub();
  const bar = element(
    "header",
    { className: "bar" },
    element("h1", {}, "pbem"),
    element("span", { className: "clock" }, "Wargames by email"),
  );
  document.title = "pbem";
  showPage(
    bar,
    element(
      "main",
      { className: "home" },
      !home
        ? unlocking()
        : isNewcomer(home)
          ? welcome(home, gameList(home), showHome)
          : lobby(home),
    ),
  );
  if (!home) document.querySelector("input")?.focus();
}

function unlocking() {
  const passphrase = input({ type: "password", required: true });
  const unlock = async () => {
    await ask("unlock", { passphrase: passphrase.value });
    dispatchEvent(new HashChangeEvent("hashchange"));
  };
  return box(
    "card",
    element("h2", {}, "Welcome back"),
    form(
      [
        field(
          "Passphrase",
          passphrase,
          "The one that you chose to guard your games. It is asked for each time that pbem starts.",
        ),
      ],
      {
        Unlock: unlock,
      },
    ),
    button("Use my 24 words", () => restoreKey(showHome)),
  );
}

/** @param {Lobby} home */
function gameList({ games, putAway }) {
  const rank = (/** @type {Listed} */ game) =>
    "trouble" in game ? -1 : MOODS.indexOf(game.standing.mood);
  const rows = games
    .toSorted((a, b) => rank(a) - rank(b))
    .map((game) => box("listed", gameRow(game), leaveButton(game, showHome)));
  const away = putAway.map((game) =>
    box(
      "listed",
      paragraph(game.replace("~", "")),
      button("Bring back", () => ask("bring-back", { game }).then(showHome, complain)),
    ),
  );
  const summary = element("summary", {}, "Games put away");
  return away.length
    ? [...rows, element("details", { className: "more away" }, summary, away)]
    : rows;
}

/** @param {Lobby} home */
function lobby(home) {
  const invitations = home.invitations.map(([title, link]) =>
    box(
      "card heading",
      element("h3", {}, `You are invited to ${title}`),
      button("See the invitation", () => receiveText(link).catch(complain)),
    ),
  );
  const hasNone = !home.games.length && !invitations.length;
  const empty = paragraph(
    "You have no games yet. Start one, or drop a friend's invitation on this page.",
    "empty",
  );
  const heading = box(
    "heading",
    element("h2", {}, "My games"),
    box(
      "chips",
      tryButton(),
      button("Start a game", () => startGame(home), { className: "primary" }),
    ),
  );
  const tray = box(
    "tray",
    element("strong", {}, "Drop a turn, an invitation or any other file anywhere on this page"),
    paragraph("A turn can be the attached file, the saved mail, or text that you paste.", "quiet"),
    box(
      "actions",
      arrivalButtons(home.mail !== null),
      checkButton("Check a game"),
      checkButton("Check a folder of games", true),
      fileButton("Bring a VASSAL module", (files) => importModule(files).catch(complain)),
    ),
  );
  return [
    element("section", {}, heading, invitations, hasNone && empty, gameList(home), tray),
    element(
      "aside",
      {},
      keyCard(home, showHome),
      friendsCard(home),
      clubCard(home, showHome),
      !home.standsAlone && mailCard(home, showHome),
      tournamentsCard(home),
      movingCard(home),
    ),
  ];
}

/** @param {Lobby} home */
function movingCard({ standsAlone, me }) {
  const about = standsAlone
    ? "Your games are kept in this browser alone, and it may clear them. Your 24 words and each game's last mail bring them back. On an iPhone or iPad, add this page to your Home Screen."
    : "Bring in the games that you exported from another computer or a browser.";
  const save = async () => {
    const zip = await ask("export");
    downloadFile(zip);
    toast(
      `${zip.name} lets whoever has it play as you, so keep it to yourself. Play each turn in one place only.`,
    );
  };
  const buttons = [
    standsAlone && me && button("Export everything", () => save().catch(complain)),
    fileButton("Import", ([zip]) => offerImport(zip)),
  ];
  return box(
    "card",
    element("h2", {}, standsAlone ? "This browser" : "Moving"),
    paragraph(about, "quiet"),
    box("actions", buttons),
  );
}

/** @param {Listed} game */
function gameRow(game) {
  if ("trouble" in game) return box("card", element("h3", {}, game.name), troubleBox(game.trouble));
  const { name, title, scenario, seats, seat, standing } = game;
  const others = seats.filter((other) => other.name !== seat).map((other) => other.title);
  const mine = seats.find((other) => other.name === seat)?.title;
  return element(
    "a",
    { className: `game ${standing.mood}`, href: `#${name}` },
    box(
      "",
      element("h3", {}, title || name),
      paragraph(
        `${scenario || "The open table"} \u00b7 you are ${mine}, with ${others.join(", ")}`,
        "quiet",
      ),
      standing.time && paragraph(standing.time, "quiet"),
    ),
    element("span", { className: "mood" }, standing.text),
  );
}
