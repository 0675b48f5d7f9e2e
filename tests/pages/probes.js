// What the tests ask of a page in the browser.

const all = (selector, root = document) => [...root.querySelectorAll(selector)];

window.probes = {
  settled() {
    const panels = all(".mdreg-panel");
    const plots = all(".mdreg-plot").filter((plot) => plot.offsetWidth);
    return (
      panels.length > 0 &&
      panels.every((panel) => panel.dataset.state === "ready") &&
      plots.every((plot) => Math.abs(plot.layout?.width - plot.getBoundingClientRect().width) < 1)
    );
  },

  shown() {
    const parts =
      ".scatterlayer path, .mdreg-under, .mdreg-over, .mdreg-grips, .mdreg-tables, .empty p";
    const describe = (part) => {
      if (part.matches("path")) return part.getAttribute("d") + part.getAttribute("transform");
      if (!part.matches(".mdreg-grips")) return part.innerHTML;
      return [...part.children].map(({ style }) => style.left + style.top).join();
    };
    return Object.fromEntries(
      all(".mdreg-panel").map((panel) => [panel.dataset.panel, all(parts, panel).map(describe).join()]),
    );
  },

  rawMaths() {
    const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    const found = all("mjx-merror").map((error) => error.title);
    while (walker.nextNode()) {
      const { data, parentElement } = walker.currentNode;
      const prose = parentElement.closest(".mdreg, .jp-RenderedMarkdown");
      const literal = parentElement.closest("pre, code, mjx-container, .katex, .mathjax_ignore :is(label, td, th)");
      if (prose && !literal && /\$|\\[a-z(\[]/.test(data)) found.push(data);
    }
    return found;
  },

  overflowing() {
    const scrolls = (box) =>
      box !== document.body &&
      (getComputedStyle(box).overflowX !== "visible" || scrolls(box.parentElement));
    const sticksOut = (box) => {
      const { left, right, width } = box.getBoundingClientRect();
      return width && (left < -1 || right > innerWidth + 1);
    };
    return all(".mdreg, .mdreg *, .jp-RenderedMarkdown *, .jupyter-widgets")
      .filter((box) => !box.closest("mjx-assistive-mml, .katex-mathml")) // for screen readers only
      .filter((box) => sticksOut(box) && box.checkVisibility() && !scrolls(box.parentElement))
      .map((box) => box.outerHTML.slice(0, 200));
  },
};
