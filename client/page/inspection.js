// Anyone's games, checked and shown with no key and no seat. Every word of it is worked out from
// the logs.

import { ask, fileOf, upload } from "./api.js";
import { fileList } from "./files.js";
import { showFinding, showVersions } from "./finding.js";
import { bar, chooseFiles, complain, showPage } from "./forms.js";
import { Review } from "./review.js";
import { box, button, dialog, download, element, paragraph } from "./viewer/dom.js";
import { Viewer } from "./viewer/viewer.js";

/**
 * The address of what was last checked. After it may come an exhibit's place, which is also what
 * requests call that, or the places of two that part.
 */
export const INSPECTED = "?";

/**
 * One sound log, or else the finding on several; and the address that it was checked from.
 * @type {{ lone: Inspection, from: string } | { checked: Checked, from: string } | null}
 */
let desk = null;

/** The window's event for a player who has gone to look for a file to check. */
export const CHOOSING = "choosing";

/** @param {string} label */
export function checkButton(label, isForFolder = false) {
  return button(label, () => {
    chooseFiles((files) => checkGame(files).catch(complain), isForFolder);
    dispatchEvent(new Event(CHOOSING));
  });
}

/** @param {File[]} files */
export async function checkGame(files) {
  // A folder's files keep their places in it.
  const named = async (/** @type {File} */ file) => ({
    ...(await upload(file)),
    name: file.webkitRelativePath || file.name,
  });
  await lay(await ask("check", { files: await Promise.all(files.map(named)) }), files[0].name);
}

/** Sets one of the player's games beside the other versions of it. @param {string} game */
export async function compareVersions(game) {
  await lay(await ask("evidence", { game }), game);
}

/** @param {string} game */
export function evidencePanel(game) {
  return box(
    "orders",
    element("h3", {}, "Another version of this game is kept as evidence"),
    box(
      "chips",
      button("Compare the versions", () => compareVersions(game).catch(complain)),
    ),
  );
}

/** Shows what was checked, or with `null` the one game that was. @param {Checked | null} checked @param {string} name */
export async function lay(checked, name) {
  const from = location.hash.startsWith(`#${INSPECTED}`) ? "#" : location.hash || "#";
  desk = checked && { checked, from };
  if (!checked) {
    const lone = await ask("inspect", { exhibit: 0 });
    if (!("log" in lone)) return void dialog(`${name} is not sound`, report(lone.finding));
    desk = { lone, from: "#" };
  }
  if (location.hash === `#${INSPECTED}`) dispatchEvent(new HashChangeEvent("hashchange"));
  else location.hash = INSPECTED;
}

export function hasInspected() {
  return desk !== null;
}

/**
 * Gives the viewer that the keys should go to.
 * @param {string} places What the address has after `INSPECTED`.
 */
export async function showInspected(places) {
  if (!desk) return null;
  if ("lone" in desk) return showSound(desk.lone, 0, ["#", "All games"]);
  const { checked, from } = desk;
  const parting = checked.partings.find(({ exhibits }) => String(exhibits) === places);
  if (parting) return showVersions(checked, parting, `#${INSPECTED}`, viewerOf);
  const one = /^\d+$/.test(places) && (await ask("inspect", { exhibit: Number(places) }));
  if (one && "log" in one) return showSound(one, Number(places), [`#${INSPECTED}`, "The finding"]);
  showFinding(checked, from, `#${INSPECTED}`);
  return null;
}

/** Gives an archived page's viewer, or else the finding against it. @param {File} page */
export async function showArchived(page) {
  await ask("check", { files: [await upload(page)] });
  const answer = await ask("inspect", { exhibit: 0 });
  return "log" in answer
    ? showSound(answer, 0, ["index.html", "All games"])
    : report(answer.finding);
}

/** @param {string[]} lines */
function report(lines) {
  return lines.map((line) => paragraph(line, "report"));
}

/**
 * @param {Inspection} inspection
 * @param {number} exhibit
 * @param {number} newFrom The first event to mark in its story.
 */
async function viewerOf(inspection, exhibit, newFrom) {
  const { credits, hasTable, finding, luck, views, files, copies, log } = inspection;
  const name = INSPECTED + exhibit;
  const events = await ask("story", { game: name });
  const viewer = new Viewer(
    new Review(() => ({ name, head: "", events: events.length })),
    hasTable,
  );
  viewer.onError = complain;
  viewer.addTab("Luck", box("text luck", report(luck)));
  const save = button("Save the game as a file", () => download("game.pbem", log));
  const heading = element("h3", {}, "Checked in this browser");
  viewer.addTab("Verdict", box("text", heading, report(finding), paragraph(credits), save));
  const copyOf = async (/** @type {ShownFile} */ { sha256 }) =>
    fileOf(/** @type {Upload} */ (copies[sha256]));
  if (files.length) viewer.addTab("Files", box("text", fileList(files, copyOf)));
  viewer.last = events.length - 1;
  viewer.offerViews(views);
  viewer.tell(events, newFrom);
  return viewer;
}

/**
 * @param {Inspection} inspection
 * @param {number} exhibit
 * @param {[href: string, name: string]} back
 */
async function showSound(inspection, exhibit, [href, name]) {
  const viewer = await viewerOf(inspection, exhibit, Infinity);
  const result = element("span", { className: "result" }, `Sound. ${inspection.result}`);
  showPage(bar(inspection.title, href, name, viewer.clock, box("gap"), result), viewer.root);
  await viewer.goTo(viewer.last);
  return viewer;
}
