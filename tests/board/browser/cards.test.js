// A card-driven game between two pages, and a round of orders among many.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { clubTest } from "./club.js";

const cardsOf = (era, count) => Array.from({ length: count }, (_, place) => `${era} ${place + 10}`);
const SCENARIO = `title = "The long war"
[decks.war]
cards = ${JSON.stringify(cardsOf("Early", 10))}
draw = 4
text = { ${cardsOf("Early", 10).map((name) => `"${name}" = "Place two influence in any one region."`)} }
[decks.late]
cards = ${JSON.stringify(cardsOf("Later", 6))}
`;

const faces = (page, pile) =>
  page.locator(`[data-pile="${pile}"] .playing-card strong`).allTextContents();
const hand = (player) => faces(player.page, `@${player.name}`);

/** Set SHOTS to a folder, to look at the page. */
async function shoot({ page }, name) {
  if (process.env.SHOTS)
    await page.screenshot({ path: `${process.env.SHOTS}/${name}.png`, fullPage: true });
}

async function add(player, tool, fields = {}, action = "Add to my turn") {
  await player.click(tool);
  for (const [label, value] of Object.entries(fields)) {
    const field = player.field(label);
    await (value === true
      ? field.check()
      : value.option
        ? field.selectOption(value.option)
        : field.fill(value));
  }
  await player.click(action);
  await player.page.locator("dialog").waitFor({ state: "detached" });
}

const deal = (player, count, to) =>
  add(player, "Draw or deal", {
    From: { option: "war" },
    "How many": String(count),
    "Into the hand of": { option: to.name },
  });

clubTest("three turns with headlines, a random discard and new cards", async (club) => {
  const [alice, bob] = [
    await club.player("alice"),
    await club.player("bob", { viewport: { width: 390, height: 800 }, hasTouch: true }),
  ];
  writeFileSync(club.path("war.toml"), SCENARIO);
  club.run("alice", "new", "war", "--scenario", "war.toml", "--me", "alice", "--seat", "bob");
  await alice.open("war");
  await bob.drop(await alice.send());
  await bob.click("Join");
  await bob.toPresent();

  const shown = new Set();
  const mail = async (from, to) => {
    const file = await from.sendTo(to);
    for (const [holder, other] of [
      [from, to],
      [to, from],
    ]) {
      // The log lists every card of the scenario.
      const sent = (await Promise.all(other.received.splice(0)))
        .map((text) => text.replace(/"text":"\{\\"seq.*?\\n"/, ""))
        .join();
      for (const card of await hand(holder))
        assert.ok(shown.has(card) || !sent.includes(card), `${other.name} was sent ${card}`);
    }
    return file;
  };
  const headline = async (player) => {
    const [card] = await hand(player);
    await add(player, card, { "Face down": true }, "Play");
    return card;
  };

  await deal(bob, 4, bob);
  await deal(bob, 4, alice);
  await mail(bob, alice);
  await mail(alice, bob);
  const [firstHand, dealtAt] = [
    await hand(bob),
    await bob.page.locator(".viewer").getAttribute("data-at"),
  ];
  assert.deepEqual(
    [firstHand.length, await bob.page.locator('[data-pile="@alice"] .back').count()],
    [4, 4],
  );
  for (const turn of [1, 2, 3]) {
    const his = await headline(bob);
    await mail(bob, alice);
    assert.deepEqual(await faces(alice.page, "face-down"), []);
    await shoot(alice, "headline");
    const hers = await headline(alice);
    await mail(alice, bob);
    assert.match(await bob.text(".waiting-on"), /Your turn will unlock 1 card from face-down/);
    await add(bob, "Take at random", { "Discard it face up, and do not take it in hand": true });
    assert.match(
      await bob.text(".story"),
      new RegExp(`alice turns up ${hers}[^]*bob turns up ${his}`),
    );
    await shoot(bob, "phone");
    const before = await hand(alice);
    await mail(bob, alice);
    const left = await hand(alice);
    const lost = before.find((card) => !left.includes(card));
    assert.match(await alice.text(".waiting-on"), /asked to unlock 1 card/);
    await shoot(alice, "asked");
    if (turn === 2) {
      await alice.click("Refuse");
      assert.match(await alice.text(".waiting-on"), /You have refused to unlock 1 card/);
    }
    await alice.click("Unlock");
    assert.ok((await alice.drafted()).includes(`alice turns up ${lost}.`));
    [his, hers, lost].forEach((card) => shown.add(card));
    if (turn === 1)
      await add(alice, "Shuffle", {
        Pile: { option: "war" },
        "Shuffle discard into it": true,
        "Shuffle late into it": true,
      });
    await deal(alice, 2, alice);
    await deal(alice, 1, bob);
    await mail(alice, bob);
    await shoot(bob, `draw-${turn}`);
    if (turn === 1) {
      // Her draw waits for his shuffle, and she has put unseen cards into the deck.
      assert.match(await bob.text(".waiting-on"), /moved by alice/);
      await bob.click("Always allow 4 a turn");
    }
    await mail(bob, alice);
    await mail(alice, bob);
    assert.equal(new Set([...(await hand(alice)), ...(await hand(bob))]).size, 8);
  }

  await add(bob, "Offer or resign", { What: { option: "Resign" } });
  await bob.sendTo(alice);
  club.run("judge", "archive", await alice.sendTo(bob), "--out", "site");
  const archive = await club.page();
  await archive.goto(pathToFileURL(club.path("site/index.html")).href);
  await archive.getByRole("link", { name: "war" }).first().click();
  for (const page of [alice.page, archive]) {
    await page.locator(".timeline input").fill(dealtAt);
    await page.locator(`.viewer[data-at="${dealtAt}"]`).waitFor();
    assert.deepEqual(await faces(page, "@bob"), firstHand);
    await shoot({ page }, "open");
    await page.getByLabel("Whose view").selectOption("As alice");
    await page.locator('[data-pile="@bob"] .back').first().waitFor();
  }
});

clubTest("seven join at once, and the referee closes a round with one silent", async (club) => {
  const [gm, ann] = [await club.player("gm"), await club.player("ann")];
  const others = ["ben", "cy", "di", "ed", "flo", "gus"];
  await gm.click("Start a game");
  await gm.field("Scenario").selectOption("open");
  await gm.settle();
  for (let seats = 2; seats < 7; seats += 1) await gm.click("Add a player");
  await gm.page.getByText("A referee, a time limit").click();
  await gm.field("Referee").fill("gm");
  await gm.field("I am that referee, and do not play").check();
  for (const [place, name] of [...others, "ann"].entries())
    await gm.field(`Player ${place + 1}`).fill(name);
  await gm.click("Start");
  await gm.toPresent();
  const invitation = await gm.send();
  const reply = (name) =>
    club.run(name, "send", "--file", `${name}.pbem`) && club.path(`${name}.pbem`);

  await ann.drop(invitation);
  await ann.field("Your seat").selectOption("ann");
  await ann.click("Join");
  await ann.toPresent();
  await gm.drop(
    await ann.send(),
    ...others.map((name) => club.run(name, "join", invitation, "--me", name) && reply(name)),
  );
  await gm.toPresent();
  assert.match(await ann.text(".banner"), /done your part. Waiting for gm to start/);
  const seated = await gm.sendTo(ann);

  await add(ann, "My orders for round 1", { "Your orders": "Ann sails." });
  const orders = others
    .slice(1)
    .map(
      (name) =>
        club.run(name, "receive", seated) && club.run(name, "orders", "Hold.") && reply(name),
    );
  await gm.drop(await ann.send(), ...orders);
  await gm.toPresent();
  await shoot(gm, "referee");
  await add(gm, "Close the round");
  await gm.sendTo(ann);
  assert.match(await ann.text(".story"), /ben gives no orders in round 1[^]*Ann sails/);
  await shoot(ann, "round");
  await add(gm, "Result", { Result: { option: "A draw" } });
  assert.equal(club.verify(await gm.send()).outcome.text, "A draw, by the referee's ruling.");
});

clubTest(
  "a key to the cards is sent when the referee has seen the end, or its player says so",
  async (club) => {
    const alice = await club.player("alice");
    club.line(
      "judge",
      "new g --scenario mill-ford --me judge:referee --seat alice --seat bob --private-hands",
    );
    for (const [name, line] of [
      ["judge", "send --file t.pbem"],
      ["alice", "join t.pbem --me alice"],
      ["alice", "send --file t.pbem"],
      ["bob", "join t.pbem --me bob"],
    ])
      club.line(name, line);
    for (const [name, line] of [
      ["bob", "send --to bob --file t.pbem"],
      ["bob", "resign"],
      ["bob", "send --file t.pbem"],
      ["alice", "receive t.pbem"],
    ])
      club.line(name, line);
    await alice.open("g");
    await shoot(alice, "over");
    await alice.click("Unlock");
    assert.match(readFileSync(await alice.send(), "utf8"), /"by":"alice","kind":"publish"/);
  },
);
