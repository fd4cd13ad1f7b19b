// Fields, forms and messages.

import { troubleOf } from "./api.js";
import { guardTyping } from "./fumbles.js";
import { box, button, dialog, element, fill, option, paragraph } from "./viewer/dom.js";

/** @import { Child } from "./viewer/dom.js" */

/** Replaces the page, but not the dialogs and messages over it. @param {HTMLElement[]} parts */
export function showPage(...parts) {
  document.querySelectorAll("body > :not(dialog, .toast)").forEach((part) => part.remove());
  document.body.prepend(...parts);
  scrollTo(0, 0);
}

/** @param {string} label @param {HTMLElement} control @param {string} [help] */
export function field(label, control, help) {
  control.ariaLabel = label;
  const helpText = help && element("small", { className: "quiet" }, help);
  return element("label", { className: "field" }, element("span", {}, label), control, helpText);
}

/** @param {Partial<HTMLInputElement>} [properties] */
export function input(properties = {}) {
  return element("input", { type: "text", autocomplete: "off", ...properties });
}

/** @param {string} label @param {boolean} [checked] */
export function checkbox(label, checked = false) {
  const control = input({ type: "checkbox", checked });
  return { control, node: element("label", { className: "check" }, control, label) };
}

/** @param {[value: string, label: string][]} options @param {string} [value] */
export function choice(options, value) {
  return element(
    "select",
    {},
    options.map(([it, label]) => option(label, it, it === value)),
  );
}

/** For where any default could do harm. @param {[value: string, label: string][]} options */
export function openChoice(options) {
  return Object.assign(choice([["", "Choose\u2026"], ...options]), { required: true });
}

/**
 * A button that opens the system's file chooser.
 * @param {string} label
 * @param {(files: File[]) => unknown} take
 */
export function fileButton(label, take, isForFolder = false) {
  const chooser = input({ type: "file", multiple: true, webkitdirectory: isForFolder });
  chooser.onchange = () => {
    take([...(chooser.files ?? [])]);
    chooser.value = "";
  };
  return button(label, () => chooser.click());
}

/** The engine's reasons are clauses. @param {string} clause */
export function sentence(clause) {
  return clause
    .replace(/^[a-z]+(?= )/, (word) => word[0].toUpperCase() + word.slice(1))
    .replace(/[^.!?]$/, "$&.");
}

/** @param {Trouble} trouble */
export function troubleBox({ reason, hints }) {
  const lines = [
    paragraph(sentence(reason), "warning"),
    ...hints.map((hint) => paragraph(sentence(hint))),
  ];
  return element("div", { className: "trouble", role: "alert" }, lines);
}

/**
 * A form whose first action is what Enter does. What goes wrong is shown in it, and nothing typed
 * is lost.
 * @param {(Child | Child[])[]} fields
 * @param {Record<string, () => unknown>} actions
 * @param {() => void} [onDone]
 */
export function form(fields, actions, onDone = () => {}) {
  const trouble = box("");
  const buttons = Object.keys(actions).map((name, place) =>
    element("button", { className: place ? "" : "primary", value: name }, name),
  );
  const node = element("form", {}, ...fields, trouble, box("actions", buttons));
  node.onsubmit = async (event) => {
    event.preventDefault();
    const name = /** @type {HTMLButtonElement} */ (event.submitter ?? buttons[0]).value;
    buttons.forEach((it) => (it.disabled = true));
    try {
      await actions[name]();
      fill(trouble);
      onDone();
    } catch (error) {
      fill(trouble, troubleBox(troubleOf(error)));
    }
    buttons.forEach((it) => (it.disabled = false));
  };
  return node;
}

/**
 * @param {string} title
 * @param {(Child | Child[])[]} fields
 * @param {Record<string, () => unknown>} actions
 */
export function formDialog(title, fields, actions) {
  const shown = dialog(
    title,
    form(fields, actions, () => shown.close()),
  );
  guardTyping(shown);
  /** @type {HTMLElement | null} */ (
    shown.querySelector("form :is(input, textarea, .primary)")
  )?.focus();
  return shown;
}

/** A passing message at the foot of the page. @param {Child} content */
export function toast(content) {
  clearToast();
  const shown = element("div", { className: "toast", role: "status" }, content);
  document.body.append(shown);
  setTimeout(() => shown.remove(), 8000);
}

export function clearToast() {
  document.querySelector(".toast")?.remove();
}

/** @param {unknown} error */
export function complain(error) {
  toast(troubleBox(troubleOf(error)));
}
