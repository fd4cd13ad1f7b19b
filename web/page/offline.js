// The service worker: the newest page if its host gives that promptly, and else the last one seen.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const [PAGE, ...OTHERS] = ["./", "manifest.json", "icon.png"].map(
  (file) => new URL(file, location.href).href,
);

/**
 * How long a host may take before the last copy is shown, in milliseconds. It is still fetched, for
 * next time.
 */
const PATIENCE = 3000;

worker.addEventListener("install", (event) => event.waitUntil(keep(PAGE)));

worker.addEventListener("fetch", (event) => {
  const address = event.request.url.replace(/(index\.html)?([?#].*)?$/, "");
  if (event.request.method !== "GET" || ![PAGE, ...OTHERS].includes(address)) return;
  const kept = keep(address);
  event.waitUntil(kept.catch(() => {}));
  event.respondWith(newest(address, kept));
});

/**
 * Fails unless the host gives the real thing: a proxy may answer for one that is down.
 * @param {string} address
 */
async function keep(address) {
  const response = await fetch(address, { cache: "no-cache" });
  const body = await response.clone().text();
  if (!response.ok || (address === PAGE && !body.includes(' data-pbem="page"')))
    throw new Error(`${address} is down`);
  await (await caches.open("pbem")).put(address, response.clone()).catch(() => {});
  return response;
}

/** @param {string} address @param {Promise<Response>} fetched */
async function newest(address, fetched) {
  const last = await (await caches.open("pbem")).match(address);
  if (!last) return fetched.catch(() => fetch(address));
  return Promise.race([
    fetched.catch(() => last),
    /** @type {Promise<Response>} */ (
      new Promise((resolve) => setTimeout(resolve, PATIENCE, last))
    ),
  ]);
}

export {};
