// The charts and help files of the player's own module.

import { ask, downloadFile, fileOf } from "./api.js";
import { complain, toast } from "./forms.js";
import { element, paragraph } from "./viewer/dom.js";
import { tableOf } from "./viewer/windows.js";

/** @import { Child } from "./viewer/dom.js" */
/** @import { Windows } from "./viewer/windows.js" */

/** That of the last PDF to be shown. */
let pdfAddress = "";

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
  // A PDF that was only closed opens at the same page.
  if (windows.reading.querySelector(`iframe[name="${number}"]`)) {
    windows.reading.hidden = false;
    return;
  }
  const { title, parts, file } = await ask("chart", { game, number });
  // A phone's browser shows none of a PDF in a frame, or only its first page.
  if (file && navigator.pdfViewerEnabled && matchMedia("(pointer: fine)").matches)
    return windows.read(title, [frameOf(fileOf(file), title, number)]);
  if (file) {
    downloadFile(file);
    return toast(`${title} is a PDF, and has been saved as ${file.name}.`);
  }
  const hashes = parts.flatMap((part) => (part.is === "picture" ? [part.sha256] : []));
  const art = await ask("art", { hashes });
  /** @type {Child[][]} */
  const rows = [];
  /** A cell's picture comes before its row, and leaves the cell empty. @param {number} place */
  const isInACell = (place) => {
    const next = parts[place + 1];
    return parts[place]?.is === "picture" && next?.is === "row" && next.cells.includes("");
  };
  const pictureAt = (/** @type {number} */ place) => {
    const part = parts[place];
    return part.is === "picture" && art[part.sha256] ? pictureOf(art[part.sha256], title) : null;
  };
  const shown = parts.flatMap((part, place) => {
    if (part.is === "picture") return (!isInACell(place) && pictureAt(place)) || [];
    if (part.is === "heading") return [element("h3", {}, part.text)];
    if (part.is === "text") return [paragraph(part.text, "report")];
    const pictured = isInACell(place - 1) ? part.cells.indexOf("") : -1;
    rows.push(part.cells.map((cell, at) => (at === pictured ? pictureAt(place - 1) : cell)));
    const goesOn = parts[place + 1]?.is === "row" || isInACell(place + 1);
    return goesOn ? [] : [tableOf(rows.splice(0))];
  });
  windows.read(title, shown);
}

/**
 * The browser's own reader shows it. Its type is ours, so that it can never be taken for a page.
 * @param {Blob} pdf
 * @param {string} title
 * @param {number} number
 */
function frameOf(pdf, title, number) {
  URL.revokeObjectURL(pdfAddress);
  pdfAddress = URL.createObjectURL(new Blob([pdf], { type: "application/pdf" }));
  const src = `${pdfAddress}#navpanes=0&view=FitH`;
  return element("iframe", { src, title, name: String(number) });
}

/**
 * It fits the table's width until it is clicked, and what was clicked then stays in its place.
 * @param {string} src
 * @param {string} alt
 */
function pictureOf(src, alt) {
  const enlarge = (/** @type {MouseEvent} */ { offsetX, offsetY }) => {
    const width = picture.width;
    picture.classList.toggle("enlarged");
    const growth = picture.width / width - 1;
    picture.closest(".leaf")?.scrollBy(offsetX * growth, offsetY * growth);
  };
  const picture = element("img", { src, alt, tabIndex: 0, onclick: enlarge });
  picture.onkeydown = ({ key }) => key !== "Enter" || picture.classList.toggle("enlarged");
  return picture;
}
