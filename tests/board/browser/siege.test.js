// The Rebellion between two empty homes, and the First Assault's set-up against a bot, by clicks
// and drags.

import assert from "node:assert/strict";
import { clubTest } from "./club.js";

const distance = ([ax, ay], [bx, by]) => Math.hypot(ax - bx, ay - by);

/** The spot of each of a side's counters. */
function spots(player, side) {
  return player.page
    .locator(`[data-side=${side}]`)
    .evaluateAll((all) =>
      all.map((piece) => piece.transform.baseVal[0].matrix).map(({ e, f }) => [e, f]),
    );
}

async function setUp(player, done) {
  done.clear();
  await player.page
    .locator(".picks button", { hasText: /\(\d+\)/ })
    .first()
    .click();
  await player.settle();
  await player.clickAt((await player.marked("reach"))[0]);
  assert.match((await player.drafted()).at(-1), /set up .+ (at|on|in) .*[A-Z]+\d+/);
  await player.page.keyboard.press("Escape");
  await player.click(/^Set up what is left/);
  done.add("set-up");
}

/**
 * Drags the ready stack that is nearest to the enemy as near to him as it can go, a few times over.
 */
async function close(player, enemy, done) {
  const enemies = await spots(player, enemy);
  const gap = (spot) => Math.min(...enemies.map((other) => distance(spot, other)));
  const nearest = (all) => all.toSorted((a, b) => gap(a) - gap(b));
  for (const from of nearest(await player.marked("ready"))
    .filter((spot) => gap(spot) > 100)
    .filter((_, place) => place % 3 === 0)
    .slice(0, 3)) {
    await player.clickAt(from);
    const [to] = nearest(await player.marked("reach"));
    if (to) {
      await player.onScreen(to);
      const tip = await player.drag(await player.onScreen(from), await player.onScreen(to));
      if (/^[\d.½]+ movement point/.test(tip)) done.add("move");
    }
    await player.page.keyboard.press("Escape");
  }
}

/** Declares an attack with the first ready stack, after reading its odds. */
async function attack(player, what, done) {
  const [from] = await player.marked("ready");
  if (!from) return;
  await player.clickAt(from);
  const [target] = await player.marked("targets");
  if (!target || !/\d%/.test(await player.pointAt(target)))
    return player.page.keyboard.press("Escape");
  await player.clickAt(target);
  assert.match((await player.drafted()).join("\n"), new RegExp(`declare ${what}`));
  done.add(what);
}

async function playTurn(player, enemy, done) {
  for (;;) {
    const prompt = await player.text(".banner p");
    if (prompt.startsWith("Set up")) await setUp(player, done);
    if (prompt.startsWith("Fire") && !done.has("fire")) await attack(player, "fire", done);
    if (prompt.startsWith("Move")) await close(player, enemy, done);
    if (prompt.startsWith("Melee")) await attack(player, "melee", done);
    if (!(await player.has(".onward"))) return;
    await player.page.locator(".onward").click();
    await player.settle();
  }
}

clubTest("two players go from empty homes through two turns of the Rebellion", async (club) => {
  const [alice, bob] = [await club.player("alice"), await club.player("bob")];
  const done = new Set();
  const isEnough = async () => (await alice.turn()) >= 3 && done.has("move") && done.has("melee");
  const game = await club.playUntil(
    isEnough,
    [alice, bob],
    { scenario: "rebellion", side: "romans" },
    (mover) => playTurn(mover, mover === bob ? "romans" : "judeans", done),
  );
  assert.ok(done.has("set-up"));
  assert.match(
    club.run("bob", "log", game),
    /The Judeans raise/,
    "the green button places the reserves",
  );
  for (const name of ["alice", "bob"])
    assert.equal(JSON.parse(club.run(name, "verify", game, "--json")).verdict, "sound");
  assert.match(
    club.run("alice", "log", game, "--rolls") + club.run("bob", "log", game, "--rolls"),
    /[Mm]elee/,
  );
});

clubTest("the Judean drags his secret artillery, and seals it where he left it", async (club) => {
  const bob = await club.player("bob");
  await bob.start({ scenario: "first-assault", side: "judeans" });
  const [from] = await bob.marked("ready");
  await bob.clickAt(from);
  const piece = (await bob.text(".orders h3")).split(",")[0];
  const taken = await spots(bob, "judeans");
  const free = (await bob.marked("reach")).find((hex) =>
    taken.every((spot) => distance(spot, hex) > 30),
  );
  const hex = /^[A-Z]+\d+/.exec(await bob.pointAt(free))[0];
  await bob.clickAt(free);
  await bob.click("Seal these sites");
  await bob.page.getByRole("tab", { name: "Secrets" }).click();
  assert.match(await bob.text(".secret"), new RegExp(`${piece}\\D+?${hex}\\b`));
  await bob.click("Send");
  await bob.click("End my turn");
  await bob.toPresent();
  assert.ok((await spots(bob, "romans")).length > 100);
});

clubTest("the Roman sites his mine, holds a legion back, and lassoes counters", async (club) => {
  const alice = await club.player("alice");
  await alice.start({ scenario: "first-assault", side: "romans" });
  await alice.click("The mine shaft");
  const [wall] = await alice.marked("reach");
  const [, hex] = /Mine .*\((\w+)\)/.exec(await alice.pointAt(wall));
  await alice.clickAt(wall);
  await alice.field("Legio X Fretensis").selectOption("In secret: turn 3, east edge");
  await alice.settle();
  await alice.click(/^Ready-made: three legions/);
  assert.match(
    (await alice.drafted()).join("\n"),
    new RegExp(`mine shaft under .*\\b${hex}\\b[^]*Legio X Fretensis starts off the map`),
  );

  const romans = await alice.marked("ready");
  const corners = [-1, 1].map((way) => romans.at(-1).map((at) => at + way * 100));
  const inside = romans.filter((spot) =>
    spot.every((at, axis) => at > corners[0][axis] && at < corners[1][axis]),
  );
  await alice.click("Whole table");
  await alice.page.keyboard.down("Shift");
  await alice.drag(await alice.onScreen(corners[0]), await alice.onScreen(corners[1]));
  await alice.page.keyboard.up("Shift");
  assert.ok(inside.length > 1);
  assert.equal((await alice.marked("held")).length, inside.length);
  await alice.click("Take off the map");
  assert.equal(await alice.page.locator("[data-tray] [data-unit]").count(), inside.length);
});
