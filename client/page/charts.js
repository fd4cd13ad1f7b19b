// The charts and help files of the player's own module.

import { ask, fileOf } from "./api.js";
import { complain, toast } from "./forms.js";
import { download, element, paragraph } from "./viewer/dom.js";
import { tableOf } from "./viewer/windows.js";

/** @import { Windows } from "./viewer/windows.js" */

/** @param {string} game @param {Windows} windows */
export async function offerCharts(game, windows) {
  const titles = await ask("charts", { game });
  const entry = (/** @type {string} */ label, /** @type {number} */ number) => ({
    label,
    run: () => openChart(game, number, windows).catch(complain),
  });
  windows.offerCharts(titles.map(entry));
}

/** @param {string} game @param {number} number @param {Windows} windows */
async function openChart(game, number, windows) {
  const { title, parts, file } = await ask("chart", { game, number });
  if (file) {
    download(file.name, fileOf(file));
    return toast(`${title} is a PDF, and has been saved as ${file.name}.`);
  }
  const hashes = parts.flatMap((part) => (part.is === "picture" ? [part.sha256] : []));
  const art = await ask("art", { hashes });
  /** @type {string[][]} */
  let rows = [];
  const shown = parts.flatMap((part, place) => {
    if (part.is === "picture") return art[part.sha256] ? [pictureOf(art[part.sha256], title)] : [];
    if (part.is === "heading") return [element("h3", {}, part.text)];
    if (part.is === "text") return [paragraph(part.text, "report")];
    rows = parts[place - 1]?.is === "row" ? [...rows, part.cells] : [part.cells];
    return parts[place + 1]?.is === "row" ? [] : [tableOf(rows)];
  });
  windows.read(title, shown);
}

/** It fits the table's width, until it is clicked. @param {string} src @param {string} alt */
function pictureOf(src, alt) {
  const enlarge = () => picture.classList.toggle("enlarged");
  const picture = element("img", { src, alt, tabIndex: 0, onclick: enlarge });
  picture.onkeydown = ({ key }) => key !== "Enter" || enlarge();
  return picture;
}
