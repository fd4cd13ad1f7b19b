// The game's rules, from the manual's own text, and the meaning of each of its terms.

import { ask } from "./api.js";
import { box, element } from "./viewer/dom.js";

/** The manual's section that is only for those who type their orders. */
const TYPED = "Typed orders";
/** Where terms are marked, and where a press means something else or the words are a player's. */
const MARKED = ".clock, .banner, .controls, .pages, dialog, .meaning";
const UNMARKED =
  "button:not(.line), summary, label, select, textarea, q, dfn, th, h2, .meaning strong";

/** The rules of the game that is open. @type {HTMLElement | null} */
let rules = null;

/**
 * Fetches a game's rules, and marks its terms for as long as `page` is shown.
 * @param {string} game
 * @param {HTMLElement} page
 */
export async function learnTerms(game, page) {
  rules = null;
  const html = await ask("manual", { game });
  if (!html || !page.isConnected) return;
  rules = new DOMParser().parseFromString(html, "text/html").body;
  // The manual's other pages are not here.
  for (const link of rules.querySelectorAll("a")) link.replaceWith(...link.childNodes);
  const mark = marker(meanings(rules));
  const observer = new MutationObserver((changes) => {
    if (!page.isConnected) return observer.disconnect();
    for (const { target, addedNodes } of changes)
      if (!(target instanceof SVGElement)) addedNodes.forEach(mark);
    observer.takeRecords();
  });
  mark(document.body);
  observer.observe(document.body, { childList: true, subtree: true });
}

/** Each part of the rules, folded under its heading. */
export function ruleSections() {
  /** @type {HTMLElement[]} */
  const sections = [];
  let chapter = "";
  for (const part of rules?.children ?? []) {
    const title = part.tagName === "H1" ? "About it" : part.textContent;
    if (part.tagName === "H2") chapter = title;
    if (chapter === TYPED) continue;
    if (/^H[1-3]$/.test(part.tagName))
      sections.push(element("details", { className: "rules" }, element("summary", {}, title)));
    else sections.at(-1)?.append(box("part", part.cloneNode(true)));
  }
  return sections.filter((section) => section.childElementCount > 1);
}

/**
 * From the table under "Terms", whose first column has each term's forms.
 * @param {HTMLElement} rules
 */
function meanings(rules) {
  const heading = [...rules.querySelectorAll("h2")].find((it) => it.textContent === "Terms");
  const rows = heading?.nextElementSibling?.querySelectorAll("tbody tr") ?? [];
  return new Map(
    [...rows].flatMap(({ children: [forms, meaning] }) =>
      forms.textContent.split(", ").map((form) => [anyNumber(form), meaning.textContent]),
    ),
  );
}

/** A number in a term stands for any. @param {string} form */
const anyNumber = (form) => form.replace(/\d+/g, "\\d+");

/**
 * Gives a function that marks each term in a part of the page, once in a sentence.
 * @param {Map<string, string>} meanings
 */
function marker(meanings) {
  const forms = [...meanings.keys()].sort((one, other) => other.length - one.length);
  // A form in small letters may begin a sentence, or be a plural.
  const spelt = forms.map((form) => form.replace(/^[a-z]/, (it) => `[${it}${it.toUpperCase()}]`));
  const pattern = new RegExp(`(?<![\\w-])(${spelt.join("|")})s?(?![\\w-])`, "g");
  return (/** @type {Node} */ root) => {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    const texts = root instanceof Text ? [root] : [];
    while (walker.nextNode()) texts.push(/** @type {Text} */ (walker.currentNode));
    for (const text of texts) {
      const found = [...text.data.matchAll(pattern)];
      const parent = text.parentElement;
      if (!found.length || !parent?.closest(MARKED) || parent.closest(UNMARKED)) continue;
      const firsts = found.filter(
        (it, at) => found.findIndex((other) => anyNumber(other[1]) === anyNumber(it[1])) === at,
      );
      for (const { 0: words, 1: spelling, index } of firsts.reverse()) {
        const form = anyNumber(spelling);
        const meaning = meanings.get(form) ?? meanings.get(form[0].toLowerCase() + form.slice(1));
        const node = text.splitText(index);
        node.splitText(words.length);
        node.replaceWith(term(words, meaning ?? "", !parent.closest(".pages")));
      }
    }
  };
}

/**
 * @param {string} words
 * @param {string} meaning
 * @param {boolean} isTabStop The story has too many.
 */
function term(words, meaning, isTabStop) {
  const node = element("dfn", isTabStop ? { tabIndex: 0 } : {}, words);
  node.onclick = (event) => {
    // Or a line of the story that it stands in would take the table back there.
    event.stopPropagation();
    explain(node, meaning);
  };
  node.onkeydown = ({ key }) => key !== "Enter" || explain(node, meaning);
  return node;
}

/** Opens a meaning beside its term, until a press elsewhere. @param {HTMLElement} node @param {string} meaning */
function explain(node, meaning) {
  const note = element(
    "div",
    { className: "meaning", popover: "auto", role: "tooltip" },
    element("strong", {}, `${node.textContent}: `),
    meaning,
  );
  note.ontoggle = ({ newState }) => newState === "open" || note.remove();
  (node.closest("dialog") ?? document.body).append(note);
  // A term may stand in another meaning, which closes as this one opens.
  const { left, top, bottom } = node.getBoundingClientRect();
  note.showPopover();
  // It would stay behind, over other words.
  for (const scroll of ["touchmove", "wheel"])
    addEventListener(scroll, () => note.remove(), { once: true });
  const isBelow = bottom + note.offsetHeight + 8 < innerHeight;
  note.style.left = `${Math.max(4, Math.min(left, innerWidth - note.offsetWidth - 4))}px`;
  note.style.top = `${isBelow ? bottom + 4 : Math.max(4, top - note.offsetHeight - 4)}px`;
}
