// An archive that checks itself, and checking a stranger's page on one's own.

import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath, pathToFileURL } from "node:url";
import { ON_DISK, project, visitor } from "./alone.js";
import { clubTest } from "./club.js";

/** Gives the path of the game's page. */
function archive(club, ...words) {
  club.pageFile = fileURLToPath(ON_DISK);
  club.run("judge", "archive", ...words, "--out", "site");
  return `site/${readdirSync(club.path("site")).find((name) => /-\w{16}\.html$/.test(name))}`;
}

const open = (club, file) =>
  visitor(club, "visitor", { address: pathToFileURL(club.path(file)).href });
const tab = (player, name) => player.page.getByRole("tab", { name }).click();

clubTest("the verdict, the result and the pictures come from the log", async (club) => {
  const file = archive(club, project("logs/rebellion.pbem"), "--keys", project("keys"));
  const { outcome, events } = club.verify(file);
  const { page } = await open(club, file);
  await page
    .locator(`.viewer[data-at="${events - 1}"] [data-unit]`)
    .first()
    .waitFor();
  assert.ok((await page.locator(".result").innerText()).includes(outcome.text));
  await tab({ page }, "Verdict");
  assert.match(
    await page.locator(".pages").innerText(),
    /Sound: every event holds[^]*on the roster/,
  );
  assert.deepEqual(await page.evaluate(() => indexedDB.databases()), []);
  assert.match(
    club.read("site/format.txt"),
    /^# The log$[^]*pbem\/1\/die[^]*pbem\/2\/shuffle[^]*^# Files and programs$/m,
  );

  const whole = club.read(file);
  writeFileSync(club.path(file), whole.replaceAll(outcome.text, "Nobody won."));
  await page.reload();
  await page.locator(".result", { hasText: outcome.text }).waitFor();
  writeFileSync(club.path(file), whole.replace(/("at":")2/g, "$11"));
  await page.reload();
  await page.getByText("This game is not sound").waitFor();
  assert.match(await page.locator("body").innerText(), /Altered/);
});

clubTest("an attached file is kept, unless it is not the one that was signed", async (club) => {
  writeFileSync(club.path("table.jpg"), "a photo");
  club.run("alice", "new", "ice", "--me", "alice", "--seat", "bob");
  club.run("alice", "send", "--file", "turn.pbem");
  club.run("bob", "join", "turn.pbem", "--me", "bob");
  club.run("bob", "say", "See the photo.", "--attach", "table.jpg");
  club.run("bob", "send", "--file", "turn.pbem");
  const file = archive(club, "turn.pbem");
  const reader = await open(club, file);
  await tab(reader, "Files");
  assert.equal(readFileSync(await reader.download("Download"), "utf8"), "a photo");
  writeFileSync(club.path(file), club.read(file).replace(btoa("a photo"), btoa("a fraud")));
  await reader.page.reload();
  await tab(reader, "Files");
  assert.match(await reader.text(".pages"), /The file that was sent is not here/);
});

clubTest(
  "a page that the first release wrote is checked on one's own page, whatever it says itself",
  async (club) => {
    const [released, judge] = [
      readFileSync(project("tests/fixtures/archived-page.html"), "utf8"),
      await visitor(club, "judge"),
    ];
    const { outcome } = club.verify(project("tests/fixtures/archived-page.html"));
    writeFileSync(club.path("boast.html"), released.replaceAll(outcome.text, "Nobody won."));
    await judge.drop(club.path("boast.html"));
    await judge.page.locator(".result", { hasText: outcome.text }).waitFor();
    await judge.page.locator("button.roll .thrown").first().click();
    await judge.page.getByText("Why nobody could choose it").waitFor();
    await judge.click("Close");
    writeFileSync(club.path("edited.html"), released.replace(/("at":")2/g, "$11"));
    await judge.drop(club.path("edited.html"));
    assert.match(await judge.text("dialog"), /is not sound[^]*Altered/);
    assert.deepEqual(judge.asked, []);
  },
);

clubTest("a club's receipts are checked with their game", async (club) => {
  const judge = await club.player("judge");
  const [log, receipts] = ["ice.pbem", "receipts.json"].map((it) =>
    project(`tests/fixtures/a5f9415/club/${it}`),
  );
  await judge.choose("Check a game", [receipts, log]);
  await judge.page.getByText(/Event 4 arrived/).waitFor();
  assert.match(await judge.text("main"), /^Sound[^]*alice had the move for under an hour/);
});

clubTest("a finished game that is dropped is shown at once, and one in play asks", async (club) => {
  const judge = await visitor(club, "judge");
  await judge.drop(project("logs/rebellion-unfinished.pbem"));
  assert.match(await judge.text("dialog[open]"), /a game in which you have no seat/);
  await judge.page.keyboard.press("Escape");
  const log = project("logs/rebellion.pbem");
  await judge.drop(log);
  const { outcome, events } = club.verify(log);
  await judge.page.locator(`.viewer[data-at="${events - 1}"]`).waitFor();
  assert.ok((await judge.text(".result")).includes(outcome.text));
  assert.match(await judge.text(".toast"), /You are looking on/);
});
