// The page that stands alone, against `pbem` and against itself.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { ON_DISK, PASSPHRASE, publish, stored, visitor } from "./alone.js";
import { clubTest } from "./club.js";

const UNLOCKING = "Welcome back";

/** Bob is on a page, has joined Alice's game, and is to move. */
async function joined(club, options) {
  club.run("alice", "new", "ice", "--me", "alice", "--seat", "bob", "--days", "7");
  club.run("alice", "send", "--file", "invitation.pbem");
  const bob = await visitor(club, "bob", options);
  await bob.drop(club.path("invitation.pbem"));
  assert.match(await bob.text("dialog"), /allowed 7 days/);
  await bob.click("Join");
  await bob.toPresent();
  return bob;
}

clubTest(
  "from the disk it loads nothing else, and stores the key only under a passphrase",
  async (club) => {
    const bob = await joined(club, { address: ON_DISK.href, offline: true });
    assert.match(await bob.text(".banner"), /left \(7 days a move\)/);
    await bob.click("2d6");
    await bob.click("Add to my turn");
    club.run("alice", "receive", await bob.send());
    assert.deepEqual(bob.asked, ["Choose a passphrase", "Keep your 24 words"]);
    assert.match(await stored(bob), /BEGIN AGE ENCRYPTED FILE/);
    assert.doesNotMatch(await stored(bob), /"seed"|alice/);

    const requests = [];
    bob.page.on(
      "request",
      (request) => request.url().startsWith("blob:") || requests.push(request.url()),
    );
    await bob.page.goto("about:blank");
    await bob.page.goto(bob.address);
    await bob.settle();
    assert.match(await bob.text(".home"), /Start a game[^]*ice/);
    assert.equal(bob.asked[2], UNLOCKING);
    club.run("alice", "roll", "d6");
    club.run("alice", "send", "--file", "reply.pbem");
    await bob.drop(club.path("reply.pbem"));
    await bob.toPresent();
    assert.equal(bob.asked.length, 3, "it is asked for once a visit");
    assert.equal(await bob.page.locator("button.roll").count(), 2);
    assert.equal(club.verify(await bob.send()).verdict, "sound");
    assert.deepEqual(requests, [ON_DISK.href]);
  },
);

clubTest("an invitation and turns go as links, which the host never sees", async (club) => {
  const alice = await visitor(club, "alice");
  const link = async (player) => {
    await player.click("Send");
    await player.click("Copy a link");
    const address = await player.field("Your turn as a link").inputValue();
    await player.click("Close");
    return address;
  };
  await alice.start({ scenario: "open", opponent: "bob", title: "ice" });
  const bob = await visitor(club, "bob", { address: await link(alice) });
  await bob.click("Join");
  await bob.toPresent();
  await bob.write("The tribes cross at dawn.");
  await alice.page.goto(await link(bob));
  await alice.page.getByText("The tribes cross at dawn.").waitFor();
  assert.ok(club.requests.every((path) => path.length < 20));

  // Random words do not compress.
  await alice.write(Buffer.from(crypto.getRandomValues(new Uint8Array(8000))).toString("hex"));
  await alice.click("Send");
  const file = await alice.download("Copy a link");
  assert.match(await alice.text("dialog"), /too long for a link/);
  assert.equal(club.verify(file).verdict, "sound");
});

clubTest(
  "the share sheet gets the turn as text with its photo, and closing the sheet loses nothing",
  async (club) => {
    const bob = await joined(club);
    await bob.page.evaluate(() => {
      navigator.canShare = () => true;
      navigator.share = async ({ files }) => {
        if ((window.tries = (window.tries ?? 0) + 1) === 1)
          throw new DOMException("closed", "AbortError");
        window.shared = await Promise.all(
          files.map(async (file) => [file.name, await file.text()]),
        );
      };
    });
    await bob.write("See the photo.", {
      name: "table.jpg",
      mimeType: "image/jpeg",
      buffer: Buffer.from("a photo"),
    });
    await bob.click("Send");
    await bob.click("Share");
    await bob.page
      .getByRole("dialog", { name: "has not gone" })
      .getByRole("button", { name: "Share" })
      .click();
    const shared = await (await bob.page.waitForFunction(() => window.shared)).jsonValue();
    assert.match(shared.map(([name]) => name).join(), /^ice-\d+\.pbem\.txt,table\.jpg$/);
    for (const [name, text] of shared) writeFileSync(club.path(name), text);

    const alice = await club.player("alice");
    await alice.drop(...shared.map(([name]) => club.path(name)).reverse());
    assert.match(await alice.text("dialog"), /Received[^]*table\.jpg came with the turn/);
    await alice.click("Close");
    await alice.toPresent();
    await alice.write("And mine.", {
      name: "reply.png",
      mimeType: "image/png",
      buffer: Buffer.from("another"),
    });
    await alice.click("Send");
    await alice.download("Download the file");
    assert.match(await alice.text("dialog"), /Pass on reply\.png as well/);
  },
);

clubTest("storage that fails shows nothing that it has not kept", async (club) => {
  const bob = await joined(club);
  await bob.write("The tribes cross at dawn.");
  await bob.click("Send");
  const before = await stored(bob);
  await bob.page.evaluate(() => {
    const { put } = IDBObjectStore.prototype;
    window.mend = () => Object.assign(IDBObjectStore.prototype, { put });
    // The record is written, and the log is not.
    IDBObjectStore.prototype.put = function (bytes, name) {
      if (name.startsWith("logs/")) throw new DOMException("full", "QuotaExceededError");
      return put.call(this, bytes, name);
    };
  });
  await bob.click("Copy as text");
  assert.match(await bob.text("dialog .trouble"), /cannot store that[^]*nothing is lost/);
  assert.equal(await bob.has("textarea.block"), false);
  assert.equal(await stored(bob), before);
  await bob.page.evaluate(() => void window.mend());
  assert.match(
    club.run("alice", "receive", await bob.download("Download the file")),
    /cross at dawn/,
  );
});

clubTest("two tabs that sign at the same moment sign one turn", async (club) => {
  const first = await joined(club);
  await first.write("The tribes cross at dawn.");
  await first.click("Send");
  const second = await first.anotherTab();
  await second.open("ice");
  await second.click("Send");
  await second.field("Who moves next, after any dice").selectOption("bob");
  // Each unlocks the key first, so that neither is held up.
  await second.click("Close");
  await second.write("A slip.");
  await second.click("Undo");
  await second.click("Send");
  await second.field("Who moves next, after any dice").selectOption("bob");
  const tabs = [first, second];
  await Promise.all(tabs.map((tab) => tab.click("Copy as text")));
  const signed = await Promise.all(tabs.map((tab) => tab.has("textarea.block")));
  assert.equal(signed.filter(Boolean).length, 1);
  assert.match(await tabs[signed.indexOf(false)].text("dialog .trouble"), /moved on/);
});

clubTest(
  "a browser that has lost everything is restored from the words and the last mail",
  async (club) => {
    const lost = await joined(club);
    const sent = await lost.send();
    const bob = await visitor(club, "bob");
    await bob.click("I have played before");
    await bob.click("Use my 24 words");
    await bob.field("The 24 words").fill(lost.words.join(" "));
    await bob.click("Restore");
    await bob.drop(sent);
    await bob.click("Close");
    await bob.toPresent();
    assert.match(await bob.text(".banner.waiting"), /alice's move/);
    await bob.page.getByRole("link", { name: "My games" }).click();
    await bob.page.getByText("bob:", { exact: true }).waitFor({ state: "attached" });
  },
);

clubTest("a home goes from a page to pbem and back, with its unsent turn", async (club) => {
  const bob = await joined(club);
  await bob.write("The tribes cross at dawn.");
  await bob.page.getByRole("link", { name: "My games" }).click();
  club.run("laptop", "home", "import", await bob.download("Export everything"));
  const environment = club.environment.bind(club);
  club.environment = (name) => ({ ...environment(name), PBEM_PASSPHRASE: PASSPHRASE });
  assert.match(club.run("laptop", "status"), /cross at dawn/);
  club.run("laptop", "say", "And at dusk.");
  club.run("laptop", "home", "export", "back.zip");

  const tablet = await visitor(club, "bob");
  await tablet.importGames(club.path("back.zip"));
  await tablet.toPresent();
  assert.match(club.run("alice", "receive", await tablet.send()), /cross at dawn[^]*at dusk/);
});

clubTest("a referee starts a game, takes a move back and rules a forfeit", async (club) => {
  const judge = await visitor(club, "judge");
  await judge.click("Start a game");
  await judge.field("Scenario").selectOption("open");
  await judge.page.getByText("A referee, a time limit").click();
  await judge.field("Referee").fill("judge");
  await judge.page.getByLabel("I am that referee").check();
  await judge.field("Player 1").fill("alice");
  await judge.field("Player 2").fill("bob");
  await judge.click("Start");
  await judge.toPresent();
  const invitation = await judge.send();
  for (const name of ["alice", "bob"]) {
    club.run(name, "join", invitation, "--me", name);
    club.run(name, "send", "--file", `${name}.pbem`);
  }
  await judge.drop(club.path("bob.pbem"), club.path("alice.pbem"));
  await judge.toPresent();
  club.run("alice", "receive", await judge.send());
  club.run("alice", "send", "--file", "turn.pbem");
  club.run("bob", "receive", "turn.pbem");
  club.run("bob", "send", "--file", "turn.pbem", "--to", "bob");
  const stands = club.verify("turn.pbem").events - 1;
  club.run("bob", "say", "An illegal move.");
  club.run("bob", "send", "--file", "turn.pbem", "--to", "alice");
  await judge.drop(club.path("turn.pbem"));
  await judge.toPresent();

  await judge.click("Take back");
  await judge.field("The last event that is to stand").fill(String(stands));
  await judge.click("Add to my turn");
  await judge.send();
  assert.match(await judge.text(".event.void"), /Taken back[^]*An illegal move/);
  await judge.click("Forfeit");
  await judge.field("Seat").selectOption("bob");
  await judge.click("Add to my turn");
  assert.deepEqual(club.verify(await judge.send()).outcome.winner, "alice");
});

clubTest("the published page plays a bot with no network, once it has been seen", async (club) => {
  const alice = await visitor(club, "alice", { address: await publish(club) });
  await alice.page.evaluate(() => navigator.serviceWorker.ready.then(() => {}));
  club.server.close();
  await alice.page.reload();
  await alice.start({ scenario: "rebellion", side: "judeans" });
  await alice.click("Suggest");
  await alice.click("Send");
  await alice.click("End my turn");
  await alice.toPresent();
  assert.ok(await alice.has("[data-side=romans]"));
  assert.ok(await alice.has(".banner.mine"));
});
