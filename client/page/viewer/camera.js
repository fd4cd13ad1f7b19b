// Which part of the picture is on the screen.

import { clamp } from "./dom.js";

/** How many times larger than the whole picture's fit it may be shown. */
const MOST_ZOOM = 24;

export class Camera {
  /** @type {Bounds} */
  whole = { x: 0, y: 0, width: 1, height: 1 };
  /** The part of the picture's plane that is on the screen. */
  seen = this.whole;
  /** @type {Spot} */
  centre = [0, 0];
  /** Screen pixels to one unit of the picture. */
  scale = 1;
  size = { width: 1, height: 1 };
  hasPicture = false;

  /** @param {HTMLElement} screen @param {() => void} onChange */
  constructor(screen, onChange) {
    this.screen = screen;
    this.onChange = onChange;
    new ResizeObserver(() => {
      const wasWhole = this.isWhole;
      this.measure();
      this.move(this.centre, wasWhole ? 0 : this.scale);
    }).observe(screen);
  }

  measure() {
    const { width, height } = this.screen.getBoundingClientRect();
    if (width > 0 && height > 0) this.size = { width, height };
  }

  get isWhole() {
    return this.scale <= this.fit(this.whole);
  }

  /** @param {Bounds} area */
  fit(area) {
    return Math.min(this.size.width / area.width, this.size.height / area.height);
  }

  /**
   * Keeps the picture from being lost off an edge.
   * @param {Spot} centre
   * @param {number} scale
   * @param {boolean} [isByHand] Then it may leave as wide a margin as the whole view has, so that
   *   what is under the pointer stays there.
   */
  move([x, y], scale, isByHand = false) {
    const { whole, size } = this;
    this.scale = clamp(scale, this.fit(whole), this.fit(whole) * MOST_ZOOM);
    const [width, height] = [size.width / this.scale, size.height / this.scale];
    /** @type {(at: number, start: number, length: number, seen: number) => number} */
    const within = (at, start, length, seen) => {
      const margin = isByHand ? seen - (length * this.fit(whole)) / this.scale : 0;
      const play = Math.max(0, (length - seen + margin) / 2);
      return clamp(at, start + length / 2 - play, start + length / 2 + play);
    };
    this.centre = [
      within(x, whole.x, whole.width, width),
      within(y, whole.y, whole.height, height),
    ];
    // What has been drawn can be used again only if it shifts by whole pixels.
    const snapped = (/** @type {number} */ at) =>
      Math.round(at * this.scale * devicePixelRatio) / (this.scale * devicePixelRatio);
    this.seen = {
      x: snapped(this.centre[0] - width / 2),
      y: snapped(this.centre[1] - height / 2),
      width,
      height,
    };
    this.onChange();
  }

  /**
   * Takes a picture's bounds. The first is shown whole, and a whole view stays so.
   * @param {Bounds} whole
   */
  frame(whole) {
    const staysWhole = !this.hasPicture || (this.isWhole && whole.height !== this.whole.height);
    this.whole = whole;
    this.hasPicture = true;
    if (staysWhole) this.showWhole();
  }

  showWhole() {
    this.measure();
    this.move(this.centre, 0);
  }

  /**
   * Brings an area into view at about `scale`, unless it can be seen well enough as it is.
   * @param {Bounds} area @param {number} scale
   */
  bring(area, scale) {
    this.measure();
    const [close, across] = [
      Math.min(scale, this.fit(area) * 0.85),
      this.size.width / this.whole.width,
    ];
    // A little more size is not worth shaving the picture's edges.
    const wanted = close < across * 1.25 ? Math.min(close, across) : close;
    /** @type {Spot} */
    const middle = [area.x + area.width / 2, area.y + area.height / 2];
    const isSeen =
      this.sees([area.x, area.y]) && this.sees([area.x + area.width, area.y + area.height]);
    const isTooFar = this.scale < wanted * (this.isWhole ? 1 : 0.7);
    // A pan shows what is drawn already, and a zoom has it all drawn again.
    const mustZoom = isTooFar || this.scale > this.fit(area) * 0.9;
    if (!isSeen || mustZoom) this.move(middle, mustZoom ? wanted : this.scale);
  }

  /**
   * Whether a spot is on the screen, and by default clear of its edges.
   * @param {Spot} spot
   * @param {number} reach From the centre, in screens.
   */
  sees([x, y], reach = 0.45) {
    return (
      Math.abs(x - this.centre[0]) < this.seen.width * reach &&
      Math.abs(y - this.centre[1]) < this.seen.height * reach
    );
  }

  /** @param {number} factor @param {Spot} [fixed] The spot that stays where it is on the screen. */
  zoom(factor, fixed = this.centre) {
    const scale = clamp(
      this.scale * factor,
      this.fit(this.whole),
      this.fit(this.whole) * MOST_ZOOM,
    );
    const keep = this.scale / scale;
    this.move(
      [
        fixed[0] + (this.centre[0] - fixed[0]) * keep,
        fixed[1] + (this.centre[1] - fixed[1]) * keep,
      ],
      scale,
      true,
    );
  }

  /** @param {number} right @param {number} down In screen pixels. */
  pan(right, down) {
    this.move(
      [this.centre[0] - right / this.scale, this.centre[1] - down / this.scale],
      this.scale,
      true,
    );
  }

  /** @param {Spot} client @returns {Spot} */
  spotAt([x, y]) {
    const { left, top } = this.screen.getBoundingClientRect();
    return [this.seen.x + (x - left) / this.scale, this.seen.y + (y - top) / this.scale];
  }
}
