// Pointing at the table from the keyboard. Tab brings up a crosshair, which does what a mouse does.

import { box, clamp, element, paragraph } from "./dom.js";

/** @import { Table } from "./table.js" */

/** How far an arrow key moves it, in pixels: as a rule, and with Shift. */
const STRIDE = { usual: 20, fine: 3 };

/** @type {Record<string, Spot | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** What can be pointed at, besides the pieces on the map. */
const BESIDE_THE_PIECES =
  "[data-member], [data-grip], :is(.racks, .counters) [data-unit], .racks [data-window]";

const CROSSHAIR_KEYS =
  "Arrows point (finely with Shift). Page Down and Page Up go from piece to piece. Enter picks up or orders, Shift+Enter adds a piece, Space drops what is held here, and Shift+F10 opens a menu.";

export class Crosshair {
  sight = element("div", {
    className: "crosshair",
    tabIndex: 0,
    role: "application",
    ariaLabel: `Point at the table. ${CROSSHAIR_KEYS}`,
  });
  root = box("", this.sight, paragraph(CROSSHAIR_KEYS, "crosshair-keys"));
  /** On the screen. @type {Spot} */
  at = [0, 0];
  /** Where something was last picked up. @type {Touched | null} */
  from = null;
  /** The last piece that was gone to. @type {unknown} */
  stop = null;

  /** @param {Table} table */
  constructor(table) {
    this.table = table;
    this.sight.onfocus = () => this.pointAt(middleOf(table.picture));
    this.sight.onblur = () => table.pointer.hover(null);
    this.sight.onkeydown = (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey || !this.press(event)) return;
      event.preventDefault();
      event.stopPropagation();
    };
  }

  get touch() {
    const [clientX, clientY] = this.at;
    return this.table.pointer.touched(new MouseEvent("click", { clientX, clientY }));
  }

  /** Gives whether the key is one of its own. @param {KeyboardEvent} event */
  press({ key, shiftKey }) {
    const [{ gestures, spread }, arrow, { touch }] = [this.table, ARROWS[key], this];
    if (arrow) this.step(arrow, shiftKey ? STRIDE.fine : STRIDE.usual);
    else if (key === "PageDown" || key === "PageUp") this.jump(key === "PageDown" ? 1 : -1);
    else if (key === "ContextMenu" || (key === "F10" && shiftKey)) gestures?.menu?.(touch);
    else if (key === " " && this.from) gestures?.drop(this.from, touch);
    else if (key !== "Enter") return false;
    else if (!gestures) spread.open(touch);
    else {
      if (gestures.grabs(touch)) this.from = touch;
      gestures.click(touch, shiftKey);
    }
    return true;
  }

  /** At the edge of the map, the map moves instead. @param {Spot} way @param {number} stride */
  step([right, down], stride) {
    const area = this.table.picture.getBoundingClientRect();
    const [x, y] = [this.at[0] + right * stride, this.at[1] + down * stride];
    /** @type {Spot} */
    const within = [
      clamp(x, area.left + 8, area.right - 8),
      clamp(y, area.top + 8, area.bottom - 8),
    ];
    this.table.camera.pan(
      within[0] === x ? 0 : -right * stride,
      within[1] === y ? 0 : -down * stride,
    );
    this.pointAt(within);
  }

  /** Those that can be given an order come first. @param {number} way */
  jump(way) {
    const { pieces, camera, gestures, root, picture } = this.table;
    const { touch } = this;
    const isReady = (/** @type {{ unit: string }} */ { unit }) =>
      Number(gestures?.grabs({ ...touch, unit, grip: null }) ?? 0);
    const onMap = [...pieces.byUnit.values()].sort((a, b) => isReady(b) - isReady(a));
    const stops = [
      ...onMap,
      ...(root.closest(".viewer")?.querySelectorAll(BESIDE_THE_PIECES) ?? []),
    ];
    const spreadOut = root.querySelector("[data-member]");
    const last = stops.findIndex((it) => it === this.stop);
    const next =
      spreadOut && !(this.stop instanceof Element)
        ? spreadOut
        : stops.at((last < 0 ? Math.min(way, 0) : last + way) % stops.length);
    if (!next) return;
    this.stop = next;
    if (next instanceof Element) {
      if (!picture.contains(next)) next.scrollIntoView({ block: "nearest", inline: "nearest" });
      return this.pointAt(middleOf(next));
    }
    this.table.panTo([next.unit]);
    const [{ left, top }, { seen, scale }] = [picture.getBoundingClientRect(), camera];
    this.pointAt([
      left + (next.middle[0] - seen.x) * scale,
      top + (next.middle[1] - seen.y) * scale,
    ]);
  }

  /** @param {Spot} at */
  pointAt(at) {
    this.at = at;
    this.sight.style.translate = `${at[0]}px ${at[1]}px`;
    this.table.pointer.hover(this.touch);
  }
}

/** @param {Element} node @returns {Spot} */
function middleOf(node) {
  const { x, y, width, height } = node.getBoundingClientRect();
  return [x + width / 2, y + height / 2];
}
