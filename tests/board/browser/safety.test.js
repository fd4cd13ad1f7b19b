// What must never reach a page, and what must never act on one.

import assert from "node:assert/strict";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { clubTest } from "./club.js";

/** Looks at every event and every tab, and gives all that the page was sent. */
async function lookEverywhere(player, game) {
  await player.open(game);
  for (const tab of await player.page.getByRole("tab").all()) await tab.click();
  while (await player.button("Step back").isEnabled()) await player.click("Step back");
  await player.toPresent();
  return (await Promise.all(player.received)).join("\n");
}

clubTest("no Barbarian secret, and no key, is in anything sent to a Roman's page", async (club) => {
  club.run(
    "alice",
    "new",
    "snow",
    "--scenario",
    "blood-on-the-snow",
    "--me",
    "alice:romans",
    "--seat",
    "bob",
  );
  club.run("alice", "send", "--file", "turn.pbem");
  club.run("bob", "join", "turn.pbem");
  const show = (name) => JSON.parse(club.run(name, "show", "--json"));
  // Play stops with the first dice, before any of them could bring a counter into sight.
  for (let [from, to] = ["bob", "alice"]; show("alice").clock.turn === 0; [from, to] = [to, from]) {
    club.run(from, "send", "--file", "turn.pbem");
    club.run(to, "receive", "turn.pbem");
  }
  const secrets = show("bob")
    .secrets.filter((secret) => secret.revealed === null)
    .map((secret) => JSON.stringify(secret.text));
  assert.equal(secrets.length, 10, "an objective, and three counters for each of three tribes");
  const marks = [...secrets, ">real<", ">dummy<"];

  const [alice, bob] = [await club.player("alice"), await club.player("bob")];
  const [toRoman, toBarbarian] = [
    await lookEverywhere(alice, "snow"),
    await lookEverywhere(bob, "snow"),
  ];
  for (const mark of marks) {
    assert.ok(toBarbarian.includes(mark), `the Barbarian is shown ${mark}`);
    assert.ok(!toRoman.includes(mark), `the Roman is shown ${mark}`);
  }
  for (const name of ["alice", "bob"]) {
    const { seed } = JSON.parse(readFileSync(club.path(`${name}/keys/my.key`), "utf8"));
    assert.ok(!(toRoman + toBarbarian).includes(seed));
  }
  assert.equal(await alice.field("Whose view").isVisible(), false);

  // The Barbarian's own archive of the unfinished game gives nothing away either.
  club.run("bob", "archive", "snow", "--out", "site");
  const page = await club.page();
  await page.goto(
    pathToFileURL(
      club.path(`site/${readdirSync(club.path("site")).find((name) => name !== "index.html")}`),
    ).href,
  );
  const unpacked = await page.evaluate(() => {
    const bytes = Uint8Array.from(
      atob(document.getElementById("pbem-replay").textContent),
      (letter) => letter.charCodeAt(0),
    );
    return new Response(
      new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")),
    ).text();
  });
  assert.ok(unpacked.includes("Barbarian set-up"));
  for (const mark of marks)
    assert.ok(!unpacked.includes(mark.replaceAll('"', "")), `the archive shows ${mark}`);
});

const MARKUP = "</title></script></text><img id=planted src=x onerror=f()>";

async function assertInert(page) {
  await page.getByText(MARKUP).first().waitFor({ state: "attached" });
  assert.equal(await page.locator("#planted, img").count(), 0);
}

clubTest("markup in names, titles, comments and a scenario stays text", async (club) => {
  writeFileSync(
    club.path("own.toml"),
    `extends = "blood-on-the-snow"\ntitle = '${MARKUP}'\ncredits = '${MARKUP}'\n`,
  );
  club.run(
    "alice",
    "new",
    "ice",
    "--scenario",
    "own.toml",
    "--title",
    MARKUP,
    "--me",
    `${MARKUP}:romans`,
    "--seat",
    "bob",
  );
  club.run("alice", "send", "--file", "invitation.pbem");
  const [alice, bob] = [await club.player("alice"), await club.player("bob")];
  await assertInert(alice.page);
  await bob.drop(club.path("invitation.pbem"));
  await assertInert(bob.page);
  await bob.click("Join");
  await bob.toPresent();
  await bob.click("Comment");
  await bob.field("Your words").fill(MARKUP);
  await bob.click("Add to my turn");
  const log = await bob.sendTo(alice);
  assert.equal(await alice.text(".story q"), MARKUP);
  assert.ok((await alice.page.locator(".picture").textContent()).includes(MARKUP));

  club.run("judge", "archive", log, "--out", "site");
  const archived = await club.page();
  await archived.goto(pathToFileURL(club.path("site/index.html")).href);
  await assertInert(archived);
  await archived.getByRole("link").click();
  await archived.locator(".viewer[data-at]").waitFor();
  for (const page of [alice.page, archived]) {
    for (const tab of await page.getByRole("tab").all()) {
      await tab.click();
      await assertInert(page);
    }
  }
});
