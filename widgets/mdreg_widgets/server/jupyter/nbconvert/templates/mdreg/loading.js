// Written into the head of a page, since it must work when nothing else arrives.

// The server writes a call to this every few seconds into a page that is slow to render.
window.voila_heartbeat = () => {};

// The token is a cookie by now. Left in the address, it would show on the projector.
const address = new URL(location);
if (address.searchParams.has("token")) {
  address.searchParams.delete("token");
  history.replaceState(null, "", address);
}

// A page that lost a part of itself on the way loads again, once the server can be reached.
async function loadAgain() {
  const cover = document.getElementById("loading");
  if (loadAgain.called || (document.body && !cover && document.getElementById("cells"))) return;
  loadAgain.called = true;
  const say = (words) => document.getElementById("loading-words")?.replaceChildren(words);
  const tries = history.state?.mdregTries ?? 0;
  if (tries >= 3) return say("A part of this page did not arrive. Please reload it.");
  say("The connection was lost. Trying again…");
  const reachable = () =>
    fetch("", { method: "HEAD", signal: AbortSignal.timeout(5000) }).catch(() => null);
  do await new Promise((resolve) => setTimeout(resolve, 1000));
  while (!(await reachable()));
  history.replaceState({ mdregTries: tries + 1 }, "");
  location.reload();
}

addEventListener("error", ({ target }) => target.matches?.("script, link") && loadAgain(), true);

// A page that is cut off half way gets no event. It only stops growing.
const SILENT_SECONDS = 12;
let [elements, silence] = [0, 0];
document.addEventListener("load", ({ target }) => (target.arrived = true), true);
const growth = setInterval(() => {
  const now = document.getElementsByTagName("*").length;
  // A script that is still on its way holds up the rest, and has an error event of its own.
  const held = [...document.querySelectorAll("script[src]")].some((script) => !script.arrived);
  [elements, silence] = [now, now > elements || held ? 0 : silence + 1];
  if (document.querySelector('script[type="module"]')) clearInterval(growth);
  else if (silence > SILENT_SECONDS) loadAgain();
}, 1000);
