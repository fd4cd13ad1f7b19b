// One who takes his turns in VASSAL, and needs only the page.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { fileURLToPath, pathToFileURL } from "node:url";
import { Player, clubTest } from "./club.js";

const marsh = (file) =>
  fileURLToPath(new URL(`../../fixtures/heron-marsh/${file}`, import.meta.url));

clubTest("a game moves over, takes a log, and is handed back", async (club) => {
  const ann = await club.player("ann");
  await ann.drop(marsh("heron-marsh.vmod"), marsh("turn-1.vlog"));
  assert.match(await ann.text("dialog"), /has secrets/);
  await ann.shot("vassal-imported");
  await ann.click(/turn-1/);
  await ann.field("Your name").fill("ann");
  await ann.field("Player 2").fill("ben");
  await ann.click("Start");
  await ann.toPresent();

  const ben = await club.player("ben", { viewport: { width: 375, height: 667 } });
  await ben.drop(marsh("heron-marsh.vmod"));
  await ben.click("Close");
  await ben.drop(await ann.send());
  await ben.click("Join");
  await ben.toPresent();
  assert.match(await ben.text(".missing-art"), /your own copy/);
  await ben.drop(marsh("turn-1.vlog"));
  await ben.drop(marsh("turn-2.vlog"));
  assert.match(await ben.text("dialog"), /Took 11 steps[^]*cards that ann had in VASSAL/);
  await ben.shot("vassal-taken");
  await ben.click("Close");
  await ben.shot("vassal-phone");
  assert.match((await ben.drafted()).join(), /Chalk Horse: 0805 to 0604[^]*Unproved dice/);
  await ben.sendTo(ann);

  await ann.click("VASSAL");
  await ann.shot("vassal-dialog");
  const log = await ann.download("Download what has happened");
  assert.match(log, /\.vlog$/);
  assert.match(await ann.download("Download the position"), /\.vsav$/);
  await ann.choose("Bring my log", log);
  assert.match(await ann.text(".toast"), /nothing new/);
  assert.doesNotMatch((await Promise.all(ann.received)).join(), /otter-lamp|quince-door/);
});

clubTest("old logs become a page that says it is not signed", async (club) => {
  const clerk = await club.player("clerk");
  await clerk.drop(...["heron-marsh.vmod", "turn-2.vlog", "turn-1.vlog"].map(marsh));
  await clerk.click("Make a page that replays the logs");
  await clerk.shot("vassal-replay");
  const path = await clerk.download("Download the page");
  assert.doesNotMatch(readFileSync(path, "utf8"), /otter-lamp/);
  const reader = new Player(club, "reader", await club.page());
  await reader.page.goto(pathToFileURL(path).href);
  await reader.page.locator(".viewer[data-at] [data-unit] image").first().waitFor();
  await reader.shot("vassal-archive");
  await reader.page.locator("summary", { hasText: "The start" }).click();
  await reader.page.getByText("Good luck").waitFor();
  assert.match(await reader.text("body"), /Not signed[^]*Good luck/);
  assert.doesNotMatch(await reader.text("body"), /Sound/);
});
