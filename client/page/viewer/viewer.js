// A game to look at: the table, the story and the timeline. The board adds play to it.

import { cardTableOf, readCard } from "./cards.js";
import { Crosshair } from "./crosshair.js";
import { box, button, capital, clamp, dialog, element, fill, paragraph } from "./dom.js";
import { miniature } from "./miniature.js";
import { diceOf, explainRoll } from "./rolls.js";
import { Roster } from "./roster.js";
import { Story, secretOf, sectionsOf, turnName, wordsOf } from "./story.js";
import { Table } from "./table.js";
import { Timeline } from "./timeline.js";

/** How long playback dwells on a line, in milliseconds: a base, and more for each letter. */
const DWELL = { least: 550, letter: 12, most: 2600 };

const ABOUT_SECRETS =
  "A secret is sealed into the game, so that nobody can change it later. An event is one numbered step of the game; the Story leaves out those with nothing to tell.";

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
  /** The player's unsent turn, at the foot of the story. */
  draft = box("draft");
  clock = element("span", { className: "clock" });
  /** The board's own part of the side panel. */
  controls = box("controls");
  tabs = element("div", { className: "tabs", role: "tablist" });
  pages = element("div", { className: "pages", role: "tabpanel", tabIndex: 0 });
  forces = box("text");
  secrets = box("text");
  cards = box("cards");
  roster = new Roster(this.table);
  /** What draws each page of the side panel, once it is opened. @type {Map<Element, () => void>} */
  undrawn = new Map();
  /** The player's own turn mark, if he has made one in his unsent turn. */
  draftedMark = "";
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
    const { windows, spread } = this.table;
    this.table.root.append(new Crosshair(this.table).root);
    this.table.picture.addEventListener("pointerdown", () => {
      if (this.at === this.last && !this.isPlaying) fill(this.caption);
    });
    const stage = hasTable
      ? [
          box("stage", windows.root, box("scene", this.table.root, this.caption, windows.reading)),
          windows.racks.root,
        ]
      : [this.cards, box("scene sheet", this.story.root)];
    const panel = element("aside", {}, this.controls, this.tabs, this.pages);
    this.root = box(
      "viewer",
      element("main", {}, stage, this.score, this.timeline.root),
      panel,
      spread.glance,
    );
    if (hasTable) this.addTab("Story", this.story.root);
    this.addTab(hasTable ? "Forces" : "Tables and cups", this.forces);
    this.addTab("Secrets", this.secrets);
  }

  /** @param {string} title @param {HTMLElement} page */
  addTab(title, page) {
    const open = () => {
      for (const other of this.tabs.children) other.ariaSelected = String(other === tab);
      fill(this.pages, page).ariaLabel = title;
      this.pages.scrollTop = 0;
      this.drawOpenPage();
      if (page === this.story.root) this.story.point(this.at);
    };
    // On a small screen, what it opens may be out of sight.
    const press = () => {
      open();
      this.tabs.scrollIntoView({ block: "start" });
    };
    const tab = button(title, press, { role: "tab", ariaSelected: "false" });
    this.tabs.append(tab);
    if (this.tabs.childElementCount === 1) open();
    return tab;
  }

  drawOpenPage() {
    for (const [page, draw] of this.undrawn)
      if (page.parentElement && this.undrawn.delete(page)) draw();
  }

  /** @param {Told[]} events @param {number} newFrom */
  tell(events, newFrom) {
    this.newFrom = newFrom;
    this.story.tell(events, newFrom, this.hasTable ? 1 : 50, this.table.windows.current !== null);
    this.story.root.prepend(this.goal);
    this.story.root.append(this.draft);
    this.timeline.lay(this.story.headings);
    this.showMark();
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

  /** One order back or forth, or to an end. @param {number} way */
  step(way) {
    const { from, last } = this.story.stepAround(this.timeline.at);
    return this.goTo((way < 0 ? from : last) + way);
  }

  /** @param {number} at @param {Line} [line] The line to dwell on, if not the whole event. */
  async goTo(at, line) {
    this.pause();
    const course = this.course;
    const { last, events } = this.story.stepAround(clamp(at, 0, this.last));
    if (!(await this.showPosition(Math.min(last, this.last), course))) return;
    const lines = line ? [line] : this.at < this.last ? plainLines(events) : [];
    const event = this.story.events[this.at];
    // Under enforced rules, stepping leaves the player his own zoom.
    if (line || this.table.windows.current) this.table.bring(unitsOf(lines));
    else this.table.panTo(unitsOf(lines));
    this.announce(lines, event);
  }

  /** Gives whether it was still wanted when it came. @param {number} at @param {number} course */
  async showPosition(at, course) {
    this.timeline.point(at, this.last);
    const position = await this.source.position(at, this.view).catch(this.onError);
    if (!position || course !== this.course) return false;
    this.at = at;
    const { drawing, clock, sections, secrets, cards } = position;
    Object.assign(this.table.windows, { seat: this.onlooker.seat, waiting: cards?.waiting ?? [] });
    const hadWindows = this.table.windows.current !== null;
    if (drawing) this.table.show(drawing);
    else fill(this.cards, ...(cards ? cardTableOf(cards, this.onlooker) : []));
    if (!hadWindows && this.table.windows.current) this.tell(this.story.events, this.newFrom);
    fill(
      this.clock,
      clock &&
        (clock.turn ? `${turnName(clock.turn)} \u00b7 ${clock.phase}` : capital(clock.phase)),
    );
    this.showMark();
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
    this.undrawn.set(this.forces, () => this.listForces(sections, cards !== null));
    this.undrawn.set(this.secrets, () =>
      fill(
        this.secrets,
        paragraph(secrets.length ? ABOUT_SECRETS : "Nothing is secret yet.", "quiet"),
        secrets.map(secretOf),
      ),
    );
    this.drawOpenPage();
    this.story.point(at);
    this.root.dataset.at = String(at);
    this.onShow();
    return true;
  }

  /** At a table with pieces, the players' own last mark is the clock. */
  showMark() {
    const mark = this.story.headings.findLast(({ from, isMark }) => isMark && from <= this.at);
    if (this.table.windows.current)
      fill(this.clock, (this.at === this.last && this.draftedMark) || mark?.title);
  }

  /** @param {Section[]} sections @param {boolean} hasCards */
  listForces(sections, hasCards) {
    const hasRoster = this.table.windows.current !== null;
    const none = hasCards ? "This game has no tables or cups." : "This game has dice alone.";
    if (hasRoster) fill(this.forces, this.roster.show(sectionsOf(sections)));
    else fill(this.forces, sections.length ? sectionsOf(sections) : paragraph(none, "quiet"));
  }

  /**
   * Captions the table, with any cards that are played, and rings the pieces concerned.
   * @param {Line[]} lines
   * @param {Told} [event]
   */
  announce(lines, event) {
    const [more, units] = [lines.length - MOST_CAPTIONED, [...new Set(unitsOf(lines))]];
    const shown = lines
      .slice(0, MOST_CAPTIONED)
      .map((line) => element("p", {}, diceOf(line, event), wordsOf(line)));
    const cards = units
      .flatMap((unit) => this.table.windows.find(unit) ?? [])
      .filter(({ lie }) => lie?.sort === "card");
    fill(
      this.caption,
      cards.length === 1 && miniature(cards[0]),
      shown,
      more > 0 && paragraph(`and ${more} more, in the story`, "quiet"),
    );
    this.table.ring("told", units.length > MOST_RINGED ? [] : units);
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
      if (course === this.course && (!event.isSequel || event.seq === from))
        await this.playEvent(event, course);
    }
    if (course === this.course) await this.goTo(this.last);
  }

  /**
   * Combats are told on the position before them, while those who fall are still there.
   * @param {Told} event
   * @param {number} course
   */
  async playEvent(event, course) {
    const { last, events } = this.story.stepAround(event.seq);
    const lines = plainLines(events);
    // At a table with pieces, a die removes nothing, and may bring a piece out of a cup.
    const isCombat = event.kind === "dice" && !this.table.windows.current;
    if (!isCombat) {
      this.table.bring(unitsOf(lines));
      await this.showPosition(last, course);
    }
    for (const line of lines) {
      if (course !== this.course) return;
      this.table.bring(unitsOf([line]));
      this.announce([line], event);
      const letters = line.text.length + (line.quote?.length ?? 0);
      await new Promise((wake) =>
        setTimeout(wake, Math.min(DWELL.most, DWELL.least + DWELL.letter * letters)),
      );
    }
    if (isCombat && course === this.course) await this.showPosition(event.seq, course);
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
   * The arrow keys step, Home and End jump, plus and minus zoom, and H lifts the pieces.
   * @param {KeyboardEvent} event
   */
  press(event) {
    if (isTyping(event) || event.ctrlKey || event.metaKey || event.altKey) return;
    const step = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity }[event.key];
    const zoom = { "+": 1.6, "=": 1.6, "-": 1 / 1.6 }[event.key];
    if (step) event.preventDefault();
    if (step) this.step(step);
    if (zoom) this.table.camera.zoom(zoom);
    if (event.key === "h") this.table.lift();
    if (event.key !== "Escape") return;
    this.table.spread.close();
    this.table.windows.reading.hidden = true;
  }
}

/** @param {Told[]} events */
function plainLines(events) {
  return events.flatMap(({ lines }) => lines).filter(({ routine }) => !routine);
}

/** @param {Line[]} lines */
function unitsOf(lines) {
  return lines.flatMap((line) => line.units ?? []);
}

/** Whether a key or a paste is meant for a field or a dialog. @param {Event} event */
export function isTyping({ target }) {
  return target instanceof Element && target.closest("input, textarea, select, dialog") !== null;
}
