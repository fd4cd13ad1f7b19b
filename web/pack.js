// Packs the board and the client into one file. `web/build` runs it, from the top of the project.

import { Resvg } from "@resvg/resvg-js";
import { buildSync, transformSync } from "esbuild";
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { brotliCompressSync, constants, gzipSync } from "node:zlib";

const MOST_COMPRESSED = 4_000_000;
/** It calls only a club whose link the player has given it. */
const CLUBS = "'self' https: http://127.0.0.1:* http://localhost:*";
const BOUND = "./target/wasm/bound";
const [CLIENT, PACKED] = [`${BOUND}/pbem_web_bg.wasm`, `${BOUND}/pbem_web.br`];
const REHEARSAL = `${BOUND}/rehearsal.br`;
const { PBEM_PAGE, PBEM_OWN_ORIGIN } = process.env;

const read = (/** @type {string} */ path) => readFileSync(path, "utf8").replaceAll("\r", "");
const hash = (/** @type {string | Buffer} */ content) =>
  createHash("sha256").update(content).digest("base64");

/** @param {string} entry @param {Record<string, string | number>} [values] */
function bundle(entry, values = {}) {
  const define = Object.fromEntries(
    Object.entries(values).map(([name, value]) => [name, JSON.stringify(value)]),
  );
  const alias = {
    "pbem-web": `${BOUND}/pbem_web.js`,
    "pbem-web.br": PACKED,
    "rehearsal.br": REHEARSAL,
    "pbem-unpack": `${BOUND}/pbem_unpack.js`,
    "pbem-unpack.wasm": `${BOUND}/pbem_unpack_bg.wasm`,
  };
  const options = { define, alias, bundle: true, minify: true, target: "es2022" };
  return buildSync({
    ...options,
    entryPoints: [`web/page/${entry}`],
    loader: { ".br": "binary", ".wasm": "binary" },
    write: false,
  }).outputFiles[0].text;
}

const client = readFileSync(CLIENT);
const changed = (/** @type {string} */ path) =>
  statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
// This takes most of a minute.
if (changed(PACKED) <= changed(CLIENT))
  writeFileSync(
    PACKED,
    brotliCompressSync(client, { params: { [constants.BROTLI_PARAM_LGWIN]: 23 } }),
  );
const rehearsal = ["snow-conceded", "siege-conceded"]
  .flatMap((name) => [
    { ask: "check", files: [{ name, base64: readFileSync(`logs/${name}.pbem`, "base64") }] },
    { ask: "inspect", exhibit: 0 },
    { ask: "story", game: "?0" },
    { ask: "position", game: "?0", at: 50 },
  ])
  .map((request) => JSON.stringify(request))
  .join("\n");
writeFileSync(REHEARSAL, brotliCompressSync(rehearsal));
const worker = bundle("worker.js", {
  BUILD: hash(client),
  CLIENT_SIZE: client.length,
  REHEARSAL_SIZE: rehearsal.length,
});
const program = bundle("main.js", { WORKER_SOURCE: worker });
const sheets = ["viewer/viewer", "viewer/windows", "board", "learning"].map(
  (it) => `client/page/${it}.css`,
);
const style = transformSync(sheets.map(read).join(""), {
  loader: "css",
  minify: true,
}).code;
const format = [
  "format.md",
  ...readdirSync("docs")
    .filter((name) => name.startsWith("format-"))
    .sort(),
]
  .map((name) => read(`docs/${name}`))
  .join("\n");
const icon = read("client/page/icon.svg");
const offline = bundle("offline.js");
assert.doesNotMatch(program + format + offline, /<\/script|<!--/i);

/**
 * @param {string} links
 * @param {string} sources What the policy allows, besides the page's own parts.
 */
function page(links, sources) {
  const policy = `default-src 'none'; script-src 'sha256-${hash(program)}' 'wasm-unsafe-eval'; style-src 'sha256-${hash(style)}'; ${sources}; frame-src blob:; connect-src ${CLUBS}; base-uri 'none'; form-action 'none'`;
  return `<!doctype html>
<html lang="en" data-pbem="page"${PBEM_PAGE ? ` data-address="${encodeURI(PBEM_PAGE)}"` : ""}${PBEM_OWN_ORIGIN ? ' data-origin="own"' : ""}>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>pbem</title>
<link rel="icon" href="data:image/svg+xml,${encodeURIComponent(icon)}">${links}
<style id="pbem-style">${style}</style>
<body>
<p class="home">Starting pbem. If this stays, the page is being shown and not run: open it in a browser, which on an iPad or iPhone must get it from a web address.</p>
<script id="pbem-format" type="text/plain">${format}</script>
<script id="pbem-offline" type="text/plain">${offline}</script>
<script id="pbem-program">${program}</script>
`;
}

const alone = page("", "worker-src blob: 'self'; img-src data:");
const size = gzipSync(alone).length;
assert.ok(size <= MOST_COMPRESSED, `the page is ${size} bytes compressed, which is past its limit`);
const manifest = {
  name: "pbem",
  start_url: "./",
  display: "standalone",
  background_color: "#faf6ec",
  theme_color: "#272d2b",
  icons: [{ src: "icon.png", sizes: "512x512", type: "image/png" }],
};
const files = {
  "pbem.html": alone,
  "site/index.html": page(
    '<link rel="manifest" href="manifest.json"><link rel="apple-touch-icon" href="icon.png">',
    "worker-src blob: 'self'; img-src data: 'self'; manifest-src 'self'",
  ),
  "site/manifest.json": JSON.stringify(manifest),
  "site/offline.js": offline,
  "site/icon.png": new Resvg(icon, { fitTo: { mode: "width", value: 512 }, background: "#1f6f43" })
    .render()
    .asPng(),
};
mkdirSync("target/page/site", { recursive: true });
for (const [name, content] of Object.entries(files)) writeFileSync(`target/page/${name}`, content);
console.log(
  `target/page/pbem.html is ${(alone.length / 1e6).toFixed(2)} MB, and ${(size / 1e6).toFixed(2)} MB compressed.`,
);
