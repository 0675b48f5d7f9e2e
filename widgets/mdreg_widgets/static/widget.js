// A page in a notebook: the script of kit/bridge.py.

export default {
  initialize({ model }) {
    const carrier = model.get("layout");
    const line = new Line((request, buffers) => carrier.send(request, undefined, buffers));
    const page = new Page(model.get("page"), line, { standalone: "voila" in document.body.dataset });
    carrier.on("msg:custom", (message, buffers) =>
      message.news ? page.update(message.news) : line.receive(message, buffers),
    );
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
