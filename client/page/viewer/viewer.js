// A game to look at: the table, the story and the timeline. The board adds play to it.

import { cardTableOf, readCard } from "./cards.js";
import { box, button, capital, clamp, dialog, element, fill, paragraph } from "./dom.js";
import { diceOf, explainRoll } from "./rolls.js";
import { Story, secretOf, sectionsOf, turnName, wordsOf } from "./story.js";
import { Table } from "./table.js";
import { Timeline } from "./timeline.js";

/** How long playback dwells on a line, in milliseconds: a base, and more for each letter. */
const DWELL = { least: 550, letter: 12, most: 2600 };

/** A caption has room for so many lines. The story has the rest. */
const MOST_CAPTIONED = 3;

/** Rings round a whole army would point out nothing, and hide its colours. */
const MOST_RINGED = 100;

export class Viewer {
  table = new Table();
  timeline = new Timeline(this);
  story = new Story(
    (event, line) => this.goTo(event.seq, line),
    (event, line) => this.explain(event, line),
  );
  caption = element("div", { className: "caption", ariaLive: "polite" });
  /** Who is ahead, and then what wins and how it stands. @type {string[]} */
  victory = [];
  score = button(
    "",
    () =>
      dialog(
        "What wins",
        this.victory.map((line) => paragraph(line)),
      ),
    { className: "score", title: "What wins, and how it stands", hidden: true },
  );
  /** The same, at the head of the story while the game is being set up. */
  goal = box("goal");
  clock = element("span", { className: "clock" });
  /** The board's own part of the side panel. */
  controls = box("controls");
  tabs = element("div", { className: "tabs", role: "tablist" });
  pages = box("pages");
  forces = box("text");
  secrets = box("text");
  cards = box("cards");
  /** @type {import("./cards.js").Onlooker} */
  onlooker = { seat: null, onCard: readCard };
  at = 0;
  last = 0;
  /** Where Play starts from at the latest event. */
  newFrom = 0;
  /** @type {number | null} */
  view = null;
  /**
   * Counts changes of course, so that a slow answer or an old playback can tell that it is stale.
   */
  course = 0;
  isPlaying = false;
  onShow = () => {};
  /** @type {(error: unknown) => void} */
  onError = reportError;

  /** @param {Source} source @param {boolean} hasTable */
  constructor(source, hasTable) {
    this.source = source;
    this.hasTable = hasTable;
    const stage = hasTable
      ? box("scene", this.table.root, this.caption)
      : box("scene sheet", this.story.root);
    const panel = element("aside", {}, this.controls, this.tabs, this.pages);
    this.root = box(
      "viewer",
      element("main", {}, !hasTable && this.cards, stage, this.score, this.timeline.root),
      panel,
    );
    if (hasTable) this.addTab("Story", this.story.root);
    this.addTab(hasTable ? "Forces" : "Tables and cups", this.forces);
    // A table has the cards on it, and needs its room.
    this.cardsTab = hasTable
      ? Object.assign(this.addTab("Cards", this.cards), { hidden: true })
      : null;
    this.addTab("Secrets", this.secrets);
  }

  /** @param {string} title @param {HTMLElement} page */
  addTab(title, page) {
    const open = () => {
      for (const other of this.tabs.children) other.ariaSelected = String(other === tab);
      fill(this.pages, page);
      if (page === this.story.root) this.story.point(this.at);
    };
    const tab = button(title, open, { role: "tab", ariaSelected: "false" });
    this.tabs.append(tab);
    if (this.tabs.childElementCount === 1) open();
    return tab;
  }

  /** @param {Told[]} events @param {number} newFrom */
  tell(events, newFrom) {
    this.newFrom = newFrom;
    this.story.tell(events, newFrom, this.hasTable ? 1 : 50);
    this.story.root.prepend(this.goal);
    this.timeline.lay(events);
    this.timeline.point(this.at, this.last);
    this.story.point(this.at);
  }

  /** @param {{ title: string }[]} views */
  offerViews(views) {
    this.view = views.length ? 0 : null;
    this.timeline.offerViews(views);
  }

  /** @param {number} view @returns {Promise<void>} */
  look(view) {
    this.view = view;
    return this.goTo(this.timeline.at);
  }

  /** @param {number} at @param {Line} [line] The line to dwell on, if not the whole event. */
  async goTo(at, line) {
    this.pause();
    const course = this.course;
    if (!(await this.showPosition(clamp(at, 0, this.last), course))) return;
    const lines = line ? [line] : this.at < this.last ? this.story.events[this.at]?.lines : [];
    const units = this.announce(lines ?? [], this.story.events[this.at]);
    // Stepping leaves the player his own zoom.
    if (line) this.table.bring(units);
    else this.table.panTo(units);
  }

  /** Gives whether it was still wanted when it came. @param {number} at @param {number} course */
  async showPosition(at, course) {
    this.timeline.point(at, this.last);
    const position = await this.source.position(at, this.view).catch(this.onError);
    if (!position || course !== this.course) return false;
    this.at = at;
    if (position.drawing) this.table.show(position.drawing);
    const { clock, sections, secrets, cards } = position;
    if (this.cardsTab) this.cardsTab.hidden = !cards;
    const laidOut = cards ? cardTableOf(cards, this.onlooker) : [];
    // A tab is small, so there one's own hand comes first.
    fill(this.cards, ...(this.cardsTab ? laidOut.reverse() : laidOut));
    fill(
      this.clock,
      clock &&
        (clock.turn ? `${turnName(clock.turn)} \u00b7 ${clock.phase}` : capital(clock.phase)),
    );
    this.victory = position.drawing?.victory ?? [];
    this.score.hidden = !this.victory.length;
    fill(
      this.score,
      element("strong", {}, this.victory[0]),
      element("span", {}, this.victory.slice(1).join(" ")),
    );
    fill(
      this.goal,
      clock?.turn === 0 &&
        this.victory.length > 1 && [
          element("h3", {}, "What wins"),
          ...this.victory.slice(1).map((line) => paragraph(line)),
        ],
    );
    fill(
      this.forces,
      sections.length
        ? sectionsOf(sections)
        : paragraph(
            cards ? "This game has no tables or cups." : "This game has dice alone.",
            "quiet",
          ),
    );
    fill(
      this.secrets,
      secrets.length ? secrets.map(secretOf) : paragraph("Nothing has been sealed.", "quiet"),
    );
    this.story.point(at);
    this.root.dataset.at = String(at);
    this.onShow();
    return true;
  }

  /**
   * Captions the table, and rings the pieces concerned, which it gives.
   * @param {Line[]} lines
   * @param {Told} [event]
   */
  announce(lines, event) {
    const more = lines.length - MOST_CAPTIONED;
    const shown = lines
      .slice(0, MOST_CAPTIONED)
      .map((line) => element("p", {}, diceOf(line, event), wordsOf(line)));
    fill(this.caption, shown, more > 0 && paragraph(`and ${more} more, in the story`, "quiet"));
    const units = lines.flatMap((line) => line.units ?? []);
    this.table.ring("told", new Set(units).size > MOST_RINGED ? [] : units);
    return units;
  }

  /**
   * Plays on from the event shown, or from `from`; at the latest event, from what is new.
   * @param {number} [from]
   */
  async play(
    from = this.at < this.last ? this.at + 1 : this.newFrom <= this.last ? this.newFrom : 1,
  ) {
    this.pause();
    const course = this.course;
    this.isPlaying = true;
    this.timeline.showPlaying(true);
    await this.showPosition(Math.max(0, from - 1), course);
    for (const event of this.story.events.slice(from)) {
      if (course === this.course) await this.playEvent(event, course);
    }
    if (course === this.course) await this.goTo(this.last);
  }

  /**
   * Combats are told on the position before them, while those who fall are still there.
   * @param {Told} event
   * @param {number} course
   */
  async playEvent(event, course) {
    if (event.kind !== "dice") {
      this.table.bring(event.lines.flatMap((line) => line.units ?? []));
      await this.showPosition(event.seq, course);
    }
    for (const line of event.lines) {
      if (course !== this.course) return;
      this.table.bring(this.announce([line], event));
      const letters = line.text.length + (line.quote?.length ?? 0);
      await new Promise((wake) =>
        setTimeout(wake, Math.min(DWELL.most, DWELL.least + DWELL.letter * letters)),
      );
    }
    if (event.kind === "dice" && course === this.course) await this.showPosition(event.seq, course);
  }

  pause() {
    this.course += 1;
    const wasPlaying = this.isPlaying;
    this.isPlaying = false;
    this.timeline.showPlaying(false);
    if (wasPlaying) this.onShow();
  }

  /** @param {Told} event @param {Line} line */
  async explain(event, line) {
    const [explanation] = await Promise.all([
      this.source.explain(event.seq).catch(this.onError),
      this.goTo(event.seq, line),
    ]);
    if (explanation) explainRoll(line, explanation);
  }

  /**
   * The arrow keys step, Home and End jump, and plus and minus zoom.
   * @param {KeyboardEvent} event
   */
  press(event) {
    if (isTyping(event) || event.ctrlKey || event.metaKey || event.altKey) return;
    const step = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity }[event.key];
    const zoom = { "+": 1.6, "=": 1.6, "-": 1 / 1.6 }[event.key];
    if (step) event.preventDefault();
    if (step) this.goTo(this.timeline.at + step);
    if (zoom) this.table.camera.zoom(zoom);
  }
}

/** Whether a key or a paste is meant for a field or a dialog. @param {Event} event */
export function isTyping({ target }) {
  return target instanceof Element && target.closest("input, textarea, select, dialog") !== null;
}
