// The page that stands alone. It is the board, or with a game's log in it, that game checked.

import { connect, troubleOf } from "../../client/page/api.js";
import { openBoard } from "../../client/page/board.js";
import { showPage, troubleBox } from "../../client/page/forms.js";
import { CHOOSING, showArchived } from "../../client/page/inspection.js";
import { followAnchors } from "../../client/page/viewer/anchors.js";
import { box, element } from "../../client/page/viewer/dom.js";
import { Client } from "./client.js";
import { supplying } from "./needs.js";
import { Store } from "./store.js";

async function openArchived() {
  const data = [...document.querySelectorAll("script[type='text/plain']")].map(
    ({ id, textContent }) => `<script id="${id}">${textContent}</script>`,
  );
  const shown = await showArchived(new File(data, "this page")).catch((error) => [
    troubleBox(troubleOf(error)),
  ]);
  if (Array.isArray(shown))
    return showPage(
      box("text", element("h1", { className: "warning" }, "This game is not sound"), shown),
    );
  addEventListener("keydown", (event) => shown.press(event));
  await followAnchors(shown);
}

if (document.documentElement.dataset.pbem === "archive") {
  // An archive is anybody's, so it is never given the visitor's store.
  connect(supplying(new Client(null)));
  openArchived();
} else {
  const client = new Client(new Store());
  connect(supplying(client));
  // A player who leaves the window has often gone for a file to drop on it.
  new Promise((isLooking) => [CHOOSING, "blur"].map((it) => addEventListener(it, isLooking))).then(
    () => client.start().postMessage("rehearse"),
  );
  openBoard();
  // Only the published site and a club serve the worker. Without it the page still plays, when
  // online.
  if (document.querySelector("link[rel=manifest], [data-club]"))
    navigator.serviceWorker?.register("offline.js").catch(() => {});
}
