// What lies beside the maps: each hand, and the piles and cups that have no place on one.

import { box, button, dialog, element, fill, paragraph } from "./dom.js";
import { miniature } from "./miniature.js";
import { nameOf } from "./names.js";

const WHY_CARDS_WAIT =
  "There is no dealer. Every player's program shuffles each deck, and a card can be read only once " +
  "the other players' programs have unlocked it for you. They do so when they next send a turn. " +
  "If you need it before you play on, press Send and choose to keep the move.";

export class Racks {
  root = element("div", { className: "racks", hidden: true });
  /** Each thing's picture, while it looks the same. @type {WeakMap<DrawnPiece, HTMLElement>} */
  pictures = new WeakMap();
  /** What they were last drawn from. @type {unknown[]} */
  shown = [];

  /**
   * @param {TableWindow[]} windows
   * @param {(window: string) => DrawnPiece[]} piecesIn
   * @param {string | null} seat Whose hand comes first, as his own.
   * @param {string[]} waiting What the cards wait for.
   */
  show(windows, piecesIn, seat, waiting) {
    const racks = windows
      .map((it) => ({ ...it, pieces: piecesIn(it.name), isOwn: !!it.seats?.includes(seat ?? "") }))
      .filter(({ holds, pieces }) => holds === "hand" || (holds === "piles" && pieces.length))
      .sort((a, b) => Number(b.isOwn) - Number(a.isOwn));
    const sources = [seat, ...waiting, ...racks.flatMap(({ name, pieces }) => [name, ...pieces])];
    if (sources.length === this.shown.length && sources.every((it, at) => it === this.shown[at]))
      return;
    this.shown = sources;
    const own = racks.find(({ isOwn }) => isOwn)?.pieces ?? [];
    const unread = own.filter(({ lie }) => lie?.sort === "back").length;
    const sections = racks.map(({ name, title, holds, pieces, isOwn }) => {
      const whose = isOwn ? "Your hand" : `${nameOf(title)}'s hand`;
      const heading = holds === "hand" ? `${whose} (${pieces.length})` : title;
      const section = element(
        "section",
        { className: isOwn ? "own" : holds, ariaLabel: heading },
        element("h3", {}, heading),
        box(
          "row",
          pieces.map((it) => this.pictureOf(it)),
        ),
      );
      section.dataset.window = name;
      return section;
    });
    // It comes first, unless it would push cards that can be played out of sight.
    // There is nothing that he need press for it but Send.
    const toHim = (/** @type {string} */ line) =>
      line.replace(`Waiting for ${nameOf(seat ?? "")} to `, "Waiting for you to send, which will ");
    if (waiting.length)
      sections.splice(unread < own.length ? 1 : 0, 0, waitNotice(unread, waiting.map(toHim)));
    fill(this.root, sections);
    this.root.hidden = !racks.length;
  }

  /** @param {DrawnPiece} drawn */
  pictureOf(drawn) {
    const { title, sort } = drawn.lie ?? {};
    const picture =
      this.pictures.get(drawn) ??
      element("div", { className: `is-${sort}`, role: "img", ariaLabel: title }, miniature(drawn));
    picture.dataset.unit = drawn.unit;
    this.pictures.set(drawn, picture);
    return picture;
  }
}

/** @param {number} unread How many of the player's own he cannot read. @param {string[]} waiting */
function waitNotice(unread, waiting) {
  const blanks = unread > 0 && `You cannot read ${unread} of your cards yet.`;
  // A shuffle that holds up a deal matters more than the rest.
  const lines = waiting.toSorted((a, b) => Number(/deals/.test(b)) - Number(/deals/.test(a)));
  const explain = () =>
    dialog(
      "What the cards wait for",
      lines.map((line) => paragraph(line)),
      paragraph(WHY_CARDS_WAIT, "quiet"),
    );
  const words = element("span", {}, blanks && element("strong", {}, blanks, " "), lines.join(" "));
  return button([words, element("u", {}, "Why?")], explain, { className: "card-waits" });
}
