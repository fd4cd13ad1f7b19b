// A finished game of each scenario, archived and replayed from file://.

import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { fileURLToPath, pathToFileURL } from "node:url";
import { clubTest } from "./club.js";

const SCENARIOS = ["blood-on-the-snow", "rebellion", "delayed-rebellion", "first-assault"];

/** Each piece and where it stands, in a picture's text or on the page. */
function piecesIn(svg) {
  return [...svg.matchAll(/data-unit="([^"]+)"[^>]* transform="([^"]+)"/g)]
    .map(([, unit, place]) => `${unit} ${place}`)
    .sort();
}

async function piecesOn(page, at) {
  await page.locator(`.viewer[data-at="${at}"]`).waitFor();
  return piecesIn(
    await page
      .locator(".picture")
      .evaluate((picture) => new XMLSerializer().serializeToString(picture)),
  );
}

for (const scenario of SCENARIOS) {
  clubTest(`${scenario} steps both ways`, async (club) => {
    const address = pathToFileURL(
      /open (.*game\.html)/.exec(
        club.run("judge", "demo", scenario, "--out", club.path("demo")),
      )[1],
    );
    assert.ok(statSync(fileURLToPath(address)).size < 10_000_000);
    const { verdict, events } = club.verify("demo/game.html");
    assert.equal(verdict, "sound");

    const page = await club.page({ offline: true });
    const requests = [];
    page.on("request", (request) => requests.push(request.url()));
    await page.goto(address.href);
    const expected = (at) => {
      club.run("judge", "show", "demo/game.pbem", "--at", String(at), "--picture", "at.svg");
      return piecesIn(club.read("at.svg"));
    };
    const click = (name) => page.getByRole("button", { name, exact: true }).click();
    assert.deepEqual(await piecesOn(page, events - 1), expected(events - 1));

    await page.getByLabel("Jump to a turn").selectOption("Turn 2");
    const turn = Number(await page.locator("option:text-is('Turn 2')").getAttribute("value"));
    const atTurn = await piecesOn(page, turn);
    for (let step = 0; step < 8; step += 1) await click("Step forward");
    assert.deepEqual(await piecesOn(page, turn + 8), expected(turn + 8));
    for (let step = 0; step < 8; step += 1) await click("Step back");
    assert.deepEqual(await piecesOn(page, turn), atTurn);

    if (scenario === "blood-on-the-snow") {
      await page.getByLabel("Jump to a turn").selectOption("Turn 1");
      for (const [view, seesDummies] of [
        ["As romans", false],
        ["As barbarians", true],
      ]) {
        await page.getByLabel("Whose view").selectOption(view);
        assert.equal(
          /(?<!or a )dummy/.test(await page.locator(".picture").textContent()),
          seesDummies,
          view,
        );
      }
    }
    await page.locator("button.roll .thrown").first().click();
    assert.match(await page.locator("dialog").innerText(), /Result[^]*Why nobody could choose it/);
    assert.deepEqual(requests, [address.href]);
  });
}

clubTest("the index is searched by player, whatever the accents", async (club) => {
  for (const [game, opponent] of [
    ["ice", "José"],
    ["walls", "Carol"],
  ]) {
    club.run("alice", "new", game, "--me", "alice", "--seat", opponent);
    club.run("alice", "archive", game, "--out", "site");
  }
  const page = await club.page();
  await page.goto(pathToFileURL(club.path("site/index.html")).href);
  assert.equal(await page.getByRole("link").count(), 2);
  await page.getByLabel("Search").fill("JOSÉ alice");
  assert.deepEqual(await page.getByRole("link").allTextContents(), ["ice"]);
  await page.getByRole("link").click();
  await page.getByRole("tab", { name: "Verdict" }).click();
  assert.match(await page.locator(".pages").innerText(), /^Not checked here(?![^]*Sound)/);
});

clubTest("an event is cited by its anchor, with scripts or without", async (club) => {
  club.run("judge", "demo", "rebellion", "--out", "demo");
  const address = `${pathToFileURL(club.path("demo/game.html"))}#e12`;
  const [reader, replay] = [await club.page({ javaScriptEnabled: false }), await club.page()];
  await reader.goto(address);
  assert.match(
    await reader.locator("article:target").innerText(),
    /^12 \w+, 1 January 2026, .*\n+\w/,
  );
  assert.ok((await reader.locator("figure [data-unit]").count()) > 10);
  await replay.goto(address);
  await replay.locator('.viewer[data-at="12"]').waitFor();
  await replay.keyboard.press("ArrowRight");
  await replay.getByRole("link", { name: "Link to event 13" }).click();
  assert.match(replay.url(), /#e13$/);
});
