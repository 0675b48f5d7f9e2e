// A page in a notebook: the script of kit/bridge.py.

export default {
  initialize({ model }) {
    const carrier = model.get("layout");
    const line = new Line(
      (request, buffers) => carrier.send(request, undefined, buffers),
      (description) => page.update(description),
    );
    const page = new Page(model.get("page"), line, { standalone: "voila" in document.body.dataset });
    carrier.on("msg:custom", (message, buffers) => line.receive(message, buffers));
    const lifetime = new AbortController();
    page.start(lifetime.signal);
    return () => {
      lifetime.abort();
      line.fail("This cell has been run again.");
    };
  },
  render({ el }) {
    el.style.display = "none";
  },
};
