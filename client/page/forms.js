// Fields, forms and messages.

import { troubleOf } from "./api.js";
import { guardTyping } from "./fumbles.js";
import {
  box,
  button,
  details,
  dialog,
  element,
  fill,
  iconButton,
  option,
  paragraph,
} from "./viewer/dom.js";

/** @import { Child } from "./viewer/dom.js" */

/** Replaces the page, but not the dialogs and messages over it. @param {HTMLElement[]} parts */
export function showPage(...parts) {
  document.querySelectorAll("body > :not(dialog, .toast)").forEach((part) => part.remove());
  document.body.prepend(...parts);
  scrollTo(0, 0);
}

/** @param {string} title @param {string} href @param {string} back @param {Child[]} more */
export function bar(title, href, back, ...more) {
  document.title = title;
  const link = element("a", { href }, `\u2039 ${back}`);
  return element("header", { className: "bar" }, link, element("h1", {}, title), more);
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

/** A browser may drop a chooser that nothing refers to. */
const chooser = input({ type: "file", multiple: true });

/** Opens the system's file chooser. @param {(files: File[]) => unknown} take */
export function chooseFiles(take, isForFolder = false) {
  Object.assign(chooser, { value: "", webkitdirectory: isForFolder });
  chooser.onchange = () => take([...(chooser.files ?? [])]);
  chooser.click();
}

/** @param {string} label @param {(files: File[]) => unknown} take */
export function fileButton(label, take) {
  return button(label, () => chooseFiles(take));
}

/** The engine's reasons are clauses. @param {string} clause */
export function sentence(clause) {
  return clause
    .replace(/^(?!pbem )[a-z]+(?= )/, (word) => word[0].toUpperCase() + word.slice(1))
    .replace(/[^.!?]$/, "$&.");
}

/** @typedef {[label: string, take: () => unknown]} Step */

/** The button for a next step, if it can be taken just now. @type {(next: NextStep) => Step | undefined} */
let stepFor = () => undefined;

/** @param {typeof stepFor} finder */
export function findStepsWith(finder) {
  stepFor = finder;
}

/** It first puts away the message that it stands in. @param {Step} step */
export function stepButton([label, take]) {
  const press = async () => {
    const around = shown.closest("dialog");
    if (around && !around.dispatchEvent(new Event("cancel", { cancelable: true }))) return;
    around?.close();
    clearToast();
    await take();
  };
  const shown = button(label, () => press().catch(complain));
  return shown;
}

/**
 * What happened, and what to do next.
 * @param {Trouble} message
 * @param {Step[]} [steps] Any besides the one that it names.
 */
export function messageBox({ reason, hints, details: folded = [], next }, steps = []) {
  const named = next && stepFor(next);
  const buttons = [...(named ? [named] : []), ...steps].map(stepButton);
  return box(
    "message",
    [reason, ...hints].map((line) => paragraph(sentence(line))),
    buttons.length > 0 && box("actions", buttons),
    details(folded.map((line) => paragraph(sentence(line), "quiet"))),
  );
}

/** @param {Trouble} trouble @param {Step[]} [steps] */
export function troubleBox(trouble, steps) {
  return Object.assign(messageBox(trouble, steps), { className: "trouble", role: "alert" });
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

/** A message at the foot of the page. It passes, unless it has something to press. @param {Child} content */
export function toast(content) {
  clearToast();
  const shown = element("div", { className: "toast", role: "status" }, content);
  if (shown.querySelector("button, summary"))
    shown.prepend(iconButton("Dismiss", "M3 3L13 13M13 3L3 13", clearToast));
  else setTimeout(() => shown.remove(), 8000);
  document.body.append(shown);
}

export function clearToast() {
  document.querySelector(".toast")?.remove();
}

/** @param {unknown} error */
export function complain(error) {
  toast(troubleBox(troubleOf(error)));
}

/**
 * Redraws, and leaves the keyboard on the control that has the same words as the one that it was on.
 * @param {() => unknown} redraw
 */
export function keepingFocus(redraw) {
  const focused = document.querySelector(":focus-visible");
  redraw();
  if (!focused || focused.isConnected) return;
  const words = (/** @type {Element} */ it) => it.ariaLabel ?? it.textContent;
  const again = [...document.querySelectorAll(focused.localName)].find(
    (it) => words(it) === words(focused),
  );
  if (again instanceof HTMLElement) again.focus({ preventScroll: true });
}
