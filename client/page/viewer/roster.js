// Every piece on the maps, by place, to be searched and found.

import { box, button, element, fill, paragraph } from "./dom.js";

/** @import { Table } from "./table.js" */

const MOST_PLACES = 150;

export class Roster {
  search = element("input", {
    type: "search",
    placeholder: "Find a piece or a place",
    ariaLabel: "Find a piece or a place",
    oninput: () => this.list(),
  });
  places = box("");
  /** What else there is to know, which gives way to a search. */
  records = box("");
  root = box("roster", this.search, this.records, this.places);

  /** @param {Table} table */
  constructor(table) {
    this.table = table;
  }

  /** @param {HTMLElement[]} records */
  show(records) {
    fill(this.records, records);
    this.list();
    return this.root;
  }

  list() {
    this.records.hidden = this.search.value !== "";
    const { windows } = this.table;
    const words = this.search.value.toLowerCase().split(/\s+/);
    /** @type {Map<string, DrawnPiece[]>} */
    const places = new Map();
    for (const map of windows.maps)
      for (const drawn of windows.piecesIn(map.name)) {
        const { sort, title, place = "" } = drawn.lie ?? {};
        const where = map === windows.maps[0] ? place : `${map.title}: ${place}`;
        const all = `${title} ${where}`.toLowerCase();
        if (sort !== "furniture" && words.every((word) => all.includes(word)))
          places.set(where, [...(places.get(where) ?? []), drawn]);
      }
    const rows = [...places].sort(([a], [b]) => a.localeCompare(b, "en", { numeric: true }));
    const more = rows.length - MOST_PLACES;
    fill(
      this.places,
      rows.slice(0, MOST_PLACES).map(([place, pieces]) => this.row(place, pieces)),
      more > 0 && paragraph(`And ${more} more places. Type a name to find one.`, "quiet"),
      !rows.length && paragraph("No piece that you can see fits that.", "quiet"),
    );
  }

  /** @param {string} place @param {DrawnPiece[]} pieces */
  row(place, pieces) {
    const units = pieces.map(({ unit }) => unit);
    const show = () => {
      this.table.spread.close();
      this.table.bring(units);
      this.table.ring("told", units);
    };
    const names = pieces.map(({ lie }) => lie?.title).join("; ");
    return button([element("strong", {}, `${place}: `), names], show, { className: "line" });
  }
}
