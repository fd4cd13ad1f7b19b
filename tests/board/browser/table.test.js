// The short cuts that keep a crowded table fast must leave the picture as the ruleset drew it.

import assert from "node:assert/strict";
import { clubTest } from "./club.js";

/** The Judean's board, with the Romans set up. */
async function crowdedTable(club) {
  const run = (line) => club.line("bob", line);
  run("new walls --scenario first-assault --me bob:judeans --seat bot");
  for (const line of [
    "bot --seat bot",
    "bot",
    "send --file turn.pbem",
    "bot --seat bot",
    "bot",
    "send --file turn.pbem",
    "bot --seat bot",
  ])
    run(line);
  const bob = await club.player("bob");
  await bob.open("walls");
  return bob;
}

/** Runs in the page. Each piece's place and words, in a picture's text or else on the table. */
function piecesOf(svg) {
  const root = svg ? new DOMParser().parseFromString(svg, "image/svg+xml") : document;
  const words = (piece) =>
    [
      piece.dataset.unit,
      piece.getAttribute("transform"),
      piece.childElementCount,
      piece.textContent,
    ].join(" ");
  return [...root.querySelectorAll("[data-unit]")].map(words).sort();
}

clubTest(
  "an army that appears at once gets every face, and those in view come first",
  async (club) => {
    const { page } = await crowdedTable(club);
    await page.clock.install();
    for (let zooms = 0; zooms < 2; zooms += 1) await page.keyboard.press("+");
    await page.keyboard.press("Home");
    await page.locator(".viewer[data-at='0']").waitFor();
    await page.clock.pauseAt(Date.now() + 60_000);
    await page.keyboard.press("End");
    await page.locator(".banner.mine").waitFor();
    await page.clock.runFor(20);
    const { seen, blank } = await page.locator("[data-unit]").evaluateAll((pieces) => {
      const table = document.querySelector(".picture").getBoundingClientRect();
      const isSeen = ({ x, y }) =>
        x > table.left && x < table.right && y > table.top && y < table.bottom;
      const names = (those) => those.map((piece) => piece.dataset.unit);
      return {
        seen: names(pieces.filter((it) => isSeen(it.getBoundingClientRect()))),
        blank: names(pieces.filter((it) => !it.querySelector("text"))),
      };
    });
    assert.ok(seen.length > 0 && blank.length > 0);
    assert.deepEqual(
      seen.filter((unit) => blank.includes(unit)),
      [],
    );

    await page.clock.runFor(2000);
    club.run("bob", "show", "--picture", "now.svg");
    assert.deepEqual(
      await page.evaluate(piecesOf),
      await page.evaluate(piecesOf, club.read("now.svg")),
    );
  },
);

clubTest(
  "a counter stays under its marks while a zoom is stretched, and when it is sharp",
  async (club) => {
    const bob = await crowdedTable(club);
    const { page } = bob;
    await page.clock.install();
    await bob.click("Whole table");
    await page.clock.pauseAt(Date.now() + 60_000);
    const stretch = () =>
      page
        .locator(".layer")
        .first()
        .evaluate((layer) => new DOMMatrix(layer.style.transform).a);
    for (let zooms = 0; zooms < 3; zooms += 1) await page.keyboard.press("+");
    // The dice decide who is on the table, and even Titus may not be.
    const unit = await page.locator("[data-side='romans']").last().getAttribute("data-unit");
    const [marked] = await page
      .locator(`[data-unit='${unit}']`)
      .evaluateAll((all) =>
        all.map((it) => it.transform.baseVal[0].matrix).map(({ e, f }) => [e, f]),
      );
    const assertInPlace = async () => {
      const { x, y } = await page
        .locator(".marks.over")
        .evaluate(
          (marks, [x, y]) => new DOMPoint(x, y).matrixTransform(marks.getScreenCTM()).toJSON(),
          marked,
        );
      const [drawnX, drawnY] = await bob.where(unit);
      assert.ok(
        Math.hypot(drawnX - x, drawnY - y) < 1.5,
        `drawn at ${drawnX}, ${drawnY} and marked at ${x}, ${y}`,
      );
    };
    assert.equal((await stretch()).toFixed(2), (1.6 ** 3).toFixed(2));
    await assertInPlace();
    await page.clock.runFor(200);
    assert.equal(await stretch(), 1);
    await assertInPlace();
  },
);
