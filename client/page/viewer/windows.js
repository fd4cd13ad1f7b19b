// A table of several windows: one map at a time under its tab, with the hands and piles beside it.

import { box, button, element, fill, iconButton, paragraph } from "./dom.js";
import { menuButton } from "./menu.js";
import { namesOf } from "./names.js";
import { fromTheTop } from "./pieces.js";
import { Racks } from "./racks.js";

/** @import { Child } from "./dom.js" */
/** @import { MenuLine } from "./menu.js" */
/** @import { Table } from "./table.js" */

/** In pixels. A map opens whole unless its counters would be narrower than the first of these. */
const COUNTER = { least: 22, opening: 34 };

/** In letters, in a list of contents. */
const LONGEST_TITLE = 60;

export class Windows {
  tabs = element("div", { className: "maps", role: "tablist", ariaLabel: "Maps" });
  /** The module's own charts and help files, for whoever has them. @type {MenuLine[]} */
  charts = [];
  chartsButton = menuButton("Charts", () => [...this.papers, "rule", ...this.charts]);
  root = element("div", { className: "window-bar", hidden: true }, this.tabs, this.chartsButton);
  reading = element("section", { className: "reading", hidden: true });
  /** How far down each thing had been read, by its title. @type {Map<string, number>} */
  bookmarks = new Map();
  racks = new Racks();
  /** @type {Drawing | null} */
  drawing = null;
  /** All that is drawn, in any window. @type {Map<string, DrawnPiece>} */
  pieces = new Map();
  /** The same, of the position that was shown before. */
  before = this.pieces;
  /** The counters that the tray shows. @type {Map<string, DrawnPiece>} */
  inTray = new Map();
  /** The maps that the viewer has tabs for. @type {TableWindow[]} */
  maps = [];
  /** @type {TableWindow | null} */
  current = null;
  /** Where the camera was left on each map. @type {Map<string, [Spot, number]>} */
  views = new Map();
  /** @type {string | null} */
  seat = null;
  /** What the cards wait for. @type {string[]} */
  waiting = [];
  /** Whether the map shows a move that the drawing lacks. */
  isAhead = false;
  onOpen = () => {};

  /** @param {Table} table */
  constructor(table) {
    this.table = table;
  }

  /** @param {string | null | undefined} unit */
  find(unit) {
    return unit ? (this.pieces.get(unit) ?? this.inTray.get(unit)) : undefined;
  }

  /** @param {string} window */
  piecesIn(window) {
    return this.drawing?.pieces.filter(({ lie }) => lie?.window === window) ?? [];
  }

  /** @returns {MenuLine[]} */
  get papers() {
    const entry = (/** @type {Paper} */ { title, paragraphs, rows }) => ({
      label: title,
      run: () => this.read(title, [...paragraphs.map((line) => paragraph(line)), tableOf(rows)]),
    });
    return this.drawing?.papers.map(entry) ?? [];
  }

  /**
   * Lays something over the map, and leaves the hand and the dice to be used.
   * @param {string} title
   * @param {HTMLElement[]} parts
   */
  read(title, parts) {
    const close = iconButton("Close", "M3 3L13 13M13 3L3 13", () => (this.reading.hidden = true));
    const leaf = element("div", { className: "leaf", tabIndex: 0 }, parts);
    const contents = contentsOf(leaf);
    const jump = contents.length > 2 && menuButton("Go to", () => contents);
    const heading = element("header", {}, element("h2", {}, title), jump, close);
    fill(this.reading, heading, leaf).hidden = false;
    // Its pictures have no height until they are loaded.
    const loading = [...leaf.querySelectorAll("img")].filter((it) => !it.complete);
    const loads = loading.map((it) => new Promise((done) => (it.onload = it.onerror = done)));
    Promise.all(loads).then(() => {
      leaf.scrollTop = this.bookmarks.get(title) ?? 0;
      leaf.onscroll = () => leaf.clientHeight && this.bookmarks.set(title, leaf.scrollTop);
    });
  }

  /** @param {MenuLine[]} charts */
  offerCharts(charts) {
    this.charts = charts;
    this.chartsButton.hidden = !charts.length && !this.drawing?.papers.length;
    this.root.hidden = this.maps.length < 2 && this.chartsButton.hidden;
  }

  /** @param {Drawing} drawing */
  show(drawing) {
    if (drawing === this.drawing) return;
    this.drawing = drawing;
    [this.before, this.pieces] = [this.pieces, new Map(drawing.pieces.map((it) => [it.unit, it]))];
    // What stands in a private window is hidden, so only those who may see it have it drawn.
    const isSeen = (/** @type {TableWindow} */ { name, seats }) =>
      !seats || seats.includes(this.seat ?? "") || this.piecesIn(name).some(({ side }) => side);
    const maps = drawing.windows.filter((it, at) => it.holds === "map" && (!at || isSeen(it)));
    if (maps.map(({ name }) => name).join() !== this.maps.map(({ name }) => name).join())
      fill(
        this.tabs,
        maps.map((map) => this.tabOf(map)),
      );
    this.maps = maps;
    this.offerCharts(this.charts);
    this.racks.show(drawing.windows, (name) => this.piecesIn(name), this.seat, this.waiting);
    this.paint(maps.find(({ name }) => name === this.current?.name) ?? maps[0]);
  }

  /** @param {TableWindow} map */
  tabOf({ name, title, seats }) {
    const tab = button(title, () => this.open(name), {
      role: "tab",
      className: seats ? "private" : "",
      title: seats ? `Only ${namesOf(seats)} can see what is put here` : "",
    });
    tab.dataset.window = name;
    return tab;
  }

  /** Gives whether the viewer has such a map. @param {string} name */
  open(name) {
    const map = this.maps.find((it) => it.name === name);
    if (map) this.reading.hidden = true;
    if (map && map !== this.current) {
      this.table.spread.close();
      this.paint(map);
      this.onOpen();
    }
    return map !== undefined;
  }

  /** @param {TableWindow} map */
  paint(map) {
    const { table, drawing, current } = this;
    if (!drawing) return;
    const { name, bounds, ground } = (this.current = map);
    const pieces = this.piecesIn(name);
    this.isAhead = false;
    const marks = pieces.flatMap(({ lie }) => lie?.trail ?? []);
    table.canvas.show({ ...drawing, bounds, ground: [ground], marks, pieces });
    for (const tab of /** @type {HTMLCollectionOf<HTMLElement>} */ (this.tabs.children))
      tab.ariaSelected = String(tab.dataset.window === name);
    if (name === current?.name) return;
    const { camera } = table;
    table.picture.dataset.window = name;
    if (current) this.views.set(current.name, [camera.centre, camera.isWhole ? 0 : camera.scale]);
    camera.whole = bounds;
    camera.measure();
    camera.move(...(this.views.get(name) ?? this.firstView(map, pieces)));
  }

  /**
   * Shows pieces on a spot of the open map, until it is next painted.
   * @param {string[]} units
   * @param {Spot} spot
   */
  anticipate(units, [x, y]) {
    const moving = units
      .flatMap((unit) => this.find(unit) ?? [])
      .filter(({ lie }) => lie?.sort !== "pile")
      .sort((one, other) => fromTheTop(other, one));
    const staying = this.piecesIn(this.current?.name ?? "").filter((it) => !moving.includes(it));
    const top = staying.reduce((most, { lie }) => Math.max(most, lie?.height ?? 0), 0);
    const landed = moving.map((drawn, place) => {
      const { placing, transform, stack, lie } = drawn;
      const foot = moving.find((it) => stack && it.stack === stack) ?? drawn;
      const [right, down] = [x - foot.placing.x, y - foot.placing.y];
      return {
        ...drawn,
        placing: { ...placing, x: placing.x + right, y: placing.y + down },
        transform: `translate(${right} ${down}) ${transform}`,
        lie: lie && { ...lie, height: top + 1 + place },
      };
    });
    this.table.pieces.show([...staying, ...landed]);
    this.isAhead = true;
  }

  /** Puts back what was anticipated and has not happened. Gives whether there was any. */
  takeBack() {
    const { isAhead, current } = this;
    if (isAhead && current) this.paint(current);
    return isAhead;
  }

  /** @param {TableWindow} map @param {DrawnPiece[]} pieces @returns {[Spot, number]} */
  firstView({ bounds, unit }, pieces) {
    const counters = pieces.filter(({ lie }) => lie?.sort === "counter");
    const median = (/** @type {"x" | "y"} */ axis, /** @type {number} */ length) =>
      counters.map(({ placing }) => placing[axis]).sort((a, b) => a - b)[counters.length >> 1] ??
      length / 2;
    const isLegible = this.table.camera.fit(bounds) * unit >= COUNTER.least;
    return [
      [median("x", bounds.width), median("y", bounds.height)],
      isLegible ? 0 : COUNTER.opening / unit,
    ];
  }

  /**
   * Turns to the first of these pieces, with as many of the rest and of the places that they have
   * left as can be read at once.
   * @param {string[]} units
   */
  follow(units) {
    const each = units.flatMap((unit) => [this.pieces.get(unit), this.before.get(unit)]);
    const known = each.filter((it) => it !== undefined);
    const isGone = (/** @type {DrawnPiece} */ it) =>
      this.pieces.get(it.unit) !== it && it.lie?.sort !== "counter";
    const first = known.find((it) => !isGone(it) && this.open(it.lie?.window ?? ""));
    if (!first) return;
    const { camera, legible } = this.table;
    const areas = known.filter(({ lie }) => lie?.window === first.lie?.window).map(areaAround);
    const area = areas.reduce((all, next) => {
      const both = areaOfBoth(all, next);
      return camera.fit(both) > legible * 0.85 ? both : all;
    }, areaAround(first));
    camera.bring(area, legible);
  }
}

/** @param {DrawnPiece} drawn @returns {Bounds} */
function areaAround({ placing: { x, y }, bounds: { width, height } }) {
  return { x: x - width * 0.7, y: y - height * 0.7, width: width * 1.4, height: height * 1.4 };
}

/** @param {Bounds} one @param {Bounds} other @returns {Bounds} */
function areaOfBoth(one, other) {
  const [x, y] = [Math.min(one.x, other.x), Math.min(one.y, other.y)];
  const right = Math.max(one.x + one.width, other.x + other.width);
  const bottom = Math.max(one.y + one.height, other.y + other.height);
  return { x, y, width: right - x, height: bottom - y };
}

/** Its headings, and its tables by their first words. @param {HTMLElement} leaf @returns {MenuLine[]} */
function contentsOf(leaf) {
  return [...leaf.querySelectorAll("h3, table")].map((part) => {
    const cells = [...part.querySelectorAll("th, td")].map((it) => it.textContent).filter(Boolean);
    const label = cells.length
      ? `Table: ${cells.slice(0, 3).join(", ")}`
      : (part.textContent ?? "");
    const down = () => part.getBoundingClientRect().top - leaf.getBoundingClientRect().top;
    return { label: label.slice(0, LONGEST_TITLE), run: () => leaf.scrollBy(0, down() - 8) };
  });
}

/** The first row and the first column are headings. @param {Child[][]} rows */
export function tableOf(rows) {
  // Odds such as 1-3 must not be broken over two lines.
  const styleOf = (/** @type {Child} */ cell) =>
    typeof cell === "string" && cell.length <= 5 ? { className: "short" } : {};
  const row = (/** @type {Child[]} */ cells, /** @type {number} */ place) =>
    element(
      "tr",
      {},
      cells.map((cell, column) => element(place && column ? "td" : "th", styleOf(cell), cell)),
    );
  return box("results", element("table", {}, rows.map(row)));
}
