// Long work says how far it has got, and can be cancelled.

import assert from "node:assert/strict";
import { copyFileSync } from "node:fs";
import { project, visitor } from "./alone.js";
import { clubTest } from "./club.js";

/** Enough to take seconds, on one core. */
const COPIES = 150;
process.env.RAYON_NUM_THREADS = "1";

async function cancelsChecking(player) {
  const { page, club } = player;
  const copies = Array.from({ length: COPIES }, (_, number) => club.path(`${number}.pbem`));
  for (const copy of copies) copyFileSync(project("logs/rebellion.pbem"), copy);
  const [chooser] = await Promise.all([
    page.waitForEvent("filechooser"),
    player.button("Check a game").click(),
  ]);
  await chooser.setFiles(copies);
  await page.getByText(new RegExp(`Checking the games: \\d+ of ${COPIES}`)).waitFor();
  await player.shot(`progress-${player.name}`);
  await player.click("Cancel");
  assert.match(await player.text(".toast"), /was cancelled/);
  assert.ok(!(await player.has(".progress")));

  await player.choose("Check a game", project("logs/open-table.pbem"));
  await page.locator(".viewer[data-at]").waitFor();
  assert.match(await player.text(".bar .result"), /^Sound/);
}

clubTest("checking many games is cancelled on the board, and the next is checked", async (club) =>
  cancelsChecking(await club.player("served")),
);

clubTest("the same on the page that stands alone", async (club) =>
  cancelsChecking(await visitor(club, "alone", { viewport: { width: 390, height: 844 } })),
);
