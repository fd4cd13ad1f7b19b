// What any small screen must keep to. It runs in the page, in any browser.

/** Gives each fault, at the top of the page and at its foot. */
export function layoutFaults() {
  const [{ clientWidth, clientHeight, scrollWidth }, faults] = [document.documentElement, []];
  if (scrollWidth > clientWidth)
    faults.push(`it is ${scrollWidth} px wide, on a screen of ${clientWidth}`);
  const was = scrollY;
  for (const to of document.querySelector(".scene") ? [was, 1e6, 0] : []) {
    scrollTo(0, to);
    const { top, bottom } = document.querySelector(".scene").getBoundingClientRect();
    const seen = Math.min(bottom, clientHeight) - Math.max(top, 0);
    if (seen < clientHeight / 2) faults.push(`the table has ${seen} px of ${clientHeight}`);
  }
  scrollTo(0, was);
  for (const control of document.querySelectorAll(
    "button, select, summary, a, input:not([type=checkbox])",
  )) {
    const { width, height, right } = control.getBoundingClientRect();
    const isOff = right > clientWidth && !control.closest(".maps, .racks");
    if (width && (Math.min(width, height) < 43.5 || isOff))
      faults.push(
        `"${control.ariaLabel ?? control.textContent}" is ${width} by ${height}, to ${right}`,
      );
  }
  return faults;
}
