// Someone who has read nothing, on a phone, doing only what the guided opening says.

import assert from "node:assert/strict";

import { clubTest } from "./club.js";
import { layoutFaults } from "./layout.js";

const PHONE = { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true };

async function newcomer(club, scenario) {
  const alice = await club.player("alice", PHONE);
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

/** Does as the guide says until `isDone`, and gives the steps that it has had him take. */
async function follow(player, doing, isDone) {
  const taken = [];
  while (!(await isDone(taken))) {
    assert.ok(taken.length < 60, taken.join(" "));
    if (await player.has(".guide .result")) {
      await player.click("Read the result");
      assert.match(await player.text("dialog"), /\d+%/);
      await player.click("Close");
      if (taken.at(-1) === "Send") taken.push("Read");
    }
    const step = (await player.text(".guide strong")).split(".")[0];
    const isNew = !taken.includes(step);
    if (isNew) await player.shot(`guide-${step}`);
    if (isNew) assert.deepEqual(await player.page.evaluate(layoutFaults), []);
    taken.push(step);
    if (await player.has(".guide button.primary")) await player.click("Pick up for me");
    if (isNew && (await player.has(".holding"))) await player.shot(`held-${step}`);
    if (doing[step]) await doing[step](player);
    else await endTurn(player);
  }
  return taken;
}

async function endTurn(player) {
  await player.click("Send");
  await player.click("End my turn");
  await player.toPresent();
}

const choose = (name) => async (player) => {
  await player.page.locator("button.choice", { hasText: name }).first().tap();
  await player.settle();
};

clubTest("a newcomer crosses the ice, fights, and is told what wins", async (club) => {
  const alice = await newcomer(club, "blood-on-the-snow");
  await alice.page.locator(".guide dfn", { hasText: "objective" }).first().tap();
  assert.match(await alice.text(".meaning"), /^objective: What the Barbarians score for/);
  await alice.shot("term");
  await alice.page.keyboard.press("Escape");
  const doing = {
    async Move(player) {
      const [[x]] = await player.marked("held");
      const fort = [600, 1800, 3000].find((at) => Math.abs(at - x) <= 600);
      assert.ok((await press(player, [fort, 430])) || (await press(player, [x, 330])));
    },
    "Form up": choose("Form up in the usual way"),
    March: choose("A full move ahead"),
    Fight: choose(/^Charge/),
  };
  const isDone = async (taken) =>
    taken.includes("Play on") || (taken.includes("Read") && taken.includes("Fight"));
  const taken = await follow(alice, doing, isDone);
  assert.ok(taken.includes("Read"), taken.join(" "));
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
    for (const spot of await player.marked(mark)) if (await press(player, spot)) return;
    assert.fail(`no ${mark} hex could be pressed`);
  };
  const doing = {
    Fire: pressOne("targets"),
    Fight: pressOne("targets"),
    Move: pressOne("reach"),
    "Go on": (player) =>
      player
        .click(/^(On to the|End movement)/)
        .then(async () => (await player.has(".guide")) || endTurn(player)),
  };
  const isDone = async () =>
    /Turn [45]/.test(await alice.text(".bar")) || (await alice.has(".banner.over"));
  const taken = await follow(alice, doing, isDone);
  for (const step of ["Fire", "Move", "Read"]) assert.ok(taken.includes(step), taken.join(" "));
});
