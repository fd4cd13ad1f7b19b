// Earlier positions and their rolls, from the program.

import { ask } from "./api.js";
import { findArtWith } from "./viewer/art.js";

findArtWith((hashes) => ask("art", { hashes }));

/**
 * How long the browser is left to draw one position before the next is fetched, in milliseconds.
 */
const DRAWING = 150;

/** @implements {Source} */
export class Review {
  at = Infinity;
  /**
   * The position that another step the same way would show.
   * @type {{ key: string, position: Promise<Position | null> } | null}
   */
  ahead = null;
  timer = 0;

  /**
   * @param {() => { name: string, head: string, events: number, position?: Position }} game As it
   * stands now.
   */
  constructor(game) {
    this.game = game;
  }

  /** @param {number} at @param {number | null} view */
  async position(at, view) {
    const next = at > this.at ? at + 1 : at - 1;
    this.at = at;
    clearTimeout(this.timer);
    const position =
      (this.ahead?.key === this.key(at, view) && (await this.ahead.position)) ||
      (await this.fetch(at, view));
    if (at === this.at && next >= 0 && next < this.game().events - 1)
      this.timer = setTimeout(() => this.fetchAhead(next, view), DRAWING);
    return position;
  }

  /** @param {number} at @param {number | null} view */
  fetchAhead(at, view) {
    const key = this.key(at, view);
    if (this.ahead?.key !== key)
      this.ahead = { key, position: this.fetch(at, view).catch(() => null) };
  }

  /** @param {number} at @param {number | null} view */
  key(at, view) {
    return `${this.game().head} ${at} ${view}`;
  }

  /**
   * The player's own view of the latest event has his unsent turn in it.
   * @param {number} at
   * @param {number | null} view
   * @returns {Promise<Position>}
   */
  async fetch(at, view) {
    const { name, events, position } = this.game();
    return position && at === events - 1 && view === null
      ? position
      : (await ask("position", { game: name, at, view })).position;
  }

  /** @param {number} at */
  explain(at) {
    return ask("explain", { game: this.game().name, at });
  }
}
