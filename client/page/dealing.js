// What a player does with cards.

import { checkbox, choice, complain, field, formDialog, input } from "./forms.js";
import { readCard } from "./viewer/cards.js";
import { box, button, paragraph } from "./viewer/dom.js";
import { nameOf } from "./viewer/names.js";

/** @import { GamePage } from "./game.js" */

/** @param {GamePage} page @param {CardOrder} order */
function deal(page, order) {
  return page.step({ do: "cards", order });
}

/** @param {string[]} names */
function among(names) {
  return choice(names.map((name) => [name, nameOf(name)]));
}

/** @param {GamePage} page */
function otherPlayers({ game }) {
  return game.seats
    .filter(({ name, isPlaying }) => isPlaying && name !== game.seat)
    .map(({ name }) => name);
}

/** @param {GamePage} page */
function tablePiles({ game }) {
  return game.position.cards?.piles.filter(({ owner }) => owner === null) ?? [];
}

/** @param {GamePage} page */
export function cardEntries(page) {
  return [
    { label: "Draw or deal", run: () => draw(page) },
    { label: "Take at random", run: () => takeAtRandom(page) },
    { label: "Turn up", run: () => turnUp(page) },
    { label: "Shuffle", run: () => shuffle(page) },
  ];
}

/** Each thing that the player has to unlock, and his answers to it. @param {GamePage} page */
export function requestPanels(page) {
  const { position, turn, standing } = page.game;
  const canSay = turn?.hasMove && turn.stage !== "reply";
  const answer = (/** @type {string} */ label, /** @type {CardOrder} */ order, options = {}) =>
    button(label, () => deal(page, order).catch(complain), options);
  return (position.cards?.requests ?? []).map(({ cards, what, why, leave, always }) => {
    const unlock =
      turn?.stage !== "reply" &&
      answer(
        "Unlock",
        { what: "unlock", cards },
        leave === "asked" ? { className: "primary" } : {},
      );
    const refuse = canSay && answer("Refuse", { what: "refuse", cards });
    const allow =
      canSay &&
      always &&
      answer(`Always allow ${always[1]} a turn`, {
        what: "allow",
        pile: always[0],
        count: always[1],
      });
    if (!cards.length)
      return (
        standing.mood !== "unsent" &&
        box(
          "request",
          paragraph(`You can unlock ${what}, and then send that.`),
          box("chips", unlock),
        )
      );
    if (leave === "usual")
      return box(
        "request",
        paragraph(`Your turn will unlock ${what}, as is usual.`, "quiet"),
        box("chips", refuse),
      );
    if (leave === "refused")
      return box(
        "request",
        paragraph(`You have refused to unlock ${what}.`, "quiet"),
        box("chips", unlock),
      );
    return box(
      "request",
      paragraph(`You are asked to unlock ${what}. ${why}`, "warning"),
      box("chips", unlock, refuse, allow),
      paragraph(
        "Nobody can read a card until the other players have unlocked it, so agree only if the game's rules allow it.",
        "quiet",
      ),
    );
  });
}

/**
 * What can be done with a card that the player has clicked.
 * @param {GamePage} page
 * @param {CardView} card
 * @param {PileView} pile
 */
export function handleCard(page, card, pile) {
  const { turn, seat, isReferee } = page.game;
  if (!page.isPresent || turn?.stage !== "orders" || isReferee || (pile.owner ?? seat) !== seat)
    return readCard(card);
  const [number, text] = [`#${card.number}`, card.text && paragraph(card.text)];
  if (pile.owner === null)
    return formDialog(card.name ?? "", [text], {
      "Take it in hand": () => deal(page, { what: "take", card: number, from: pile.name }),
    });
  const [faceDown, to, other] = [
    checkbox("Face down"),
    input({ placeholder: "discard" }),
    among(otherPlayers(page)),
  ];
  const lay = (/** @type {"play" | "discard"} */ what) => () =>
    deal(page, {
      what,
      card: number,
      faceDown: faceDown.control.checked,
      to: to.value.trim() || null,
    });
  const hand = (/** @type {"give" | "show"} */ what) => () =>
    deal(page, { what, card: number, to: other.value });
  const help = paragraph(
    "A card that is played face down is turned up once every player has played one.",
    "quiet",
  );
  const fields = [
    text,
    faceDown.node,
    help,
    box("pair", field("Onto the pile", to), field("Give or show it to", other)),
  ];
  return formDialog(card.name ?? "", fields, {
    Play: lay("play"),
    Discard: lay("discard"),
    Give: hand("give"),
    Show: hand("show"),
  });
}

/** @param {GamePage} page */
function draw(page) {
  const from = among(
    tablePiles(page)
      .filter(({ cards }) => cards.length)
      .sort(decksFirst)
      .map(({ name }) => name),
  );
  const count = input({ type: "number", min: "1", value: "1", required: true });
  const to = among([...(page.game.isReferee ? [] : [page.game.seat]), ...otherPlayers(page)]);
  const help = paragraph(
    "A card can be read once the other players have unlocked it, so your own come with their reply.",
    "quiet",
  );
  formDialog(
    "Draw or deal",
    [
      box("pair", field("From", from), field("How many", count)),
      field("Into the hand of", to),
      help,
    ],
    {
      "Add to my turn": () =>
        deal(page, { what: "deal", from: from.value, count: Number(count.value), to: to.value }),
    },
  );
}

/**
 * The largest face-down pile is the likeliest to be meant.
 * @param {PileView} one
 * @param {PileView} other
 */
function decksFirst(one, other) {
  const weight = (/** @type {PileView} */ { isDeck, cards }) =>
    isDeck ? cards.filter(({ isUp }) => !isUp).length : -1;
  return weight(other) - weight(one);
}

/** @param {GamePage} page */
function takeAtRandom(page) {
  const from = among([
    ...otherPlayers(page),
    page.game.seat,
    ...tablePiles(page).map(({ name }) => name),
  ]);
  const discards = checkbox("Discard it face up, and do not take it in hand");
  formDialog(
    "Take a card at random",
    [field("From", from, "A die picks it once your turn is sent."), discards.node],
    {
      "Add to my turn": () =>
        deal(page, {
          what: "take-at-random",
          from: from.value,
          to: discards.control.checked ? "discard" : null,
        }),
    },
  );
}

/** @param {GamePage} page */
function turnUp(page) {
  const pile = among(
    tablePiles(page)
      .filter(({ cards }) => cards.some(({ isUp }) => !isUp))
      .sort(decksFirst)
      .map(({ name }) => name),
  );
  formDialog(
    "Turn up",
    [field("Pile", pile, "The top card of a deck, or all that lies face down in another pile.")],
    {
      "Add to my turn": () =>
        deal(page, { what: "turn-up", pile: pile.value, count: null, to: null }),
    },
  );
}

/** @param {GamePage} page */
function shuffle(page) {
  const piles = tablePiles(page).sort(decksFirst);
  const pile = among(piles.map(({ name }) => name));
  const others = piles
    .filter(({ cards }) => cards.length)
    .map(({ name }) => ({ name, ...checkbox(`Shuffle ${name} into it`) }));
  pile.onchange = () => others.forEach(({ name, node }) => (node.hidden = name === pile.value));
  pile.dispatchEvent(new Event("change"));
  const help = "To add one card, discard it face down onto this pile first.";
  formDialog("Shuffle", [field("Pile", pile, help), others.map(({ node }) => node)], {
    "Add to my turn": () => {
      const added = others.filter(({ node, control }) => control.checked && !node.hidden);
      return deal(page, {
        what: "shuffle",
        pile: pile.value,
        with: added.map(({ name }) => name),
        cards: [],
      });
    },
  });
}
