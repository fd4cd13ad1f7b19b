// Two phones, and the page that a club serves.

import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { ON_DISK, visitor } from "./alone.js";
import { PHONE, clubTest } from "./club.js";

clubTest("from a link to dice with no file, and then to the end with no club", async (club) => {
  club.pageFile = fileURLToPath(ON_DISK);
  const { server, address } = await club.serve(
    "keeper",
    "club",
    "serve",
    "--dir",
    club.path("club"),
  );
  const alice = await visitor(club, "alice", { ...PHONE, address });
  await alice.click("Close");
  await alice.start({ scenario: "open", opponent: "bob", title: "ice" });
  await alice.click("Send");
  await alice.click("Copy a link");
  const link = await alice.field("Your turn as a link").inputValue();
  await alice.click("Close");
  assert.ok(link.length < 80);

  const bob = await visitor(club, "bob", { ...PHONE, address: link });
  await bob.click("Join");
  await bob.toPresent();
  for (const rolls of [1, 2]) {
    await bob.click("2d6");
    await bob.click("Roll");
    await bob.page
      .locator("button.roll")
      .nth(rolls - 1)
      .waitFor();
    assert.ok(await bob.has(".banner.mine"));
  }
  await bob.click("Send");
  await bob.click("Send");
  await alice.page.locator(".banner.mine").waitFor();
  await alice.settle();
  assert.equal(await alice.page.locator("button.roll").count(), 2);
  assert.deepEqual([...alice.asked, ...bob.asked], ["Keep your 24 words", "Keep your 24 words"]);
  const onlooker = await visitor(club, "carol", { ...PHONE, address: link });
  await onlooker.page.locator("button.roll").nth(1).waitFor();
  assert.match(await onlooker.text(".result"), /^Sound/);
  await onlooker.page.close();
  assert.deepEqual(club.errors, []);

  await club.stop(server);
  rmSync(club.path("club"), { recursive: true });
  await alice.click("Offer or resign");
  await alice.field("What").selectOption("Resign");
  await alice.click("Add to my turn");
  await alice.click("Send");
  await alice.click("Send");
  assert.match(await alice.text("dialog"), /Send it by hand[^]*cannot be used just now/);
  assert.equal(await alice.button("Copy a link").count(), 0);
  const log = await alice.download("Download the file");
  await bob.drop(log);
  await bob.page.locator(".banner.over").waitFor();
  assert.equal(club.verify(log).outcome.winner, "bob");
  club.errors = club.errors.filter((error) => !error.includes("net::ERR_"));
});
