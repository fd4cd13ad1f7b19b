// A table with pieces: a module dropped on the page, and play by pointer.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { crc32 } from "node:zlib";
import { clubTest } from "./club.js";

/** A zip with nothing compressed. */
function zip(files) {
  const numbers = (...values) => Buffer.from(new Uint32Array(values).buffer);
  const [bodies, index] = [[], []];
  for (const [path, text] of Object.entries(files)) {
    const [name, data] = [Buffer.from(path), Buffer.from(text)];
    const header = Buffer.concat([
      Buffer.from([10, 0]),
      numbers(0, 0x210000, crc32(data), data.length, data.length, name.length),
    ]);
    index.push(
      numbers(0x02014b50),
      Buffer.from([10, 0]),
      header,
      Buffer.alloc(10),
      numbers(Buffer.concat(bodies).length),
      name,
    );
    bodies.push(numbers(0x04034b50), header, name, data);
  }
  const [start, list, count] = [
    Buffer.concat(bodies),
    Buffer.concat(index),
    Object.keys(files).length,
  ];
  return Buffer.concat([
    start,
    list,
    numbers(0x06054b50, 0, count * 0x10001, list.length, start.length),
    Buffer.alloc(2),
  ]);
}

/** Its script would open a dialog, which fails the test. */
const svg = (width, height) =>
  `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}"><script>alert(1)</script><rect width="100%" height="100%" fill="tan"/></svg>`;

clubTest("a module is dropped on the page, and played with and without its art", async (club) => {
  const buildFile = readFileSync(new URL("../../fixtures/modules/buildFile.xml", import.meta.url));
  writeFileSync(
    club.path("east.vmod"),
    zip({
      buildFile,
      "images/map.svg": svg(600, 400),
      "images/army.svg": svg(40, 40),
      "images/back.svg": svg(41, 41),
    }),
  );
  const [alice, bob] = [await club.player("alice"), await club.player("bob")];
  await alice.drop(club.path("east.vmod"));
  await alice.click("East Front (5 pieces)");
  await alice.field("Your name").fill("alice");
  await alice.field("Player 2").fill("bob");
  await alice.click("Start");
  await alice.toPresent();
  await bob.drop(await alice.send());
  await bob.click("Join");
  await bob.toPresent();
  assert.ok((await alice.has('[data-unit="p1"] image')) && !(await bob.has("image")));
  assert.match(await bob.text(".missing-art"), /Import your own copy/);

  // The map lies 20 down, under its heading, and has an edge of 10.
  assert.match(
    await bob.drag(await bob.where("p1"), await bob.onScreen([500, 170])),
    /To Tannenberg/,
  );
  await bob.page.mouse.click(...(await bob.where("p1")));
  await bob.click(/^flip$/i);
  await bob.page.mouse.click(...(await bob.where("p1")));
  await bob.click("Label");
  await bob.field("The label").fill("tired; <b>");
  await bob.click("Add to my turn");
  assert.match(
    (await bob.drafted()).join(),
    /8th Army: Konigsberg to Tannenberg.*flipped to reduced.*labelled "tired; <b>"/,
  );
  await bob.page.mouse.click(...(await bob.where("p1")));
  await bob.click(/^hide/i);
  await bob.sendTo(alice);
  assert.ok(
    (await bob.has('[data-unit="p2"]')) && !(await alice.has('[data-unit="p1"], [data-unit="p2"]')),
  );

  await bob.drop(club.path("east.vmod"));
  await bob.page.locator('[data-unit="p2"] image').waitFor({ state: "attached" });
  await bob.page.locator(".missing-art").waitFor({ state: "detached" });
});
