// Brings the HTML pieces of one page to life, and asks kit/page.py for each frame.
//
//     new Page(description, transport, { standalone: true }).start()
//
// `description` is Python's `page.description()`. `transport.ask(request, buffers)` promises the
// result of `page.reply(request, buffers)`, as `{ ...reply, buffers }`. It answers in order, may
// take any time, and never rejects.

// Refinements, panels out of view and the address bar wait for this pause in the reader's changes.
const PAUSE_MS = 150;
// A panel dims when its frame takes this long.
const SLOW_MS = 700;

if (!customElements.get("mdreg-piece")) {
  customElements.define(
    "mdreg-piece",
    class extends HTMLElement {
      connectedCallback() {
        this.dispatchEvent(new Event("mdreg-piece", { bubbles: true }));
      }
    },
  );
}

// JupyterLab takes the arrow keys for its shortcuts, unless the focused element itself opts out.
document.addEventListener("focusin", ({ target }) => {
  if (target.closest(".mdreg")) target.dataset.lmSuppressShortcuts = true;
});

export class Page {
  pieces = new Set();
  panels = [];
  forms = [];
  notices = [];
  projector = false;
  // Whether Python holds work of the reader's that a reload would lose.
  unsaved = false;

  constructor(description, transport, { standalone }) {
    const { id, name, revision, controls, former, values } = description;
    Object.assign(this, { transport, id, name, revision, controls, former, opening: values });
    this.values = { ...values };
    this.link = new Link(this.name, standalone);
  }

  // Python has changed its data, or moved some controls. The others stay as the reader has them.
  update({ revision, moved, values }) {
    if (revision <= this.revision) return;
    const news = Object.entries(values).filter(([name]) => moved[name] > this.revision);
    this.revision = revision;
    this.notify();
    this.change(Object.fromEntries(news));
  }

  // Another Python, which has just run the same notebook, has taken over.
  restart({ revision, controls, values }) {
    Object.assign(this, { revision, controls, opening: values, unsaved: false });
    for (const panel of this.panels) panel.shownKey &&= "replaced";
    for (const form of this.forms) form.refresh();
    this.change({});
  }

  async start(signal) {
    const { projector, ...linked } = this.link.read([...Object.keys(this.controls), "projector"]);
    this.setProjector(projector === "1");
    if (Object.keys(linked).length) this.follow({ ...this.former, ...linked });
    await loadPlotly(() => this.ask("plotly")).catch(({ message }) => this.notices.push(message));
    document.addEventListener("mdreg-piece", ({ target }) => this.adopt(target), { signal });
    document.querySelectorAll("mdreg-piece").forEach((piece) => this.adopt(piece));
    addEventListener("hashchange", () => this.showLinkedFigure(this.panels), { signal });
  }

  // Python checks a link's values. A control that is moved in the meantime stays where it is put.
  async follow(linked) {
    this.linked = linked;
    const { values, notices, error } = await this.ask("link", { values: { ...linked } });
    const untouched = Object.entries(values ?? {}).filter(([name]) => name in linked);
    this.linked = undefined;
    this.notices.push(...(notices ?? [error]));
    this.notify(...this.notices);
    this.change(Object.fromEntries(untouched));
  }

  adopt(piece) {
    if (piece.dataset.page !== this.id) return;
    if (!this.pieces.has(piece)) {
      this.pieces.add(piece);
      piece.addEventListener("input", ({ target }) => this.input(target, piece));
      piece.addEventListener("click", ({ target }) => {
        const button = target.closest("[data-action]");
        const argument = JSON.parse(button?.dataset.argument ?? "null");
        if (button) ACTIONS[button.dataset.action](this, argument, button, piece);
      });
      const panels = [...piece.querySelectorAll(".mdreg-panel")].map((box) => new Panel(this, box));
      this.panels.push(...panels);
      for (const panel of panels) {
        if (!this.linked) panel.open();
        // Until Python answers, the opening figure stands in for the one that the link asks for.
        if (!panel.shownKey) panel.show(panel.opening.frame, "opening");
      }
      this.showLinkedFigure(panels);
      if (piece.matches(".mdreg-form")) this.forms.push(new Form(this, piece));
      if (piece.matches(".mdreg-header")) this.notify(...this.notices);
    }
    this.change({});
  }

  // A link's #fragment names a figure. Whatever is above it may still be growing.
  showLinkedFigure(panels) {
    const panel = panels.find(({ name }) => location.hash === `#${name}`);
    if (!panel) return;
    const target = panel.element.closest(".mdreg-figure") ?? panel.element;
    this.anchor?.disconnect();
    const anchor = (this.anchor = new ResizeObserver(() => target.scrollIntoView()));
    for (const box of document.querySelectorAll("body, .jp-Cell")) anchor.observe(box);
    for (const type of ["wheel", "pointerdown", "keydown"]) {
      addEventListener(type, () => anchor.disconnect(), { once: true, capture: true });
    }
  }

  find(selector) {
    return [...this.pieces].flatMap((piece) => [...piece.querySelectorAll(selector)]);
  }

  async ask(type, details = {}, buffers = []) {
    const request = { type, revision: this.revision, values: { ...this.values }, ...details };
    const reply = await this.transport.ask(request, buffers);
    if (reply.description) this.update(reply.description);
    return reply;
  }

  input(target, piece) {
    const cell = target.closest("[data-control]");
    const name = cell?.dataset.control;
    if (cell) this.change({ [name]: readControl(cell, this.controls[name]) }, cell);
    else piece.querySelector('[data-action="commit"]')?.removeAttribute("disabled");
  }

  change(values, source) {
    Object.assign(this.values, values);
    for (const name in values) delete this.linked?.[name];
    this.source = source?.closest("mdreg-piece");
    this.awaitPause();
    this.pump();
    for (const cell of this.find("[data-control]")) {
      writeControl(cell, this.controls[cell.dataset.control], this.values[cell.dataset.control]);
    }
    for (const button of this.find('[data-action="projector"]')) button.ariaPressed = this.projector;
    for (const panel of this.panels) panel.showState();
    if (!this.link.standalone) return;
    for (const link of this.find('nav[aria-label="Lessons"] a')) {
      link.search = this.projector ? "projector=1" : "";
    }
  }

  awaitPause() {
    this.paused = false;
    clearTimeout(this.pause);
    this.pause = setTimeout(() => {
      this.paused = true;
      this.link.write(this.linkState());
      this.pump();
    }, PAUSE_MS);
  }

  // One request at a time, always for the values of this moment.
  async pump() {
    if (this.pumping || this.linked) return;
    this.pumping = true;
    try {
      for (let panel; (panel = this.nextPanel()); ) {
        const key = panel.key();
        const request = { panel: panel.name, refine: !panel.stale, projector: this.projector };
        panel.askedAt = performance.now();
        const slow = setTimeout(() => panel.element.classList.toggle("waiting", panel.stale), SLOW_MS);
        const frame = await this.ask("frame", request);
        clearTimeout(slow);
        panel.element.classList.remove("waiting");
        if (frame.error) return this.notify(frame.error);
        panel.show(frame, key);
        // The pause counts from the answer, since the reader waits for it before moving on.
        if (!request.refine && this.source?.contains(panel.element)) this.awaitPause();
      }
    } finally {
      this.pumping = false;
    }
  }

  nextPanel() {
    const waiting = this.panels
      .filter((panel) => panel.element.isConnected && (panel.stale || panel.progress < 1))
      .sort((a, b) => a.askedAt - b.askedAt);
    const touched = (panel) => this.source?.contains(panel.element);
    return (
      waiting.find((panel) => panel.stale && touched(panel)) ??
      waiting.find((panel) => panel.stale && (this.paused || panel.inView)) ??
      (this.paused ? (waiting.find((panel) => panel.inView) ?? waiting[0]) : undefined)
    );
  }

  nearest(name, value) {
    const spec = this.controls[name];
    const closer = (a, b) => (Math.abs(b - value) < Math.abs(a - value) ? b : a);
    return spec.stops ? spec.stops.reduce(closer) : sliderText(spec, value);
  }

  shade(feasible) {
    for (const [name, ends] of Object.entries(feasible)) {
      const cells = this.find(`[data-control="${name}"]`);
      for (const cell of cells) shadeFeasible(cell, this.controls[name], ends);
    }
  }

  setProjector(on) {
    this.projector = on;
    document.documentElement.classList.toggle("mdreg-projector", on);
  }

  linkState() {
    const values = Object.entries({ ...this.values, ...this.linked });
    const changed = ([name, text]) =>
      text !== this.controls[name]?.default || text !== this.opening[name];
    const stated = values.some(changed)
      ? values.filter((value) => changed(value) || value[0] in this.former)
      : [];
    return Object.fromEntries(this.projector ? [...stated, ["projector", "1"]] : stated);
  }

  notify(...notices) {
    const paragraph = (textContent) => Object.assign(document.createElement("p"), { textContent });
    for (const box of this.find(".mdreg-notices")) {
      const lines = notices.map(paragraph);
      box.replaceChildren(...lines);
      if (lines.length) box.insertAdjacentHTML("beforeend", DISMISS_BUTTON);
    }
  }

  async save(button, type, details) {
    button.disabled = true;
    const { error, name, buffers } = await this.ask(type, details);
    button.disabled = false;
    if (error) return this.notify(error);
    const href = URL.createObjectURL(new Blob(buffers));
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }
}

const DISMISS_BUTTON = '<button type="button" data-action="dismiss">Dismiss</button>';

const ACTIONS = {
  set(page, values, button, piece) {
    page.change(values, button);
    showTaskNote(piece, button);
  },
  dismiss: (page) => page.notify(),
  export: (page, details, button) => page.save(button, "export", details),
  download: (page, name, button) => page.save(button, "download", { name }),
  draw(page, _, button) {
    const name = button.closest("[data-control]").dataset.control;
    page.change({ [name]: `${(Number(page.values[name]) + 1) % 2 ** 32}` }, button);
  },
  show(page, values, _, piece) {
    page.change(values);
    const [panel] = page.find(`[data-panel="${piece.dataset.figure}"]`);
    panel?.closest("mdreg-piece").scrollIntoView({ behavior: "smooth", block: "center" });
  },
  reset(page) {
    const defaults = Object.entries(page.controls).map(([name, spec]) => [name, spec.default]);
    page.notify();
    page.change(Object.fromEntries(defaults));
  },
  projector(page) {
    page.setProjector(!page.projector);
    page.change({});
  },
  async copy(page, figure) {
    const address = page.link.shareable(page.linkState(), figure);
    try {
      await navigator.clipboard.writeText(address);
      page.notify(`The link to ${figure ? "this figure" : "these settings"} is copied.`);
    } catch {
      // Browsers offer no clipboard to a page served over plain HTTP on a classroom network.
      page.notify("Copy this link:", address);
    }
  },
  commit(_page, _argument, button, piece) {
    const right = piece.querySelector("[data-correct] :checked");
    piece.dataset.verdict = right ? "right" : "wrong";
    piece.querySelector("fieldset").disabled = button.hidden = true;
    Object.assign(piece.querySelector(".mdreg-reveal"), { hidden: false }).focus();
  },
};
