// Browser glue for a page: the loading notice, and the notice that its kernel is gone.

// Voilà writes calls to this into a page that is slow to render.
window.voila_heartbeat = () => {};

// The token is a cookie by now. Left in the address, it would show on the projector.
const address = new URL(location);
if (address.searchParams.has("token")) {
  address.searchParams.delete("token");
  history.replaceState(null, "", address);
}

// Jupyter opens an output's links in a new tab, where the next lesson would take a second seat.
addEventListener("click", ({ target }) => {
  const link = target.closest("a[target]");
  if (link?.origin === location.origin) link.removeAttribute("target");
});

// Leaving a page ends its kernel, so the Back button must not bring back a frozen copy.
addEventListener("pageshow", (event) => event.persisted && location.reload());

addEventListener("load", async () => {
  const until = async (condition) => {
    while (!condition()) await new Promise((resolve) => setTimeout(resolve, 20));
  };
  const showLost = (lost) => {
    document.getElementById("kernel-lost").hidden = !lost;
  };

  await until(() => window.jupyterapp);
  const manager = window.jupyterapp.widgetManager;
  const kernel = manager?.kernel;
  let died = !kernel;
  let leaving = false;
  addEventListener("beforeunload", () => (leaving = true), { capture: true });

  // A dropped connection may come back. A kernel that died or restarted has lost the widgets.
  let wasConnected = false;
  const check = () => {
    if (leaving) return;
    died ||= ["dead", "restarting", "autorestarting"].includes(kernel.status);
    const connected = kernel?.connectionStatus === "connected";
    showLost(died || (wasConnected && !connected));
    wasConnected ||= connected;
  };
  kernel?.statusChanged.connect(check);
  kernel?.connectionStatusChanged.connect(check);
  check();

  await until(() => died || manager.restoredStatus);
  document.getElementById("loading").remove();
});
