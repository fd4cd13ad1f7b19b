// What any screen must keep to, for a player who has read nothing or cannot use a mouse.

import assert from "node:assert/strict";
import axe from "axe-core";

/** Our own words, which a player meets only under Details. */
const JARGON =
  /\b(slips?|deput(y|ies)|branch(es)?|forks?|raced?|hash(es)?|logs?|fingerprints?|signs?|signed|drafts?|bots?|homes?|taken in|[0-9a-f]{16,}|\d{4}-\d\d-\d\d|pat-o-neil)\b/i;

/** The words that can be read in the top dialog, or else on the page. A field's own text is not among them. */
export function wordsShown({ page }) {
  return page.evaluate(() => {
    const top = [...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body;
    // A key's words are drawn by lot, and may be any.
    return top.innerText.replace(top.querySelector(".key-words")?.innerText ?? "", "");
  });
}

export async function assertPlain(player) {
  assert.doesNotMatch(await wordsShown(player), JARGON);
}

/** Fails on any finding of axe-core's that is serious or worse. */
export async function assertAccessible({ page }) {
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ["violations"] }));
  const grave = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  assert.deepEqual(
    grave.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html.slice(0, 150)}`)),
    [],
  );
}
