// The side panel in a turn under enforced rules.

import { complain, sentence } from "./forms.js";
import { guideCard } from "./guide.js";
import { box, button, capital, element, option, paragraph } from "./viewer/dom.js";

/** @import { GamePage } from "./game.js" */
/** @import { Selection } from "./selection.js" */

/** A menu with more choices than this starts folded. */
const LONGEST_OPEN = 8;

/** More than this would push the menus out of sight, so they go after them. */
const MOST_PICKS_FIRST = 12;

/** @param {GamePage} page */
export function ordersPanel(page) {
  const { selection } = page;
  const handling = selection.held ?? selection.overview;
  if (!handling) return null;
  const { begun, held } = selection;
  const menus = handling.menus.filter((menu) => !menu.isStanding && menu.choices.length);
  const titled = menus.filter((menu) => menu.title).map((menu) => menuOf(page, menu));
  const picks = handling.picks.length > 0 && picksOf(page, handling.picks);
  return box(
    "orders",
    held && heldHeading(handling.title, selection),
    guideCard(page),
    handling.notes.map((line) => paragraph(line, "quiet")),
    !held &&
      !handling.guide &&
      handling.ready.length > 0 &&
      paragraph("Pieces outlined in green can take orders.", "quiet"),
    handling.canTurn &&
      box(
        "chips",
        button("Turn left", () => selection.turn(-15), { title: "Shift+R" }),
        button("Turn right", () => selection.turn(15), { title: "R" }),
        selection.twist !== 0 &&
          begun &&
          button(
            `Order it, ${Math.abs(selection.twist)}\u00b0 ${selection.twist < 0 ? "left" : "right"}`,
            () => selection.order(begun.from, begun.to),
            { className: "primary once" },
          ),
      ),
    companyOf(handling.company, selection),
    menus.filter((menu) => !menu.title).map((menu) => menuOf(page, menu)),
    handling.picks.length > MOST_PICKS_FIRST ? [...titled, picks] : [picks, ...titled],
    handling.barred.map(([order, reason]) =>
      element(
        "p",
        { className: "barred" },
        element(
          "strong",
          {},
          order === "Send" ? "To send: " : `\u201c${capital(order)}\u201d is not allowed. `,
        ),
        sentence(reason),
      ),
    ),
    handling.descriptions.map((line) => paragraph(line, "quiet")),
  );
}

/** @param {string} title @param {Selection} selection */
export function heldHeading(title, selection) {
  const deselect = button("Deselect", () => selection.cancel(), { title: "Esc" });
  return box("heading", element("h3", {}, title), deselect);
}

/** @param {Pieces[]} company @param {Selection} selection */
export function companyOf(company, selection) {
  const member = (/** @type {Pieces} */ { title, units }) =>
    button(title, () => selection.toggle(units), {
      ariaPressed: String(selection.holds(units[0])),
    });
  return box("chips company", company.map(member));
}

/**
 * Redraws the panel. If it has the same menus as before, they stay as they were opened and
 * scrolled.
 * @param {HTMLElement} controls
 * @param {() => unknown} redraw
 */
export function keepingPlace(controls, redraw) {
  const look = () => {
    const menus = [...controls.querySelectorAll("details")];
    const titles = [...controls.querySelectorAll("h3, summary")]
      .map((title) => title.textContent)
      .join("\n");
    return { panel: controls.querySelector(".orders"), menus, titles };
  };
  const before = look();
  const scrollTop = before.panel?.scrollTop ?? 0;
  redraw();
  const { panel, menus, titles } = look();
  if (!panel || titles !== before.titles) return;
  menus.forEach((menu, place) => (menu.open = before.menus[place].open));
  if (scrollTop) panel.scrollTop = scrollTop;
}

/**
 * Several with one owner share a row, under its name.
 * @param {GamePage} page
 * @param {Pieces[]} picks
 */
function picksOf(page, picks) {
  /** @type {Map<string | null, HTMLElement[]>} */
  const rows = new Map([[null, []]]);
  for (const { owner, title, units } of picks) {
    const isAlone = owner !== null && picks.filter((other) => other.owner === owner).length === 1;
    const [row, words] = isAlone ? [null, `${owner}: ${title}`] : [owner, title];
    const chip = button(capital(words), () => {
      page.selection.fetch(units);
      // On a phone, what to do with them is at the top, behind the map.
      scrollTo(0, 0);
    });
    rows.set(row, [...(rows.get(row) ?? []), pointing(page, units, chip)]);
  }
  return box(
    "picks",
    [...rows].map(([owner, chips]) =>
      box(
        "chips",
        element("span", { className: "quiet" }, `${capital(owner ?? "pick up")}:`),
        chips,
      ),
    ),
  );
}

/** @param {GamePage} page */
export function standingPanel(page) {
  const menus = page.isPresent
    ? page.selection.overview?.menus.filter((menu) => menu.isStanding)
    : null;
  const about = "These make your choices while the dice are falling, which saves a mail each time.";
  const warning = paragraph("Your opponent can read them, like every other order.", "warning");
  if (menus?.length)
    return [
      paragraph(about, "quiet"),
      warning,
      ...menus.map((menu, place) => menuOf(page, menu, menu.title === menus[place - 1]?.title)),
    ];
  const inForce = page.game.standingOrders.map((choice) => paragraph(sentence(choice.about)));
  return [
    paragraph(`${about} You can change them while you are giving orders.`, "quiet"),
    warning,
    ...inForce,
  ];
}

/**
 * @param {GamePage} page
 * @param {Menu} menu
 * @param {boolean} [isTitled] Whether the menu before it has shown its title.
 */
function menuOf(page, { title, choices, chosen }, isTitled = false) {
  const give = (/** @type {Choice} */ { order, units }) =>
    page.step({ do: "order", order }).then(
      () => page.selection.follow(units),
      (error) => {
        complain(error);
        page.refresh();
      },
    );
  if (chosen !== null) {
    const setting = element(
      "select",
      { ariaLabel: title },
      choices.map((choice, place) => option(label(choice), choice.order, place === chosen)),
    );
    setting.onchange = () => give(choices[setting.selectedIndex]);
    return element(
      "label",
      { className: "setting" },
      !isTitled && element("span", {}, title),
      // A select cannot wrap its text, so it lies unseen over words that can.
      box("chosen", element("div", { ariaHidden: "true" }, label(choices[chosen])), setting),
    );
  }
  const buttons = choices.map((choice) => {
    const words = [
      element("span", {}, label(choice)),
      choice.cost && element("span", { className: "cost" }, choice.cost),
    ];
    return pointing(
      page,
      choice.units,
      button(words, () => give(choice), { className: "choice once", value: choice.order }),
    );
  });
  if (!title) return box("menu", buttons);
  return element(
    "details",
    { className: "menu", open: choices.length <= LONGEST_OPEN },
    element("summary", {}, title),
    buttons,
  );
}

/** @param {Choice} choice */
function label({ about }) {
  return sentence(about).replace(/\.$/, "");
}

/**
 * Has a button point out the pieces that it is about.
 * @param {GamePage} page
 * @param {string[]} units
 * @param {HTMLElement} control
 */
function pointing({ viewer: { table } }, units, control) {
  control.onpointerenter = control.onfocus = () => table.ring("told", units);
  control.onpointerleave = control.onblur = () => table.ring("told", []);
  return control;
}
