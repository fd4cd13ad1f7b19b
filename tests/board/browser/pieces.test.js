// A table with pieces: a module dropped on the page, and play by pointer.

import assert from "node:assert/strict";
import { clubTest } from "./club.js";
import { writeModule } from "./module.js";

clubTest("a module is dropped on the page, and played with and without its art", async (club) => {
  writeModule(club);
  const [alice, bob] = [await club.player("alice"), await club.player("bob")];
  await alice.drop(club.path("east.vmod"));
  await alice.click("East Front (5 pieces)");
  await alice.field("Your name").fill("alice");
  await alice.field("Player 2").fill("bob");
  await alice.click("Start");
  await alice.toPresent();
  await alice.click("Charts");
  await alice.chooseFromMenu("Rules");
  assert.match(await alice.text(".leaf"), /March\.\s+Combat\s+Unit\s+Result\s+Retreat\s*$/);
  assert.ok(await alice.has(".leaf tr + tr img"));
  const scrolled = () =>
    alice.page.waitForFunction(() => document.querySelector(".leaf").scrollTop > 500);
  await alice.click("Go to");
  await alice.chooseFromMenu("Table: Unit, Result");
  await scrolled();
  await alice.click("Charts");
  await alice.chooseFromMenu("Book");
  const hasReader = await alice.page.evaluate(() => navigator.pdfViewerEnabled);
  assert.ok(await alice.has(hasReader ? ".leaf iframe[src^='blob:']" : ".toast"));
  await alice.click("Charts");
  await alice.chooseFromMenu("Rules");
  await scrolled();
  await alice.click("Charts");
  await alice.chooseFromMenu("Terrain");
  assert.ok(await alice.has(".leaf img"));
  await bob.drop(await alice.send());
  assert.match(await bob.text(".needs"), /the module "East Front", version 1.2/);
  await bob.click("Join");
  await bob.toPresent();
  assert.ok((await alice.has('[data-unit="p1"] image')) && !(await bob.has("image")));
  assert.match(await bob.text(".missing-art"), /Import your own copy/);

  // The map has an edge of 10.
  assert.match(
    await bob.drag(await bob.where("p1"), await bob.onScreen([500, 150])),
    /To Tannenberg/,
  );
  await bob.page.mouse.click(...(await bob.where("p1")));
  await bob.click(/^flip$/i);
  await bob.page.keyboard.press("l");
  await bob.page.keyboard.type("tired; <b>");
  await bob.click("Add to my turn");
  assert.match(
    (await bob.drafted()).join(),
    /8th Army: Konigsberg to Tannenberg.*flipped to reduced.*labelled "tired; <b>"/,
  );
  await bob.menu("p1", "Secrecy", /^Hide/);
  await bob.sendTo(alice);
  assert.ok(
    (await bob.has('[data-unit="p2"]')) && !(await alice.has('[data-unit="p1"], [data-unit="p2"]')),
  );

  await bob.drop(club.path("east.vmod"));
  await bob.page.locator('[data-unit="p2"] image').waitFor({ state: "attached" });
  await bob.page.locator(".missing-art").waitFor({ state: "detached" });
});
