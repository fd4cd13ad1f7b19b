// A tournament's standings.

import { box, element } from "./viewer/dom.js";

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
      it.name + (it.withdrawn ? " (withdrawn)" : it.knockedOut ? " (out)" : ""),
      it.points,
      it.buchholz,
      it.sonnebornBerger,
      it.headToHead,
      it.rating ?? "",
    ]),
  );
  const headings = ["", "Player", "Points", "Buchholz", "S-B", "Head to head", "Rating"];
  return box("wide", element("table", {}, row("th", headings), rows));
}
