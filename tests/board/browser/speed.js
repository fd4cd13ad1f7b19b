// How fast the board is as a player sees it: from a click or a key to the frame that shows its result.
// It is a benchmark and no test. After `web/build`: `PBEM=target/release/pbem node tests/board/browser/speed.js`.
// It runs just the parts that are named after it, if any: starts, served, alone, archived, pieces,
// commands. The last needs the path of a VASSAL module in PBEM_MODULE.

import { readdirSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { ON_DISK, project, visitor } from "./alone.js";
import { Club, Player } from "./club.js";

const GAME = "assault";

/** In milliseconds. */
const TARGET = 100;

/** So many stacks are selected. */
const SELECTIONS = 20;

/** A module's commands are tried at so many places, so many at each, against this target. */
const COMMANDS = { places: 30, each: 4, target: 150 };

/** How long a player takes to find a file, in milliseconds. The page uses that time. */
const CHOOSING = 2000;

/** A pause between gestures, in milliseconds, in which a slide ends. */
const REST = 450;

/**
 * Bots play both sides up to the Romans' Movement Phase of turn 3, by when every counter is placed.
 */
function playUp(club) {
  const run = (line) => club.line("alice", line);
  run(`new ${GAME} --scenario first-assault --me alice:romans --seat bot`);
  for (;;) {
    run("bot --seat bot");
    const { clock } = JSON.parse(run("show --json"));
    if (clock.turn >= 3 && clock.phase === "Roman Movement Phase") return;
    run("bot");
    run("send --file turn.pbem");
  }
}

/**
 * Runs in the page. When the `attribute` of a `selector` is next set, or else when something is put
 * in it, a letter is added to the same frame. Chromium reports when that letter reached the screen,
 * after all layout, paint and raster.
 */
function startWatches(watched) {
  let start;
  for (const gesture of ["pointerup", "keydown"])
    addEventListener(gesture, (event) => (start ??= event.timeStamp), {
      capture: true,
      once: true,
    });
  window.watches = watched.map(([selector, attribute]) => {
    const letter = Object.assign(document.createElement("div"), { textContent: "." });
    letter.setAttribute("elementtiming", "probe");
    Object.assign(letter.style, { position: "fixed", top: 0, left: 0 });
    new MutationObserver((_, observer) => {
      observer.disconnect();
      document.body.append(letter);
    }).observe(
      document.querySelector(selector),
      attribute ? { attributeFilter: [attribute] } : { subtree: true, childList: true },
    );
    return new Promise((stop) => {
      new PerformanceObserver((entries, observer) => {
        const shown = entries.getEntries().find(({ element }) => element === letter);
        if (!shown) return;
        observer.disconnect();
        stop({ letter, time: shown.renderTime - start });
      }).observe({ type: "element" });
    });
  });
}

/** Runs in the page. */
async function readWatches() {
  const stopped = await Promise.all(window.watches);
  for (const { letter } of stopped) letter.remove();
  return stopped.map(({ time }) => time);
}

async function timeEach(page, watched, gesture) {
  await page.waitForTimeout(REST);
  await page.evaluate(startWatches, watched);
  await gesture();
  return page.evaluate(readWatches);
}

async function time(page, watched, gesture) {
  return (await timeEach(page, [watched], gesture))[0];
}

/**
 * Clicks stacks from all over the army: on the whole table, which also zooms in, and then from
 * close by.
 */
async function selections(player) {
  const { page } = player;
  const [ready, afar, sharp, near] = [await player.marked("ready"), [], [], []];
  const [marks, painting] = [
    [".mark.held", "d"],
    [".layer > div", "style"],
  ];
  for (let place = 0; place < SELECTIONS; place += 1) {
    for (const [times, watched] of [
      [sharp, painting],
      [afar, marks],
      [near, marks],
    ]) {
      if (times !== near) await player.click("Whole table");
      const spot = await player.onScreen(ready[Math.floor((place * ready.length) / SELECTIONS)]);
      times.push(await time(page, watched, () => page.mouse.click(...spot)));
      await page.keyboard.press("Escape");
    }
  }
  return { afar, sharp, near };
}

/**
 * Steps back through the whole game, and then forward. The table pans to an event that is out of
 * sight.
 */
async function steps(page) {
  const last = Number(await page.locator(".viewer").getAttribute("data-at"));
  const times = [];
  for (const key of ["ArrowLeft", "ArrowRight"].flatMap((key) => Array(last).fill(key))) {
    times.push(await time(page, [".viewer", "data-at"], () => page.keyboard.press(key)));
  }
  return times;
}

function report(what, times, target = TARGET) {
  const sorted = times.toSorted((a, b) => a - b);
  const at = (percent) =>
    `${sorted[Math.floor(((sorted.length - 1) * percent) / 100)].toFixed(0).padStart(4)} ms`;
  const late = times.filter((time) => time >= target).length;
  console.log(
    `${what.padEnd(24)} ${String(times.length).padStart(3)} times: median ${at(50)}, 95% ${at(95)}, most ${at(100)}; ${late} took ${target} or more`,
  );
}

async function onTheTable(player) {
  await player.open(GAME);
  console.log(
    `The First Assault at ${(await player.text(".timeline output")).toLowerCase()}, with ${await player.page.locator("[data-unit]").count()} counters on the table`,
  );
  const { afar, sharp, near } = await selections(player);
  report("select a stack", near);
  report("select, and zoom in", afar);
  report("  until sharp again", sharp);
  report("step the timeline", await steps(player.page));
  await player.page.close();
}

/**
 * A table of 2,000 plain counters, twenty of which are selected, dragged and then stepped through.
 */
async function crowdedTable(club) {
  const numbers = Array.from({ length: 2000 }, (_, number) => number);
  const counters = numbers.map((number) => `{ name = "Unit ${number}", faces = ["4-3", "2-3"] }`);
  const pieces = numbers.map(
    (number) =>
      `{ counter = "Unit ${number}", at = [${50 + (number % 50) * 80}, ${50 + Math.floor(number / 50) * 80}] }`,
  );
  writeFileSync(
    club.path("large.toml"),
    `rules = "table"\ncounters = [${counters}]\npieces = [${pieces}]\nmaps = [{ name = "Plain", size = [4100, 3300] }]\n`,
  );
  for (const line of [
    "new large --scenario large.toml --me bob --seat carol",
    "send --file large.pbem",
  ])
    club.line("bob", line);
  club.run("carol", "join", "large.pbem");
  const carol = await club.player("carol", moving);
  await carol.open("large");
  const [{ page }, selected, dropped] = [carol, [], []];
  // Keeping every answer for a test to read would be timed too.
  page.removeAllListeners("response");
  for (let number = 1; number <= SELECTIONS; number += 1) {
    await carol.click("Whole table");
    const unit = `p${number * 97}`;
    await page.mouse.click(...(await carol.where(unit)));
    await carol.settle();
    await page.keyboard.press("Escape");
    await page.waitForTimeout(REST);
    const [x, y] = await carol.where(unit);
    selected.push(await time(page, [".mark.held", "d"], () => page.mouse.click(x, y)));
    await page.mouse.down();
    await page.mouse.move(x + 15, y + 15, { steps: 3 });
    // The piece is drawn in its new place, and then the program's position comes, kept on disk.
    const watched = [[".marks.under + .layer"], [".viewer", "data-at"]];
    dropped.push(await timeEach(page, watched, () => page.mouse.up()));
    await carol.settle();
  }
  report("select one of 2,000", selected);
  report(
    "drop it, until seen",
    dropped.map(([seen]) => seen),
  );
  report(
    "  until confirmed",
    dropped.map(([, confirmed]) => confirmed),
  );
  await carol.send();
  await carol.toPresent();
  report("step the timeline", await steps(page));
}

/** A player on the page alone, who has the move in a module's first set-up, and its art. */
async function atAModule(club, module) {
  const [{ name, title }] = JSON.parse(club.line("dora", "import --json", module)).scenarios;
  club.line("dora", `new module --scenario ${name} --me dora --seat eric`);
  club.line("dora", "send --force --file 1.pbem");
  club.line("eric", "join 1.pbem --me eric");
  club.line("eric", "send --force --file 2.pbem");
  club.line("dora", "receive 2.pbem");
  club.line("dora", "home export dora.zip");
  const dora = await visitor(club, "dora", moving);
  dora.page.removeAllListeners("response");
  dora.page.setDefaultTimeout(300_000);
  await dora.importGames(club.path("dora.zip"));
  await dora.open("module");
  await dora.choose("Bring the module", module);
  await dora.page.locator(".missing-art").waitFor({ state: "detached" });
  if (await dora.has("dialog")) await dora.click("Close");
  console.log(title);
  return dora;
}

/** The way to each entry of the open menu that runs a command of the module's, and asks nothing. */
async function commandsOf(page, way = []) {
  const level = page.locator("[role=menu]").nth(way.length);
  const items = level.locator("[role^=menuitem]");
  const entries = await items.evaluateAll((all) =>
    all.map((it) => [it.firstChild.textContent, it.ariaDisabled, it.ariaHasPopup]),
  );
  const ways = [];
  for (const [place, [label, isGreyed, opens]] of entries.entries()) {
    if (isGreyed || label === "By hand" || label.endsWith("\u2026")) continue;
    if (opens) await items.nth(place).dispatchEvent("click");
    const here = [...way, { place, label }];
    ways.push(...(opens ? await commandsOf(page, here) : [here]));
  }
  return ways;
}

/**
 * At places from all over the list of forces, gives the commands that have been tried least. Each
 * goes to a whole stack, as after any right click, and is then undone.
 */
async function commands(club, module) {
  const dora = await atAModule(club, module);
  const [{ page }, tried, timed] = [dora, new Map(), []];
  const nameOf = (way) => way.map(({ label }) => label).join(": ");
  const tries = (way) => tried.get(nameOf(way)) ?? 0;
  const rows = page.locator(".roster button");
  const showForces = () => page.locator(".tabs").getByText("Forces").click();
  const openMenu = async (row) => {
    await showForces();
    await rows.nth(row).click();
    await page.locator(".tabs").getByText("Story").click();
    const spot = await dora.onScreen((await dora.marked("told")).at(-1));
    await page.mouse.click(...spot, { button: "right" });
    await dora.settle();
  };
  await showForces();
  const count = await rows.count();
  for (let place = 0; place < Math.min(count, COMMANDS.places); place += 1) {
    const row = Math.floor(place * Math.max(1, count / COMMANDS.places));
    await openMenu(row);
    const ways = (await dora.has("[role=menuitem]:has-text('By hand')"))
      ? await commandsOf(page)
      : [];
    await page.keyboard.press("Escape");
    for (const way of ways.sort((a, b) => tries(a) - tries(b)).slice(0, COMMANDS.each)) {
      tried.set(nameOf(way), tries(way) + 1);
      await openMenu(row);
      const items = way.map(({ place }, depth) =>
        page.locator("[role=menu]").nth(depth).locator("[role^=menuitem]").nth(place),
      );
      for (const item of items.slice(0, -1)) await item.dispatchEvent("click");
      await items.at(-1).hover();
      await page.waitForTimeout(REST);
      await page.evaluate(startWatches, [[".viewer", "data-at"]]);
      await page.mouse.down();
      await page.mouse.up();
      // Looking at the page meanwhile would be timed too.
      await page.waitForTimeout(REST);
      await dora.settle();
      // One that turned out to ask something, or was refused, has changed nothing.
      if (await dora.button("Undo").isEnabled()) {
        timed.push([(await page.evaluate(readWatches))[0], nameOf(way)]);
        await dora.click("Undo");
      } else await page.keyboard.press("Escape");
    }
  }
  const given = [...tried.values()].reduce((sum, count) => sum + count);
  console.log(
    `${tried.size} different commands; ${given - timed.length} tries asked or were refused`,
  );
  report(
    "give a command",
    timed.map(([time]) => time),
    COMMANDS.target,
  );
  for (const [time, name] of timed.sort(([a], [b]) => b - a).slice(0, 5))
    console.log(`  ${time.toFixed(0)} ms: ${name}`);
}

/**
 * Runs in the page. Playwright looks for an element only now and then, so the page itself notes the
 * frame that first has each, and when a file is read.
 */
function noteTimes() {
  const drawn = (selector) =>
    new Promise((done) => {
      new MutationObserver((_, observer) => {
        if (!document.querySelector(selector)) return;
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => done(performance.now())));
      }).observe(document, { subtree: true, childList: true, attributeFilter: ["data-at"] });
    });
  window.times = { ready: drawn("button"), shown: drawn(".viewer[data-at]") };
  const { readAsDataURL } = FileReader.prototype;
  FileReader.prototype.readAsDataURL = function (file) {
    window.times.chosen = performance.now();
    readAsDataURL.call(this, file);
  };
}

/** Each in a new browser profile, so that nothing has been compiled before. */
async function starts(club) {
  const ways = {
    async chosen(page, log) {
      const [chooser] = await Promise.all([
        page.waitForEvent("filechooser"),
        page.getByRole("button", { name: "Check a game" }).click(),
      ]);
      await page.waitForTimeout(CHOOSING);
      await chooser.setFiles(log);
    },
    async dropped(page, log) {
      await page.evaluate(() => dispatchEvent(new Event("blur")));
      await page.waitForTimeout(CHOOSING);
      await new Player(club, "judge", page).drop(log);
    },
  };
  for (const [way, give] of Object.entries(ways)) {
    const [ready, shown] = [[], []];
    for (const name of ["blood-on-the-snow", "rebellion", "delayed-rebellion", "first-assault"]) {
      const page = await club.page();
      await page.addInitScript(noteTimes);
      await page.goto(ON_DISK.href);
      ready.push(await page.evaluate(() => window.times.ready));
      await give(page, project(`logs/${name}-3.pbem`));
      shown.push(await page.evaluate(async () => (await window.times.shown) - window.times.chosen));
      await page.context().close();
    }
    console.log(
      `ready from a cold start: ${ready.map(Math.round).join(", ")} ms\na finished game ${way}, verified and shown: ${shown.map(Math.round).join(", ")} ms`,
    );
  }
}

const club = await Club.open();
const wants = (part) => process.argv.length < 3 || process.argv.includes(part);
const moving = { reducedMotion: "no-preference" };
try {
  if (wants("starts")) await starts(club);
  if (wants("pieces")) await crowdedTable(club);
  if (wants("commands") && process.env.PBEM_MODULE)
    await commands(club, resolve(process.env.PBEM_MODULE));
  if (["served", "alone", "archived"].some(wants)) playUp(club);
  if (wants("served")) await onTheTable(await club.player("alice", moving));
  if (wants("alone")) {
    club.run("alice", "home", "export", "home.zip");
    const alice = await visitor(club, "alice", moving);
    await alice.importGames(club.path("home.zip"));
    await alice.toPresent();
    await onTheTable(alice);
  }
  if (wants("archived")) {
    club.run("alice", "archive", GAME, "--out", "site");
    const archived = await club.page(moving);
    await archived.goto(
      pathToFileURL(
        club.path(`site/${readdirSync(club.path("site")).find((name) => name !== "index.html")}`),
      ).href,
    );
    await archived.locator(".viewer[data-at]").waitFor();
    report("step an archived game", await steps(archived));
  }
} finally {
  await club.close();
}
