// The sheets that the picture is painted on, and how they follow the camera.

import { box } from "./dom.js";

/** @import { Camera } from "./camera.js" */

/** How long the zoom must rest, in milliseconds, before the picture is painted at its new scale. */
const SETTLING = 90;

/**
 * A layer is shrunk no further than this, since all that came into view would be painted too large.
 */
const LEAST_STRETCH = 0.6;

/**
 * A browser keeps each layer's pixels, and can shift or stretch them without painting. So a pan
 * paints only what comes into view, and a zoom is shown at once and sharpened a moment later.
 */
export class Layers {
  /** The scale at which they are painted. */
  scale = 0;
  timer = 0;

  /** @param {Element[][]} contents From the bottom up. */
  constructor(...contents) {
    this.sheets = contents.map((parts) => box("", parts));
    this.roots = this.sheets.map((sheet) => box("layer", sheet));
  }

  /** Takes the picture's width and lettering. @param {number} width @param {string} fontFamily */
  fit(width, fontFamily) {
    // Without a box behind them all, Chromium splits scattered shapes into a hundred layers of its
    // own. Its height is not the picture's, which changes with the tray, since a new size is
    // painted anew.
    for (const { style } of this.sheets)
      Object.assign(style, { width: `${width}px`, height: `${2 * width}px`, fontFamily });
  }

  /** @param {Camera} camera */
  follow(camera) {
    clearTimeout(this.timer);
    if (!this.scale || camera.scale < this.scale * LEAST_STRETCH) return this.sharpen(camera);
    this.place(camera);
    if (camera.scale !== this.scale) this.timer = setTimeout(() => this.sharpen(camera), SETTLING);
  }

  /** @param {Camera} camera */
  sharpen(camera) {
    this.scale = camera.scale;
    for (const sheet of this.sheets) sheet.style.transform = `scale(${this.scale})`;
    this.place(camera);
  }

  /** @param {Camera} camera */
  place({ scale, seen }) {
    const transform = `translate(${-seen.x * scale}px, ${-seen.y * scale}px) scale(${scale / this.scale})`;
    for (const root of this.roots) root.style.transform = transform;
  }
}
