// Nothing that a player has placed or typed is lost, or replaced without a word.

import assert from "node:assert/strict";
import { clubTest } from "./club.js";

/** Where each piece is that is not in a tray, by its name. */
function places(player) {
  return player.page
    .locator("[data-unit]:not([data-tray] *)")
    .evaluateAll((all) =>
      Object.fromEntries(
        all.map((piece) => [
          piece.dataset.unit,
          [piece.transform.baseVal[0].matrix.e, piece.transform.baseVal[0].matrix.f],
        ]),
      ),
    );
}

async function reload(player) {
  await player.page.reload();
  await player.toPresent();
}

async function comment(player) {
  await player.click("Comment");
  await player.field("Your words").fill("Do your worst.");
  await player.click("Add to my turn");
}

async function judean(club) {
  club.run(
    "bob",
    "new",
    "walls",
    "--scenario",
    "first-assault",
    "--me",
    "bob:judeans",
    "--seat",
    "alice",
  );
  club.run("bob", "send", "--file", "turn.pbem");
  club.run("alice", "join", "turn.pbem");
  club.run("alice", "send", "--file", "turn.pbem");
  club.run("bob", "receive", "turn.pbem");
  const bob = await club.player("bob");
  await bob.open("walls");
  assert.equal(Object.keys(await places(bob)).length, 27);
  return bob;
}

async function moveAPiece(player) {
  const taken = await player.marked("ready");
  await player.clickAt(taken[0]);
  const isFree = ([x, y]) => taken.every((spot) => Math.hypot(spot[0] - x, spot[1] - y) > 50);
  await player.clickAt((await player.marked("reach")).find(isFree));
}

clubTest(
  "artillery that was sited by hand outlasts a comment and a reload, and is what a command sends",
  async (club) => {
    const bob = await judean(club);
    const byLot = await places(bob);
    await moveAPiece(bob);
    const byHand = await places(bob);
    assert.equal(
      Object.keys(byLot).filter((piece) => String(byLot[piece]) !== String(byHand[piece])).length,
      1,
    );
    await comment(bob);
    assert.deepEqual(await places(bob), byHand);
    await reload(bob);
    assert.deepEqual(await places(bob), byHand);
    club.run("bob", "send", "--file", "turn.pbem");
    await reload(bob);
    assert.ok(await bob.has(".banner.waiting"));
    assert.deepEqual(await places(bob), byHand);
  },
);

clubTest("Send seals the sites that are shown, whether or not any was moved", async (club) => {
  const bob = await judean(club);
  club.run("bob", "say", "Shalom.");
  const byLot = await places(bob);
  await reload(bob);
  assert.deepEqual(await places(bob), byLot);
  await moveAPiece(bob);
  await bob.click("Undo");
  assert.deepEqual(await places(bob), byLot);
  await bob.send();
  await bob.toPresent();
  assert.ok(await bob.has(".banner.waiting"));
  assert.deepEqual(await places(bob), byLot);
});

clubTest("an order that takes up placed counters says so first", async (club) => {
  const alice = await club.player("alice");
  await alice.start({ scenario: "first-assault", side: "romans" });
  assert.doesNotMatch(await alice.page.locator(".orders").textContent(), /takes up/);
  club.run("alice", "do", "deploy");
  await reload(alice);
  // A legion has 65 counters, and the army 262.
  assert.match(
    await alice.field("Legio X Fretensis").textContent(),
    /east edge \(takes up 65 placed counters\)/,
  );
  assert.match(await alice.button(/^Ready-made/).innerText(), /takes up 262 placed counters/);
});

clubTest("a counter keeps its place in its tribe when the crossing is changed", async (club) => {
  const bob = await club.player("bob");
  await bob.start({ scenario: "blood-on-the-snow", side: "barbarians" });
  await bob.click("Send");
  await bob.click("End my turn");
  await bob.toPresent();
  club.run("bob", "do", "CC2 at 700");
  await reload(bob);
  await bob.field("Chicanerii: cross at").selectOption({ index: 1 });
  await bob.settle();
  // The first two crossings are at 600 and 1800.
  assert.equal((await places(bob)).CC2[0], 1900);
  assert.deepEqual((await bob.drafted()).slice(1), [
    "The Chicanerii will cross north of Castra Secundus.",
    "The Ribaldii will cross north of Castra Primus.",
    "Counter CC2 will cross north of Castra Secundus.",
  ]);
});

clubTest("a double click gives one order, and moves no tool", async (club) => {
  const alice = await club.player("alice");
  await alice.start({ scenario: "rebellion", side: "romans" });
  const tools = () =>
    Promise.all(
      ["Undo", "Send", "Comment", "Undo all"].map((name) => alice.button(name).boundingBox()),
    );
  const steps = async () =>
    (
      await alice.page.evaluate(async () =>
        (await import("./api.js")).ask("game", { game: location.hash.slice(1) }),
      )
    ).steps;
  /** The page has time to redraw between the clicks. */
  const doubleClick = async (name) => {
    await alice.button(name).hover();
    for (const clickCount of [1, 2]) {
      await alice.page.mouse.down({ clickCount });
      await alice.page.mouse.up({ clickCount });
      await alice.settle();
    }
  };
  const before = await tools();
  await comment(alice);
  await comment(alice);
  await doubleClick(/^Set up what is left/);
  assert.equal(await steps(), 3);
  assert.deepEqual(await tools(), before);
  await doubleClick("Undo");
  assert.equal(await steps(), 1);
});

clubTest("Redo restores what Undo took, until something else is drafted", async (club) => {
  const alice = await club.player("alice");
  await alice.start({ scenario: "rebellion", side: "romans" });
  await comment(alice);
  const commented = await alice.drafted();
  await alice.click(/^Set up what is left/);
  const [whole, placed] = [await alice.drafted(), await places(alice)];
  assert.ok(await alice.button("Redo").isDisabled());
  await alice.click("Undo all");
  assert.deepEqual(await alice.drafted(), []);
  await alice.click("Redo");
  assert.deepEqual([await alice.drafted(), await places(alice)], [whole, placed]);

  await alice.click("Undo all");
  await reload(alice);
  await alice.page.keyboard.press("Control+y");
  await alice.settle();
  assert.deepEqual(await alice.drafted(), commented);
  await comment(alice);
  assert.ok(await alice.button("Redo").isDisabled());
});

clubTest("a dialog asks before it loses what was typed", async (club) => {
  const alice = await club.player("alice");
  await alice.invite(await club.player("bob"), { scenario: "open" });
  club.run("bob", "send", "--file", "turn.pbem");
  await alice.drop(club.path("turn.pbem"));
  await alice.toPresent();
  await alice.click("Write my moves");
  await alice.page.keyboard.press("Escape");
  await alice.page.locator("dialog").waitFor({ state: "detached" });

  for (const [tool, label] of [
    ["Write my moves", "Your moves or comments"],
    ["Seal a note", "Label"],
  ]) {
    await alice.click(tool);
    await alice.field(label).fill("The guard advances.");
    for (let press = 0; press < 3; press += 1) await alice.page.keyboard.press("Escape");
    await alice.click("Keep writing");
    assert.equal(await alice.field(label).inputValue(), "The guard advances.");
    assert.ok(
      await alice.page.evaluate(
        () => !dispatchEvent(new Event("beforeunload", { cancelable: true })),
      ),
      "a reload is questioned",
    );
    await alice.click("Close");
    await alice.click("Throw it away");
    await alice.page.locator("dialog").waitFor({ state: "detached" });
  }
  assert.deepEqual(await alice.drafted(), []);
});

clubTest("a mail that is dragged in is copied, and never moved", async (club) => {
  const alice = await club.player("alice");
  const effects = await alice.page.evaluate(() =>
    ["dragenter", "dragover"].map((type) => {
      // A real DataTransfer takes no effect outside a real drag.
      const event = Object.assign(new Event(type, { cancelable: true }), {
        dataTransfer: { types: ["Files"], dropEffect: "move" },
      });
      return [dispatchEvent(event), event.dataTransfer.dropEffect];
    }),
  );
  assert.deepEqual(effects, [
    [false, "copy"],
    [false, "copy"],
  ]);
});
