// Building the page. Strings only ever become text nodes, so nothing in a log can become markup.

/** @typedef {Node | string | null | undefined | false} Child */

const RIGHT_TO_LEFT =
  "[\\u0590-\\u08ff\\u200f\\ufb1d-\\ufdff\\ufe70-\\ufefc\\u{10800}-\\u{10fff}\\u{1e800}-\\u{1efff}]";
const LAST_RIGHT_TO_LEFT = new RegExp(`${RIGHT_TO_LEFT}(?![^\\p{L}\\d]*?${RIGHT_TO_LEFT})`, "gu");

/**
 * Each character that would turn the text after it round gets a visible stand-in.
 * @param {string} text
 */
export function withoutOverrides(text) {
  return text.replace(/[\u202a-\u202e\u2066-\u2069]/g, "\ufffd");
}

/**
 * A sentence may have a player's words in it. Even Hebrew or Arabic must not reorder the dice that
 * follow.
 * @param {string} text
 */
function inOrder(text) {
  return withoutOverrides(text).replace(LAST_RIGHT_TO_LEFT, "$&\u200e");
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, unknown>} [properties]
 * @param {(Child | Child[])[]} children
 */
export function element(tag, properties = {}, ...children) {
  const node = document.createElement(tag);
  Object.assign(node, properties);
  if (node.title) node.title = inOrder(node.title);
  return fill(node, ...children);
}

/**
 * @template {Element} Parent
 * @param {Parent} parent
 * @param {(Child | Child[])[]} children
 */
export function fill(parent, ...children) {
  const shown = /** @type {(Node | string)[]} */ (children.flat().filter(Boolean));
  parent.replaceChildren(
    ...shown.map((child) => (typeof child === "string" ? inOrder(child) : child)),
  );
  return parent;
}

/** @param {string} className @param {(Child | Child[])[]} children */
export function box(className, ...children) {
  return element("div", { className }, ...children);
}

/** @param {string} text @param {string} [className] */
export function paragraph(text, className = "") {
  return element("p", { className }, text);
}

/**
 * @param {Child | Child[]} label
 * @param {() => unknown} onclick
 * @param {Partial<HTMLButtonElement>} [properties]
 */
export function button(label, onclick, properties = {}) {
  return element("button", { type: "button", onclick: () => onclick(), ...properties }, label);
}

/** Folds away what few players need, if there is any. @param {(Child | Child[])[]} children */
export function details(...children) {
  return (
    children.flat().some(Boolean) &&
    element("details", { className: "more" }, element("summary", {}, "Details"), ...children)
  );
}

/** @param {string} label @param {string} [value] @param {boolean} [selected] */
export function option(label, value = label, selected = false) {
  return element("option", { value, selected }, label);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number>} [attributes]
 */
export function shape(tag, attributes = {}) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  return node;
}

/**
 * A button that shows a drawn sign.
 * @param {string} name
 * @param {string} path
 * @param {() => unknown} onclick
 */
export function iconButton(name, path, onclick) {
  const sign = fill(shape("svg", { viewBox: "0 0 16 16" }), shape("path", { d: path }));
  return button(sign, onclick, { className: "icon", title: name, ariaLabel: name });
}

/**
 * Shows a dialog until it is closed. Like Esc, its Close button is a `cancel` that may be refused.
 * @param {string} title
 * @param {(Child | Child[])[]} children
 */
export function dialog(title, ...children) {
  const close = iconButton(
    "Close",
    "M3 3L13 13M13 3L3 13",
    () => shown.dispatchEvent(new Event("cancel", { cancelable: true })) && shown.close(),
  );
  const heading = element("header", {}, element("h2", {}, title), close);
  const shown = element(
    "dialog",
    { ariaLabel: title, onclose: () => shown.remove() },
    heading,
    ...children,
  );
  document.body.append(shown);
  shown.showModal();
  return shown;
}

/**
 * Scrolls a line into its own pane. `scrollIntoView` would take a phone's whole page with it.
 * @param {Element | null | undefined} line
 */
export function scrollTo(line) {
  // Measuring at once would lay out a page that is about to change again.
  requestAnimationFrame(() => {
    const pane = line?.closest(".pages, .sheet");
    if (!line || !pane) return;
    const [inner, outer] = [line.getBoundingClientRect(), pane.getBoundingClientRect()];
    pane.scrollTop += Math.min(
      inner.top - outer.top,
      Math.max(0, inner.bottom - outer.bottom + 14),
    );
  });
}

/** Hands the player a file. @param {string} name @param {BlobPart} content */
export function download(name, content) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {string} text */
export function capital(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** @param {number} value @param {number} least @param {number} most */
export function clamp(value, least, most) {
  return Math.min(Math.max(value, least), most);
}

/**
 * Each text is one element of a drawing, in which the program has escaped all words.
 * @param {string[]} texts
 */
export function parseParts(texts) {
  const svg = `<svg xmlns="http://www.w3.org/2000/svg">${withoutOverrides(texts.join(""))}</svg>`;
  return texts.length
    ? [...new DOMParser().parseFromString(svg, "image/svg+xml").documentElement.children]
    : [];
}
