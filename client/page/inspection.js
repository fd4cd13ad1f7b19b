// Anyone's game, checked and shown with no key and no seat. Every word of it is worked out from the
// log.

import { ask, fileOf, upload } from "./api.js";
import { fileList } from "./files.js";
import { complain, showPage } from "./forms.js";
import { Review } from "./review.js";
import { box, button, dialog, download, element, paragraph } from "./viewer/dom.js";
import { Viewer } from "./viewer/viewer.js";

/** What requests, and the address, call the game last checked. */
export const INSPECTED = "?";

/** @type {Inspected | null} */
export let inspected = null;

/** Gives the finding against a file, or nothing if it is now `inspected`. @param {File} file */
export async function inspect(file) {
  const answer = await ask("inspect", { file: await upload(file) });
  if (!("log" in answer)) return report(answer.finding);
  inspected = new Inspected(answer, await ask("story", { game: INSPECTED }));
  return null;
}

/** @param {File} file */
export async function checkGame(file) {
  const finding = await inspect(file);
  if (finding) dialog(`${file.name} is not sound`, finding);
  else if (location.hash === `#${INSPECTED}`) dispatchEvent(new HashChangeEvent("hashchange"));
  else location.hash = INSPECTED;
}

/** @param {string[]} lines */
function report(lines) {
  return lines.map((line) => paragraph(line, "report"));
}

class Inspected {
  /** @param {Inspection} inspection @param {Told[]} events */
  constructor(inspection, events) {
    this.inspection = inspection;
    this.events = events;
  }

  /** @param {string} list The address of the list of games. */
  async open(list) {
    const {
      events,
      inspection: { title, result, credits, hasTable, finding, luck, views, files, copies, log },
    } = this;
    const viewer = new Viewer(
      new Review(() => ({ name: INSPECTED, head: "", events: events.length })),
      hasTable,
    );
    viewer.onError = complain;
    viewer.addTab("Luck", box("text luck", report(luck)));
    const save = button("Download the log", () => download("game.pbem", log));
    viewer.addTab(
      "Verdict",
      box(
        "text",
        element("h3", {}, "Checked in this browser"),
        report(finding),
        paragraph(credits),
        save,
      ),
    );
    if (files.length)
      viewer.addTab(
        "Files",
        box(
          "text",
          fileList(files, async ({ sha256 }) => fileOf(/** @type {Upload} */ (copies[sha256]))),
        ),
      );
    const back = element("a", { href: list }, "\u2039 All games");
    document.title = title;
    showPage(
      element(
        "header",
        { className: "bar" },
        back,
        element("h1", {}, title),
        viewer.clock,
        box("gap"),
        element("span", { className: "result" }, `Sound. ${result}`),
      ),
      viewer.root,
    );
    viewer.last = events.length - 1;
    viewer.offerViews(views);
    viewer.tell(events, Infinity);
    await viewer.goTo(viewer.last);
    return viewer;
  }
}
