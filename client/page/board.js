// Shows the home page, or whatever the address has after its #: a game's name, a turn, or a club's
// link.

import { ask, troubleOf } from "./api.js";
import { GAMES_LINK, receiveText, showArrivalsWith } from "./arrivals.js";
import { callTheClub, isClubDown, listenToTheClub, signUp } from "./club.js";
import { box } from "./viewer/dom.js";
import { listenForFiles } from "./dropping.js";
import { complain, findStepsWith, showPage, toast, troubleBox } from "./forms.js";
import { GamePage } from "./game.js";
import { showHome } from "./home.js";
import { INSPECTED, hasInspected, showInspected } from "./inspection.js";
import { guardDoubleClicks } from "./fumbles.js";
import { offerOtherSeats } from "./joining.js";
import { nextSteps } from "./steps.js";
import { learnNames } from "./viewer/names.js";
import { TOURNAMENT, showTournament } from "./tournament.js";

/** @import { Viewer } from "./viewer/viewer.js" */

/** How often the page looks for a turn that came in some other way, in milliseconds. */
const WATCH = 4000;

/** @type {GamePage | null} */
let page = null;

/** @type {Viewer | null} */
let viewer = null;

/** Whether the game about to be shown has news to play back. */
let hasNews = false;

async function route() {
  const [link, name, playsBack] = [location.href, location.hash.slice(1), hasNews];
  hasNews = false;
  try {
    if (name && page?.game.name === name) return await page.reload(playsBack);
    viewer?.pause();
    page = viewer = null;
    learnNames([]);
    if (name.startsWith(INSPECTED) && hasInspected()) {
      viewer = await showInspected(name.slice(INSPECTED.length));
    } else if (/^(turn|club|game|lack)=/.test(name)) {
      // Or else Back would bring the turn in again.
      location.replace("#");
      await receiveText(link, name.startsWith("game=") ? GAMES_LINK : "the link");
    } else if (name.startsWith("sign-up=")) {
      location.replace("#");
      await signUp(link);
    } else if (name.startsWith(TOURNAMENT)) {
      await showTournament(name.slice(TOURNAMENT.length));
    } else if (name && !name.startsWith(INSPECTED)) {
      page = new GamePage(await ask("game", { game: decodeURIComponent(name) }));
      viewer = page.viewer;
      await page.open(playsBack);
      await offerOtherSeats();
    } else {
      await showHome();
    }
  } catch (error) {
    if (!page) history.replaceState(null, "", "#");
    if (!page)
      await showHome().catch((cause) => showPage(box("home", troubleBox(troubleOf(cause)))));
    complain(error);
  }
  callTheClub();
}

let wasClubDown = false;

/** @param {Arrivals} news */
async function showClubNews({ arrivals, failures }) {
  const elsewhere = arrivals.filter(
    ({ isFresh, game }) => isFresh && page && game !== page.game.name,
  );
  if (failures.some(({ canChangeSeat }) => canChangeSeat)) await offerOtherSeats().catch(complain);
  else if (failures.length) toast(troubleBox(failures[0]));
  else if (elsewhere.length)
    toast(`There is news in ${elsewhere.map(({ title }) => title).join(" and in ")}.`);
  if (page && wasClubDown !== isClubDown) page.refresh();
  wasClubDown = isClubDown;
  await (page ? page.watch() : !viewer && showHome(true).catch(() => {}));
}

export function openBoard() {
  showArrivalsWith((game, isNews) => {
    hasNews = isNews;
    const stays =
      game === null || location.hash === `#${game}` || location.hash.startsWith(`#${TOURNAMENT}`);
    if (!stays) history.pushState(null, "", `#${game}`);
    return route();
  });
  findStepsWith((next) => nextSteps(page, route)[next]);
  listenForFiles();
  guardDoubleClicks();
  addEventListener("hashchange", route);
  addEventListener("keydown", (event) => (page ?? viewer)?.press(event));
  setInterval(() => document.hidden || page?.watch(), WATCH);
  route();
  listenToTheClub(showClubNews);
}
