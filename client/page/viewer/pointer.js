// Telling clicks, drags, pans and pinches apart.

/** @import { Table } from "./table.js" */

/** How far a mouse or a finger may slip, in pixels, in what is still a click. */
const SLIP = { mouse: 5, finger: 12 };

/** A finger that is held down this long, in milliseconds, does what Shift does. */
const LONG_PRESS = 500;

export class Pointer {
  /**
   * @type {{ from: Touched, last: Spot, does: "click" | "pan" | "drag" | "lasso", isPlain: boolean,
   * isLong?: boolean } | null}
   */
  press = null;
  /** Where each finger is. @type {Map<number, Spot>} */
  fingers = new Map();

  /** @param {Table} table */
  constructor(table) {
    this.table = table;
    const { picture } = table;
    picture.onpointerdown = (event) => this.down(event);
    picture.onpointermove = (event) => this.move(event);
    picture.onpointerup = (event) => this.up(event);
    picture.onpointercancel = (event) => this.end(event);
    picture.onpointerleave = ({ pointerType }) =>
      pointerType === "touch" || table.gestures?.hover(null);
    // WebKit would select the words on the counters.
    picture.onselectstart = (event) => event.preventDefault();
    picture.oncontextmenu = (event) => event.preventDefault();
    picture.addEventListener("wheel", (event) => this.wheel(event), { passive: false });
  }

  /** @param {MouseEvent & { pointerType?: string }} event @returns {Touched} */
  touched({ clientX, clientY, pointerType }) {
    const under = document.elementFromPoint(clientX, clientY);
    const named = (/** @type {string} */ name) =>
      under?.closest(`[${name}]`)?.getAttribute(name) ?? null;
    const [x, y] = this.table.camera.spotAt([clientX, clientY]);
    return {
      spot: [Math.round(x), Math.round(y)],
      unit: named("data-unit"),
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
    if (!press) return table.gestures?.hover(to);
    if (
      press.does === "click" &&
      distance(press.from.client, to.client) > SLIP[to.isFinger ? "finger" : "mouse"]
    ) {
      const gestures = press.isPlain ? table.gestures : null;
      press.does =
        gestures && (event.shiftKey || press.isLong)
          ? "lasso"
          : gestures?.grabs(press.from)
            ? "drag"
            : "pan";
      if (press.does === "drag") gestures?.lift(press.from);
      else gestures?.hover(null);
    }
    if (press.does === "click") return;
    if (press.does === "drag") table.gestures?.drag(press.from, to);
    if (press.does === "lasso") table.draw("lasso", outlineBetween(press.from.spot, to.spot));
    if (press.does === "pan")
      table.camera.pan(to.client[0] - press.last[0], to.client[1] - press.last[1]);
    press.last = to.client;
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
    this.end(event);
    if (press?.does === "click" && press.isPlain)
      table.gestures?.click(to, press.isLong || event.shiftKey || event.ctrlKey || event.metaKey);
    if (press?.does === "click" && !press.isPlain) table.gestures?.cancel();
    if (press?.does === "drag") table.gestures?.drop(press.from, to);
    if (press?.does === "lasso")
      table.gestures?.lasso(table.unitsBetween(press.from.spot, to.spot));
  }

  /** @param {PointerEvent} event */
  end(event) {
    this.fingers.delete(event.pointerId);
    this.press = null;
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
