// Handling pieces and cards at a table of windows, where anything may go anywhere.

import { giveChoice, linesOf } from "./choosing.js";
import { toast } from "./forms.js";
import { Selection } from "./selection.js";
import { box, element, fill } from "./viewer/dom.js";
import { PopUp, entryOnKey, keyName } from "./viewer/menu.js";
import { isCard, miniature } from "./viewer/miniature.js";

/** @import { GamePage } from "./game.js" */
/** @import { MenuLine } from "./viewer/menu.js" */

/** How long a drag must rest on a map's tab to open it, in milliseconds. */
const ON_A_TAB = 450;

/** So many of the dragged pieces follow the pointer. */
const MOST_CARRIED = 4;

/** @implements {Gestures} */
export class Handling extends Selection {
  carried = element("div", { className: "carried", hidden: true });
  /** The tab that a drag rests on. @type {string | null} */
  tab = null;
  tabTimer = 0;
  /** How a counter from the tray is to be placed: "concealed", "hidden", or else face up. */
  way = "";
  /** Whether what is held came as a stack, and was not chosen piece by piece. */
  holdsAStack = false;

  /** @param {GamePage} page */
  constructor(page) {
    super(page);
    this.windows = this.table.windows;
    this.windows.onOpen = () => this.draw();
    page.viewer.root.append(this.carried);
  }

  async reset() {
    const { turn } = this.page.game;
    this.held = this.wanted = null;
    this.overview = (turn?.stage === "orders" && turn.overview) || null;
  }

  /** @param {string[]} units @param {boolean} withCompany */
  handle(units, withCompany) {
    this.holdsAStack = withCompany;
    const isNew = this.way && this.windows.inTray.has(units[0]);
    return super.handle(isNew ? [units[0], this.way] : units, withCompany);
  }

  draw() {
    super.draw();
    const surfaces = [this.windows.racks.root, this.table.spread.opened, this.page.tray?.counters];
    const pictures = surfaces.flatMap((it) => [
      ...(it?.querySelectorAll("[data-unit], [data-member]") ?? []),
    ]);
    for (const picture of pictures) {
      const unit = picture.getAttribute("data-unit") ?? picture.getAttribute("data-member");
      picture.classList.toggle("held", this.page.isPresent && this.holds(unit));
    }
  }

  /** @param {string | null} unit */
  isReady(unit) {
    return this.windows.inTray.has(unit ?? "") || super.isReady(unit);
  }

  /** Whether a click there says where what is held should go, though a piece is there. @param {Touched} touch */
  isGoal({ unit, isOnMap, isInSpread }) {
    const [held, there] = [this.windows.find(this.held?.units[0]), this.windows.find(unit)];
    if (!this.canOrder || !held || this.holds(unit) || isInSpread) return false;
    if (there?.lie?.sort === "pile") return held.lie?.sort !== "pile";
    const isElsewhere =
      held.lie?.sort === "counter" && held.lie.window !== this.windows.current?.name;
    return !there || (isOnMap && isElsewhere);
  }

  /** @param {Touched} touch @param {boolean} adding */
  async click(touch, adding) {
    const { unit, window, isFinger, isOnMap, isInSpread } = touch;
    await this.picking;
    if (window && !adding && this.isGoal(touch))
      return isFinger && isOnMap ? this.tap(touch) : this.order(null, touch);
    if (!unit && touch.furniture && !this.held) return this.pressButton(touch.furniture);
    if (!unit) return isInSpread ? undefined : this.cancel();
    if (isInSpread)
      return adding || (isFinger && this.holdsPart) ? this.toggle([unit]) : this.pick([unit]);
    if (adding) return this.toggle([unit]);
    const isNarrowing = this.holds(unit) && this.held?.units.length !== 1;
    const picking = this.pick([unit], !isNarrowing);
    if (isOnMap) this.table.approach(touch.spot);
    if (!this.windows.inTray.has(unit)) this.table.spread.open(touch);
    await picking;
  }

  /** A module may draw its buttons on a map. @param {string} furniture */
  async pressButton(furniture) {
    await this.pick([furniture]);
    const choice = this.held?.onClick;
    this.cancel();
    if (choice) await giveChoice(this.page, choice);
  }

  /** Whether the player has chosen among what is spread out. */
  get holdsPart() {
    return !this.holdsAStack && this.table.spread.units.some((it) => this.holds(it));
  }

  /** Picks up what a drag or a menu is for. @param {Touched} touch */
  take({ unit, isInSpread }) {
    if (!unit || (this.holds(unit) && (!isInSpread || this.holdsPart))) return this.picking;
    return this.pick([unit], !isInSpread);
  }

  /** @param {Touched} from */
  async lift(from) {
    const taking = this.take(from);
    this.table.spread.close();
    fill(this.carried);
    await taking;
    const pieces = (this.held?.units ?? []).flatMap((unit) => this.windows.find(unit) ?? []);
    const pictures = pieces.slice(-MOST_CARRIED).map((drawn, place) => {
      const width = Math.min(
        drawn.bounds.width * this.table.camera.scale,
        isCard(drawn) ? 110 : 90,
      );
      const picture = box("", miniature(drawn));
      Object.assign(picture.style, {
        width: `${Math.max(width, 30)}px`,
        margin: `${-4 * place}px ${4 * place}px`,
      });
      return picture;
    });
    fill(this.carried, pictures);
  }

  /** @param {Touched} from @param {Touched} to */
  drag(from, to) {
    this.carried.hidden = false;
    this.table.buttons.inert = true;
    this.carried.style.translate = `${to.client[0]}px ${to.client[1]}px`;
    const tab = to.isOnTab ? to.window : null;
    if (tab !== this.tab) clearTimeout(this.tabTimer);
    if (tab && tab !== this.tab) this.tabTimer = setTimeout(() => this.windows.open(tab), ON_A_TAB);
    this.tab = tab;
    this.preview(to.window ? { from, to } : null);
  }

  letGo() {
    clearTimeout(this.tabTimer);
    [this.tab, this.carried.hidden, this.table.buttons.inert] = [null, true, false];
  }

  /** @param {Touched} from @param {Touched} to */
  async drop(from, to) {
    const isOnAPile = this.windows.find(to.unit)?.lie?.sort === "pile";
    const isBack = isOnAPile ? to.unit === from.unit : !to.isOnMap && to.window === from.window;
    if (!to.window || isBack) return this.preview(null);
    await this.picking;
    if (!this.canOrder) return;
    this.table.pieces.areCarried = true;
    await this.order(from, to, (outline) => to.isOnMap && this.land(outline));
    this.table.pieces.areCarried = false;
    if (this.windows.takeBack()) this.draw();
  }

  /** Shows what is held in its new place, while the order is being kept. @param {string} outline */
  land(outline) {
    const numbers = (outline.match(/-?\d+/g) ?? []).map(Number);
    // Several stacks have an outline each, and nothing says which is whose.
    if (numbers.length !== 8) return;
    const [left, top, , , right, bottom] = numbers;
    this.windows.anticipate(this.held?.units ?? [], [(left + right) / 2, (top + bottom) / 2]);
    this.table.draw("held", "");
  }

  /** @param {Touched | null} touch */
  hover(touch) {
    this.preview(touch?.window && this.isGoal(touch) ? { from: null, to: touch } : null);
  }

  /** @param {Touched | null} from @param {Touched} to */
  aim(from, to) {
    return super.aim(from?.isOnMap && from.window === to.window ? from : null, to);
  }

  /** @param {Aim | Trouble | null} answer @param {Spot | null} client */
  showAim(answer, client) {
    super.showAim(answer, client);
    if (!this.wanted?.to.isOnMap) this.table.draw("ghost", "");
  }

  /** The player has just pointed at where they went, so the view stays. */
  follow() {}

  /** Gives a choice, and then takes up again those of the pieces that are left. @param {Choice} choice */
  giveAndKeep(choice) {
    const { units = [] } = this.held ?? {};
    const isLeft = (/** @type {string} */ unit) =>
      this.windows.find(unit)?.lie?.window === this.windows.current?.name;
    return giveChoice(this.page, choice, () => this.pick(units.filter(isLeft)));
  }

  /** @param {Touched} touch */
  async menu(touch) {
    const { unit, furniture, client } = touch;
    const before = this.held?.units ?? [];
    if (!unit && before.length) return this.cancel();
    await (unit ? this.take(touch) : furniture && this.pick([furniture]));
    const give = (/** @type {Choice} */ choice) => giveChoice(this.page, choice);
    const lines = linesOf(this.held?.menus ?? [], give);
    if (!unit && !lines.length) {
      this.cancel();
      const tools = linesOf(this.overview?.toolbar ?? [], give);
      if (tools.length) new PopUp("The table", tools, client);
      return;
    }
    const others = before.filter((it) => !this.holds(it) && /^[pc]\d/.test(it));
    const all = [...lines, ...(others.length ? this.linesWith(others, touch) : [])];
    if (!this.held || !all.length)
      return toast(this.held?.notes.at(-1) ?? "You can do nothing with that.");
    this.preview(null);
    new PopUp(this.held.title, all, client, () => this.cancel());
  }

  /**
   * What a menu offers for the pieces that were held before it was opened.
   * @param {string[]} others
   * @param {Touched} touch
   */
  linesWith(others, touch) {
    const { units = [], isLive } = this.held ?? {};
    // A click on a piece picks it up, so this is the way to join it from afar.
    const bring = () => this.pick(others).then(() => this.order(null, touch));
    /** @type {MenuLine[]} */
    const lines = [];
    if (touch.isOnMap) lines.push({ label: "Move what I held here", run: bring });
    if (isLive && touch.isFinger && !touch.isInSpread)
      lines.push({ label: "Add it to what I held", run: () => this.pick([...others, ...units]) });
    if (lines.length) lines.unshift("rule");
    return lines;
  }

  /** Gives whether it is the hot key of a choice. @param {KeyboardEvent} event */
  takesKey(event) {
    if (!this.page.isPresent) return false;
    const menus = [...(this.held?.menus ?? []), ...(this.overview?.toolbar ?? [])];
    const entry = entryOnKey(
      linesOf(menus, (choice) => this.giveAndKeep(choice)),
      keyName(event),
    );
    if (entry) event.preventDefault();
    if (!this.page.isBusy) entry?.run?.();
    return entry !== undefined;
  }
}
