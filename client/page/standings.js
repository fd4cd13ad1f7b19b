// A tournament's standings.

import { box, element, paragraph } from "./viewer/dom.js";

const TIE_BREAKS =
  "Buchholz is the sum of the opponents' points. S-B (Sonneborn-Berger) is that of the opponents beaten, with half for those drawn with. Head to head is the points won from those who are level.";

/** @param {Placed[]} standings */
export function standingsTable(standings) {
  const isSeeded = standings.some(({ rating }) => rating !== null);
  const row = (/** @type {"td" | "th"} */ tag, /** @type {unknown[]} */ values) =>
    element(
      "tr",
      {},
      values.slice(0, isSeeded ? undefined : -1).map((value) => element(tag, {}, String(value))),
    );
  const rows = standings.map((it) =>
    row("td", [
      it.place,
      it.typedName + (it.withdrawn ? " (withdrawn)" : it.knockedOut ? " (out)" : ""),
      it.points,
      it.buchholz,
      it.sonnebornBerger,
      it.headToHead,
      it.rating ?? "",
    ]),
  );
  const headings = ["Place", "Player", "Points", "Buchholz", "S-B", "Head to head", "Rating"];
  const table = element("table", {}, row("th", headings), rows);
  return box(
    "",
    element("div", { className: "wide", tabIndex: 0 }, table),
    paragraph(TIE_BREAKS, "quiet"),
  );
}
