// The player's home, in IndexedDB. Each commit names the version that it follows, so two tabs
// cannot fork a game.

import { Refusal } from "../../client/page/api.js";

const FILES = "files";

/**
 * How the store is laid out. From 2, a key's passphrase guards every file, which an older page
 * would misread.
 */
const LAYOUT = 2;

/** No file has this name. The version is random, so that a store that was cleared never matches. */
const VERSION = "";

export class Store {
  /** @type {Promise<IDBDatabase> | null} */
  database = null;

  /** Gives the files too, unless the version is the one `known`. @param {string | null} known */
  load(known) {
    return this.transact("readonly", async (store) => {
      const version = await versionOf(store);
      if (version === known) return { version, files: null };
      const all = IDBKeyRange.lowerBound(VERSION, true);
      const [names, contents] = await Promise.all([
        resultOf(store.getAllKeys(all)),
        resultOf(store.getAll(all)),
      ]);
      return {
        version,
        files: /** @type {Files} */ (new Map(names.map((name, place) => [name, contents[place]]))),
      };
    });
  }

  /**
   * Gives the new version, or `null` if the store has moved on from `version`.
   * @param {string} version
   * @param {JobDone} done
   */
  async commit(version, { changes, caches }) {
    const next = changes.size
      ? await this.write(version, changes, crypto.getRandomValues(new Uint32Array(4)).join())
      : version;
    if (next !== null && caches.size) await this.write(next, caches, next).catch(() => {});
    // It is a request, which a browser may turn down.
    if (changes.get("keys/my.key")) navigator.storage?.persist?.().catch(() => {});
    return next;
  }

  /** @param {string} version @param {Files} files @param {string} next */
  write(version, files, next) {
    return this.transact("readwrite", async (store) => {
      if ((await versionOf(store)) !== version) return null;
      files.forEach((bytes, name) => (bytes ? store.put(bytes, name) : store.delete(name)));
      store.put(next, VERSION);
      return next;
    });
  }

  /**
   * Waits until all of the work is on the disk, or else undoes it.
   * @template Result @param {IDBTransactionMode} mode @param {(store: IDBObjectStore) =>
   * Promise<Result>} work
   */
  async transact(mode, work) {
    try {
      const transaction = (await (this.database ??= open())).transaction(FILES, mode, {
        durability: "strict",
      });
      const ended = new Promise((resolve, reject) => {
        transaction.oncomplete = resolve;
        transaction.onabort = () => reject(transaction.error ?? new Error("it was broken off"));
      });
      const worked = work(transaction.objectStore(FILES));
      worked.catch(() => transaction.error ?? transaction.abort());
      return (await Promise.all([worked, ended]))[0];
    } catch (error) {
      // Safari drops the connection of a tab that has slept.
      this.database = null;
      if (error instanceof Refusal) throw error;
      const hint =
        "Nothing was done, and nothing is lost. Free some space, let this page keep data, or leave private browsing. Then try again.";
      throw new Refusal({
        reason: `this browser cannot ${mode === "readonly" ? "read your games" : "store that"} (${error})`,
        hints: [hint],
      });
    }
  }
}

/** @returns {Promise<IDBDatabase>} */
function open() {
  return new Promise((resolve, reject) => {
    const refuse = (/** @type {string} */ reason, /** @type {string} */ hint) =>
      reject(new Refusal({ reason, hints: [`${hint} Nothing is lost.`] }));
    const opening = indexedDB.open("pbem", LAYOUT);
    opening.onupgradeneeded = ({ oldVersion }) =>
      oldVersion || opening.result.createObjectStore(FILES);
    opening.onblocked = () =>
      refuse("an older page has your games open", "Close its tab, and reload this one.");
    opening.onerror = () =>
      opening.error?.name === "VersionError"
        ? refuse(
            "what this browser has stored is too new, since a newer page wrote it",
            "Open that page.",
          )
        : reject(opening.error);
    opening.onsuccess = () => {
      // A newer page must not wait for this one.
      opening.result.onversionchange = () => opening.result.close();
      resolve(opening.result);
    };
  });
}

/** @param {IDBObjectStore} store @returns {Promise<string>} */
async function versionOf(store) {
  return (await resultOf(store.get(VERSION))) ?? "";
}

/** @template Result @param {IDBRequest<Result>} request @returns {Promise<Result>} */
function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}
