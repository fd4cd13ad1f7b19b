// The pieces that the player has selected. The page only points: the program says what that would
// order.

import { ask, troubleOf } from "./api.js";
import { giveOrder } from "./choosing.js";
import { complain, sentence } from "./forms.js";
import { element, fill, paragraph } from "./viewer/dom.js";

/** @import { GamePage } from "./game.js" */

/** Two taps this close, in pixels, are on one place. */
const FINGERTIP = 18;

/** @type {Touched} */
const NOWHERE = {
  spot: [0, 0],
  client: [0, 0],
  unit: null,
  furniture: null,
  window: null,
  grip: null,
  isOnMap: true,
  isOnTab: false,
  isInSpread: false,
  isFinger: false,
};

/** @implements {Gestures} */
export class Selection {
  /** What can be done with nothing selected. @type {ShownSelection | null} */
  overview = null;
  /** @type {ShownSelection | null} */
  held = null;
  tip = element("div", { className: "tip", hidden: true });
  /** The latest pick-up, which a drag that began with it must wait for. @type {Promise<unknown>} */
  picking = Promise.resolve();
  /**
   * What the player points at now, and whether an answer about it is awaited.
   * @type {{ from: Touched | null, to: Touched } | null}
   */
  wanted = null;
  isAiming = false;
  /**
   * The last aim, since an order is mostly given just where it was previewed.
   * @type {{ asked: string, answer: Promise<Aim> } | null}
   */
  aimed = null;
  /** How far the player has turned what he holds, in degrees. */
  twist = 0;
  /** The log and phase in which the table was last turned to the player's pieces. */
  framed = "";

  /** @param {GamePage} page */
  constructor(page) {
    this.page = page;
    this.table = page.viewer.table;
    this.table.root.append(this.tip);
  }

  /** A secret word for whatever is drawn by lot in this turn. A reload must draw the same. */
  get lot() {
    return (sessionStorage[`lot ${this.page.game.head}`] ??= crypto
      .getRandomValues(new BigUint64Array(2))
      .reduce((word, part) => word + part.toString(16).padStart(16, "0"), ""));
  }

  /** Puts everything down, for a new position. */
  async reset() {
    const { turn, hasTable } = this.page.game;
    this.held = this.wanted = null;
    this.overview = turn?.stage === "orders" && hasTable ? await this.handle([], false) : null;
  }

  /** @param {string[]} units @param {boolean} withCompany @returns {Promise<ShownSelection>} */
  handle(units, withCompany) {
    return ask("handle", {
      on: this.page.seen,
      selection: { units, withCompany, sketch: this.lot },
    });
  }

  /**
   * Makes pieces that still stand where the lot put them part of the turn, so that what is sent is
   * what was seen.
   */
  async keepLot() {
    const { position, onward } = this.overview ?? {};
    if (position && onward && !this.page.game.turn?.hasSketch)
      await this.page.step({ do: "sketch", order: onward.order });
  }

  /** Marks what can be picked up, what is selected, and where it can go. */
  draw() {
    const { table, page } = this;
    const [overview, held] = page.isPresent ? [this.overview, this.held] : [null, null];
    table.gestures = overview ? this : null;
    if (overview?.position?.drawing) table.show(overview.position.drawing);
    // Where anything may be moved, rings would point out nothing.
    table.ring("ready", held || page.game.can.moveAnything ? [] : (overview?.ready ?? []));
    table.ring("held", held?.units ?? []);
    table.draw("reach", (held ?? overview)?.reach ?? "");
    table.draw("targets", (held ?? overview)?.targets ?? "");
    table.showGrips(held?.grips ?? []);
    // Restyling the picture itself would have every piece looked at.
    for (const marks of [table.under, table.over]) marks.classList.toggle("holding", held !== null);
    this.showAim(null, null);
    if (!overview || page.game.can.moveAnything) return;
    // Where nothing can be picked up, he must still see what he is deciding about.
    const menus = overview.ready.length ? [] : overview.menus.filter((menu) => !menu.isStanding);
    const concerned = menus.flatMap((menu) => menu.choices).flatMap((choice) => choice.units);
    const phase = JSON.stringify([page.game.head, page.game.position.clock, concerned]);
    if (this.framed === phase) return;
    const onMap = overview.ready.filter((unit) => !table.pieces.byUnit.get(unit)?.drawn.inTray);
    // While an army is being set up from its tray, its owner needs the whole map.
    if (page.game.position.clock?.turn === 0 && onMap.length < overview.ready.length) return;
    table.bring([...onMap, ...concerned]);
    this.framed = phase;
  }

  /**
   * @param {string[]} units
   * @param {boolean} [withCompany] Whether its stack or group comes with a piece.
   */
  pick(units, withCompany = false) {
    const { stamp } = this.page.game;
    const picking = (units.length ? this.handle(units, withCompany) : Promise.resolve(null)).then(
      (held) => {
        if (picking !== this.picking || stamp !== this.page.game.stamp) return;
        if (!held && !this.held) return;
        this.held = held;
        this.twist = 0;
        // A drag that picked them up goes on.
        if (!this.wanted?.from) this.wanted = null;
        this.page.viewer.announce([]);
        this.page.refresh();
      },
      complain,
    );
    this.picking = picking;
    return picking;
  }

  /**
   * Picks up pieces that were named in the panel, and shows where they are.
   * @param {string[]} units
   */
  async fetch(units) {
    await this.pick(units);
    this.table.bring(units);
    // Pieces in a tray are far from where they can go, and that matters more.
    this.table.bringMark("reach");
  }

  /** Keeps pieces in view that an order has marched out of it. @param {string[]} units */
  follow(units) {
    this.table.panTo(units.slice(0, 1));
  }

  /** @param {string[]} units */
  toggle(units) {
    const held = this.held?.units ?? [];
    const rest = held.filter((unit) => !units.includes(unit));
    return this.pick(rest.length < held.length ? rest : [...held, ...units]);
  }

  cancel() {
    if (this.held) this.pick([]);
  }

  /** @param {string | null} unit */
  holds(unit) {
    return unit !== null && (this.held?.units.includes(unit) ?? false);
  }

  /** @param {string | null} unit */
  isReady(unit) {
    return unit !== null && (this.overview?.ready.includes(unit) ?? false);
  }

  /** @param {Touched} touch */
  grabs({ unit, grip }) {
    return grip !== null || this.isReady(unit);
  }

  /**
   * A first click takes a stack or group, and a second just the one piece.
   * @param {Touched} touch
   * @param {boolean} adding
   */
  async click(touch, adding) {
    const { unit, grip } = touch;
    await this.picking;
    if (grip) return;
    const isAlone = this.held?.units.length === 1;
    if (unit && adding && this.isReady(unit)) this.toggle([unit]);
    else if (unit && this.holds(unit)) this.pick([unit], isAlone);
    else if (unit && (this.isReady(unit) || !this.canOrder))
      this.pick([unit], true).then(() => this.table.approach(touch.spot));
    else if (this.canOrder && touch.isFinger) this.tap(touch);
    else if (this.canOrder) this.order(null, touch);
    else this.cancel();
  }

  /**
   * A finger cannot hover, so its first tap shows what a second there would order.
   * @param {Touched} touch
   */
  tap(touch) {
    const shown = this.wanted?.to;
    // By the map's measure, since he may have scrolled between the two.
    const isAgain =
      shown?.window === touch.window &&
      Math.hypot(shown.spot[0] - touch.spot[0], shown.spot[1] - touch.spot[1]) <
        FINGERTIP / this.table.camera.scale;
    return isAgain ? this.order(null, shown) : this.preview({ from: null, to: touch });
  }

  /** Whether what is selected takes orders, and is not just being looked at. */
  get canOrder() {
    return this.held?.isLive ?? false;
  }

  /** @param {string[]} units */
  lasso(units) {
    this.pick(units.filter((unit) => this.isReady(unit)));
  }

  /** @param {Touched} from */
  lift({ unit, grip }) {
    if (unit && !grip && !this.holds(unit)) this.pick([unit], true);
  }

  /** @param {Touched | null} touch */
  hover(touch) {
    this.preview(touch && !this.grabs(touch) ? { from: null, to: touch } : null);
  }

  /** @param {Touched} from @param {Touched} to */
  drag(from, to) {
    this.preview({ from, to });
  }

  /** @param {Touched} from @param {Touched} to */
  async drop(from, to) {
    await this.picking;
    if (this.canOrder) await this.order(from, to);
  }

  /** @param {Touched | null} from @param {Touched} to @returns {Promise<Aim>} */
  aim(from, to) {
    const pointer = {
      to: to.spot,
      over: to.unit,
      from: from?.spot ?? null,
      grip: from?.grip ?? null,
      twist: this.twist,
      window: to.window,
      anywhere: to.isOnTab,
    };
    const details = {
      on: this.page.seen,
      selection: { units: this.held?.units ?? [], withCompany: false, sketch: this.lot },
      pointer,
    };
    const asked = JSON.stringify(details);
    if (this.aimed?.asked !== asked) this.aimed = { asked, answer: ask("aim", details) };
    return this.aimed.answer;
  }

  /** @param {number} degrees */
  async turn(degrees) {
    this.twist = (this.twist + degrees) % 360;
    this.page.refresh();
    if (this.wanted) return this.preview({ ...this.wanted });
    const { begun, twist } = this;
    const aim = begun && (await this.aim(begun.from, begun.to).catch(troubleOf));
    if (this.twist === twist && !this.wanted) this.showAim(aim, null);
  }

  /**
   * An order that is shown and not yet given: a first tap, or a turn on the spot.
   * @returns {Selection["wanted"]}
   */
  get begun() {
    if (!this.held || !this.canOrder) return null;
    if (this.wanted?.to.isFinger && !this.wanted.from) return this.wanted;
    const [piece] = this.table.pieces.named(this.held.units);
    if (!this.twist || !this.held.canTurn || !piece) return null;
    const here = { ...NOWHERE, spot: /** @type {Spot} */ (piece.middle.map(Math.round)) };
    return { from: here, to: here };
  }

  /**
   * Asks about one place at a time, and then about wherever the pointer has got to.
   * @param {Selection["wanted"]} wanted
   */
  async preview(wanted) {
    this.wanted = wanted;
    if (!wanted) return this.showAim(null, null);
    if (this.isAiming) return;
    this.isAiming = true;
    await this.picking;
    for (
      let asked = null;
      this.wanted && this.wanted !== asked && this.canOrder && !this.page.isBusy;
    ) {
      const { from, to } = (asked = this.wanted);
      const answer = await this.aim(from, to).catch(troubleOf);
      if (this.wanted && this.canOrder) this.showAim(answer, to.client);
    }
    this.isAiming = false;
  }

  /** @param {Aim | Trouble | null} answer @param {Spot | null} client */
  showAim(answer, client) {
    const aim = answer && "choice" in answer ? answer : null;
    this.table.draw("ghost", aim && !aim.isAttack ? aim.outline : "");
    this.table.draw("strike", aim?.isAttack ? aim.outline : "");
    this.tip.hidden = !answer || !client;
    if (!answer || !client) return;
    const [isFinger, isTap] = [
      this.wanted?.to.isFinger,
      this.wanted?.to.isFinger && !this.wanted.from,
    ];
    this.tip.classList.toggle("refused", !aim);
    fill(
      this.tip,
      aim?.choice.cost && element("strong", {}, aim.choice.cost),
      ("choice" in answer ? [answer.choice.about] : [answer.reason, ...answer.hints]).map((line) =>
        paragraph(sentence(line)),
      ),
      aim && isTap && element("small", {}, "Tap there again to order it"),
    );
    const area = this.table.root.getBoundingClientRect();
    const [x, y] = [client[0] - area.left, client[1] - area.top];
    this.tip.style.left = `${Math.max(0, Math.min(x + 22, area.width - this.tip.offsetWidth - 6))}px`;
    // A finger hides what is below it.
    const isBelow = isFinger
      ? y - 26 < this.tip.offsetHeight
      : y + 30 + this.tip.offsetHeight < area.height;
    this.tip.style.top = `${isBelow ? y + 26 : y - 26 - this.tip.offsetHeight}px`;
  }

  /**
   * @param {Touched | null} from
   * @param {Touched} to
   * @param {(outline: string) => void} [onAim] Is told where things will go, before the order is given.
   */
  async order(from, to, onAim = () => {}) {
    this.preview(null);
    try {
      const units = this.held?.units ?? [];
      const { choice, isSketch, next, outline } = await this.aim(from, to);
      onAim(outline);
      await (isSketch
        ? this.page.step({ do: "sketch", order: choice.order })
        : giveOrder(this.page, choice.order));
      this.follow(units);
      await this.pick(next);
    } catch (error) {
      complain(error);
    }
  }
}
