// A stack, a pile or a card, large and spread out: for a moment under the pointer, or until it is
// closed after a click or a tap.

import { box, clamp, element, fill, iconButton } from "./dom.js";
import { captioned, isCard } from "./miniature.js";
import { fromTheTop } from "./pieces.js";

/** @import { Table } from "./table.js" */

/** How long the pointer must rest on a piece, in milliseconds. */
const RESTING = 180;

/** A glance shows no more than this many. */
const MOST_GLANCED = 12;

export class Spread {
  glance = element("div", { className: "spread glance", hidden: true });
  opened = element("div", { className: "spread opened", hidden: true });
  /** The piece under the pointer. @type {string | null} */
  pointed = null;
  /** Those that are opened out. @type {string[]} */
  units = [];
  timer = 0;

  /** @param {Table} table */
  constructor(table) {
    this.table = table;
  }

  /** It and all that lie with it or in it, from the top. @param {DrawnPiece} drawn */
  membersOf(drawn) {
    const { unit, lie, placing, bounds } = drawn;
    const here = this.table.windows.piecesIn(lie?.sort === "pile" ? unit : (lie?.window ?? ""));
    // What it nearly covers is shown too, though that is in another stack.
    const isNear = (/** @type {DrawnPiece} */ other) =>
      other.lie?.sort === lie?.sort &&
      Math.hypot(other.placing.x - placing.x, other.placing.y - placing.y) < bounds.width / 2;
    const near = this.table.windows.current?.name === lie?.window ? here.filter(isNear) : [];
    const stacks = near.map(({ stack }) => stack).filter(Boolean);
    const members =
      lie?.sort === "pile"
        ? here
        : here.filter((it) => near.includes(it) || stacks.includes(it.stack));
    members.sort(fromTheTop);
    return members.length ? members : [drawn];
  }

  /** @param {DrawnPiece} drawn @param {DrawnPiece[]} members */
  headingOf({ lie }, members) {
    if (lie?.sort === "pile") return `${lie.title}: ${lie.text}`;
    return [lie?.place, members.length > 1 && `${members.length} here`].filter(Boolean).join(": ");
  }

  /** @param {Touched | null} touch */
  pointAt(touch) {
    const drawn = this.table.windows.find(touch?.isFinger ? null : touch?.unit);
    const isPlain = !this.opened.hidden && this.units.includes(drawn?.unit ?? "");
    if (!touch || !drawn || (isPlain && !(touch.isInSpread && isCard(drawn)))) {
      clearTimeout(this.timer);
      [this.pointed, this.glance.hidden] = [null, true];
    } else if (drawn.unit !== this.pointed) {
      clearTimeout(this.timer);
      this.pointed = drawn.unit;
      this.timer = setTimeout(() => this.show(drawn, touch), this.glance.hidden ? RESTING : 0);
    }
  }

  /** @param {DrawnPiece} drawn @param {Touched} touch */
  show(drawn, { client: [x, y], isInSpread }) {
    const members = isInSpread ? [drawn] : this.membersOf(drawn);
    const shown = members.slice(0, drawn.lie?.sort === "pile" ? 1 : MOST_GLANCED);
    const heading = this.headingOf(drawn, members);
    fill(this.glance, heading && element("h3", {}, heading), box("members", shown.map(captioned)));
    this.glance.hidden = false;
    const { width, height } = this.glance.getBoundingClientRect();
    const fitsAbove = y - height - 34 > 0;
    const beside = x + width + 40 < innerWidth ? x + 36 : x - width - 36;
    Object.assign(this.glance.style, {
      left: `${clamp(fitsAbove ? x - width / 2 : beside, 4, innerWidth - width - 4)}px`,
      top: `${clamp(y - height - 34, 4, innerHeight - height - 4)}px`,
    });
  }

  /** A finger cannot hover, so for it even a lone piece is opened. @param {Touched} touch */
  open({ unit, isFinger, client: [, y] }) {
    const drawn = this.table.windows.find(unit);
    const members = drawn ? this.membersOf(drawn) : [];
    if (!drawn || (!isFinger && members.length === 1 && members[0] === drawn)) return;
    this.pointAt(null);
    this.units = members.map((it) => it.unit);
    const figures = members.map(captioned);
    figures.forEach((figure, place) => (figure.dataset.member = this.units[place]));
    const close = iconButton("Close", "M3 3L13 13M13 3L3 13", () => this.close());
    const heading = this.headingOf(drawn, members);
    fill(this.opened, close, heading && element("h3", {}, heading), box("members", figures));
    const { top, height } = this.table.picture.getBoundingClientRect();
    this.opened.classList.toggle("low", y < top + height / 2);
    this.opened.hidden = false;
  }

  close() {
    this.pointAt(null);
    [this.units, this.opened.hidden] = [[], true];
  }
}
