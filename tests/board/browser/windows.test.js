// A table of several windows: tabs, hands, piles, menus and the tray, by mouse and by finger.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { clubTest } from "./club.js";
import { layoutFaults } from "./layout.js";

/** Square A1 is at 50,50, and the squares are 100 wide. The first piece is invisible furniture. */
const SCENARIO = `
rules = "table"
sides = ["red", "blue"]
notes = ["Red moves first."]
counters = [
  { name = "Switch", fixed = true, size = [90, 90] },
  { name = "Army", faces = ["4-3", "2-3"], values = { Strength = "17" } },
  { name = "Scout", faces = ["1-6"] },
  { name = "Scout", faces = ["2-5"] },
  { name = "Flag", loose = true, size = [16, 16] },
]
pieces = [{ counter = 1, at = "C1" }, { counter = 2, at = "A1" }, { counter = 3, at = "B2" }, { counter = 5, at = [72, 50] }]
tray = [{ name = "Spare", counters = [2, 3, 4] }]
decks.fate = { cards = ["Rain", "Rain", "Rain"], text = { Rain = "Nobody moves." }, draw = 2 }
discards.fate = "spent"
piles = { fate.at = [350, 330], spent.at = [250, 330] }
[[maps]]
name = "Field"
size = [400, 400]
grid = { shape = "square", origin = [50, 50], step = 100, columns = { letters = true, first = 0 }, rows = { digits = 1 } }
[[maps]]
name = "Dead"
size = [300, 200]
[[maps]]
name = "Tent"
size = [200, 200]
private = "red"
`;

/** Alice is red, and has the move. She has two cards, and has drawn a third that she cannot read. */
async function aliceAtTheTable(club, options) {
  writeFileSync(club.path("field.toml"), SCENARIO);
  club.line("alice", "new field --scenario field.toml --me alice --seat bob");
  club.line("alice", "send --file 1.pbem");
  club.line("bob", "join 1.pbem --me bob");
  for (const [from, to, orders] of [
    ["bob", "alice"],
    ["alice", "bob"],
    ["bob", "alice", "deal fate 2 to alice; mark 1; conceal p3"],
  ]) {
    club.line(from, orders ? "do" : "say", orders ?? "Ready");
    if (orders) club.line(from, "roll d6");
    club.line(from, "send --force --file 2.pbem");
    club.line(to, "receive 2.pbem");
  }
  club.line("alice", "draw fate");
  const alice = await club.player("alice", options);
  await alice.open("field");
  return alice;
}

async function middle({ page }, selector) {
  const { x, y, width, height } = await page.locator(selector).first().boundingBox();
  return [x + width / 2, y + height / 2];
}

const last = async (player) => (await player.drafted()).at(-1);

clubTest("the wheel keeps what is under the pointer there", async (club) => {
  const alice = await aliceAtTheTable(club);
  const scale = () => document.querySelector(".picture .marks").getScreenCTM().a;
  const [before, [x, y]] = [await alice.page.evaluate(scale), await alice.onScreen([50, 150])];
  await alice.page.mouse.move(x, y);
  await alice.page.mouse.wheel(0, -200);
  await alice.page.waitForFunction(`(${scale})() > ${1.5 * before}`);
  const [nowX, nowY] = await alice.onScreen([50, 150]);
  assert.ok(Math.hypot(nowX - x, nowY - y) < 4, `from ${x},${y} to ${nowX},${nowY}`);
});

clubTest("pieces and cards go between maps, hands and piles by mouse", async (club) => {
  const alice = await aliceAtTheTable(club);
  const { page } = alice;
  const tabs = (player) => player.page.locator(".maps [role=tab]").allTextContents();
  assert.deepEqual(await tabs(alice), ["Field", "Dead", "Tent"]);
  assert.equal(await alice.text(".bar .clock"), "Turn 1");
  assert.match(await alice.text(".card-waits"), /cannot read 1 of your cards.*bob to unlock/);
  await alice.clickAt([250, 50]);
  assert.deepEqual(await alice.marked("held"), []);

  await page.mouse.move(...(await middle(alice, ".racks .is-card")));
  await page.locator(".glance", { hasText: "Nobody moves." }).waitFor();
  await alice.drag(await middle(alice, ".racks .is-card"), await alice.onScreen([50, 250]));
  assert.equal(await last(alice), "Rain: laid at A3.");
  await alice.drag(await alice.onScreen([50, 250]), await alice.where("pile-spent"));
  assert.match(await last(alice), /Rain from .* to spent, face up/);

  await page.getByRole("tab", { name: "Tray" }).click();
  await alice.field("Search the tray").fill("sco");
  await alice.settle();
  assert.deepEqual(await page.locator(".counters small").allTextContents(), ["1-6", "2-5"]);
  await alice.drag(await alice.where("t4"), await alice.where("p2"));
  await page.getByRole("tab", { name: "Story" }).click();
  assert.equal(await last(alice), "Scout: placed at A1.");
  // One piece comes out of its stack, though a marker is spread out with them.
  await alice.clickAt([50, 50]);
  assert.equal(await alice.text(".opened h3"), "A1: 3 here");
  await alice.drag(
    await middle(alice, "[data-member=p2]"),
    await middle(alice, ".maps :text('Dead')"),
  );
  assert.match(await last(alice), /^Army: A1 to Dead: /);
  await page.getByRole("tab", { name: "Dead" }).click();
  await alice.menu("p2", "Keep count", "Strength", "Take 1");
  assert.equal(await last(alice), "Army: Strength from 17 to 16.");
  await alice.menu("p2", "Secrecy", /^Conceal/);
  assert.match(await last(alice), /concealed/);
  await alice.click("Secrets");
  await alice.chooseFromMenu("Reveal");
  await alice.click("Add to my turn");
  assert.match(await last(alice), /is revealed at Dead: .*Army/);

  const bob = await club.player("bob");
  await alice.sendTo(bob);
  assert.deepEqual(await tabs(bob), ["Field", "Dead"]);
  // The reveal and its seal are one step, as are the concealing and its seal.
  await bob.click("Step back");
  assert.match(await bob.text(".caption"), /^Army: concealed at Dead/);
  await bob.click("Step back");
  assert.equal(await bob.text(".caption"), "Army: Strength from 17 to 16.");
  assert.equal(await bob.text(".maps [aria-selected=true]"), "Dead");
  assert.deepEqual(await bob.page.locator(".story summary").allTextContents(), [
    "The start",
    "Turn 1",
  ]);
  assert.doesNotMatch(await bob.text(".story"), /seals "/);
});

clubTest("a finger has the menus and the hand, with the phone either way up", async (club) => {
  const phone = { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true };
  const alice = await aliceAtTheTable(club, phone);
  assert.deepEqual(await alice.page.evaluate(layoutFaults), []);
  await alice.touch([await alice.where("p2")], ".pop-up");
  await alice.chooseFromMenu("Flip");
  assert.match(await last(alice), /Army: flipped to 2-3/);
  // The story is out of sight, so what he must know of it is by the table.
  assert.match(await alice.text(".caption"), /Army: flipped to 2-3/);
  assert.match(await alice.text(".latest-dice"), /bob's .*d6.*: [1-6]/);
  await alice.touch([await alice.where("p4")]);
  await alice.click("Close");
  await alice.touch([await alice.onScreen([150, 150])], ".pop-up");
  await alice.chooseFromMenu("Move what I held here");
  assert.match(await last(alice), /^Flag: A1 to B2/);

  await alice.page.setViewportSize({ width: 640, height: 360 });
  assert.deepEqual(await alice.page.evaluate(layoutFaults), []);
  await alice.touch([await middle(alice, ".racks .is-card")], ".pop-up");
  await alice.chooseFromMenu("Put it under", "fate");
  assert.match((await alice.drafted()).join(), /discards 1 card face down to fate/);
});
