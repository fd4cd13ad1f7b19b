// A tournament, directed from the page.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { clubTest } from "./club.js";

clubTest(
  "a director pairs a round, awards a game, and publishes a site that verifies",
  async (club) => {
    const names = ["ann", "ben", "cy"];
    for (const name of [...names, "dora"]) club.run(name, "key", "new", name);
    for (const name of names) club.run(name, "key", "export", `${name}.card`);
    const dora = await club.player("dora");
    await dora.drop(...names.map((name) => club.path(`${name}.card`)));
    await dora.click("Close");
    await dora.click("Direct a tournament");
    await dora.field("Title").fill("Spring");
    await dora.field("Scenario").selectOption("rebellion");
    await dora.click("Open");
    await dora.click("Next round");
    await dora.page.getByText("Choose a pairing or the bye myself").click();
    await dora.field("Bye").selectOption("cy");
    const unpack = (zip, folder) => execFileSync("unzip", ["-q", zip, "-d", club.path(folder)]);
    unpack(await dora.download("Start"), "out");
    assert.match(club.run("ann", "verify", "out"), /1 game/);
    assert.match(
      await dora.text("main"),
      /Waiting for (ann and ben|ben and ann) to join[^]*Bye: cy/,
    );

    await dora.click("Award");
    await dora.field("Winner").selectOption("ann");
    await dora.field("Your reasons").fill("Ben <b>never</b> came.");
    await dora.click("Award");
    const rows = await dora.page.locator("main tr").allInnerTexts();
    assert.deepEqual(
      rows.slice(1).map((row) => row.split("\t").slice(1, 3).join(" ")),
      ["ann 1", "cy 1", "ben 0"],
    );

    const site = await dora.download("Publish");
    unpack(site, "site");
    assert.deepEqual(
      club.verify("site").players.map(({ points }) => points),
      [1, 1, 0],
    );
    const stranger = await club.page();
    await stranger.goto(`file://${club.path("site/index.html")}`);
    assert.equal(await stranger.locator("q").innerText(), "Ben <b>never</b> came.");

    // Dora loses her home, and keeps her words.
    writeFileSync(club.path("words.txt"), club.run("dora", "key", "backup"));
    club.run("again", "key", "restore", "words.txt");
    const again = await club.player("again");
    await again.drop(site);
    await again.page.getByText("You direct `spring`, with 1 round and 1 of its 1 game.").waitFor();
    await again.click("Close");
    await again.page.getByRole("link", { name: "spring", exact: true }).click();
    await again.page.getByText("Bye: cy").waitFor();
  },
);
