// The finding on several files, and two versions of a game side by side.

import { ask } from "./api.js";
import { bar, showPage } from "./forms.js";
import { standingsTable } from "./standings.js";
import { box, button, download, element, paragraph } from "./viewer/dom.js";

/** @import { Viewer } from "./viewer/viewer.js" */

/** @param {string[]} lines */
function report(lines) {
  return box(
    "account",
    lines.map((line) => paragraph(line, "report")),
  );
}

/** @param {Checked} checked @param {Parting} [parting] */
function forwarding({ page }, parting) {
  const proof = parting?.proof;
  return [
    button("Download the finding", () => download("finding.html", page)),
    proof && button("Download the proof", () => download("proof.pbem", proof)),
  ];
}

/**
 * @param {Checked} checked
 * @param {string} from The address to go back to.
 * @param {string} here This page's own.
 */
export function showFinding(checked, from, here) {
  const { verdict, isSound, lines, standings, ending, games, partings, labels } = checked;
  const parted = partings.flatMap((parting) => [
    element("h3", {}, parting.exhibits.map((place) => labels[place]).join(" and ")),
    box(
      "actions",
      button("See them side by side", () => (location.hash = here + parting.exhibits), {
        className: "primary",
      }),
      forwarding(checked, parting),
    ),
    report(parting.lines.filter((line) => line !== verdict)),
  ]);
  const listed = games.map(([exhibit, title, state]) =>
    element(
      "a",
      { className: "game", href: here + exhibit },
      element("h3", {}, title),
      element("span", { className: "mood" }, state),
    ),
  );
  showPage(
    bar("The finding", from, "Back"),
    element(
      "main",
      { className: "tournament" },
      element("h2", { className: isSound ? "" : "warning" }, verdict),
      ending && element("h3", {}, ending),
      standings.length > 0 && [paragraph(lines[0]), standingsTable(standings)],
      parted,
      parted.length > 0 && element("h3", {}, "The files"),
      report(lines.slice(standings.length ? 1 : 0)),

      !parted.length && box("actions", forwarding(checked)),
      listed.length > 0 && [element("h3", {}, "To look through"), ...listed],
    ),
  );
}

/**
 * Each opens on its first dice since they parted, or else where they did.
 * @param {Checked} checked
 * @param {Parting} parting
 * @param {string} back The finding's address.
 * @param {(inspection: Inspection, exhibit: number, newFrom: number) => Promise<Viewer>} viewerOf
 */
export async function showVersions(checked, parting, back, viewerOf) {
  const { exhibits, at, dice, lines } = parting;
  const versions = [];
  for (const [side, exhibit] of exhibits.entries()) {
    const inspection = await ask("inspect", { exhibit });
    if (!("log" in inspection)) return null;
    const viewer = await viewerOf(inspection, exhibit, at);
    const rolled =
      dice[side] === null
        ? "No dice were rolled in this version after they part."
        : `Dice were rolled in event ${dice[side]}.`;
    const heading = element(
      "header",
      {},
      element("h3", {}, checked.labels[exhibit]),
      button(`Where they part: event ${at}`, () => viewer.goTo(at)),
      paragraph(rolled, dice[side] === null ? "" : "warning"),
    );
    versions.push({ viewer, opening: dice[side] ?? at, node: box("", heading, viewer.root) });
  }
  showPage(
    bar("Two versions", back, "The finding"),
    box("parting", paragraph(lines[0], "warning"), forwarding(checked, parting)),
    box(
      "versions",
      versions.map(({ node }) => node),
    ),
  );
  for (const { viewer, opening } of versions) await viewer.goTo(opening);
  return null;
}
