// VASSAL modules and saved games.

import { ask, lobby, upload } from "./api.js";
import { refreshPage } from "./arrivals.js";
import { complain, toast } from "./forms.js";
import { startGame } from "./starting.js";
import { isALog, offerReplay } from "./vassal.js";
import { lookForArtAgain } from "./viewer/art.js";
import { box, button, dialog, element, paragraph } from "./viewer/dom.js";

/** A picture that comes with a turn is that turn's. @param {File[]} files */
export function areImports(files) {
  return (
    files.every(({ name }) => /\.(vmod|vmdx|vext|vsav|vlog|png|jpe?g|gif|svg)$/i.test(name)) &&
    files.some(({ name }) => /\.(vmod|vmdx|vext|vsav|vlog)$/i.test(name))
  );
}

/** Each scenario among some files, with the pictures that it may name. @param {Upload[]} uploads */
export function withPictures(uploads) {
  const isScenario = (/** @type {Upload} */ { name }) => !/\.(png|jpe?g|gif|svg)$/i.test(name);
  const scenarios = uploads.some(isScenario) ? uploads.filter(isScenario) : uploads.slice(0, 1);
  const pictures = uploads.filter((file) => !scenarios.includes(file));
  return scenarios.map((file) => ({ file, pictures }));
}

/**
 * @param {File[]} files
 * @param {boolean} [isForArt] Whether it is brought for a game that has begun, and not to start one.
 */
export async function importModule(files, isForArt = false) {
  toast("Importing. A large module takes a little while.");
  const { scenarios, secrets, leftOut, commands, pictures } = await ask("module", {
    files: await Promise.all(files.map(upload)),
  });
  toast(`Imported ${pictures} ${pictures === 1 ? "picture" : "pictures"}.`);
  lookForArtAgain();
  refreshPage();
  if (!scenarios.length || (isForArt && !secrets.length)) return;
  const start = async (/** @type {Upload} */ file) => {
    shown.close();
    await startGame(await lobby(), file);
  };
  const offered = scenarios.map(({ title, pieces, file }) =>
    button(`${title} (${pieces} pieces)`, () => start(file).catch(complain), {
      className: "choice",
    }),
  );
  const omitted =
    leftOut.length > 0 &&
    element(
      "details",
      {},
      element("summary", {}, "Left out, for the players to do by hand"),
      leftOut.map((line) => paragraph(line, "quiet")),
    );
  const logs = files.filter(isALog);
  const replay = () => {
    shown.close();
    offerReplay(logs);
  };
  const shown = dialog(
    "Imported",
    secrets.map((line) => paragraph(line, "warning")),
    paragraph("Its art now shows in every game of it here. To start a game, choose a set-up."),
    box("menu", offered),
    logs.length > 0 && box("chips", button("Make a page that replays the logs", replay)),
    commands.map((line) => paragraph(line, "quiet")),
    omitted,
  );
}
