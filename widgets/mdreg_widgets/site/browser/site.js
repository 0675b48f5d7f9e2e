// Starts the pages of a published lesson. The build puts the kit's script before this file.

const plan = JSON.parse(document.getElementById("plan").textContent);
const pythonBox = document.getElementById("python");

function showPython(state, words = "", progress = null) {
  if (document.body.dataset.python === "failed") return;
  document.body.dataset.python = state;
  pythonBox.hidden = state === "ready";
  setHtml(pythonBox.querySelector("p"), words);
  const bar = pythonBox.querySelector("progress");
  if (progress === null) bar.removeAttribute("value");
  else bar.value = progress;
}

// The page stays readable, and no control is left that would do nothing.
function giveUp(cause) {
  if (document.body.dataset.python === "failed") return;
  const advice = location.protocol === "file:" ? "Open the page from a web server." : "Check your connection.";
  showPython("failed");
  pythonBox.querySelector("p").textContent = `Python is not running, so the figures cannot change. ${advice} (${cause})`;
  const actions = ["set", "show", "export", "download", "reset", "projector"];
  const dead = [".mdreg-control :is(input, select, button)", ...actions.map((name) => `[data-action=${name}]`)];
  for (const control of document.querySelectorAll(dead.join())) control.disabled = true;
  for (const box of document.querySelectorAll(".mdreg-figure > .mdreg-main, .mdreg-side")) {
    const reason = "Python is not running, so this figure cannot change. If it is pale, it shows earlier settings.";
    box.insertAdjacentHTML("afterbegin", `<p class="mdreg-reason">${reason}</p>`);
  }
  stopDrags();
}

function stopDrags() {
  for (const grips of document.querySelectorAll(".mdreg-grips")) grips.inert = true;
}

// Only once Python has come, so that the other lessons do not compete with this one.
const keepOffline = () => navigator.serviceWorker?.register("offline.js");

function askWorker() {
  const STARTING = "Starting Python. You can already move the controls.";
  const worker = new Worker(plan.worker, { type: "module" });
  const waiting = [];
  showPython("starting", STARTING, 0);
  worker.onerror = ({ message }) => giveUp(message ?? "Its script did not arrive");
  worker.onmessage = ({ data: { progress, ready, failure, reply, buffers } }) => {
    if (reply) waiting.shift()({ ...JSON.parse(reply), buffers });
    else if (failure) giveUp(failure);
    else if (ready) showPython("ready"), keepOffline();
    else showPython("starting", STARTING, progress < 1 ? progress : null);
  };
  worker.postMessage({ ...plan, base: location.href });
  return (page, request) =>
    new Promise((resolve) => {
      waiting.push(resolve);
      worker.postMessage({ page, request: JSON.stringify(request) });
    });
}

// For a page that Python in a browser cannot run: the replies that the build has kept.
function askRecording() {
  showPython("ready");
  keepOffline();
  return async (page, request) => {
    const fits = (entry) =>
      entry.page === page && Object.entries(entry.request).every(([key, value]) => request[key] === value);
    try {
      const entry = (await (await fetch(plan.recording)).json()).find(fits);
      if (!entry) return { error: "This page shows its worked example, at fixed settings." };
      const decode = (file) => Uint8Array.from(atob(file), (letter) => letter.charCodeAt());
      return { ...entry.reply, buffers: entry.files.map(decode) };
    } catch {
      return { error: "That could not be downloaded. Check your connection." };
    }
  };
}

function loadCharts() {
  return new Promise((onload, reject) => {
    const onerror = () => reject(new Error("The charts did not arrive"));
    const { href: src } = document.getElementById("plotly");
    document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror }));
  });
}

function repeatEarlySteps() {
  early.listening.abort();
  for (const [type, target, value, checked] of early.steps) {
    if (type === "click") target.closest("[data-action]")?.click();
    else Object.assign(target, { value, checked }).dispatchEvent(new Event(type, { bubbles: true }));
  }
}

// Paper is narrower than the screen, and plotly gets no time to draw again.
addEventListener("beforeprint", () => {
  for (const svg of document.querySelectorAll(".mdreg-plot .main-svg")) {
    svg.setAttribute("viewBox", `0 0 ${svg.getAttribute("width")} ${svg.getAttribute("height")}`);
    svg.setAttribute("preserveAspectRatio", "none");
  }
});
addEventListener("afterprint", () => {
  for (const svg of document.querySelectorAll(".mdreg-plot .main-svg")) svg.removeAttribute("viewBox");
});

try {
  const ask = plan.worker ? askWorker() : askRecording();
  await loadCharts();
  for (const [index, description] of plan.pages.entries()) {
    const transport = { ask: (request) => ask(index, request) };
    await new Page(description, transport, { standalone: true }).start();
  }
  repeatEarlySteps();
  if (!plan.worker || document.body.dataset.python === "failed") stopDrags();
} catch ({ message }) {
  giveUp(message);
}
