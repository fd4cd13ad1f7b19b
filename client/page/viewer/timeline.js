// The controls that go back and forth through a game.

import { box, element, fill, iconButton, option } from "./dom.js";

export class Timeline {
  at = 0;
  slider = element("input", { type: "range", min: "0", ariaLabel: "Event" });
  turns = element("select", { ariaLabel: "Jump to a turn" });
  views = element("select", { ariaLabel: "Whose view", hidden: true });
  count = element("output", { className: "quiet" });

  /**
   * @param {{ goTo(at: number): unknown, step(way: number): unknown, play(): unknown,
   * pause(): unknown, look(view: number):
   * unknown }} viewer
   */
  constructor(viewer) {
    this.back = [
      iconButton("To the start", "M3 3V13M13 3L6 8L13 13Z", () => viewer.goTo(0)),
      iconButton("Step back", "M11 3L5 8L11 13", () => viewer.step(-1)),
    ];
    this.play = iconButton("Play", "M4 2L13 8L4 14Z", () => viewer.play());
    this.pause = iconButton("Pause", "M5 3V13M11 3V13", () => viewer.pause());
    this.forth = [
      iconButton("Step forward", "M5 3L11 8L5 13", () => viewer.step(1)),
      iconButton("To the latest", "M13 3V13M3 3L10 8L3 13Z", () => viewer.goTo(Infinity)),
    ];
    this.slider.oninput = () => {
      const wanted = Number(this.slider.value);
      return wanted === this.at - 1 ? viewer.step(-1) : viewer.goTo(wanted);
    };
    this.turns.onchange = () => {
      viewer.goTo(Number(this.turns.value));
      this.turns.selectedIndex = 0;
      // The arrow keys are then to step, and not to choose another turn.
      this.turns.blur();
    };
    this.views.onchange = () => viewer.look(this.views.selectedIndex);
    this.root = box(
      "timeline",
      this.back,
      this.play,
      this.pause,
      this.forth,
      this.slider,
      this.count,
      this.turns,
      this.views,
    );
    this.showPlaying(false);
  }

  /** @param {{ from: number, title: string }[]} headings */
  lay(headings) {
    const turns = headings.map(({ from, title }) => option(title, String(from)));
    fill(this.turns, element("option", { hidden: true, selected: true }, "Go to turn"), turns);
  }

  /** @param {{ title: string }[]} views */
  offerViews(views) {
    this.views.hidden = views.length < 2;
    fill(
      this.views,
      views.map(({ title }) => option(title)),
    );
  }

  /** @param {number} at @param {number} last */
  point(at, last) {
    this.at = at;
    Object.assign(this.slider, { max: last, value: at });
    this.count.value = `Event ${at} of ${last}`;
    for (const control of this.back) control.disabled = at === 0;
    for (const control of this.forth) control.disabled = at === last;
  }

  /** @param {boolean} isPlaying */
  showPlaying(isPlaying) {
    this.play.hidden = isPlaying;
    this.pause.hidden = !isPlaying;
  }
}
