// A transport over a connection that can lose messages. kit/line.py is its other end.

const FIRST_REPEAT_MS = 2000;
const LONGEST_REPEAT_MS = 16_000;
// A request with a file in it is not repeated before a slow network could have carried it.
const SLOW_BYTES_PER_MS = 100;

// One request is out at a time, and is repeated until it is answered.
export class Line {
  caller = `${Math.random()}`;
  turn = 0;
  queue = [];

  // `send(request, buffers)` may lose its message. Pass all that comes back to `receive`.
  // `update(description)` hears of a page that Python has changed unasked.
  constructor(send, update) {
    Object.assign(this, { send, update });
  }

  get waiting() {
    return this.queue.length > 0;
  }

  ask(request, buffers = []) {
    const message = { ...request, caller: this.caller, turn: ++this.turn };
    return new Promise((resolve) => {
      if (this.queue.push({ message, buffers, resolve }) === 1) this.repeat();
    });
  }

  receive(reply, buffers) {
    if (reply.news) return this.update(reply.news);
    if (reply.caller !== this.caller || reply.turn !== this.queue[0]?.message.turn) return;
    this.queue.shift().resolve({ ...reply, buffers });
    this.repeat();
  }

  // Call this when the connection comes back.
  repeat(patience = FIRST_REPEAT_MS) {
    clearTimeout(this.timer);
    if (!this.waiting) return;
    const { message, buffers } = this.queue[0];
    const bytes = buffers.reduce((sum, buffer) => sum + buffer.byteLength, 0);
    const again = () => this.repeat(Math.min(2 * patience, LONGEST_REPEAT_MS));
    this.timer = setTimeout(again, patience + bytes / SLOW_BYTES_PER_MS);
    this.send(message, buffers);
  }

  // Answers all that is waiting with an error.
  fail(error) {
    clearTimeout(this.timer);
    for (const { resolve } of this.queue.splice(0)) resolve({ error });
  }
}
