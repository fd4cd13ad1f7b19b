// A menu that pops up at the pointer or under a button, with sub-menus and hot keys.

import { box, button, clamp, element } from "./dom.js";

/**
 * @typedef {object} MenuEntry
 * @property {string} label
 * @property {() => unknown} [run]
 * @property {MenuLine[]} [entries] Its sub-menu.
 * @property {string | null} [key]
 * @property {string | null} [barred] Why it is greyed.
 * @property {boolean} [isChosen]
 */

/** @typedef {MenuEntry | "rule"} MenuLine */

/** The name of a key as a menu writes it, such as "Ctrl+Shift+F". @param {KeyboardEvent} event */
export function keyName({ key, code, ctrlKey, metaKey, altKey, shiftKey }) {
  // With Alt or Shift, the key of a letter or a digit may give some other sign.
  const plain = /^[a-z0-9]$/i.test(key) ? key : /^(?:Key|Digit)(.)$/.exec(code)?.[1];
  const held = [(ctrlKey || metaKey) && "Ctrl", altKey && "Alt", shiftKey && "Shift"];
  return [...held.filter(Boolean), plain?.toUpperCase() ?? key].join("+");
}

/** @param {MenuLine[]} lines @param {string} key @returns {MenuEntry | undefined} */
export function entryOnKey(lines, key) {
  const entries = lines.filter((line) => line !== "rule");
  const found = entries.map((it) => (it.key === key ? it : entryOnKey(it.entries ?? [], key)));
  return found.find((it) => it && !it.barred) ?? found.find(Boolean);
}

/** @param {string} label @param {() => MenuLine[]} lines */
export function menuButton(label, lines) {
  const open = () => {
    const { left, bottom } = opener.getBoundingClientRect();
    new PopUp(label, lines(), [left, bottom]);
  };
  const opener = button(label, open, { className: "opens", ariaHasPopup: "menu" });
  return opener;
}

export class PopUp {
  /** It covers the page, so that a click elsewhere only closes it. */
  root = box("pop-up");
  /** The menu, and each sub-menu that is open. @type {HTMLElement[]} */
  levels = [];
  focused = document.activeElement;

  /**
   * @param {string} title
   * @param {MenuLine[]} lines
   * @param {Spot} at On the screen.
   * @param {() => unknown} [onDismiss] For when nothing is chosen.
   */
  constructor(title, lines, [x, y], onDismiss = () => {}) {
    this.lines = lines;
    this.onDismiss = onDismiss;
    let isPressed = false;
    this.root.onpointerdown = () => (isPressed = true);
    // The lifting of the finger that opened it is no click.
    const guard = (/** @type {MouseEvent} */ event) =>
      isPressed || !event.detail || event.stopPropagation();
    this.root.addEventListener("click", guard, { capture: true });
    this.root.onclick = this.root.oncontextmenu = (event) => {
      event.preventDefault();
      if (isPressed && event.target === this.root) this.dismiss();
    };
    // It would take the focus, and with it the keys, from the menu.
    this.root.onmousedown = (event) => event.target !== this.root;
    this.root.onkeydown = (event) => this.press(event);
    document.body.append(this.root);
    this.open(0, title, lines, new DOMRect(x, y + 2)).focus();
  }

  close() {
    this.root.remove();
    if (this.focused instanceof HTMLElement) this.focused.focus({ preventScroll: true });
  }

  dismiss() {
    this.close();
    this.onDismiss();
  }

  /** @param {number} depth How many stay open. */
  foldTo(depth) {
    for (const level of this.levels.splice(depth)) level.remove();
  }

  /** @param {number} depth @param {string} title @param {MenuLine[]} lines @param {DOMRect} beside */
  open(depth, title, lines, beside) {
    this.foldTo(depth);
    const isNeeded = (/** @type {MenuLine} */ line, /** @type {number} */ place) =>
      line !== "rule" || (place > 0 && (lines[place + 1] ?? "rule") !== "rule");
    const level = element(
      "div",
      { role: "menu", ariaLabel: title, tabIndex: -1 },
      depth
        ? button(`\u2039 ${title}`, () => this.foldTo(depth), { className: "title", tabIndex: -1 })
        : element("div", { className: "title" }, title),
      lines.filter(isNeeded).map((it) => (it === "rule" ? element("hr") : this.item(it, depth))),
    );
    this.levels.push(this.root.appendChild(level));
    const { width, height } = level.getBoundingClientRect();
    const [right, bottom] = [
      this.root.clientWidth - width - 4,
      this.root.clientHeight - height - 4,
    ];
    const left = beside.right <= right || beside.left < width ? beside.right : beside.left - width;
    level.style.left = `${clamp(left, 4, right)}px`;
    level.style.top = `${clamp(beside.top, 4, bottom)}px`;
    return level;
  }

  /** @param {MenuEntry} entry @param {number} depth */
  item(entry, depth) {
    const { label, key, barred, isChosen, entries } = entry;
    const unfold = () =>
      entries
        ? this.open(depth + 1, label, entries, item.getBoundingClientRect())
        : this.foldTo(depth + 1);
    const words = element("span", {}, label, barred && element("small", {}, barred));
    const item = button(
      [words, key && element("kbd", { ariaHidden: "true" }, key)],
      () => (entries ? unfold()?.focus() : this.choose(entry)),
      {
        role: isChosen === undefined ? "menuitem" : "menuitemradio",
        ariaChecked: isChosen === undefined ? null : String(isChosen),
        ariaDisabled: barred ? "true" : null,
        ariaHasPopup: entries ? "menu" : null,
      },
    );
    // On the way to a sub-menu, the pointer may cross other entries.
    item.onpointerenter = ({ pointerType }) => {
      if (pointerType === "mouse") setTimeout(() => item.matches(":hover") && unfold(), 160);
    };
    return item;
  }

  /** @param {MenuEntry} entry */
  choose({ barred, run }) {
    if (barred) return;
    this.close();
    run?.();
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    event.stopPropagation();
    const focused = /** @type {HTMLElement} */ (event.target);
    const depth = this.levels.findIndex((level) => level.contains(focused));
    const items = /** @type {HTMLElement[]} */ ([
      ...(this.levels[depth]?.querySelectorAll("[role^=menuitem]") ?? []),
    ]);
    const [place, keyed] = [items.indexOf(focused), entryOnKey(this.lines, keyName(event))];
    /** @type {Record<string, () => unknown>} */
    const moves = {
      Escape: () => this.dismiss(),
      Tab: () => this.dismiss(),
      ArrowDown: () => items[(place + 1) % items.length]?.focus(),
      ArrowUp: () => items.at(Math.max(place, 0) - 1)?.focus(),
      ArrowRight: () => focused.ariaHasPopup && focused.click(),
      ArrowLeft: () => {
        this.levels[depth - 1]?.focus();
        this.foldTo(Math.max(depth, 1));
      },
    };
    if (event.key in moves) moves[event.key]();
    else if (keyed) this.choose(keyed);
    else return;
    event.preventDefault();
  }
}
