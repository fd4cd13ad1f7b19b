// How fast the board is as a player sees it: from a click or a key to the frame that shows its result.
// It is a benchmark and no test. After `web/build`: `PBEM=target/release/pbem node tests/board/browser/speed.js`.
// It runs just the parts that are named after it, if any: starts, served, alone, archived, pieces.

import { readdirSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { ON_DISK, project, visitor } from "./alone.js";
import { Club } from "./club.js";

const GAME = "assault";

/** In milliseconds. */
const TARGET = 100;

/** So many stacks are selected. */
const SELECTIONS = 20;

/** A pause between gestures, in milliseconds, in which a slide ends. */
const REST = 450;

/**
 * Bots play both sides up to the Romans' Movement Phase of turn 3, by when every counter is placed.
 */
function playUp(club) {
  const run = (line) => club.run("alice", ...line.split(" "));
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
 * Runs in the page. When `attribute` of `selector` is next set, a letter is added to the same
 * frame, and Chromium reports when that letter reached the screen, after all layout, paint and
 * raster.
 */
function startWatch([selector, attribute]) {
  const letter = Object.assign(document.createElement("div"), { textContent: "." });
  letter.setAttribute("elementtiming", "probe");
  Object.assign(letter.style, { position: "fixed", top: 0, left: 0 });
  let start;
  for (const gesture of ["pointerup", "keydown"])
    addEventListener(gesture, (event) => (start ??= event.timeStamp), {
      capture: true,
      once: true,
    });
  new MutationObserver((_, observer) => {
    observer.disconnect();
    document.body.append(letter);
  }).observe(document.querySelector(selector), { attributeFilter: [attribute] });
  window.watch = new Promise((stop) => {
    new PerformanceObserver((entries, observer) => {
      observer.disconnect();
      letter.remove();
      stop(entries.getEntries()[0].renderTime - start);
    }).observe({ type: "element" });
  });
}

async function time(page, watched, gesture) {
  await page.waitForTimeout(REST);
  await page.evaluate(startWatch, watched);
  await gesture();
  return page.evaluate(() => window.watch);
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

function report(what, times) {
  const sorted = times.toSorted((a, b) => a - b);
  const at = (percent) =>
    `${sorted[Math.floor(((sorted.length - 1) * percent) / 100)].toFixed(0).padStart(4)} ms`;
  const late = times.filter((time) => time >= TARGET).length;
  console.log(
    `${what.padEnd(24)} ${String(times.length).padStart(3)} times: median ${at(50)}, 95% ${at(95)}, most ${at(100)}; ${late} took ${TARGET} or more`,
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
    club.run("bob", ...line.split(" "));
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
    dropped.push(await time(page, [".viewer", "data-at"], () => page.mouse.up()));
    await carol.settle();
  }
  report("select one of 2,000", selected);
  report("drop it", dropped);
  await carol.send();
  await carol.toPresent();
  report("step the timeline", await steps(page));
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
  const [ready, shown] = [[], []];
  for (const name of ["blood-on-the-snow", "rebellion", "delayed-rebellion", "first-assault"]) {
    const page = await club.page();
    await page.addInitScript(noteTimes);
    await page.goto(ON_DISK.href);
    ready.push(await page.evaluate(() => window.times.ready));
    const [chooser] = await Promise.all([
      page.waitForEvent("filechooser"),
      page.getByRole("button", { name: "Check a game" }).click(),
    ]);
    await chooser.setFiles(project(`logs/${name}-3.pbem`));
    shown.push(await page.evaluate(async () => (await window.times.shown) - window.times.chosen));
    await page.context().close();
  }
  console.log(
    `ready from a cold start: ${ready.map(Math.round).join(", ")} ms\na finished game verified and shown: ${shown.map(Math.round).join(", ")} ms`,
  );
}

const club = await Club.open();
const wants = (part) => process.argv.length < 3 || process.argv.includes(part);
const moving = { reducedMotion: "no-preference" };
try {
  if (wants("starts")) await starts(club);
  if (wants("pieces")) await crowdedTable(club);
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
