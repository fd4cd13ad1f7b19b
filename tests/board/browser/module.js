// A small VASSAL module.

import { readFileSync, writeFileSync } from "node:fs";
import { crc32 } from "node:zlib";

/** A zip with nothing compressed. */
export function zip(files) {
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

const CHARTS = `<Chart chartName="Terrain" fileName="map.svg"/><HelpFile title="Rules" fileName="rules.html"/><BrowserPDFFile title="Book" pdfFile="book.pdf"/>`;

/** The table is far down, and has a picture in a cell. */
const RULES = `<h1>Moving</h1>${"<p>March.</p>".repeat(60)}<h1>Combat</h1><script>alert(1)</script>
<table><tr><td>Unit<td>Result<tr><td><img src="army.svg"><td>Retreat</table>`;

/** Its script would open a dialog, which fails the test. */
const svg = (width, height) =>
  `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}"><script>alert(1)</script><rect width="100%" height="100%" fill="tan"/></svg>`;

/** Writes it as east.vmod. */
export function writeModule(club) {
  const buildFile = readFileSync(new URL("../../fixtures/modules/buildFile.xml", import.meta.url));
  writeFileSync(
    club.path("east.vmod"),
    zip({
      buildFile: String(buildFile).replace("<east.Helper/>", `$&${CHARTS}`),
      "rules.html": RULES,
      "book.pdf": "%PDF-1.4\n",
      "images/map.svg": svg(600, 400),
      "images/army.svg": svg(40, 40),
      "images/back.svg": svg(41, 41),
    }),
  );
}
