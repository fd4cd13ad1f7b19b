// Taking turns in VASSAL: the game out as its files, and a log of it back in.

import { ask, downloadFile, upload } from "./api.js";
import { complain, field, fileButton, formDialog, toast } from "./forms.js";
import { box, button, details, dialog, element, paragraph } from "./viewer/dom.js";

/** @import { GamePage } from "./game.js" */

/** @type {GamePage | null} */
let last = null;

/** The game that is on the screen, if any is. */
export function gameShown() {
  return last?.viewer.root.isConnected ? last : null;
}

/** @param {File} file */
export function isALog({ name }) {
  return /\.vlog$/i.test(name);
}

/** One that a turn attaches is not the player's to draft. @param {File} file */
export function isMyLog(file) {
  const game = gameShown()?.game;
  const isAwaited = game?.files.some(({ name, isHere }) => name === file.name && !isHere);
  return isALog(file) && Boolean(game?.hasModule) && !isAwaited;
}

/** @param {File[]} files */
export async function takeLogs(files) {
  const page = gameShown();
  if (!page) return;
  for (const file of files.toSorted((a, b) => a.lastModified - b.lastModified)) {
    const sent = { file: await upload(file) };
    const { summary, notes } = await page.change("vlog", sent, async (answer) => answer);
    await page.reload(false);
    const said = notes.flatMap(([heading, lines]) => [
      paragraph(heading),
      lines.length > 0 &&
        element(
          "ul",
          {},
          lines.map((line) => element("li", {}, line)),
        ),
    ]);
    if (notes.length) dialog(file.name, paragraph(summary), said);
    else toast(summary);
  }
}

/** @param {GamePage} page */
export function vassalButton(page) {
  last = page;
  return page.game.hasModule && button("VASSAL", () => offerFiles(page));
}

/** @param {GamePage} page */
function offerFiles(page) {
  const password = element("input", { type: "password", autocomplete: "off" });
  const save = (/** @type {boolean} */ isALog) => async () => {
    const wanted = { isALog, password: password.value };
    downloadFile(await page.change("vassal-file", wanted, async (answer) => answer));
    if (password.value) await page.reload(false);
  };
  const bring = fileButton("Bring my log", (files) => {
    shown.close();
    takeLogs(files).catch(complain);
  });
  const shown = dialog(
    "Take your turn in VASSAL",
    paragraph(
      "1. Download the game, and open it in VASSAL. It has your secrets, so it is for you alone.",
    ),
    box(
      "chips",
      button("Download what has happened", () => save(true)().catch(complain), {
        className: "primary",
      }),
      button("Download the position", () => save(false)().catch(complain)),
    ),
    paragraph("2. There, step to the end, begin a log, play, and end the log."),
    paragraph("3. Drop that log on this page, ask for any dice here, and press Send."),
    box("chips", bring),
    details(
      field(
        "Your VASSAL password",
        password,
        "Only needed if VASSAL will not let you handle your own masked pieces. It stays here.",
      ),
    ),
  );
}

/** Makes a page that replays an old game. @param {File[]} logs */
export function offerReplay(logs) {
  const [secrets, art] = [false, true].map((checked) =>
    element("input", { type: "checkbox", checked }),
  );
  const tick = (/** @type {HTMLElement} */ input, /** @type {string} */ words) =>
    element("label", { className: "field" }, element("span", {}, input, ` ${words}`));
  const save = async () => {
    const files = await Promise.all(logs.map(upload));
    downloadFile(await ask("replay", { files, secrets: secrets.checked, art: art.checked }));
  };
  formDialog(
    "Replay an old game",
    [
      paragraph("The page replays these logs in any browser. Nothing in it is signed or proved."),
      tick(secrets, "Show the hands, and the masked and invisible pieces"),
      tick(art, "Put in the module's art (to publish it, ask its makers)"),
    ],
    { "Download the page": save },
  );
}
