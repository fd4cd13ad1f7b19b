// The tray: every counter that can be brought into play, to be searched and dragged out.

import { ask } from "./api.js";
import { choice, complain, input } from "./forms.js";
import { box, button, fill, option, paragraph } from "./viewer/dom.js";
import { captioned } from "./viewer/miniature.js";

/** @import { GamePage } from "./game.js" */
/** @import { Handling } from "./handling.js" */

export class TrayPanel {
  words = input({ type: "search", placeholder: "Search", ariaLabel: "Search the tray" });
  compartment = choice([]);
  way = choice([
    ["", "Face up: everyone sees it"],
    ["concealed", "Concealed: they see only a blank block"],
    ["hidden", "Hidden: they see nothing"],
  ]);
  counters = box("counters");
  more = button("More", () => this.search(this.counters.childElementCount), { hidden: true });
  shelf = box(
    "",
    box("tray-search", this.words, this.compartment, this.way),
    this.counters,
    this.more,
  );
  root = box("text");
  /** Counts the searches, so that only the last is shown. */
  searches = 0;

  /** @param {GamePage} page @param {Handling} handling */
  constructor(page, handling) {
    this.page = page;
    this.windows = page.viewer.table.windows;
    this.compartment.ariaLabel = "Compartment";
    this.way.ariaLabel = this.way.title = "How it is placed";
    this.words.oninput = this.compartment.onchange = () => this.search(0);
    this.way.onchange = () => {
      handling.way = this.way.value;
      const [unit] = handling.held?.units ?? [];
      if (this.windows.inTray.has(unit)) handling.pick([unit]);
    };
    page.viewer.table.pointer.watch(this.counters);
  }

  show() {
    const isOpen = this.page.game.turn?.stage === "orders";
    if (isOpen && this.shelf.parentElement) return;
    fill(
      this.root,
      isOpen ? this.shelf : paragraph("The tray opens when it is your move.", "quiet"),
    );
    if (isOpen) this.search(0);
  }

  /** @param {number} skip */
  async search(skip) {
    const [mine, compartment] = [(this.searches += 1), this.compartment.value || null];
    const search = { words: this.words.value, compartment, skip };
    const found = await ask("tray", { on: this.page.seen, search }).catch(complain);
    if (!found || mine !== this.searches) return;
    fill(
      this.compartment,
      option("All compartments", ""),
      found.compartments.map((name) => option(name, name, name === compartment)),
    );
    this.compartment.hidden = found.compartments.length < 2;
    if (!skip) fill(this.counters);
    for (const drawn of found.counters) {
      this.windows.inTray.set(drawn.unit, drawn);
      this.counters.appendChild(captioned(drawn)).dataset.unit = drawn.unit;
    }
    this.more.hidden = !found.more;
    this.more.textContent = `Show more (${found.more} left)`;
  }
}
