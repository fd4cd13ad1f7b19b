// The game's rules, from the manual's own text, and the meaning of each of its terms.

import { box, element } from "./viewer/dom.js";

/** The manual's section that is only for those who type their orders. */
const TYPED = "Typed orders";
/** Where terms are marked, and where a press means something else or the words are a player's. */
const MARKED = ".clock, .caption, .reading, .banner, .controls, .pages, dialog, .meaning";
const UNMARKED =
  "button:not(.line), summary, label, select, textarea, q, dfn, th, h2, .meaning strong";

/** Panels whose buttons and lists may have terms, which are then repeated at the panel's foot. */
const GLOSSED = ".orders, .standing";

/** The rules of the game that is open. @type {HTMLElement | null} */
let rules = null;

/**
 * Takes a game's rules, and marks its terms for as long as `page` is shown.
 * @param {string | null} html
 * @param {HTMLElement} page
 */
export function learnTerms(html, page) {
  if (!page.isConnected) return;
  rules = html ? parsed(html) : null;
  if (!rules) return;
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

/** For a game that is not yet joined. @param {string | null} html @param {HTMLElement} invitation */
export function markTerms(html, invitation) {
  if (html) marker(meanings(parsed(html)))(invitation);
}

/** @param {string} html */
function parsed(html) {
  const { body } = new DOMParser().parseFromString(html, "text/html");
  // The manual's other pages are not here.
  for (const link of body.querySelectorAll("a")) link.replaceWith(...link.childNodes);
  return body;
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
      forms.textContent.split(", ").map((form) => [anyMark(form), meaning.textContent]),
    ),
  );
}

/** A term such as `p8` or `gi-m1` stands for every mark of its shape. @param {string} form */
const anyMark = (form) =>
  form.replace(/^[a-z]+-[a-z]+(?=\d)/, "[a-z]+-[a-z]+").replace(/\d+/g, "\\d+");

/**
 * Gives a function that marks each term in a part of the page, once in a sentence.
 * @param {Map<string, string>} meanings
 */
function marker(meanings) {
  const forms = [...meanings.keys()].sort((one, other) => other.length - one.length);
  // A form in small letters may begin a sentence, or be a plural.
  const spelt = forms.map((form) => form.replace(/^[a-z]/, (it) => `[${it}${it.toUpperCase()}]`));
  const pattern = new RegExp(`(?<![\\w-])(${spelt.join("|")})s?(?![\\w-])`, "g");
  /** The first use of each term in the text. @param {string} text */
  const termsIn = (text) =>
    [...text.matchAll(pattern)]
      .map(({ 0: words, 1: spelling, index }) => {
        const form = anyMark(spelling);
        const meaning = meanings.get(form) ?? meanings.get(form[0].toLowerCase() + form.slice(1));
        return { words, meaning: meaning ?? "", index };
      })
      .filter((it, at, all) => all.findIndex(({ meaning }) => meaning === it.meaning) === at);
  const gloss = (/** @type {Element} */ panel) => {
    const controls = [...panel.querySelectorAll("button, option, label, summary")];
    const terms = termsIn(controls.map((it) => it.textContent).join("\n"));
    const list = terms.flatMap(({ words, meaning }) => [", ", term(words, meaning, true)]);
    panel.querySelector(":scope > .terms")?.remove();
    if (list.length)
      panel.append(element("p", { className: "quiet terms" }, "What these mean: ", list.slice(1)));
  };
  return (/** @type {Node} */ root) => {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    const texts = root instanceof Text ? [root] : [];
    while (walker.nextNode()) texts.push(/** @type {Text} */ (walker.currentNode));
    const panels = new Set();
    for (const text of texts) {
      const [found, parent] = [termsIn(text.data), text.parentElement];
      if (!found.length || !parent?.closest(MARKED)) continue;
      if (parent.closest(UNMARKED)) panels.add(parent.closest(GLOSSED));
      else
        for (const { words, meaning, index } of found.reverse()) {
          const node = text.splitText(index);
          node.splitText(words.length);
          node.replaceWith(term(words, meaning, !parent.closest(".pages, .caption")));
        }
    }
    for (const panel of panels) if (panel) gloss(panel);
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
