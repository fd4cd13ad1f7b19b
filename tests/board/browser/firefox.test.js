// Debian's Firefox. Later Playwrights send it commands that it lacks, so it has one of its own age.

import assert from "node:assert/strict";
import { copyFileSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { firefox } from "playwright-for-firefox";
import { ON_DISK, visitor } from "./alone.js";
import { clubTest, findBrowser } from "./club.js";

clubTest(
  "Firefox plays from the disk, and a copy elsewhere says where the games are",
  async (club) => {
    const executablePath = findBrowser("FIREFOX", ["firefox-esr", "firefox"]);
    // It is so for a player, but Playwright would turn it off.
    const firefoxUserPrefs = { "security.fileuri.strict_origin_policy": true };
    const browser = await firefox.launch({
      channel: "moz-firefox",
      executablePath,
      firefoxUserPrefs,
    });
    try {
      club.run("alice", "new", "ice", "--me", "alice", "--seat", "bob");
      writeFileSync(club.path("invitation.txt"), club.run("alice", "send", "--text"));
      const context = await browser.newContext();
      const bob = await visitor(club, "bob", { address: ON_DISK.href, context });
      await bob.paste(club.read("invitation.txt"));
      await bob.click("Join");
      await bob.toPresent();
      await bob.click("2d6");
      await bob.click("Add to my turn");
      await bob.click("Send");
      await bob.click("Copy as text");
      writeFileSync(club.path("turn.txt"), await bob.field("Your turn as text").inputValue());
      assert.match(club.run("alice", "receive", "turn.txt"), /bob's 2d6: /);

      copyFileSync(ON_DISK, club.path("pbem(1).html"));
      await bob.page.goto(pathToFileURL(club.path("pbem(1).html")).href);
      await bob.page.getByText("Are your games missing?").waitFor();
      await bob.page.goto(ON_DISK.href);
      await bob.settle();
      await bob.page.getByRole("link", { name: "ice" }).waitFor();
    } finally {
      await browser.close();
    }
  },
);
