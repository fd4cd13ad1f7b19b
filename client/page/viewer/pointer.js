// Telling clicks, drags, pans and pinches apart.

/** @import { Table } from "./table.js" */

/** How far a mouse or a finger may slip, in pixels, in what is still a click. */
const SLIP = { mouse: 5, finger: 12 };

/** A finger that is held down this long, in milliseconds, opens a menu or does what Shift does. */
const LONG_PRESS = 500;

/** A drag that rests this near an edge, in pixels, and this long, pans so far in each frame. */
const EDGE = { near: 26, after: 300, pan: 9 };

export class Pointer {
  /**
   * @type {{ from: Touched, last: Spot, does: "click" | "pan" | "drag" | "lasso", isPlain: boolean,
   * isLong?: boolean } | null}
   */
  press = null;
  /** Where each finger is. @type {Map<number, Spot>} */
  fingers = new Map();
  edgeTimer = 0;

  /** @param {Table} table */
  constructor(table) {
    this.table = table;
    const { picture } = table;
    this.watch(picture);
    picture.onpointerup = (event) => this.up(event);
    picture.onpointercancel = (event) => this.end(event);
    picture.addEventListener("wheel", (event) => this.wheel(event), { passive: false });
  }

  /**
   * Takes the gestures that start on the picture, or on something else that holds pieces. The
   * picture then captures them.
   * @param {HTMLElement} surface
   */
  watch(surface) {
    surface.onpointerdown = (event) =>
      /** @type {Element} */ (event.target).closest("button") || this.down(event);
    surface.onpointermove = (event) => this.move(event);
    surface.onpointerleave = ({ pointerType }) => pointerType === "touch" || this.hover(null);
    // WebKit would select the words on the counters.
    surface.onselectstart = (event) => event.preventDefault();
    surface.oncontextmenu = (event) => event.preventDefault();
  }

  /** @param {Touched | null} touch */
  hover(touch) {
    this.table.over.classList.toggle("on-a-piece", !!touch?.unit);
    this.table.spread.pointAt(touch);
    this.table.gestures?.hover(touch);
  }

  /** @param {MouseEvent & { pointerType?: string }} event @returns {Touched} */
  touched({ clientX, clientY, pointerType }) {
    const { picture, camera, pieces, windows, spread } = this.table;
    const under = document.elementFromPoint(clientX, clientY);
    const named = (/** @type {string} */ name) =>
      under?.closest(`[${name}]`)?.getAttribute(name) ?? null;
    const [[x, y], isOnMap] = [camera.spotAt([clientX, clientY]), picture.contains(under)];
    // Among thousands of pieces a browser is slow to find one, so a cover keeps it from trying.
    const there = isOnMap && windows.current ? pieces.at([x, y]) : [];
    const topmost = (/** @type {boolean} */ isFixed) =>
      there.find(({ lie }) => (lie?.sort === "furniture") === isFixed)?.unit ?? null;
    return {
      spot: [Math.round(x), Math.round(y)],
      unit: topmost(false) ?? named("data-unit") ?? named("data-member"),
      furniture: topmost(true),
      window: named("data-window"),
      isOnMap,
      isOnTab: !!under?.closest("[role=tab]"),
      isInSpread: spread.opened.contains(under),
      grip: named("data-grip"),
      client: [clientX, clientY],
      isFinger: pointerType === "touch",
    };
  }

  /** @param {WheelEvent} event */
  wheel(event) {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    // A pinch on a touchpad comes as small turns of the wheel with Ctrl held.
    this.table.camera.zoom(
      Math.exp(-pixels / (event.ctrlKey ? 100 : 400)),
      this.touched(event).spot,
    );
  }

  /** @param {PointerEvent} event */
  down(event) {
    const from = this.touched(event);
    if (from.isInSpread) this.table.spread.pointAt(null);
    else this.table.spread.close();
    this.fingers.set(event.pointerId, from.client);
    this.table.picture.setPointerCapture(event.pointerId);
    this.press =
      this.fingers.size === 1
        ? { from, last: from.client, does: "click", isPlain: event.button === 0 }
        : null;
    if (from.isFinger) setTimeout(() => this.hold(from), LONG_PRESS);
  }

  /** @param {Touched} from */
  hold(from) {
    const { press, table } = this;
    if (press?.from !== from || press.does !== "click" || !table.gestures) return;
    if (from.unit && table.gestures.menu) {
      this.press = null;
      return table.gestures.menu(from);
    }
    press.isLong = true;
    // A box that shows round the finger says that it may now let go, or drag.
    const reach = 30 / table.camera.scale;
    table.draw(
      "lasso",
      outlineBetween(
        [from.spot[0] - reach, from.spot[1] - reach],
        [from.spot[0] + reach, from.spot[1] + reach],
      ),
    );
  }

  /** @param {PointerEvent} event */
  move(event) {
    const { press, table } = this;
    const to = this.touched(event);
    if (this.fingers.size === 2) return this.pinch(event.pointerId, to);
    if (!press) return this.hover(to);
    if (
      press.does === "click" &&
      distance(press.from.client, to.client) > SLIP[to.isFinger ? "finger" : "mouse"]
    ) {
      const gestures = press.isPlain ? table.gestures : null;
      press.does =
        gestures && press.from.isOnMap && (event.shiftKey || press.isLong)
          ? "lasso"
          : gestures?.grabs(press.from)
            ? "drag"
            : "pan";
      if (press.does === "drag") gestures?.lift(press.from);
      else gestures?.hover(null);
    }
    if (press.does === "click") return;
    if (press.does === "drag") table.gestures?.drag(press.from, to);
    if (press.does === "drag") this.restAt(event, to);
    if (press.does === "lasso") table.draw("lasso", outlineBetween(press.from.spot, to.spot));
    if (press.does === "pan" && press.from.isOnMap)
      table.camera.pan(to.client[0] - press.last[0], to.client[1] - press.last[1]);
    press.last = to.client;
  }

  /** @param {PointerEvent} event @param {Touched} to */
  restAt(event, { client: [x, y], isOnMap }) {
    clearTimeout(this.edgeTimer);
    const { table, press } = this;
    const { left, top, right, bottom } = table.picture.getBoundingClientRect();
    const push = (/** @type {number} */ before, /** @type {number} */ after) =>
      before < EDGE.near ? EDGE.pan : after < EDGE.near ? -EDGE.pan : 0;
    const [across, down] = [push(x - left, right - x), push(y - top, bottom - y)];
    const pan = () => {
      if (!press || this.press !== press) return;
      table.camera.pan(across, down);
      table.gestures?.drag(press.from, this.touched(event));
      this.edgeTimer = setTimeout(pan, 16);
    };
    if (isOnMap && (across || down) && !table.camera.isWhole)
      this.edgeTimer = setTimeout(pan, EDGE.after);
  }

  /** @param {number} finger @param {Touched} to */
  pinch(finger, to) {
    const was = this.fingers.get(finger);
    const other = [...this.fingers].find(([id]) => id !== finger)?.[1];
    if (!was || !other) return;
    this.fingers.set(finger, to.client);
    this.table.camera.zoom(
      distance(to.client, other) / Math.max(1, distance(was, other)),
      this.table.camera.spotAt(other),
    );
  }

  /** @param {PointerEvent} event */
  up(event) {
    const { press, table } = this;
    const to = this.touched(event);
    const { gestures } = table;
    this.end(event);
    if (press?.does === "click") {
      const isAdding = press.isLong || event.shiftKey || event.ctrlKey || event.metaKey;
      if (!gestures) table.spread.open(to);
      else if (gestures.menu && (press.isLong || !press.isPlain)) gestures.menu(to);
      else if (press.isPlain) gestures.click(to, isAdding);
      else gestures.cancel();
    }
    if (press?.does === "drag") table.gestures?.drop(press.from, to);
    if (press?.does === "lasso")
      table.gestures?.lasso(table.unitsBetween(press.from.spot, to.spot));
  }

  /** @param {PointerEvent} event */
  end(event) {
    this.fingers.delete(event.pointerId);
    this.press = null;
    this.table.gestures?.letGo?.();
    this.table.draw("lasso", "");
  }
}

/** @param {Spot} from @param {Spot} to */
function distance(from, to) {
  return Math.hypot(to[0] - from[0], to[1] - from[1]);
}

/** @param {Spot} from @param {Spot} to */
function outlineBetween([left, top], [right, bottom]) {
  return `M${left} ${top}H${right}V${bottom}H${left}Z`;
}
