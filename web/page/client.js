// Running requests in the worker, one at a time. No answer is shown until what it changed is
// stored.

import { Refusal } from "../../client/page/api.js";

/** @import { Store } from "./store.js" */

export class Client {
  /** @type {Worker | null} */
  worker = null;
  /** The version of the store that the worker has a copy of. @type {string | null} */
  version = null;
  /** @type {Promise<unknown>} */
  queue = Promise.resolve();

  /** @param {Store | null} store */
  constructor(store) {
    this.store = store;
    this.start();
  }

  start() {
    return (this.worker ??= new Worker(
      URL.createObjectURL(new Blob([WORKER_SOURCE], { type: "text/javascript" })),
    ));
  }

  /** @param {string} request @param {Given} given */
  run(request, given) {
    const done = this.queue.then(() => this.transact(request, given));
    this.queue = done.catch(() => {});
    return done;
  }

  /**
   * If another tab commits first, this starts again from what that one did.
   * @param {string} request
   * @param {Given} given
   */
  async transact(request, given) {
    for (;;) {
      const { version, files } = (await this.store?.load(this.version)) ?? {
        version: "",
        files: null,
      };
      this.version = null;
      const done = await this.work({ request, files, ...given, ...whereabouts() });
      if (done.needs && !done.changes.size) this.version = version;
      if (done.needs) return done;
      this.version = this.store ? await this.store.commit(version, done) : version;
      if (this.version !== null) return done;
    }
  }

  /** @param {Job} job @returns {Promise<JobDone>} */
  work(job) {
    const worker = this.start();
    return new Promise((resolve, reject) => {
      const fail = (/** @type {string} */ cause) => {
        worker.terminate();
        this.worker = null;
        reject(
          new Refusal({
            reason: `the page's program stopped (${cause})`,
            hints: [
              "Nothing was changed. It needs a browser from 2023 or later, and memory to spare: close other tabs, and try again.",
            ],
          }),
        );
      };
      worker.onmessage = ({ data }) => (typeof data === "string" ? fail(data) : resolve(data));
      worker.onerror = ({ message }) => fail(message);
      worker.postMessage(job);
    });
  }
}

/** Only whoever publishes the page can know that nothing else is served from its host. */
function whereabouts() {
  const { address, origin } = document.documentElement.dataset;
  if (!location.protocol.startsWith("http")) return { address, isShared: true };
  const servedFrom = location.origin + location.pathname;
  return { address: servedFrom, servedFrom, isShared: origin !== "own" };
}
