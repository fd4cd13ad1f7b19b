// Running requests in the worker, one at a time. No answer is shown until what it changed is
// stored.

import { Refusal } from "../../client/page/api.js";
import { CANCELLED, showingProgress } from "../../client/page/progress.js";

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

  /**
   * To cancel a job is to end the worker. Nothing that it did has been stored.
   * @param {Job} job
   * @returns {Promise<JobDone>}
   */
  work(job) {
    const worker = this.start();
    /** @type {Headway | null} */
    let headway = null;
    /** @type {(() => void) | undefined} */
    let cancel;
    const done = new Promise((resolve, reject) => {
      const stop = (/** @type {Trouble} */ trouble) => {
        worker.terminate();
        this.worker = null;
        reject(new Refusal(trouble));
      };
      const fail = (/** @type {string} */ cause) =>
        stop({
          reason: `the page's program stopped (${cause})`,
          hints: [
            "Nothing was changed. It needs a browser from 2023 or later, and memory to spare: close other tabs, and try again.",
          ],
        });
      // With no home page there would be nothing to go back to.
      if (!job.request.startsWith('{"ask":"home"')) cancel = () => stop(CANCELLED);
      worker.onmessage = ({ data }) => {
        if (typeof data === "string") fail(data);
        else if ("answer" in data) resolve(data);
        else headway = data;
      };
      worker.onerror = ({ message }) => fail(message);
      worker.postMessage(job);
    });
    return showingProgress(done, async () => ({ headway, cancel }));
  }
}

/** Only whoever publishes the page can know that nothing else is served from its host. */
function whereabouts() {
  const { address, origin } = document.documentElement.dataset;
  if (!location.protocol.startsWith("http")) return { address, isShared: true };
  const servedFrom = location.origin + location.pathname;
  return { address: servedFrom, servedFrom, isShared: origin !== "own" };
}
