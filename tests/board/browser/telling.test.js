// The board and an archived page show numbers in their order, and say what became of each secret.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { clubTest } from "./club.js";

function pass(club, from, ...others) {
  club.run(from, "send", "--file", "turn.pbem");
  for (const other of others) club.run(other, "receive", "turn.pbem");
}

/** The game on a player's board, and in his archive. */
async function bothPages(club, name) {
  const player = await club.player(name);
  await player.open("ice");
  club.run(name, "archive", "ice", "--out", "site");
  const archived = await club.page();
  await archived.goto(
    pathToFileURL(
      club.path(`site/${readdirSync(club.path("site")).find((file) => file !== "index.html")}`),
    ).href,
  );
  await archived.locator(".viewer[data-at]").waitFor();
  return [player.page, archived];
}

/** An element's digits as the eye meets them, and as they were written. */
function digits(element) {
  const [walker, found] = [document.createTreeWalker(element, NodeFilter.SHOW_TEXT), []];
  while (walker.nextNode()) {
    if (walker.currentNode.parentElement.closest(".die")) continue;
    for (const { 0: digit, index } of walker.currentNode.data.matchAll(/\d/g)) {
      const range = new Range();
      range.setStart(walker.currentNode, index);
      range.setEnd(walker.currentNode, index + 1);
      found.push({ digit, place: found.length, ...range.getBoundingClientRect().toJSON() });
    }
  }
  const seen = found.toSorted((a, b) => Math.round((a.y - b.y) / 10) || a.x - b.x);
  return [seen, found].map((all) => all.map(({ place }) => place));
}

clubTest("no label reorders the dice that follow it", async (club) => {
  club.run("alice", "new", "ice", "--me", "alice", "--seat", "bob");
  pass(club, "alice");
  club.run("bob", "join", "turn.pbem");
  const labels = ["\u202e", "\u202b", "\u2067", "\u200f", "\u061c", " \u05d0\u05e9"].map(
    (turner) => `fire${turner}`,
  );
  for (const label of labels) club.run("bob", "roll", "3d100", "--for", label);
  pass(club, "bob", "alice");
  for (const page of await bothPages(club, "alice")) {
    const rolls = await page.locator("button.roll").all();
    assert.equal(rolls.length, labels.length);
    for (const roll of rolls) {
      const [seen, written] = await roll.evaluate(digits);
      assert.ok(written.length > 3);
      assert.deepEqual(seen, written, await roll.textContent());
    }
    await rolls[0].click();
    assert.deepEqual(...(await page.locator("dialog > p").first().evaluate(digits)));
  }
});

clubTest("a secret that was waived or lost is not called sealed", async (club) => {
  club.run("judge", "new", "ice", "--me", "judge:referee", "--seat", "alice", "--seat", "bob");
  pass(club, "judge");
  club.run("alice", "join", "turn.pbem", "--me", "alice");
  pass(club, "alice");
  club.run("bob", "join", "turn.pbem");
  for (const label of ["diary", "plan"])
    club.run("bob", "seal", label, "left hook", "--holders", "bob");
  pass(club, "bob", "judge");
  club.run("dave", "key", "new", "dave");
  club.run("dave", "key", "export", "dave.card");
  club.run("judge", "rule", "waive", "diary");
  club.run("judge", "rule", "substitute", "bob", "dave.card");
  pass(club, "judge");
  for (const page of await bothPages(club, "judge")) {
    await page.getByRole("tab", { name: "Secrets" }).click();
    const [diary, plan] = await page.locator(".secret").allInnerTexts();
    assert.match(diary, /waived in event \d+, and never revealed\.$/);
    assert.match(plan, /lost, since no key left in the game can open it\.$/);
  }
});
