// The service worker: it keeps one whole build of the lessons. The build puts BUILD before this.
// Every file but a page has its contents' hash in its path, so two builds never mix.

// Several sites may share one origin.
const PREFIX = `mdreg-lab ${registration.scope} `;
const CACHE = PREFIX + BUILD.id;
// A network this slow counts as off.
const PATIENCE_MS = 3000;

const absolute = (path) => new URL(path, location).href;
const pages = new Set(BUILD.pages.map(absolute));
const assets = new Set(BUILD.assets.map(absolute));
const stored = async (url) => (await caches.open(CACHE)).match(url, { ignoreVary: true });

async function store(cache, url) {
  const kept = assets.has(url) && (await caches.match(url));
  const response = kept || (await fetch(url, { cache: pages.has(url) ? "no-cache" : "force-cache" }));
  if (!response.ok) throw new Error(`${url} answered ${response.status}`);
  // A copy, since a browser will not show a stored page that came through a redirect.
  const headers = { "Content-Type": response.headers.get("Content-Type") };
  await cache.put(url, new Response(response.body, { headers }));
}

// If one file fails, this build is not installed, and the one before it stays whole.
addEventListener("install", (event) => {
  const storeAll = (cache) => Promise.all([...pages, ...assets].map((url) => store(cache, url)));
  event.waitUntil(caches.open(CACHE).then(storeAll).then(() => skipWaiting()));
});

addEventListener("activate", (event) => {
  const isOld = (name) => name.startsWith(PREFIX) && name !== CACHE;
  const dropOld = (names) => Promise.all(names.filter(isOld).map((name) => caches.delete(name)));
  event.waitUntil(caches.keys().then(dropOld).then(() => clients.claim()));
});

async function newestPage(request, url) {
  const fresh = fetch(request, { cache: "no-cache" });
  const late = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS));
  const response = await Promise.race([fresh, late]).catch(() => {});
  return response?.status < 500 ? response : ((await stored(url)) ?? fresh);
}

addEventListener("fetch", (event) => {
  const { request } = event;
  const url = request.url.replace(/[?#].*/, "");
  // Some hosts drop ".html" from an address.
  const page = [url, `${url}.html`, `${url}index.html`].find((name) => pages.has(name));
  if (page) event.respondWith(newestPage(request, page));
  else if (assets.has(url)) event.respondWith(stored(url).then((found) => found ?? fetch(request)));
});
