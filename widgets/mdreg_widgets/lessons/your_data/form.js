// Shows the HTML that forms.py writes, and sends back its events and files.

// Well under the 10 MiB at which a stock Jupyter Server drops the connection.
const CHUNK_BYTES = 4 * 2 ** 20;

function render({ model, el }) {
  el.classList.add("mdreg", "mdreg-form", "mathjax_ignore");
  el.dataset.lmSuppressShortcuts = "true";
  el.innerHTML = '<div></div><p class="mdreg-busy" role="status"><span></span><progress></progress></p>';
  const [body, status] = el.children;
  const [words, bar] = status.children;
  bar.ariaLabel = "Progress";
  const replies = [];
  let anchor;

  function show() {
    const { name, value, type } = body.contains(document.activeElement) ? document.activeElement : {};
    const scrolled = body.querySelector(".mdreg-scroll")?.scrollTop;
    const opened = body.querySelector("details")?.open;
    body.innerHTML = model.get("html");
    body.querySelector(".mdreg-scroll")?.scrollTo(0, scrolled);
    if (opened) body.querySelector("details")?.setAttribute("open", "");
    const same = (each) => each.name === name && (type !== "radio" || each.value === value);
    [...body.querySelectorAll("[name]")].find(same)?.focus({ preventScroll: true });
  }

  function ask(message, buffers) {
    model.send(message, undefined, buffers);
    return new Promise((resolve) => replies.push(resolve));
  }

  function report(text, share) {
    words.textContent = text;
    el.ariaBusy = Boolean(text);
    if (share === undefined) bar.removeAttribute("value");
    else bar.value = share;
  }

  async function act(message, text = "Working…") {
    report(text);
    await ask(message);
    if (!replies.length) report("");
  }

  async function upload(files, adding) {
    if (!files.length || el.ariaBusy === "true") return;
    const total = files.reduce((sum, file) => sum + file.size, 0);
    report("Sending…", 0);
    // Only the size is sent at first, so a file that is too large never leaves the browser.
    const { accepted } = await ask({ name: "offer", value: total, adding });
    if (!accepted) return report("");
    let sent = 0;
    for (const [index, file] of files.entries()) {
      for (let start = 0; start === 0 || start < file.size; start += CHUNK_BYTES) {
        const chunk = await file.slice(start, start + CHUNK_BYTES).arrayBuffer().catch(() => null);
        if (!chunk) return act({ name: "unreadable", value: file.name });
        await ask({ name: "chunk", value: file.name, index }, [chunk]);
        report("Sending…", (sent += chunk.byteLength) / (total || 1));
      }
    }
    await act({ name: "sent", adding }, "Reading the table…");
  }

  body.addEventListener("change", ({ target }) => {
    const { name, value, type, files, checked } = target;
    if (type === "file") {
      upload([...files], name === "add");
      target.value = "";
    } else if (type !== "radio") act({ name, value: type === "checkbox" ? checked : value });
  });
  body.addEventListener("click", ({ target, shiftKey }) => {
    const { name, value, type } = target;
    if (type === "button") act({ name });
    if (type !== "radio") return;
    act({ name, value, since: shiftKey ? anchor : undefined });
    anchor = name;
  });
  for (const kind of ["dragover", "dragleave", "drop"]) {
    body.addEventListener(kind, (event) => {
      const zone = body.querySelector(".mdreg-drop");
      if (!zone) return;
      event.preventDefault();
      event.stopPropagation();
      zone.classList.toggle("over", kind === "dragover");
      if (kind === "drop") upload([...event.dataTransfer.files], false);
    });
  }

  model.on("msg:custom", (reply) => replies.shift()?.(reply));
  model.on("change:html", show);
  show();
  report("");
}

export default { render };
