// Someone who has read nothing, on a phone, doing only what the guided opening says.

import assert from "node:assert/strict";

import { NARROWEST, clubTest } from "./club.js";
import { layoutFaults } from "./layout.js";

async function newcomer(club, scenario) {
  const alice = await club.player("alice", NARROWEST);
  await alice.click("Start a game");
  await alice.field("Scenario").selectOption(scenario);
  await alice.settle();
  await alice.click(/guided opening/);
  await alice.page.locator(".guide").waitFor();
  return alice;
}

/** Presses twice on a place of the table, and says whether that was an order. */
async function press(player, spot) {
  const [x, y] = await player.onScreen(spot);
  const isFree = await player.page.evaluate(
    ([x, y]) => document.elementFromPoint(x, y)?.closest(".picture") !== null,
    [x, y],
  );
  if (!isFree) return false;
  const before = (await player.drafted()).length;
  for (let presses = 0; presses < 2; presses += 1) {
    await player.page.touchscreen.tap(x, y);
    await player.settle();
  }
  return (await player.drafted()).length > before;
}

/** The step, its button and Send must all be in the window, with no scrolling. */
async function assertInSight({ page }) {
  await page.evaluate(() => scrollTo(0, 0));
  const { y, height } = await page.locator(".banner").boundingBox();
  assert.ok(
    y >= 0 && y + height <= NARROWEST.viewport.height / 2,
    `the banner ends at ${y + height}`,
  );
  assert.deepEqual(await page.evaluate(layoutFaults), []);
}

/**
 * Does as the guide says until `isDone`. `inHand` has what to do, for a step that has him press
 * the table. Gives the steps taken, and each result that he has read.
 */
async function follow(player, inHand, isDone) {
  const [taken, results] = [[], new Set()];
  while (!(await isDone(taken, results))) {
    assert.ok(taken.length < 80, taken.join(" "));
    const result = (await player.has(".guide .result")) && (await player.text(".guide .result p"));
    if (result && !results.size) {
      await player.click("Read the result");
      assert.match(await player.text("dialog"), /\d+%/);
      await player.click("Close");
      if (await player.has(".banner.past")) await player.click("Back to the present");
    }
    if (result) results.add(result);
    const [name, isHeld] = [
      (await player.text(".step b")).split(".")[0],
      await player.has(".holding"),
    ];
    const step = isHeld ? `${name}, in hand` : name;
    if (!taken.includes(step)) {
      await assertInSight(player);
      await player.shot(`guide-${await player.turn()}-${step.replaceAll(/\W+/g, "-")}`);
    }
    taken.push(step);
    const [, named] = /marked (\w+) can charge/.exec(await player.text(".step")) ?? [];
    if (named) await pickUpByFinger(player, named);
    else if (isHeld && inHand[name]) await inHand[name](player);
    else await pressTheGreenButton(player);
  }
  return [taken.join("; "), [...results].join("\n")];
}

/** The guide must then go on with that fight, and not with a march of the whole group. */
async function pickUpByFinger(player, unit) {
  await player.click("Pick up for me");
  const place = await player.where(unit);
  await player.page.keyboard.press("Escape");
  await player.settle();
  await player.page.touchscreen.tap(...place);
  await player.settle();
  assert.equal((await player.marked("held")).length, 1);
}

async function pressTheGreenButton(player) {
  await player.page.locator(".banner .primary").tap();
  await player.settle();
  if (!(await player.has("dialog[open]"))) return;
  assert.ok(!(await player.has("dialog .warning")));
  await player.click("End my turn");
  await player.toPresent();
}

const hasOwnFight = (results) => [...results].some((it) => it.startsWith("Your last fight"));

clubTest("a newcomer crosses the ice, fights, and is told what wins", async (club) => {
  const alice = await newcomer(club, "blood-on-the-snow");
  await alice.page.locator(".step dfn", { hasText: "objective" }).first().tap();
  assert.match(await alice.text(".meaning"), /^objective: What the Barbarians score for/);
  await alice.shot("term");
  await alice.page.locator(".meaning dfn", { hasText: "baggage" }).tap();
  await alice.page.locator(".meaning", { hasText: "baggage: A tribe's wagons" }).waitFor();
  await alice.page.keyboard.press("Escape");
  const inHand = {
    async Move(player) {
      const [[x]] = await player.marked("held");
      const fort = [600, 1800, 3000].find((at) => Math.abs(at - x) <= 600);
      assert.ok((await press(player, [fort, 430])) || (await press(player, [x, 330])));
    },
  };
  const isDone = async (taken, results) =>
    (await alice.turn()) >= 6 || (taken.includes("Fight, in hand") && hasOwnFight(results));
  const [taken, results] = await follow(alice, inHand, isDone);
  assert.match(results, /last fight/, taken);
  if (await alice.has(".holding")) await alice.click("Deselect");
  assert.match(await alice.text(".guide .aim"), /Your objective is [^]*You need 6.5 points/);
  await alice.click("Help");
  await alice.page.locator("summary", { hasText: /^Combat$/ }).tap();
  assert.match(await alice.text("dialog"), /A recoil is one base depth straight back/);
  assert.doesNotMatch(await alice.page.locator("dialog").textContent(), /pbem do/);
  await alice.shot("rules");
});

clubTest("a newcomer holds Jerusalem for three turns, and is told what wins", async (club) => {
  const alice = await newcomer(club, "rebellion");
  assert.match(await alice.text(".guide .aim"), /To win, hold 2 areas after turn 5/);
  const pressOne = (mark) => async (player) => {
    if (mark === "reach") assert.ok(await player.button("Send").isDisabled(), "nothing has moved");
    for (const spot of await player.marked(mark)) if (await press(player, spot)) return;
    assert.fail(`no ${mark} hex could be pressed`);
  };
  const inHand = { Fire: pressOne("targets"), Fight: pressOne("targets"), Move: pressOne("reach") };
  const isDone = async () => (await alice.turn()) >= 4 || (await alice.has(".banner.over"));
  const [taken, results] = await follow(alice, inHand, isDone);
  assert.match(taken, /Move, in hand/);
  assert.match(results, /Your last fight/, taken);

  // A tablet has room for the tools above the orders, which may be many.
  await alice.page.setViewportSize({ width: 768, height: 1024 });
  await alice.page.evaluate(() => scrollTo(0, 0));
  await alice.shot("guide-tablet");
  const top = async (part) => (await alice.page.locator(part).first().boundingBox()).y;
  assert.ok((await top(".tools")) < Math.min(await top(".controls .orders"), 1024 - 60));
});
