// A module's own menus and buttons.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { clubTest } from "./club.js";
import { zip } from "./module.js";

const FERRY = readFileSync(new URL("../../fixtures/modules/ferry.xml", import.meta.url), "utf8");

clubTest(
  "a module's commands are given by menu, key and button, and ask what they must",
  async (club) => {
    writeFileSync(club.path("ferry.vmod"), zip({ "buildFile.xml": FERRY }));
    club.line("alice", "import ferry.vmod");
    club.line("alice", "new ferry --scenario ferry --me alice --seat bob");
    club.line("alice", "send --file 1.pbem");
    club.line("bob", "join 1.pbem --me bob");
    club.line("bob", "send --file 2.pbem");
    club.line("alice", "receive 2.pbem");
    const alice = await club.player("alice");
    await alice.open("ferry");
    const { page } = alice;
    const says = async (words) => assert.match((await alice.drafted()).join("\n"), words);

    await page.mouse.click(...(await alice.where("p1")), { button: "right" });
    const greyed = page.locator("[role=menuitem][aria-disabled=true]");
    assert.match(await greyed.first().textContent(), /^Gamble.*takes a chance/);
    await alice.shot("commands-menu");
    await alice.chooseFromMenu("Crew", "Rename");
    await alice.field("How many? (0 to 2)").fill("2");
    await alice.click("Add to my turn");
    await says(/uses "Rename" on Boat/);

    await alice.clickAt([50, 50]);
    await page.keyboard.press("Control+r");
    await alice.settle();
    await says(/Miles from 0 to 3/);
    await page.keyboard.press("Escape");
    await alice.click("Back");
    await says(/Miles from 3 to -1/);
    await alice.clickAt([150, 120]);
    await says(/uses "Drift" on Jetty/);

    await alice.menu("p1", "By hand", "Secrecy", /^Conceal/);
    const [from, to] = [await alice.where("p3"), await alice.onScreen([250, 200])];
    const isAt = async ([x, y]) => {
      const [drawnX, drawnY] = await alice.where("p3");
      return Math.hypot(drawnX - x, drawnY - y) < 15;
    };
    // It is shown where it was dropped, and goes back if the order is not given.
    await alice.drag(from, to);
    assert.ok(await isAt(to));
    await alice.click("Close");
    await page.locator("dialog").waitFor({ state: "detached" });
    assert.ok(await isAt(from));
    await alice.drag(from, to);
    assert.match(await alice.text("dialog"), /only you know of Boat.*sets Miles to "9"/);
    await alice.shot("commands-consent");
    await alice.click("Just move it");
    await says(/block p3: .* to /i);
    assert.doesNotMatch((await alice.drafted()).join("\n"), /to 9\b/);
  },
);
