// Someone who has read nothing: on a phone, and with a keyboard alone.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { assertAccessible, assertPlain, wordsShown } from "./access.js";
import { ON_DISK, PASSPHRASE, publish, visitor } from "./alone.js";
import { PHONE, Player, clubTest } from "./club.js";
import { layoutFaults } from "./layout.js";

clubTest(
  "from an invitation's link to his third turn, he meets no word that is not explained",
  async (club) => {
    const site = await publish(club);
    club.run("alice", "new", "Thin ice", "--me", "Alice", "--seat", "Pat O'Neil", "--days", "7");
    const pat = new Player(club, "pat", await club.page(PHONE), site);
    let read = "";
    const look = async (name) => {
      await pat.shot(`newcomer-${name}`);
      await assertPlain(pat);
      assert.deepEqual(await pat.page.evaluate(layoutFaults), []);
      read += await wordsShown(pat);
    };
    // A link in a mail is a new visit each time.
    const openLink = async () => {
      await pat.page.goto("about:blank");
      await pat.page.goto(club.run("alice", "send", "--link").trim());
    };
    const givePassphrase = async (name) => {
      const fields = pat.page.locator("dialog [type=password]");
      await fields.first().waitFor();
      await look(name);
      assert.ok(await pat.page.getByText("Starting pbem.").isHidden());
      for (const field of await fields.all()) await field.fill(PASSPHRASE);
      await pat.page.locator("dialog .primary").last().click();
    };
    await openLink();
    await pat.button("Join").waitFor();
    await look("invited");
    await assertAccessible(pat);
    assert.match(read, /Alice invites you to play "Thin ice"/);
    assert.doesNotMatch(read, /passphrase/i);
    await pat.button("Join").click();
    await givePassphrase("passphrase");
    await pat.toPresent();
    for (const turn of [1, 2, 3]) {
      assert.ok(await pat.has(".banner.mine"));
      await look(`turn-${turn}`);
      await pat.click("2d6");
      await look("dice");
      await pat.click("Add to my turn");
      await pat.click("Send");
      if (turn === 1) {
        assert.doesNotMatch(read, /\bkey|24 words/i);
        await look("words");
        assert.match(await wordsShown(pat), /These words are your key: a secret that proves/);
        await pat.page.getByRole("checkbox").check();
        await pat.click("Go on");
      }
      await look("send");
      await pat.click("Copy a link");
      await look("link");
      club.run("alice", "receive", await pat.field("Your turn as a link").inputValue());
      await pat.click("Close");
      await look("waiting");
      assert.match(await pat.text(".banner"), /Waiting for Alice to roll your dice/);
      club.run("alice", "say", "I hold the bank.");
      await openLink();
      await givePassphrase("back");
      await pat.page.locator(".banner.mine").waitFor();
      await pat.toPresent();
    }
    await pat.page.getByRole("tab", { name: "Players" }).click();
    await look("players");
    await assertAccessible(pat);
  },
);

for (const scenario of ["mill-ford", "blood-on-the-snow"])
  clubTest(`the first turns of ${scenario} are as plain`, async (club) => {
    const pat = await visitor(club, "pat", PHONE);
    club.run(
      "alice",
      "new",
      "ice",
      "--scenario",
      scenario,
      "--me",
      "Alice",
      "--seat",
      "Pat O'Neil",
    );
    for (const turn of [1, 2, 3]) {
      club.run("alice", "send", "--file", `${turn}.pbem`);
      await pat.drop(club.path(`${turn}.pbem`));
      await assertPlain(pat);
      if (turn === 1) await pat.click("Join");
      await pat.toPresent();
      await assertPlain(pat);
      club.run("alice", "receive", await pat.send());
    }
  });

clubTest(
  "a game is tried at a press, and the key is still new when he meets a person",
  async (club) => {
    const pat = await visitor(club, "pat", { ...PHONE, address: ON_DISK.href });
    await pat.shot("newcomer-first");
    assert.doesNotMatch(await pat.page.locator("main").textContent(), /\b(key|log|passphrase)/i);
    await assertAccessible(pat);
    await pat.click("Try a game");
    await pat.toPresent();
    await pat.shot("newcomer-trying");
    await assertPlain(pat);
    await assertAccessible(pat);
    await pat.click("Send");
    await pat.click("End my turn");
    await pat.toPresent();
    const [tried, events] = [
      new URL(pat.page.url()).hash.slice(1),
      await pat.text(".timeline output"),
    ];
    assert.deepEqual(pat.asked, []);

    club.run("alice", "new", "ice", "--me", "Alice", "--seat", "Pat O'Neil");
    club.run("alice", "send", "--file", "invitation.pbem");
    await pat.drop(club.path("invitation.pbem"));
    await pat.click("Join");
    await pat.toPresent();
    await pat.send();
    assert.deepEqual(pat.asked, ["Choose a passphrase", "Keep your 24 words"]);
    await pat.open(tried);
    assert.equal(await pat.text(".timeline output"), events);
    await pat.page.getByRole("link", { name: "My games" }).click();
    await pat.click("Start a game");
    assert.equal(await pat.field("Your name").inputValue(), "Pat O'Neil");
  },
);

clubTest(
  "each kind of file is known when it is dropped, and trouble has a button",
  async (club) => {
    club.line("alice", "new ice --me alice --seat bob --deputy");
    club.line("alice", "send --file 0.pbem");
    club.line("alice", "deputy export ice.deputy");
    club.line("bob", "join 0.pbem");
    club.line("bob", "home export bob.zip");
    club.line("bob", "scenarios mill-ford --file mill.toml");
    writeFileSync(club.path("words.txt"), club.line("bob", "key backup"));
    const bob = await club.player("laptop");
    for (const [file, shown] of [
      ["mill.toml", "Start a game"],
      ["words.txt", "Play on here"],
      ["bob/keys/my.key", "Play on here"],
    ]) {
      await bob.drop(club.path(file));
      assert.equal(await bob.text("dialog h2"), shown);
      await assertAccessible(bob);
      await bob.click("Close");
    }
    await bob.drop(club.path("ice.deputy"));
    assert.match(await bob.text(".toast"), /pbem deputy import/);
    await bob.importGames(club.path("bob.zip"));
    await bob.toPresent();

    // He plays one turn on both computers.
    await bob.click("2d6");
    await bob.click("Add to my turn");
    await bob.send();
    await bob.page.getByRole("link", { name: "My games" }).click();
    await bob.settle();
    await bob.shot("newcomer-home");
    await assertAccessible(bob);
    club.line("bob", "say Hello.");
    club.line("bob", "send --file other.pbem");
    await bob.drop(club.path("other.pbem"));
    await bob.shot("newcomer-trouble");
    await assertPlain(bob);
    await assertAccessible(bob);
    await bob.page.locator("dialog summary").click();
    assert.match(await wordsShown(bob), /kept as evidence/);
    await bob.click("Send again");
    assert.equal(await bob.text("dialog[open] h2"), "Send again");
  },
);

clubTest("a turn at the table is played with no mouse", async (club) => {
  club.run("bob", "new", "mill", "--scenario", "mill-ford", "--me", "bob:blue", "--seat", "alice");
  club.run("bob", "send", "--file", "mill.pbem");
  club.run("alice", "join", "mill.pbem");
  const alice = await club.player("alice");
  const press = async (...keys) => {
    for (const key of keys) await alice.page.keyboard.press(key).then(() => alice.settle());
  };
  const tabTo = async (selector) => {
    for (let presses = 0; !(await alice.has(`${selector}:focus`)); presses += 1) {
      assert.ok(presses < 100, `Tab never comes to ${selector}`);
      await alice.page.keyboard.press("Tab");
    }
  };
  await tabTo("a.game");
  await press("Enter");
  await alice.toPresent();
  await assertAccessible(alice);
  await tabTo(".crosshair");
  await press("PageDown", "Enter", ...Array(8).fill("ArrowDown"));
  await alice.shot("newcomer-keyboard");
  await press("Space");
  assert.match((await alice.drafted()).at(-1), /: \d{4} to \d{4}/);
  await press("Shift+F10");
  await alice.page.getByRole("menu").waitFor();
  await assertAccessible(alice);
  await press("Escape");
  await tabTo(".send");
  await press("Enter");
  await tabTo("dialog .primary");
  const [download] = await Promise.all([alice.page.waitForEvent("download"), press("Enter")]);
  assert.equal(club.verify(await download.path()).next, "bob");
});
