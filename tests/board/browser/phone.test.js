// Playing with a finger, on the narrowest screen that is promised.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { project, publish, visitor } from "./alone.js";
import { NARROWEST, PHONE, clubTest } from "./club.js";
import { layoutFaults } from "./layout.js";

async function assertFits({ page }) {
  assert.deepEqual(await page.evaluate(layoutFaults), []);
}

/** A mouse, on its way to the button, would point at something else. */
async function tapSend(player) {
  await player.button("Send").tap();
  await player.settle();
}

/** The box that a long press draws round the finger. */
const HELD_DOWN = ".mark.lasso[d^=M]";

clubTest("a siege is set up by taps, with the table always in sight", async (club) => {
  const alice = await visitor(club, "alice", NARROWEST);
  await assertFits(alice);
  await alice.click("Start a game");
  await assertFits(alice);
  await alice.click("Close");
  await alice.start({ scenario: "rebellion", side: "judeans" });
  await assertFits(alice);
  await alice.page
    .locator(".picks button", { hasText: /\(\d+\)/ })
    .first()
    .tap();
  await alice.settle();
  await assertFits(alice);
  const hexes = await alice.marked("reach");
  const hex = await alice.onScreen(hexes[hexes.length >> 1]);
  await alice.touch([hex]);
  assert.match(await alice.tip(), /Tap there again/);
  assert.deepEqual(await alice.drafted(), []);
  await alice.touch([hex]);
  assert.match((await alice.drafted()).at(-1), /set up .+ (at|on|in) .*[A-Z]+\d+/);

  await alice.page.keyboard.press("Escape");
  await alice.click(/^Set up what is left/);
  assert.match(await alice.text(".banner"), /Everyone is placed/);
  await alice.click("Send");
  await assertFits(alice);
  await alice.click("End my turn");
  await alice.toPresent();
  for (let step = 0; step < 5; step += 1) await alice.click("Step back");
  await assertFits(alice);
  await alice.click("Help");
  await alice.page.getByText("Using the table").tap();
  assert.match(await alice.text("dialog"), /Touch and hold/);
  await assertFits(alice);
});

clubTest("a term on a button or in a list is explained under it", async (club) => {
  const alice = await visitor(club, "alice", NARROWEST);
  await alice.start({ scenario: "blood-on-the-snow", side: "romans" });
  await alice.page.locator(".orders .terms dfn", { hasText: "patrol" }).tap();
  assert.match(await alice.text(".meaning"), /outside its fort/);
  await alice.page.keyboard.press("Escape");
  await alice.page.getByRole("tab", { name: "Standing orders" }).click();
  await alice.page.locator(".standing .terms dfn", { hasText: "cataphracts" }).click();
  assert.match(await alice.text(".meaning"), /horses are armoured/);
  await alice.shot("standing-orders");
});

clubTest("a reply that is opened puts away the link to his last turn", async (club) => {
  const site = await publish(club);
  const pat = await visitor(club, "pat", { ...PHONE, address: site });
  club.run("alice", "new", "ice", "--me", "Alice", "--seat", "Pat");
  club.run("alice", "send", "--file", "1.pbem");
  await pat.drop(club.path("1.pbem"));
  await pat.click("Join");
  await pat.toPresent();
  await pat.click("Send");
  await pat.click("Copy a link");
  club.run("alice", "receive", await pat.field("Your turn as a link").inputValue());
  club.run("alice", "say", "I hold the bank.");
  await pat.page.goto(club.run("alice", "send", "--link").trim());
  await pat.page.locator(".banner.mine").waitFor();
  assert.ok(!(await pat.has("dialog[open]")));
});

clubTest("an order that is only begun is not dropped when he sends", async (club) => {
  const alice = await visitor(club, "alice", NARROWEST);
  await alice.start({ scenario: "blood-on-the-snow", side: "romans" });
  await alice.click("Primus garrison: send out a patrol");
  await alice.touch([await alice.onScreen((await alice.marked("reach"))[0])]);
  await tapSend(alice);
  assert.equal(await alice.text("dialog[open] h2"), "This order is not given yet");
  await alice.click("Give the order");
  assert.equal((await alice.drafted()).length, 1);

  await alice.click("Primus garrison: its patrol");
  await alice.click("Turn left");
  await alice.click("Order it, 15° left");
  assert.match((await alice.drafted()).at(-1), /turn to face/);

  await alice.click("Primus garrison: its patrol");
  await alice.click("Turn right");
  await alice.click("Send");
  await alice.click("Send without it");
  assert.equal(await alice.text("dialog[open] h2"), "End your turn");
  assert.equal((await alice.drafted()).length, 2);
});

clubTest("so too a shot that has had one tap, and the question says what it is", async (club) => {
  const alice = await visitor(club, "alice", NARROWEST);
  await alice.start({ scenario: "first-assault", side: "judeans" });
  while (!/Fire/.test(await alice.text(".clock"))) {
    if (await alice.has(".onward")) await alice.page.locator(".onward").tap();
    else for (const name of ["Send", "End my turn"]) await alice.click(name);
    await alice.toPresent();
  }
  await alice.click("Whole table");
  await alice.touch([await alice.onScreen((await alice.marked("ready"))[0])]);
  await alice.touch([await alice.onScreen((await alice.marked("targets"))[0])]);
  await tapSend(alice);
  const [, hex] = /Fire at (\w+)/.exec(await alice.text("dialog[open]"));
  await alice.click("Give the order");
  assert.match((await alice.drafted()).at(-1), new RegExp(hex));
});

clubTest("a long press adds a piece, and a drag after one takes a rectangle", async (club) => {
  const alice = await visitor(club, "alice", NARROWEST);
  await alice.start({ scenario: "first-assault", side: "romans" });
  await alice.click(/^Ready-made: three legions/);
  await alice.click("Whole table");
  const romans = await alice.marked("ready");
  const corners = [-1, 1].map((way) => romans.at(-1).map((at) => at + way * 200));
  const inside = romans.filter((spot) =>
    spot.every((at, axis) => at > corners[0][axis] && at < corners[1][axis]),
  );
  await alice.touch(
    [await alice.onScreen(corners[0]), await alice.onScreen(corners[1])],
    HELD_DOWN,
  );
  const held = (await alice.marked("held")).length;
  assert.ok(
    inside.length > 1 && Math.abs(held - inside.length) < inside.length / 2,
    `${held} of ${inside.length}`,
  );
  await alice.touch([await alice.onScreen(romans[0])], HELD_DOWN);
  assert.equal((await alice.marked("held")).length, held + 1);
});

async function atMillFord(club) {
  const alice = await visitor(club, "alice", NARROWEST);
  club.run("bob", "new", "mill", "--scenario", "mill-ford", "--me", "bob:blue", "--seat", "alice");
  club.run("bob", "send", "--file", "mill.pbem");
  await alice.drop(club.path("mill.pbem"));
  await alice.click("Join");
  await alice.toPresent();
  return alice;
}

clubTest("a counter on the table is dragged by a finger, and flipped by taps", async (club) => {
  const alice = await atMillFord(club);
  const [from, above] = [await alice.where("p1"), await alice.where("p2")];
  const below = from.map((at, axis) => at + 3 * (at - above[axis]));
  await alice.touch([from, [from[0], from[1] + 12], below]);
  assert.match((await alice.drafted()).at(-1), /Grenadiers: 0103 to 0106/);
  await alice.touch([await alice.where("p1")]);
  await assertFits(alice);
  await alice.click(/^flip$/i);
  assert.match((await alice.drafted()).at(-1), /Grenadiers.*2-3/);
});

clubTest("after a turn is played back, an attack takes a column and is listed", async (club) => {
  const alice = await atMillFord(club);
  club.run("bob", "receive", await alice.send());
  club.run("bob", "do", "place Ambush at Copse hidden; move Guard to Ford");
  club.run("bob", "send", "--file", "2.pbem");
  await alice.page.getByRole("link", { name: "My games" }).click();
  await alice.drop(club.path("2.pbem"));
  await alice.toPresent();
  await alice.page.locator(".story dfn", { hasText: "p8" }).tap();
  assert.match(await alice.text(".meaning"), /A piece, by its number/);
  await alice.page.keyboard.press("Escape");

  await alice.click("Combat table");
  await alice.field("Column").selectOption("3-1");
  await alice.field("Add to the dice").fill("-1");
  await alice.click("Add to my turn");
  assert.match((await alice.drafted()).at(-1), /1d6-1.*combat 3-1|combat 3-1.*1d6-1/);
});

clubTest("an archive fits a phone, however far back it is stepped", async (club) => {
  club.run("judge", "archive", project("logs/blood-on-the-snow.pbem"), "--out", "site");
  for (const name of readdirSync(club.path("site"))) {
    const page = await club.page(NARROWEST);
    await page.goto(pathToFileURL(club.path(`site/${name}`)).href);
    for (let step = 0; name !== "index.html" && step < 8; step += 1)
      await page.getByRole("button", { name: "Step back" }).tap();
    await assertFits({ page });
  }
});
