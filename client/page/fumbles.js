// Fumbles that must cost nothing: a double click, and closing a dialog that has typing in it.

import { box, button, element } from "./viewer/dom.js";

/**
 * A click redraws the page, so the second of a double click may land on another button. It counts
 * only on the button that had the first, as in stepping, and never on one that is marked `once`.
 */
export function guardDoubleClicks() {
  /** @type {string | null | undefined} */
  let first;
  const check = (/** @type {MouseEvent} */ event) => {
    const control =
      event.target instanceof Element ? event.target.closest("button, a, summary") : null;
    const name = control?.ariaLabel ?? control?.textContent;
    if (event.detail < 2) first = name;
    else if (control && (name !== first || control.matches(".once"))) {
      event.preventDefault();
      event.stopPropagation();
    }
  };
  addEventListener("click", check, { capture: true });
}

/**
 * Asks before Esc, Close or leaving the page throws away what has been typed.
 * @param {HTMLDialogElement} shown
 */
export function guardTyping(shown) {
  /** @type {Set<HTMLInputElement>} */
  const edited = new Set();
  shown.addEventListener("input", ({ target }) =>
    edited.add(/** @type {HTMLInputElement} */ (target)),
  );
  const hasTyping = () =>
    shown.open &&
    [...edited].some((it) => it.matches("textarea, [type=text], [type=file]") && it.value.trim());

  const keep = button("Keep writing", () => {
    question.remove();
    [...edited].at(-1)?.focus();
  });
  const actions = box(
    "actions",
    keep,
    button("Throw it away", () => shown.close()),
  );
  const question = element(
    "div",
    { className: "trouble unsaved", role: "alert" },
    element("p", {}, "Closing this would lose what you have typed."),
    actions,
  );
  const object = (/** @type {Event} */ event) => {
    if (!hasTyping()) return;
    event.preventDefault();
    shown.append(question);
    keep.focus();
  };
  shown.addEventListener("cancel", object);
  // A browser lets a page refuse only one `cancel` in a row.
  shown.addEventListener("keydown", (event) => event.key === "Escape" && object(event));

  const warn = (/** @type {Event} */ event) => hasTyping() && event.preventDefault();
  addEventListener("beforeunload", warn);
  shown.addEventListener("close", () => removeEventListener("beforeunload", warn));
}
