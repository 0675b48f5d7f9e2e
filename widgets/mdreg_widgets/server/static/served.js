// A served page: gives the kit its kernel, replaces one that is gone, and says when it cannot.

const WORDS = {
  troubled: "The connection is lost. The figures will catch up when it is back.",
  starting: "Starting Python again…",
  stopped: "Python has stopped, so the figures do not respond.",
  unsaved: "Python has stopped, and your uploaded files are gone from the server.",
  403: "The class has a new link. Ask the lecturer for it.",
  404: "This page is no longer part of the course.",
  503: "The class is full. The figures will catch up when a seat is free.",
};
const RETRY_MS = 3000;
const RENEWAL_MS = 180_000;

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const configOf = (root) => JSON.parse(root.getElementById("jupyter-config-data").textContent);

class Visit {
  pages = [];
  // A kernel is replaced once for each touch, so a page that kills its kernel cannot loop.
  touched = true;
  line = new Line(
    (data, buffers) => this.kernel.send("comm_msg", "shell", { comm_id: "mdreg", data }, buffers),
    (description) => this.pages.find(({ id }) => id === description.id)?.update(description),
  );

  constructor(config) {
    this.config = config;
    this.kernel = new Kernel(config.baseUrl, config.kernelId, this.line);
    this.banner = document.getElementById("connection");
    this.banner.querySelector("button").onclick = () => this.renew();
    for (const type of ["pointerdown", "keydown", "input"]) {
      addEventListener(type, () => (this.touched = true), true);
    }
    setInterval(() => this.check(), 200);
  }

  get unsaved() {
    return this.pages.some((page) => page.unsaved);
  }

  async start() {
    const { pages } = this.config.mdregKit ? await this.line.ask({ type: "describe" }) : { pages: [] };
    this.pages = pages.map((description, page) => {
      const ask = (request, buffers) => this.line.ask({ ...request, page }, buffers);
      return new Page(description, { ask }, { standalone: true });
    });
    await Promise.all(this.pages.map((page) => page.start()));
    while (document.querySelector('script[type$="cell-output+json"]') || !window.jupyterapp) await pause(20);
    document.getElementById("loading").remove();
    history.replaceState(null, "");
  }

  check() {
    if (this.renewing) return;
    if (!this.kernel.gone) return this.say(this.kernel.troubled && "troubled");
    if (this.unsaved) return this.say("unsaved", "Go on without them");
    // Voilà cannot move a notebook's own widgets to another kernel, and tells us nothing of them.
    const needed = this.line.waiting || this.config.mdregWidgets;
    if (this.line.waiting && this.touched) this.renew();
    else this.say(needed && !this.leaving && "stopped", "Start it again");
  }

  say(state, action) {
    this.banner.hidden = !state;
    const [words, button] = this.banner.children;
    if (state && words.textContent !== WORDS[state]) words.textContent = WORDS[state];
    button.hidden = !action;
    if (action && button.textContent !== action) button.textContent = action;
  }

  // Asks for the same page again, and takes only its kernel. What the reader sees stays in place.
  async renew() {
    this.renewing = true;
    this.leaving = false;
    this.say("starting");
    // What was asked about the lost files must not be answered about the example.
    if (this.unsaved) this.line.fail("The files must be uploaded again.");
    for (const page of this.pages) page.unsaved = false;
    if (this.config.mdregWidgets) return location.reload();
    const { kernelId } = await this.fetchConfig();
    this.kernel = new Kernel(this.config.baseUrl, kernelId, this.line);
    this.renewing = this.touched = false;
    const { pages = [] } = await this.line.ask({ type: "describe" });
    pages.forEach((description, index) => this.pages[index]?.restart(description));
  }

  async fetchConfig() {
    for (; ; await pause(RETRY_MS)) {
      let status;
      try {
        const answer = await get(location.pathname, { signal: AbortSignal.timeout(RENEWAL_MS) });
        status = answer.status;
        return configOf(new DOMParser().parseFromString(await answer.text(), "text/html"));
      } catch {
        this.say(status in WORDS ? status : "troubled");
      }
    }
  }

  leave() {
    this.leaving = true;
    this.touched = false;
    this.kernel.end();
  }
}

const visit = (window.mdregVisit = new Visit(configOf(document)));
visit.start();

// The seat is given up early, for the next page to take, unless the reader may yet choose to stay.
addEventListener("beforeunload", (event) => {
  event.stopImmediatePropagation(); // Voilà would end the kernel in either case
  if (visit.unsaved) event.preventDefault();
  else visit.leave();
});
addEventListener("pagehide", () => visit.leave());

// Jupyter opens an output's links in a new tab, where the next lesson would take a second seat.
addEventListener("click", ({ target }) => {
  const link = target.closest("a[target]");
  if (link?.origin === location.origin) link.removeAttribute("target");
});
