// Citing an event: an address that ends in #e123 opens the replay there.

import { element } from "./dom.js";

/** @import { Viewer } from "./viewer.js" */

/** Opens at the event that the address names, or else the last. @param {Viewer} viewer */
export async function followAnchors(viewer) {
  const link = element("a", { className: "cite" });
  document.querySelector(".bar .gap")?.before(link);
  viewer.onShow = () =>
    Object.assign(link, { href: `#e${viewer.at}`, textContent: `Link to event ${viewer.at}` });
  const follow = () => viewer.goTo(Number(/^#e(\d+)$/.exec(location.hash)?.[1] ?? viewer.last));
  addEventListener("hashchange", follow);
  await follow();
}
