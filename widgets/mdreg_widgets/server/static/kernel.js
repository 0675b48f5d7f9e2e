// The websocket to one kernel, kept open for as long as that kernel lives. served.py is its far end.
// Jupyter's own client can wait half a minute to reconnect, and never notices a silent connection.

const PROTOCOL = "v1.kernel.websocket.jupyter.org";
// Time is counted in ticks, so that a browser that stalls does not blame the network.
const TICK_MS = 1000;
const IDLE_TICKS = 10;
const FIRST_PATIENCE = 5;
const LONGEST_PATIENCE = 160;

// A message is a count, a table of offsets, and its parts: a channel, four objects, any buffers.
function pack(channel, objects, buffers) {
  const texts = [channel, ...objects.map((object) => JSON.stringify(object))];
  const parts = [...texts.map((text) => new TextEncoder().encode(text)), ...buffers];
  const offsets = [8 * (parts.length + 2)];
  for (const part of parts) offsets.push(offsets.at(-1) + part.byteLength);
  const message = new Uint8Array(offsets.at(-1));
  new BigUint64Array(message.buffer, 0, parts.length + 2).set([offsets.length, ...offsets].map(BigInt));
  parts.forEach((part, index) => message.set(new Uint8Array(part), offsets[index]));
  return message;
}

function unpack(message) {
  const [count] = new BigUint64Array(message, 0, 1);
  const offsets = [...new BigUint64Array(message, 8, Number(count))].map(Number);
  const parts = offsets.slice(1).map((end, index) => message.slice(offsets[index], end));
  const json = (part) => JSON.parse(new TextDecoder().decode(part));
  return { header: json(parts[1]), content: json(parts[4]), buffers: parts.slice(5) };
}

const xsrfToken = () => document.cookie.match(/\b_xsrf=([^;]*)/)?.[1] ?? "";

const get = (address, options) =>
  fetch(address, { cache: "no-store", headers: { "X-XSRFToken": xsrfToken() }, ...options });

class Kernel {
  silence = 0; // ticks since anything was heard
  unanswered = 0; // ticks since an answer was due
  patience = FIRST_PATIENCE;
  gone = false;

  constructor(baseUrl, id, line) {
    Object.assign(this, { baseUrl, id, line });
    this.connect();
    this.clock = setInterval(() => this.tick(), TICK_MS);
  }

  get troubled() {
    return this.unanswered > 2;
  }

  get open() {
    return this.socket.readyState === WebSocket.OPEN;
  }

  connect() {
    this.socket?.close();
    // With one id for all, an abandoned try that arrives late would displace the live connection.
    this.session = `${Math.random()}`.slice(2);
    const path = `${this.baseUrl}api/kernels/${this.id}/channels?session_id=${this.session}`;
    this.socket = new WebSocket(new URL(path, location).href.replace("http", "ws"), PROTOCOL);
    this.socket.binaryType = "arraybuffer";
    this.socket.onopen = () => {
      this.age = 0;
      this.line.repeat();
    };
    this.socket.onmessage = ({ data }) => this.hear(unpack(data));
    this.age = 0;
  }

  send(type, channel, content, buffers = []) {
    const header = { msg_id: `${Math.random()}`, msg_type: type, session: this.session, version: "5.3" };
    if (this.open) this.socket.send(pack(channel, [header, {}, {}, content], buffers));
  }

  hear({ header, content, buffers }) {
    if (content.execution_state === "dead") return this.end();
    const reply = content.comm_id === "mdreg";
    if (!reply && header.msg_type !== "kernel_info_reply") return;
    // A kernel that was restarted has kept its id, and lost the page. Ending it any sooner,
    // while it restarts, would leave its process behind.
    if ((this.identity ??= header.session) !== header.session) return this.end();
    this.silence = this.unanswered = this.age = 0;
    if (reply || !this.line.waiting) this.patience = FIRST_PATIENCE;
    if (reply) this.line.receive(content.data, buffers);
  }

  tick() {
    this.silence += 1;
    if (this.open && this.silence < (this.line.waiting ? 2 : IDLE_TICKS)) return;
    if (this.unanswered++ || !this.open) this.probe();
    // The control channel answers even while the kernel computes.
    this.send("kernel_info_request", "control", {});
    if (!this.open && this.socket.readyState !== WebSocket.CONNECTING) return this.connect();
    if (++this.age <= this.patience * (this.open ? 1 : 2)) return;
    // The cause may be a large file, a slow network or a busy machine, so the next try gets longer.
    this.patience = Math.min(2 * this.patience, LONGEST_PATIENCE);
    this.connect();
  }

  // A socket that fails does not say why.
  async probe() {
    if (this.probing) return;
    this.probing = true;
    const signal = AbortSignal.timeout(2 * this.patience * TICK_MS);
    const answer = await get(`${this.baseUrl}api/kernels/${this.id}`, { signal }).catch(() => null);
    this.probing = false;
    if ([403, 404].includes(answer?.status)) this.end();
  }

  end() {
    if (this.gone) return;
    this.gone = true;
    clearInterval(this.clock);
    this.socket.close();
    const farewell = new URLSearchParams({ _xsrf: xsrfToken() });
    navigator.sendBeacon(`${this.baseUrl}voila/api/shutdown/${this.id}`, farewell);
  }
}
