// A page in a notebook: the script of kit/bridge.py.

export default {
  initialize({ model }) {
    const line = new Line((request, buffers) => model.send(request, undefined, buffers));
    const page = new Page(model.get("page"), line, { standalone: "voila" in document.body.dataset });
    model.on("msg:custom", (reply, buffers) => line.receive(reply, buffers));
    model.on("change:page", () => page.update(model.get("page")));
    const lifetime = new AbortController();
    page.start(lifetime.signal);
    return () => {
      lifetime.abort();
      line.close();
    };
  },
  render({ el }) {
    el.style.display = "none";
  },
};
