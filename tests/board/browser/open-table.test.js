// The open table, the ways of carrying a turn, and looking back.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { clubTest } from "./club.js";

const tab = (player, name) => player.page.getByRole("tab", { name }).click();

async function add(player, tool, fields) {
  await player.click(tool);
  for (const [label, text] of Object.entries(fields)) await player.field(label).fill(text);
  await player.click("Add to my turn");
}

clubTest("dice, tables and sealed notes, carried as pasted text", async (club) => {
  const [alice, bob] = [await club.player("alice"), await club.player("bob")];
  await alice.invite(bob, { scenario: "snow-tables" });
  await add(bob, "Write my moves", { "Your moves or comments": "The tribes cross at dawn." });
  await add(bob, "Seal a note", { Label: "plan", "The note": "left hook" });
  await add(bob, "d20", { "What it is for": "a slip" });
  await bob.click("Undo");
  await add(bob, "2d6", { Roll: "2 dice" });
  assert.match(await bob.text("dialog .trouble"), /is not a roll/);
  await bob.field("Roll").fill("2d6");
  await bob.field("What it is for").fill("ice test");
  await bob.click("Add to my turn");
  assert.doesNotMatch((await bob.drafted()).join(), /a slip/);

  await bob.click("Send");
  await bob.click("Copy as text");
  const block = await bob.field("Your turn as text").inputValue();
  await bob.click("Close");
  await alice.paste(block.replace(/^/gm, "> "));
  await alice.page.locator(".banner.mine").waitFor();
  await alice.settle();
  assert.match(await alice.text(".story"), /The tribes cross at dawn/);
  assert.doesNotMatch((await Promise.all(alice.received)).join(), /left hook/);

  // The recipe that the page prints does give the die that it shows.
  await alice.page.locator("button.roll").click();
  const [, hashed] = /printf '(.*)'/.exec(await alice.page.locator(".recipe code").textContent());
  const face =
    (BigInt(`0x${createHash("sha256").update(hashed).digest("hex").slice(0, 32)}`) % 6n) + 1n;
  assert.equal(
    await alice.page.locator("dialog .die").first().getAttribute("aria-label"),
    String(face),
  );
  await alice.click("Close");
  await alice.toPresent();

  await add(alice, "Offer or resign", {});
  await alice.sendTo(bob);
  assert.match(await bob.text(".banner"), /alice offers a draw/);
  await bob.click("Accept");
  assert.equal(club.verify(await bob.sendTo(alice)).finished, true);

  // Just after the note was sealed, only Bob's side could read it.
  await tab(alice, "Secrets");
  await alice.page.getByRole("button", { name: /seals "plan"/ }).click();
  for (const [view, canRead] of [
    ["As alice", false],
    ["As bob", true],
    ["Everything open", true],
  ]) {
    await alice.field("Whose view").selectOption(view);
    await alice.settle();
    assert.equal((await alice.text(".secret")).includes("left hook"), canRead, view);
  }
});

clubTest("a page that was left open signs nothing, and catches up", async (club) => {
  const [alice, bob] = [await club.player("alice"), await club.player("bob")];
  await alice.invite(bob, { scenario: "open" });
  await bob.page.route("**/api", (route) =>
    route.request().postData().includes('"ask":"stamp"')
      ? route.fulfill({ json: { refused: {} } })
      : route.continue(),
  );
  await bob.click("Send");
  club.run("bob", "say", "typed at the shell");
  await bob.click("Download the file");
  assert.match(await bob.text("dialog .trouble"), /moved on/);
  assert.equal(JSON.parse(club.run("bob", "verify", "--json")).events, 1);
  await bob.page.unroute("**/api");
  await bob.page.locator(".draft", { hasText: "typed at the shell" }).waitFor();
});

clubTest("a bot's turn plays back, and the timeline steps both ways", async (club) => {
  const alice = await club.player("alice");
  await alice.start({ scenario: "rebellion", side: "judeans" });
  await alice.click("Suggest");
  await alice.click("Send");
  await alice.click("End my turn");
  await alice.page.locator(".banner.past", { hasText: "What happened" }).waitFor();
  await alice.page.locator(".caption p").first().waitFor();
  await alice.click("Skip to the present");
  const shown = async () => [
    await alice.text(".timeline output"),
    await alice.page.locator("[data-unit]").count(),
  ];
  const present = await shown();
  await alice.click("To the start");
  assert.notEqual((await shown())[1], present[1]);
  await alice.click("Step forward");
  assert.match(await alice.text(".timeline output"), /^Event 1 of/);
  await alice.click("Step back");
  assert.match(await alice.text(".timeline output"), /^Event 0 of/);
  await alice.click("Back to the present");
  assert.deepEqual(await shown(), present);
});

clubTest("a deputy is named on the page, answers from its file, and is ended", async (club) => {
  const [alice, bob] = [await club.player("alice"), await club.player("bob")];
  await alice.start({ scenario: "open", opponent: "bob" });
  await bob.drop(await alice.send());
  await bob.click("Join");
  await bob.toPresent();
  await tab(bob, "Players");
  await bob.page.getByText("Rolling dice while I am away").click();
  await bob.click("Name a deputy");
  await bob.sendTo(alice);
  club.run("spare", "deputy", "import", await bob.download("Download its file"));

  await add(alice, "2d6", {});
  club.run("spare", "receive", await alice.send());
  club.run("spare", "send", "--file", "answer.pbem");
  assert.equal(JSON.parse(club.read("answer.pbem").trim().split("\n").at(-1)).kind, "dice");
  await bob.drop(club.path("answer.pbem"));
  await bob.toPresent();
  await bob.click("End the deputy");
  await bob.click("Send");
  await bob.download("Download the file");
  assert.match(await bob.text("dialog .warning"), /Another computer rolls dice for bob/);
  await bob.page.keyboard.press("Escape");
  await bob.page.getByText("Rolling dice while I am away").click();
  assert.ok(await bob.button("Name a deputy").isDisabled());
});
