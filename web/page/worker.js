// The client, as WebAssembly. It works on a copy of the store, and says what it has changed.

import startUnpacker, { unpack } from "pbem-unpack";
import unpacker from "pbem-unpack.wasm";
import start, { Program } from "pbem-web";
import packed from "pbem-web.br";
import rehearsal from "rehearsal.br";

/** The page makes these requests by itself, as when its window is left or looked at. */
const UNPROMPTED = /^\{"ask":"(home|listen)"/;

/** @type {Files} */
let copy = new Map();
/** @type {Program | undefined} */
let program;
let isRehearsing = false;

const started = startUnpacker({ module_or_path: unpacker }).then(() =>
  start({ module_or_path: unpack(packed, CLIENT_SIZE) }),
);

/**
 * What `web/src/lib.rs` imports.
 * @param {Files} files
 * @param {Omit<Job, "request" | "files">} job
 * @param {JobDone} done
 */
function hostFor(files, { newPassphrase, answers, address, servedFrom, isShared }, done) {
  return {
    read: (/** @type {string} */ name) => files.get(name),
    has: (/** @type {string} */ name) => files.has(name),
    names: () => [...files.keys()],
    /** @param {string} folder */
    list(folder) {
      const within = [...files.keys()]
        .filter((name) => name.startsWith(`${folder}/`))
        .map((name) => name.slice(folder.length + 1));
      return within.filter((name) => !name.includes("/")).sort();
    },
    /** @param {string} name @param {Uint8Array | undefined} bytes @param {boolean} isCache */
    write(name, bytes, isCache) {
      if (!bytes && !files.delete(name)) return;
      if (bytes) files.set(name, bytes);
      // A player is told if his pictures cannot be stored.
      (isCache && !name.startsWith("art/") ? done.caches : done.changes).set(name, bytes);
    },
    /** @param {boolean} isNew */
    passphrase(isNew) {
      if (isNew && newPassphrase) return newPassphrase;
      done.needs ??= isNew ? "new" : "old";
      return undefined;
    },
    /** @param {string} address @param {string} body @param {number} seconds */
    call(address, body, seconds) {
      const answer = answers.shift();
      if (!answer) done.needs ??= { address, body, seconds };
      if (!answer?.isOk) throw answer?.text;
      return answer.text;
    },
    /** @param {string} what @param {number} done @param {number} parts */
    headway: (what, done, parts) => postMessage({ what, done, parts }),
    now: () => Date.now() / 1000,
    build: () => BUILD,
    address: () => address,
    servedFrom: () => servedFrom,
    isShared: () => isShared,
  };
}

/** @returns {JobDone} */
const nothingDone = () => ({ answer: "", changes: new Map(), caches: new Map(), needs: null });

/**
 * A browser makes code fast only once it has run. So while a player looks for his file, two short
 * games are checked, in a program and a store that are then thrown away. It takes two passes to
 * make the rules fast, and any job that the player waits for ends it.
 */
async function rehearse() {
  isRehearsing = true;
  const job = { answers: [], address: undefined, isShared: true };
  const host = { ...hostFor(new Map(), job, nothingDone()), headway() {} };
  Object.assign(globalThis, { host });
  const spare = Program.open();
  const requests = new TextDecoder().decode(unpack(rehearsal, REHEARSAL_SIZE)).split("\n");
  for (const request of [...requests, ...requests]) {
    await new Promise((next) => setTimeout(next));
    if (!isRehearsing) break;
    Object.assign(globalThis, { host });
    spare.answer(new TextEncoder().encode(request));
  }
  spare.free();
}

onmessage = async (/** @type {MessageEvent<Job | "rehearse">} */ { data: job }) => {
  const done = nothingDone();
  try {
    await started;
    if (job === "rehearse") return await rehearse();
    isRehearsing &&= UNPROMPTED.test(job.request);
    copy = job.files ?? copy;
    Object.assign(globalThis, { host: hostFor(copy, job, done) });
    program ??= Program.open();
    done.answer = program.answer(new TextEncoder().encode(job.request));
    postMessage(done);
  } catch (error) {
    postMessage(String(error));
  }
};
