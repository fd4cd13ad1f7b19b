// The client, as WebAssembly. It works on a copy of the store, and says what it has changed.

import startUnpacker, { unpack } from "pbem-unpack";
import unpacker from "pbem-unpack.wasm";
import start, { answer } from "pbem-web";
import packed from "pbem-web.br";

/** @type {Files} */
let files = new Map();

const started = startUnpacker({ module_or_path: unpacker }).then(() =>
  start({ module_or_path: unpack(packed, CLIENT_SIZE) }),
);

/** What `web/src/lib.rs` imports. @param {Job} job @param {JobDone} done */
function hostFor({ newPassphrase, answers, address, servedFrom, isShared }, done) {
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

onmessage = async (/** @type {MessageEvent<Job>} */ { data: job }) => {
  /** @type {JobDone} */
  const done = { answer: "", changes: new Map(), caches: new Map(), needs: null };
  try {
    await started;
    files = job.files ?? files;
    Object.assign(globalThis, { host: hostFor(job, done) });
    postMessage(Object.assign(done, { answer: answer(new TextEncoder().encode(job.request)) }));
  } catch (error) {
    postMessage(String(error));
  }
};
