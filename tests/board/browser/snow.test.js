// Blood on the Snow between two empty homes, by clicks and drags. The dice are real, so the players
// go on until two turns are done and a combat has been fought.

import assert from "node:assert/strict";
import { clubTest } from "./club.js";

const picks = (player) => player.page.locator(".picks button").allTextContents();

async function hideTheTribes(bob) {
  const [x, y] = await bob.where("CC2");
  assert.match(await bob.drag([x, y], [x + 12, y]), /Cross here/);
  for (const setting of await bob.page
    .locator(".orders select[aria-label$='real counter']")
    .evaluateAll((all) => all.map((it) => it.ariaLabel))) {
    await bob.field(setting).selectOption({ index: 2 });
    await bob.settle();
  }
  assert.match((await bob.drafted()).join("\n"), /Counter CC2 will cross/);
}

async function putOutAPatrol(alice) {
  await alice.click(/(a|its) patrol/);
  const [gate] = await alice.marked("reach");
  await alice.clickAt(gate);
  assert.equal((await alice.drafted()).length, 1);
  await alice.click("Undo");
  assert.deepEqual(await alice.drafted(), []);
  await alice.page.getByRole("tab", { name: "Standing orders" }).click();
  await alice.page.locator(".pages select").first().selectOption({ index: 1 });
  await alice.settle();
  await alice.page.getByRole("tab", { name: "Story" }).click();
  assert.match((await alice.drafted())[0], /^Standing order/);
}

/** The middle of the Roman element that is nearest to what is in hand. */
function nearestRoman(player, [x, y]) {
  return player.page.evaluate(
    ([x, y]) => {
      const romans = [...document.querySelectorAll("[data-unit]:has([href='#gilt'])")].map(
        (piece) => piece.transform.baseVal[0].matrix,
      );
      const { e, f } = romans.sort(
        (a, b) => Math.hypot(a.e - x, a.f - y) - Math.hypot(b.e - x, b.f - y),
      )[0];
      return [e, f];
    },
    [x, y],
  );
}

/** Takes the real counters and then the tribes to the forts, and charges when it can. */
async function advance(bob, tried) {
  for (const name of (await picks(bob)).filter((name) => /^..2$/.test(name))) {
    if (!(await picks(bob)).includes(name)) continue;
    await bob.click(name);
    await bob.clickAt(await nearestRoman(bob, (await bob.marked("held"))[0]));
    await bob.page.keyboard.press("Escape");
    while (await bob.has("button:has-text('Form them up for me')"))
      await bob.click("Form them up for me");
  }
  while (await bob.has("button:has-text('Form them up for me')"))
    await bob.click("Form them up for me");
  for (const name of (await picks(bob)).filter((name) => name.includes("PIP"))) {
    if (!(await picks(bob)).includes(name)) continue;
    await bob.click(name);
    if (!tried.wheel && (await bob.has("[data-grip='wheel left']")))
      await wheelAndUndo(bob, name, tried);
    const [target] = await bob.marked("targets");
    const spot = target ?? (await nearestRoman(bob, (await bob.marked("held"))[0]));
    const tip = await bob.pointAt(spot);
    if (target && tip) assert.match(tip, /PIP[^]*Charge/);
    if (/^\d PIP/.test(tip)) await bob.clickAt(spot);
    await bob.page.keyboard.press("Escape");
  }
}

async function wheelAndUndo(bob, name, tried) {
  const grip = await bob.page.locator("[data-grip='wheel left']").boundingBox();
  const before = await bob.drafted();
  const tip = await bob.drag([grip.x + 7, grip.y + 7], [grip.x + 7, grip.y + 60]);
  tried.wheel = /PIP[^]*Wheel left \d+°/.test(tip);
  if (tried.wheel) {
    assert.notDeepEqual(await bob.drafted(), before);
    await bob.click("Undo");
  }
  assert.deepEqual(await bob.drafted(), before);
  await bob.page.keyboard.press("Escape");
  await bob.click(name);
}

clubTest("two players go from empty homes to a combat", async (club) => {
  const [alice, bob] = [await club.player("alice"), await club.player("bob")];
  const combat = alice.page.locator("button.roll", {
    hasText: /^(?!.* shoot ).*, -?\d+ (to -?\d+|all)\./,
  });
  const tried = {};
  const isEnough = async () => (await alice.turn()) >= 3 && (await combat.count()) > 0;
  const game = await club.playUntil(
    isEnough,
    [alice, bob],
    { scenario: "blood-on-the-snow", side: "romans" },
    async (mover) => {
      const phase = await mover.text(".bar .clock");
      if (phase === "Barbarian set-up" && mover === bob) await hideTheTribes(bob);
      if (phase === "Roman set-up" && mover === alice) await putOutAPatrol(alice);
      if (phase.endsWith("Barbarian bound") && mover === bob) await advance(bob, tried);
    },
  );
  for (const name of ["alice", "bob"])
    assert.equal(JSON.parse(club.run(name, "verify", game, "--json")).verdict, "sound");
  await combat.first().locator(".thrown").click();
  assert.match(await alice.text("dialog"), /Result[^]*Chance of that result\s+\d+ in 36/);
});

/**
 * Has bots play both sides until the player may give the order, or the game ends. No page may show
 * the game, since it would move the bot too.
 */
function playUntil(club, player, game, order) {
  const run = (line) => club.line(player, line, "--game", game);
  for (;;) {
    const { next } = JSON.parse(run(`verify ${game} --json`));
    if (!next) return false;
    if (next === player && order.test(run("moves"))) return true;
    run("bot");
    if (next === player) run("send --file turn.pbem");
  }
}

/** The name of a game in which the Roman may rearrange his dice, which takes clear weather. */
function playToPipDice(club) {
  for (const game of ["first", "second", "third"]) {
    club.run(
      "alice",
      "new",
      game,
      "--scenario",
      "blood-on-the-snow",
      "--me",
      "alice:romans",
      "--seat",
      "bot",
    );
    if (playUntil(club, "alice", game, /allot/)) return game;
  }
  return assert.fail("three whole games had no clear weather");
}

clubTest("the Roman swaps two PIP dice", async (club) => {
  const game = playToPipDice(club);
  const alice = await club.player("alice");
  await alice.open(game);
  const settings = alice.page.locator(".orders select[aria-label$='PIP die']");
  const dice = () =>
    settings.evaluateAll((all) => all.map((it) => it.selectedOptions[0].text.at(-1)));
  const before = await dice();
  const swap = await settings.first().locator("option", { hasText: "Swap" }).first().textContent();
  await settings.first().selectOption(swap);
  await alice.settle();
  assert.equal((await dice())[0], swap.at(-1));
  assert.equal((await alice.drafted()).length, 1);
  await alice.click("Undo");
  assert.deepEqual(await dice(), before);
});

clubTest("the Roman posts a defender on a wall", async (club) => {
  const alice = await club.player("alice");
  await alice.start({ scenario: "blood-on-the-snow", side: "romans" });
  await alice.click(/(a|its) patrol/);
  const post = alice.field("On the walls");
  await post.selectOption({ index: 1 });
  await alice.settle();
  assert.match((await alice.drafted()).join(), /north/);
});

clubTest("a tribe comes out of hiding, and its chief picks a combat", async (club) => {
  const bob = await club.player("bob");
  const first = (menu) =>
    bob.page
      .locator(`.menu:has(summary:text-is("${menu}")) button`)
      .first()
      .dispatchEvent("click")
      .then(() => bob.settle());
  for (const game of "abcdefgh") {
    club.run(
      "bob",
      "new",
      game,
      "--scenario",
      "blood-on-the-snow",
      "--me",
      "bob:barbarians",
      "--seat",
      "bot",
    );
    // Tribes that cross after the fog may all be seen at once.
    if (!playUntil(club, "bob", game, /^ +show /m)) continue;
    await bob.open(game);
    await first("Come out of hiding");
    assert.ok(await bob.has("button:has-text('Form them up for me')"));
    await bob.page.getByRole("tab", { name: "Standing orders" }).click();
    await bob.page
      .locator(".pages select:has(option[value$='combats ask'])")
      .selectOption({ index: 3 });
    await bob.settle();
    await bob.page.goto("about:blank");
    if (!playUntil(club, "bob", game, /^ +fight all/m)) continue;
    await bob.open(game);
    await first("The next combat");
    assert.match((await bob.drafted()).join(), /will fight next/);
    return;
  }
  assert.fail("eight whole games had no tribe in hiding and then two combats in the open");
});
