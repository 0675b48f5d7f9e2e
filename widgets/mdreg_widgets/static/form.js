// Shows the HTML that lessons/your_data/forms.py writes, and sends back its events and files.

// A chunk is sent again whole after an outage.
const CHUNK_BYTES = 2 ** 20;

class Form {
  waiting = 0;

  constructor(page, piece) {
    Object.assign(this, { page, piece, body: piece.firstElementChild });
    const status = '<span></span><progress aria-label="Progress"></progress>';
    piece.classList.add("mathjax_ignore");
    piece.insertAdjacentHTML("beforeend", `<p class="mdreg-busy" role="status">${status}</p>`);
    [this.words, this.bar] = piece.lastElementChild.children;
    this.report("");
    this.listen(this.body);
    // In JupyterLab, the piece may be older than the data that the kernel holds.
    if (!page.link.standalone) this.refresh();
  }

  listen(body) {
    const fileOf = (target) => target.closest("[data-file]")?.dataset.file;
    body.addEventListener("change", ({ target }) => {
      const { name, value, type, files, checked } = target;
      if (type === "file") {
        this.upload([...files], name === "add");
        target.value = "";
      } else if (type !== "radio") {
        this.act({ name, value: type === "checkbox" ? checked : value, file: fileOf(target) });
      }
    });
    body.addEventListener("click", ({ target, shiftKey }) => {
      const { name, value, type } = target;
      if (type === "button") this.act({ name, file: fileOf(target) });
      if (type !== "radio") return;
      this.act({ name, value, since: shiftKey ? this.anchor : undefined });
      this.anchor = name;
    });
    for (const kind of ["dragover", "dragleave", "drop"]) {
      body.addEventListener(kind, (event) => {
        const zone = body.querySelector(".mdreg-drop");
        if (!zone) return;
        event.preventDefault();
        event.stopPropagation();
        zone.classList.toggle("over", kind === "dragover");
        if (kind === "drop") this.upload([...event.dataTransfer.files], true);
      });
    }
  }

  refresh() {
    return this.ask({ name: "show" });
  }

  // Keeps the focus, the scroll position and the open drawers.
  show(html) {
    if (html === undefined || html === this.html) return;
    const all = (selector) => [...this.body.querySelectorAll(selector)];
    const key = (each) =>
      [each.closest("[data-file]")?.dataset.file, each.name, each.type === "radio" && each.value].join();
    const focused = all(":focus").map(key);
    const opened = all("details[open]").map(key);
    const [{ scrollLeft, scrollTop } = {}] = all(".mdreg-scroll");
    this.body.innerHTML = this.html = html;
    all(".mdreg-scroll")[0]?.scrollTo(scrollLeft, scrollTop);
    for (const drawer of all("details")) drawer.open ||= opened.includes(key(drawer));
    all("[name]").find((each) => focused.includes(key(each)))?.focus({ preventScroll: true });
  }

  async ask(event, buffers) {
    const { accepted, error, forms, unsaved } = await this.page.ask("form", { event }, buffers);
    if (error) this.page.notify(error);
    this.page.unsaved = unsaved ?? this.page.unsaved;
    for (const form of this.page.forms) form.show(forms?.[form.piece.dataset.form]);
    return accepted;
  }

  report(text, share) {
    this.words.textContent = text;
    this.piece.ariaBusy = Boolean(text);
    if (share === undefined) this.bar.removeAttribute("value");
    else this.bar.value = share;
  }

  async act(event, text = "Working…") {
    this.report(text);
    this.waiting++;
    await this.ask(event);
    if (!--this.waiting) this.report("");
  }

  async upload(files, adding) {
    if (!files.length || this.piece.ariaBusy === "true") return;
    const total = files.reduce((sum, file) => sum + file.size, 0);
    this.report("Sending…", 0);
    // Only the size is sent at first, so a file that is too large never leaves the browser.
    if (!(await this.ask({ name: "offer", value: total, count: files.length, adding }))) {
      return this.report("");
    }
    let sent = 0;
    for (const [index, file] of files.entries()) {
      for (let start = 0; start === 0 || start < file.size; start += CHUNK_BYTES) {
        const chunk = await file.slice(start, start + CHUNK_BYTES).arrayBuffer().catch(() => null);
        if (!chunk) return this.act({ name: "unreadable", value: file.name });
        this.report("Sending…", sent / (total || 1));
        sent += chunk.byteLength;
        if (!(await this.ask({ name: "chunk", value: file.name, index }, [chunk]))) return this.report("");
      }
    }
    await this.act({ name: "sent", adding }, "Reading the table…");
  }
}
