// The home page's dialogs: the key, and mail through the post office that the caller has opened.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { clubTest } from "./club.js";

const { OFFICE_SMTP, OFFICE_IMAP, OFFICE_PASSWORD } = process.env;

const checkWords = (player) => player.page.locator(".words").textContent();

async function setUpMail(player, password) {
  await player.more();
  await player.click("Set up mail");
  await player.field("Your address").fill(`${player.name}@club.test`);
  await player.field("Password").fill(password);
  await player.field("Outgoing server").fill(OFFICE_SMTP);
  await player.field("Incoming server").fill(OFFICE_IMAP);
  await player.click("Test and save");
}

clubTest("an invitation and a turn with a file go by mail", async (club) => {
  const [alice, bob] = [await club.player("alice"), await club.player("bob")];
  await setUpMail(alice, "wrong");
  assert.match(await alice.text("dialog .trouble"), /rejected the login/);
  await alice.field("Password").fill(OFFICE_PASSWORD);
  await alice.click("Test and save");
  await setUpMail(bob, OFFICE_PASSWORD);

  await alice.start({ scenario: "open", opponent: "bob", title: "ice" });
  await alice.click("Send");
  await alice.field("bob's address").fill("bob@club.test");
  await alice.click("Send by mail");
  await bob.click("Fetch mail");
  await bob.click("Join");
  await bob.toPresent();
  await bob.click("Write my moves");
  const buffer = Buffer.from([0, 159, 146, 150]);
  await bob
    .field("Files that go with them")
    .setInputFiles({ name: "turn.vlog", mimeType: "application/octet-stream", buffer });
  await bob.click("Add to my turn");
  await bob.page.locator(".draft", { hasText: "turn.vlog" }).waitFor();
  await bob.click("Send");
  await bob.click("Send by mail");
  await alice.click("Fetch mail");
  assert.match(await alice.text("dialog"), /turn\.vlog came with the turn/);
  const [kept] = readdirSync(club.path("alice/files/ice"));
  assert.deepEqual(readFileSync(club.path(`alice/files/ice/${kept}`)), buffer);

  await bob.page.getByRole("link", { name: "My games" }).click();
  await bob.click("Turn mail off");
  await bob.button("Set up mail").waitFor();
});

clubTest("a key is backed up, and restored on another computer", async (club) => {
  const [desk, laptop] = [await club.player("desk"), await club.player("laptop")];
  await desk.more();
  await desk.click("Make it now");
  await desk.field("Your name").fill("Alice");
  await desk.click("Make");
  await desk.click("Back up my key");
  await desk.field("Folder").fill(club.path("no stick"));
  await desk.click("Write the backup");
  assert.match(await desk.text("dialog .trouble"), /There is no folder/);
  await desk.field("Folder").fill(club.folder);
  await desk.click("Write the backup");

  await laptop.drop(await desk.text("dialog code"));
  await laptop.field("Your name").fill("Alice");
  await laptop.click("Restore");
  assert.equal(await checkWords(laptop), await checkWords(desk));
});

clubTest("a passphrase locks the key until it is typed", async (club) => {
  const first = await club.player("alice");
  await first.more();
  await first.click("Make it now");
  await first.field("Your name").fill("Alice");
  await first.click("Make");
  const fingerprint = await checkWords(first);
  await first.click("Set a passphrase");
  await first.field("New passphrase").fill("thin ice");
  await first.field("The same again").fill("thin ace");
  await first.click("Save");
  assert.match(await first.text("dialog .trouble"), /not the same/);
  await first.field("The same again").fill("thin ice");
  await first.click("Save");

  const later = await club.player("alice");
  await later.field("Passphrase").fill("thin ace");
  await later.click("Unlock");
  assert.match(await later.text(".trouble"), /passphrase/);
  await later.field("Passphrase").fill("thin ice");
  await later.click("Unlock");
  assert.equal(await checkWords(later), fingerprint);
});
