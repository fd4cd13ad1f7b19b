// The first screen, for one who has yet to play a person.

import { arrivalButtons, offerImport } from "./arrivals.js";
import { complain, fileButton, stepButton } from "./forms.js";
import { startGuided } from "./guide.js";
import { checkButton } from "./inspection.js";
import { restoreKey } from "./key.js";
import { startGame } from "./starting.js";
import { box, button, details, dialog, element, paragraph } from "./viewer/dom.js";

/** Whether he has asked for the whole home page. */
let wantsMore = false;

/** @param {Lobby} home */
export function isNewcomer({ me, games, friends, mail, usesAClub, tournaments }) {
  const hasOnlyPractised = games.every((game) => "isSolo" in game && game.isSolo);
  const hasSetUp =
    (me && !games.length) || friends.length || mail || usesAClub || tournaments.length;
  return !wantsMore && hasOnlyPractised && !hasSetUp;
}

/** @param {Partial<HTMLButtonElement>} [properties] */
export function tryButton(properties, label = "Try a game", scenario = "blood-on-the-snow") {
  const shown = button(
    label,
    async () => {
      shown.disabled = true;
      await startGuided(scenario).catch(complain);
      shown.disabled = false;
    },
    properties,
  );
  return shown;
}

/** @param {Lobby} home @param {HTMLElement[]} games @param {() => unknown} refresh */
export function welcome(home, games, refresh) {
  const way = (/** @type {HTMLElement} */ control, /** @type {string} */ about) =>
    box("way", control, paragraph(about, "quiet"));
  const showMore = () => {
    wantsMore = true;
    refresh();
  };
  return element(
    "section",
    { className: "welcome" },
    element("h2", {}, "Play wargames by email"),
    paragraph(
      "pbem is short for \u201cplay by email\u201d. It carries your moves, rolls dice that nobody can rig, and keeps your hidden units hidden. It is free, and needs no account.",
    ),
    games,
    way(
      tryButton({ className: "primary" }),
      "A short battle against the computer, with a guide to each step.",
    ),
    games.length > 0 &&
      way(
        tryButton({}, "Try the Siege of Jerusalem", "rebellion"),
        "Another game with a guide, on a map of hexes.",
      ),
    way(
      button("Start a game", () => startGame(home)),
      "Invite a friend, or play the computer.",
    ),
    way(
      button("I have an invitation", showInvitationWays),
      "Join the game that a friend has sent you.",
    ),
    way(
      button("I have played before", () => showReturningWays(refresh)),
      "Bring your games from another computer or browser.",
    ),
    way(
      checkButton("Check a game"),
      "Watch anyone's game again, and see that it was played fairly.",
    ),
    way(
      button("More choices", showMore),
      "Bring a game from the VASSAL program, run a tournament, or set up your mail.",
    ),
    location.protocol === "file:" && !games.length && whereGamesMayBe(),
  );
}

function whereGamesMayBe() {
  return box(
    "needs",
    paragraph(
      "Are your games missing? Firefox and some other browsers keep them with the name and folder of this file. If you have moved it, renamed it or downloaded it again, open the copy that you used before, or put this one in its place. Use the same browser, too.",
    ),
    details(element("p", {}, "This copy is ", element("code", {}, decodeURI(location.pathname)))),
  );
}

function showInvitationWays() {
  const shown = dialog(
    "Open your invitation",
    paragraph(
      "If the mail has a link, just open that. Otherwise choose the file that came with it, or paste the mail's text.",
    ),
    box("actions", arrivalButtons(false)),
  );
  shown.querySelector(".actions")?.addEventListener("click", () => shown.close());
}

/** @param {() => unknown} refresh */
function showReturningWays(refresh) {
  const exported = fileButton("Choose the exported file", ([zip]) => {
    shown.close();
    offerImport(zip);
  });
  const shown = dialog(
    "Bring your games here",
    paragraph(
      "If you still have them somewhere else, press Export everything there, and choose that file here.",
    ),
    box("actions", exported),
    paragraph(
      "If they are lost, the 24 words that you were asked to keep, and each game's last mail, bring them back.",
    ),
    box("actions", stepButton(["Use my 24 words", () => restoreKey(refresh)])),
  );
}
