// Players with nothing installed: a browser each, and the page that `web/build` made.

import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { basename, extname } from "node:path";
import { fileURLToPath } from "node:url";
import { Player } from "./club.js";

export const PASSPHRASE = "thin ice";
export const ON_DISK = new URL("../../../target/page/pbem.html", import.meta.url);
export const project = (path) => fileURLToPath(new URL(`../../../${path}`, import.meta.url));

const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".json": "application/json",
  ".png": "image/png",
};

/**
 * Serves the published site on loopback, as any static host would. `club.requests` has what it was
 * asked for.
 */
export async function publish(club) {
  if (club.site) return club.site;
  club.requests = [];
  club.server = createServer((request, response) => {
    club.requests.push(request.url);
    const name = basename(request.url) || "index.html";
    readFile(new URL(`site/${name}`, ON_DISK)).then(
      (bytes) =>
        response
          .writeHead(200, { "Content-Type": TYPES[extname(name)], Connection: "close" })
          .end(bytes),
      () => response.writeHead(404).end(),
    );
  });
  await once(club.server.listen(0, "127.0.0.1"), "listening");
  return (club.site = `http://127.0.0.1:${club.server.address().port}/`);
}

export async function visitor(club, name, { address, ...options } = {}) {
  const player = new Visitor(
    club,
    name,
    await club.page(options),
    address ?? (await publish(club)),
  );
  await player.page.goto(player.address);
  await player.settle();
  return player;
}

/** He gives his passphrase, and keeps his words, whenever he is asked to. */
class Visitor extends Player {
  /** The titles of those dialogs, in order. */
  asked = [];

  async settle() {
    const found = await this.page.waitForFunction(() => {
      const asking = document.querySelector(
        "dialog[open]:has([type=password], .key-words):not(:has(button:disabled, .trouble))",
      );
      return (
        asking?.ariaLabel ??
        (document.documentElement.dataset.asking === "0" && document.body.ariaBusy !== "true")
      );
    });
    const title = await found.jsonValue();
    if (title === true) return;
    this.asked.push(title);
    const dialog = this.page.getByRole("dialog", { name: title });
    if (await this.has(".key-words")) this.words = await dialog.locator("li").allTextContents();
    for (const field of await dialog.locator("[type=password]").all()) await field.fill(PASSPHRASE);
    for (const box of await dialog.getByRole("checkbox").all()) await box.check();
    await dialog.locator(".primary").click();
    await dialog.waitFor({ state: "detached" });
    await this.settle();
  }

  anotherTab() {
    return visitor(this.club, this.name, { address: this.address, context: this.page.context() });
  }
}

/** All that the browser has stored, as any page of its origin could read it. */
export function stored(player) {
  return player.page.evaluate(async () => {
    const done = (request) =>
      new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const database = await done(indexedDB.open("pbem"));
    const files = await done(database.transaction("files").objectStore("files").getAll());
    database.close();
    return files
      .map((file) => (typeof file === "string" ? file : new TextDecoder().decode(file)))
      .join("\n");
  });
}
