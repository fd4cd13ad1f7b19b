// The cards on the table: each hand, the piles, and what waits on whom.

import { box, button, dialog, element, paragraph } from "./dom.js";
import { nameOf } from "./names.js";

/**
 * @typedef {object} Onlooker
 * @property {string | null} seat Whose hand comes first, as his own.
 * @property {(card: CardView, pile: PileView) => unknown} onCard
 */

/** More backs than this are shown as one, with their number. */
const MOST_BACKS = 12;

/** @param {CardTable} table @param {Onlooker} onlooker */
export function cardTableOf({ piles, waiting }, onlooker) {
  const own = piles.filter(({ owner }) => owner !== null && owner === onlooker.seat);
  const others = piles.filter((pile) => !own.includes(pile));
  return [
    box(
      "piles",
      others.map((pile) =>
        pile.owner === null
          ? stackOf(pile, onlooker)
          : handOf(pile, `${nameOf(pile.owner)}'s hand`, onlooker),
      ),
    ),
    own.map((pile) => box("piles own", handOf(pile, "Your hand", onlooker))),
    waiting.map((line) => paragraph(line, "waits")),
  ];
}

/** @param {PileView} pile @param {string} title @param {Onlooker} onlooker */
function handOf(pile, title, onlooker) {
  const isTooMany = pile.cards.filter(({ name }) => name === null).length > MOST_BACKS;
  const cards = pile.cards
    .filter(({ name }) => name !== null || !isTooMany)
    .map((card) => cardOf(card, () => onlooker.onCard(card, pile)));
  return spread(`${title} (${pile.cards.length})`, pile, isTooMany && backOf(), ...cards);
}

/**
 * A short pile is spread out, and a long one shows its top card.
 * @param {PileView} pile
 * @param {Onlooker} onlooker
 */
function stackOf(pile, onlooker) {
  const { name, cards, isDeck, isShuffling } = pile;
  const title = `${name} (${cards.length}${isShuffling ? ", being shuffled" : ""})`;
  if (cards.length <= 2 && !isDeck)
    return spread(
      title,
      pile,
      ...cards.map((card) => cardOf(card, () => onlooker.onCard(card, pile))),
    );
  const lookThrough = () => {
    const pick = (/** @type {CardView} */ card) => () => {
      shown.close();
      onlooker.onCard(card, pile);
    };
    const shown = dialog(
      title,
      box(
        "fan",
        cards.map((card) => cardOf(card, pick(card))),
      ),
    );
  };
  const top = cards.some((card) => card.name !== null)
    ? cardOf(cards[0], lookThrough, `Look through ${name}`)
    : cards.length > 0 && backOf();
  if (top && cards.length > 1) top.classList.add("stack");
  return spread(title, pile, top);
}

/** @param {string} title @param {PileView} pile @param {(HTMLElement | false)[]} cards */
function spread(title, { name }, ...cards) {
  const shown = element(
    "section",
    { ariaLabel: title },
    element("h3", {}, title),
    box("fan", cards.some(Boolean) ? cards : box("playing-card none")),
  );
  shown.dataset.pile = name;
  return shown;
}

function backOf() {
  return element("div", {
    className: "playing-card back",
    role: "img",
    ariaLabel: "A card, face down",
  });
}

/** @param {CardView} card @param {() => unknown} onclick @param {string} [label] */
function cardOf({ name, text, isUp }, onclick, label) {
  if (name === null)
    return label
      ? button("", onclick, { className: "playing-card back", ariaLabel: label })
      : backOf();
  const face = [element("strong", {}, name), text && element("small", {}, text)];
  return button(face, onclick, {
    className: `playing-card ${isUp ? "up" : "down"}`,
    ariaLabel: label ?? name,
  });
}

/** @param {CardView} card */
export function readCard({ name, text }) {
  dialog(name ?? "", paragraph(text ?? "This card has no text.", text ? "" : "quiet"));
}
