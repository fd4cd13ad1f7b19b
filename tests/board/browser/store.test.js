// The browser's store: what a release left in it, and what another page can do to it.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { ON_DISK, project, publish, stored, visitor } from "./alone.js";
import { clubTest } from "./club.js";

/** Bob has a drafted turn in `ice`, and another against the computer in `snow`. */
const released = (name) =>
  JSON.parse(readFileSync(project(`tests/fixtures/a5f9415/browser/${name}.json`)));

/** Writes in the store as any page of its origin could. Bytes are given in base64. */
function write(page, version, files) {
  return page.evaluate(
    async ([version, files]) => {
      const opening = indexedDB.open("pbem", version);
      opening.onupgradeneeded = ({ oldVersion }) =>
        oldVersion || opening.result.createObjectStore("files");
      await new Promise((resolve) => (opening.onsuccess = resolve));
      const store = opening.result.transaction("files", "readwrite").objectStore("files");
      for (const [name, value] of Object.entries(files))
        store.put(name ? Uint8Array.from(atob(value), (it) => it.charCodeAt(0)) : value, name);
      await new Promise((resolve) => (store.transaction.oncomplete = resolve));
      opening.result.close();
    },
    [version, files],
  );
}

/** A visitor whose browser has this store already. */
async function returning(club, address, { version, files }) {
  const other = await club.page();
  await other.goto(
    new URL(address.startsWith("file:") ? "site/manifest.json" : "manifest.json", address).href,
  );
  await write(other, version, files);
  return { other, bob: await visitor(club, "bob", { address, context: other.context() }) };
}

for (const name of ["plain", "passphrase"]) {
  clubTest(`the release's ${name} store opens whole, and its games go on`, async (club) => {
    const { bob } = await returning(
      club,
      name === "plain" ? await publish(club) : ON_DISK.href,
      released(name),
    );
    club.errors = club.errors.filter((error) => !error.includes("404"));
    assert.deepEqual(bob.asked, name === "plain" ? [] : ["Welcome back"]);
    await bob.open("ice");
    assert.match((await bob.drafted()).join(), /The tribes cross at dawn/);
    assert.equal(/cross at dawn/.test(await stored(bob)), name === "plain");
    const sent = await bob.send();
    assert.equal(club.verify(sent).verdict, "sound");
    assert.match(readFileSync(sent, "utf8"), /cross at dawn/);
    await bob.open("snow");
    await bob.page.locator(".draft p").first().waitFor();
    await bob.click("Send");
    await bob.click("End my turn");
    await bob.toPresent();
    assert.ok(await bob.has(".banner.mine"), "the computer has answered");
  });
}

clubTest(
  "another page cannot change a draft, and the words open a store without its passphrase",
  async (club) => {
    const { version, files } = released("passphrase");
    const { bob, other } = await returning(club, ON_DISK.href, { version, files });
    await bob.click("Back up my key");
    const forged = btoa(atob(files["drafts/ice.json"]).replace("cross at dawn", "go home"));
    await write(other, undefined, { "drafts/ice.json": forged, "": "changed" });
    await bob.page.goto(`${bob.address}#ice`);
    await bob.page.getByText("Something else has changed").waitFor();
    await bob.open("ice");
    assert.doesNotMatch((await bob.drafted()).join(), /go home/);

    await bob.page.goto("about:blank");
    await bob.page.goto(bob.address);
    await bob.button("Close").click();
    await bob.click("Use my 24 words");
    await bob.field("The 24 words").fill(bob.words.join(" "));
    await bob.click("Restore");
    assert.match(await bob.text(".home"), /ice[^]*snow/);
  },
);

clubTest(
  "a store that a later page wrote is refused as too new, and left as it is",
  async (club) => {
    const { bob } = await returning(club, ON_DISK.href, { ...released("plain"), version: 3 });
    assert.match(await bob.text(".trouble"), /too new/);
    assert.match(await stored(bob), /cross at dawn/);
  },
);
