// Long work: how far it has got, and a way to stop it.

import { button, element } from "./viewer/dom.js";

/** In milliseconds: how long work may take unremarked, and how often it is then looked at. */
const [PATIENCE, GLANCE] = [800, 250];

export const CANCELLED = { reason: "that was cancelled", hints: [] };

/**
 * @template Result
 * @param {Promise<Result>} work
 * @param {() => Promise<{ headway: Headway | null, cancel?: () => unknown }>} look
 */
export function showingProgress(work, look) {
  /** @type {ReturnType<typeof notice> | undefined} */
  let shown;
  let isOver = false;
  const glance = async () => {
    const { headway, cancel } = await look();
    if (isOver) return;
    (shown ??= notice()).show(headway, cancel);
    timer = setTimeout(glance, GLANCE);
  };
  let timer = setTimeout(glance, PATIENCE);
  return work.finally(() => {
    isOver = true;
    clearTimeout(timer);
    shown?.root.remove();
  });
}

function notice() {
  const [words, bar] = [element("span"), element("progress", { ariaLabel: "Progress" })];
  const stop = button("Cancel", () => {});
  const root = element("div", { className: "progress" }, words, bar, stop);
  /** @param {Headway | null} headway @param {() => unknown} [cancel] */
  const show = (headway, cancel) => {
    const { what, done = 0, parts = 0 } = headway ?? {};
    words.textContent = parts > 1 ? `${what}: ${done + 1} of ${parts}` : "Working\u2026";
    if (parts > 1) bar.value = done / parts;
    else bar.removeAttribute("value");
    Object.assign(stop, { hidden: !cancel, onclick: cancel });
    // Nothing outside an open dialog can be pressed.
    const parent = [...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body;
    if (root.parentElement !== parent) parent.append(root);
  };
  return { root, show };
}
